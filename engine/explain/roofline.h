// A run against what its cores could compute and what the memory could feed them.
#pragma once

#include "timing/timing.h"

// Rates are for each cycle, over all the cores that the launch uses.
typedef struct {
    Pipe pipe;
    uint32_t cores;
    double operations; // multiply-accumulates, or the elements of whole vector repeats
    double bytes;      // to and from global memory
    double rate, peak_rate;
    double memory_bandwidth, l2_bandwidth;
} Roofline;

typedef LIST(Roofline) Rooflines;

// `constants` are at the run's clock.
// One for the cube and one for the vector pipe, if it works. None for a run that moves nothing.
Rooflines rooflines(Arena *arena, const Run *run, const Constants *constants, double cycles);
