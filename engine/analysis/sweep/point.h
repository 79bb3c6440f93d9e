// One point of a sweep, analysed. It knows nothing of grids, so a search may choose its own values.
#pragma once

#include "analysis/kernel/kernel.h"
#include "analysis/sweep/sweep.h"

// In GB/s.
typedef struct {
    double achieved, memory_limit, l2_limit;
} SweepBandwidth;

typedef struct {
    const Analysis *analysis; // NULL if its setup was refused
    const KernelModel *timed; // NULL unless a kernel was timed
    const char *problem;      // the refusal or the first error, or NULL
    size_t assumptions;
} SweepPoint;

// `values` has one for each axis. The result lives in `arena`. Bad values give a `problem`, and do not fail.
SweepPoint sweep_evaluate(Arena *arena, const Sweep *sweep, Strings values);
// It was timed to its end, with no error.
bool sweep_point_is_sound(const SweepPoint *point);
// Of a sound point.
SweepBandwidth sweep_point_bandwidth(const SweepPoint *point);
