// The "run" part of a report.
#pragma once

#include "kernel/kernel.h"

// Cycles, microseconds and their basis.
void run_length_to_json(const Schedule *schedule, Json run);
// Those, and which lane bounds them.
void run_time_to_json(const Schedule *schedule, Json run);
// That, with the outcome, the work and the branches on data, for a run and its timing.
void run_to_json(const Run *run, const Timing *timing, Outcome outcome, Json json);
// "code" and "run".
void kernel_to_json(const KernelModel *model, Json report);
