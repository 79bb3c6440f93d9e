// Measured beside modelled, core by core and pipe by pipe.
#pragma once

#include "measured/profile.h"
#include "timing/timing.h"

typedef struct {
    const CoreTimes *core; // NULL if nothing could be compared
    Pipe pipe;
} PipeDifference;

// The pipes that are compared, in the order in which they are shown. Ended by PIPE_NONE.
extern const Pipe COMPARED_PIPES[];

BusyTimes times_of_trace(const TraceTimes *trace);
// Gives each measured core the times of the trace that did the same part of the launch.
void comparison_add_model(Arena *arena, Profile *profile, const Run *run, const Timing *timing);
// In cycles, over all cores. The scalar unit is left out: the vendor's figure holds waiting, and ours does
// not.
PipeDifference comparison_largest(const Profile *profile);
const char *difference_sentence(Arena *arena, PipeDifference difference);
