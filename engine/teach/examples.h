// Inputs for a program that was given none, so that it has numbers to show and to be judged by.
#pragma once

#include "kernel/results.h"

// Draws each buffer that the run reads, as far as it reads and as the type that it computes with.
// NULL for a chip whose values are not computed, and if the buffers are too large.
const KernelData *example_data(Arena *arena, const KernelModel *model);
// Likewise NULL, and if the kernel lacks one of those buffers.
const KernelModel *run_on_examples(Arena *arena, const KernelModel *model, const KernelData *data);
