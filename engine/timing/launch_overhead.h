// What it costs to start a launch's cores.
#pragma once

#include "timing/timing.h"

// Added to each of a core's first fetches of code. `constants` are at the launch's clock.
double crowded_fetch_cycles(const Run *run, const Constants *constants, CoreKind kind);
// About what those add up to, if so many blocks start together.
double crowded_start_cycles(const Run *run, const TimingOptions *options, uint32_t blocks);
// What a profiler calls Task Duration, in cycles: the cores' own time, and that of handing them their blocks.
// 0 for a function that is called on a running core, which is no task.
double task_duration(Arena *arena, const Run *run, const TimingOptions *options, const Timing *timing);
