// One kernel from file to schedule: decode, complete the launch, execute, time.
#pragma once

#include "run/launch.h"
#include "timing/timing.h"

typedef struct {
    const KernelFile *file;
    const Program *program;
    const Kernel *kernel;
    const Launch *launch; // complete: whatever was not given is chosen and listed as assumed
    const Chip *chip;
    const Run *run; // NULL when the chip's code cannot be executed; `not_run` then says why
    const char *not_run;
    TimingOptions options;
    const Timing *timing; // NULL with `run`
    Outcome outcome;      // of execution and timing together
    uint8_t stop_marks;   // what an outcome other than OUTCOME_ENDS may rest on
} KernelModel;

// All members may be left zero.
typedef struct {
    const char *kernel; // these two win over the launch's
    const Chip *chip;
    const Launch *launch;
    const cJSON *constants; // the setup's: a set's name, or overrides
    uint64_t instruction_limit;
    bool totals_only; // keep no events
} KernelRequest;

KernelModel *kernel_model(Arena *arena, const KernelFile *file, const KernelRequest *request);
