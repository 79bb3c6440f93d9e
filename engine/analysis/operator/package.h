// An operator package among the files: its tiling library, and the kernel files built for each set of dtypes.
#pragma once

#include "analysis/analysis.h"
#include "elf/companion.h"
#include "host/host.h"

// What a host file that registers tiling functions has as `parsed`. It is loaded when it is first needed.
typedef struct {
    const HostLibrary *library;
    const char *problem; // why it cannot be loaded
} TilingLibrary;

// NULL for any other file.
const TilingLibrary *tiling_library_of(Arena *arena, const Input *input);

typedef struct {
    const Input *kernel_file, *companion;
} OperatorBuild;

typedef LIST(OperatorBuild) OperatorBuilds;

// Those that lie nearest to the library.
OperatorBuilds operator_builds(Arena *arena, Inputs inputs, const Input *library, const char *name);
// Whether it was compiled for the dtypes of these tensors.
bool build_takes(const OperatorBuild *build, HostTensors inputs, HostTensors outputs);
// With the ports and attributes that its builds list, where the library registers none.
const HostOperator *operator_completed(Arena *arena, const HostOperator *registered, OperatorBuilds builds);
