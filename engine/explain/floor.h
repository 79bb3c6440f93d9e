// The least time that the chip needs for a launch's tensors and arithmetic (docs/explaining.md).
#pragma once

#include "timing/timing.h"

typedef enum { FLOOR_MEMORY, FLOOR_CUBE, FLOOR_VECTOR, FLOOR_KIND_COUNT } FloorKind;

typedef struct Floor {
    double cycles;
    double fixed_cycles;                 // of those: starting, one round trip to memory, and ending
    FloorKind kind;                      // what takes the rest
    double bytes;                        // of tensors, each read and each written once
    double *read_bytes;                  // the same for reads alone, as Run.buffers
    double work_cycles[CORE_KIND_COUNT]; // on one core, with no lane or step part empty
    bool is_for_share;                   // of the chip: the launch is a task, or has busy neighbours
} Floor;

// A launch within this ratio of its floor is done.
#define FLOOR_DONE_RATIO 1.1

const Floor *floor_of_run(Arena *arena, const Run *run, const TimingOptions *options);
// Of the lanes of its repeats, the share that it uses.
double vector_lane_share(const Run *run, const Op *op);
