// A part of a launch that stands for the whole, so that what a what-if costs does not grow with the launch.
#pragma once

#include "timing/timing.h"

typedef struct {
    const Run *run;
    TimingOptions options; // keeps no events. The blocks that are left out count as busy cores.
    bool is_whole;
} Sample;

// Blocks from the one that decides `timing`, each up to the same share of its instructions: about
// `instructions` in all. Cores that wait for each other may be left stuck where they are cut.
Sample sample_of_run(Arena *arena, const Run *run, const TimingOptions *options, const Timing *timing,
                     uint64_t instructions);
// The same cores with only `share` of their repeated work. What runs once in a block of `whole` stays.
const Run *sample_with_less_work(Arena *arena, const Run *sample, const Run *whole, double share);
