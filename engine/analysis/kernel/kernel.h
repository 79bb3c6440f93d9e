#pragma once

#include "analysis/analysis.h"
#include "kernel/kernel.h"

// The kernel that an input of kind "kernel" holds.
static inline const KernelFile *input_kernel_file(const Input *input) {
    return input->parsed;
}

// Instruction, sizes and addresses of an event that timing_run made from this run.
void describe_run_event(Arena *arena, const Run *run, const Event *event, EventDetails *details);
// Adds `what_if` under other options, if the setup applies any. `without` is the launch's time under those.
void retime_what_if(const Analysis *analysis, TimingOptions options, double without, Json json);
