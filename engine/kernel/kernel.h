// One kernel from file to schedule: decode, complete the launch, execute, time.
#pragma once

#include "elf/companion.h"
#include "isa/assemble.h"
#include "kernel/data.h"
#include "run/launch.h"
#include "timing/timing.h"

typedef struct KernelModel {
    const KernelFile *file;
    const Program *program;
    const Kernel *kernel;
    const Launch *launch; // complete: whatever was not given is chosen and listed as assumed
    FoldMode folding;
    const BoundData *data; // NULL unless it ran with values
    const Chip *chip;
    const Run *run; // NULL when the chip's code cannot be timed; `not_run` then says why
    const char *not_run;
    const Run *untimed_run; // in its place, for a chip that is executed but not timed
    TimingOptions options;
    const Timing *timing; // NULL with `run`
    Outcome outcome;      // of execution and timing together
    Strings assumptions;  // the launch's, and the chip if we chose it
    uint8_t stop_marks;   // what an outcome other than OUTCOME_ENDS may rest on

    // NULL unless it was assembled from text, whose lines need no debugging information.
    const Assembly *assembly;
    const SourceLine **line_by_index;
} KernelModel;

// All members may be left zero.
typedef struct {
    const char *kernel; // these two win over the launch's
    const Chip *chip;
    const Launch *launch;

    const cJSON *constants; // the setup's: a set's name, or overrides
    uint64_t instruction_limit;
    bool totals_only; // keep no events
    enum {
        PACE_USUAL,
        PACE_ALL_EVENTS,
        PACE_STEPS,
        PACE_EAGER
    } pace; // how much is left out (docs/folding.md)
    const Companion *companion;
    const KernelData *data; // to compute values
} KernelRequest;

KernelModel *kernel_model(Arena *arena, const KernelFile *file, const KernelRequest *request);

// The event of the operation at that position of a trace; NONE if the schedule does not keep it.
uint32_t kernel_event_at(const KernelModel *model, Place place);

// False for a run that left by an early exit: it wrote nothing, though its code can, or it touched no tensor.
bool kernel_did_work(const KernelModel *model);
// Whether its code has any transfer, computation or call. A build for the wrong kind of core has none.
bool kernel_can_work(const KernelFile *file, const Kernel *kernel);

// The functions that can be launched or called as a task, leaving out those that other code only calls.
typedef LIST(const Kernel *) KernelChoices;
KernelChoices kernel_choices(Arena *arena, const KernelFile *file);
// By its symbol, its name in the source, or its tiling key. NULL if there is none.
const Kernel *kernel_find(Arena *arena, const KernelFile *file, const char *name);
// Without C++ mangling.
const char *kernel_title(Arena *arena, const Kernel *kernel);
