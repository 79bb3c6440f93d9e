// What a run with values left in its buffers, and how that compares.
#pragma once

#include "kernel/kernel.h"

// NULL unless it ran with values.
const RunValues *kernel_values(const KernelModel *model);
// Runs it again, with the same results, for an observer. What is returned lives in `arena`.
const Run *kernel_observe(Arena *arena, const KernelModel *model, const ValuesObserver *observer);
// A model that was run, run again with these inputs. It has no timing.
const KernelModel *kernel_with_values(Arena *arena, const KernelModel *model, const KernelData *data,
                                      uint64_t instruction_limit);

// An area's tensor. With no type or shape of its own, it is as many bytes as were given or written.
Tensor kernel_result_tensor(const KernelModel *model, uint32_t area);
// Complex numbers are compared by their parts, which get an axis of their own where there is room.
Tensor tensor_of_parts(Tensor tensor);
// Its elements at the end of the run. They last as long as the model and `arena`.
Array kernel_result(Arena *arena, const KernelModel *model, uint32_t area);

typedef struct {
    uint32_t area;
    Tensor tensor;
    Tolerance tolerance;
    Mismatch mismatch;
} ResultCheck;

typedef LIST(ResultCheck) ResultChecks;

// One for each tensor that has an expected array.
ResultChecks results_against_expected(Arena *arena, const KernelModel *model);
// One for each tensor that either wrote, but for scratch space. `unmatched` gets the name of one that only
// one of the two has, or has in that size, or else NULL.
ResultChecks results_against_run(Arena *arena, const KernelModel *model, const KernelModel *reference,
                                 const char **unmatched);
// "z[3, 17]"
const char *tensor_element_name(Arena *arena, const Tensor *tensor, uint64_t element);
