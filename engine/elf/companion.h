// The .json that an operator build writes beside each kernel file.
#pragma once

#include "elf/elf.h"
#include "tensor/tensor.h"

enum { GRID_AXES = 3 };

typedef struct {
    Tensor tensor; // for a number, its name and type; TYPE_NONE there ends what is known of the layout
    bool is_pointer;
} DeclaredArgument;

typedef struct {
    const char *file_name;   // of the kernel file, without its suffix
    const char *kernel_name; // what every kernel's name starts with
    uint32_t blocks;         // 0 when chosen at launch
    uint32_t tiling_bytes;   // room for tiling data, which may be more than is used; 0 when there is none
    uint32_t pointers;       // before the tiling pointer: the tensors, then the workspaces; 0 if not listed
    uint32_t workspaces;
    bool syncs_across_cores;
    LIST(Tensor) tensors; // inputs, then outputs; empty when the build did not list them
    // The rest is from a compiler's cache (elf/declaration.h).
    LIST(DeclaredArgument) arguments;
    bool is_of_triton; // so they end with the grid, and on a 910B follow the address for cross-core flags
    size_t hidden_arguments; // that come before the author's own
    Strings own_names;       // each may be NULL
    const char *chip;        // or NULL
} Companion;

const Companion *companion_read(Arena *arena, const char *name, const char *text);
// 0 if it is for another file; more for each of the file's name and its kernels' names that agrees.
int companion_fit(const Companion *companion, const KernelFile *file);
