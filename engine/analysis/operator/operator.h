// One operator, from shapes through its own tiling function to a launch (docs/operators.md).
#pragma once

#include "analysis/operator/package.h"
#include "kernel/data.h"
#include "run/launch.h"

typedef struct OperatorRun {
    const Input *library_file, *launch_file; // the second may be NULL
    const HostLibrary *library;
    const HostOperator *definition;
    OperatorBuilds builds;
    const Launch *conditions; // the launch by shapes, or an empty one
    const cJSON *overrides;   // the setup's `shapes`, or NULL
    const KernelData *data;   // or NULL
    bool has_assumed_chip;

    HostCall call;
    Strings assumed_attributes;
    Strings assumptions;

    HostTiling tiling;          // with ample room
    const OperatorBuild *build; // for these dtypes, or NULL
    const char *kernel;         // the symbol that the key names, whether or not the build has it
    bool has_kernel;
    uint32_t room;        // for the tiling data, where that is too little; else 0
    Bytes sent;           // the tiling data that reaches the kernel
    const Launch *launch; // NULL if nothing can be launched
} OperatorRun;

static inline bool tiling_has_answer(const HostTiling *tiling) {
    return tiling->stop == STOP_NONE && !tiling->is_refused;
}

// shapes.c: fills in the call's tensors and attributes from what the user gave. A shape that is still missing
// has the source SHAPE_ASSUMED.
void operator_read_shapes(Arena *arena, OperatorRun *run);

// profiled.c: where the user gave no inputs, the setup's `launch_group` fills in the `overrides`.
void operator_take_profiled_shapes(const Analysis *analysis, OperatorRun *run);

// The array or the description that the run's data has for one of the call's tensors, or NULL.
const GivenTensor *operator_given_tensor(const OperatorRun *run, bool is_input, size_t index);

// tiling.c: chooses what is missing, calls the tiling function, and finds the kernel.
void operator_tile(Arena *arena, OperatorRun *run);

// launch.c
const Launch *operator_launch(Arena *arena, const OperatorRun *run);

// faults.c: findings of the host code. Fails where the user's shapes get no answer.
void operator_check(Analysis *analysis, const OperatorRun *run);
const char *operator_refusal(Arena *arena, const OperatorRun *run);

// report.c
void operator_to_json(const OperatorRun *run, Json host);
void operator_ports_to_json(const OperatorRun *run, Json answer);

// operator.c: whether a launch by shapes may be meant for this subject.
bool launch_suits_operator(const Launch *launch, const Subject *subject);
// The launches by shapes among the files that are for it, loose ones first.
Inputs operator_launch_files(Arena *arena, Inputs inputs, const Subject *subject);
