// One point of a sweep, analysed. It knows nothing of grids, so a search may choose its own values.
#pragma once

#include "analysis/kernel/tensors.h"
#include "analysis/sweep/sweep.h"

// In GB/s.
typedef struct {
    double achieved, memory_limit, l2_limit;
} SweepBandwidth;

typedef struct {
    const Analysis *analysis; // NULL if its setup was refused
    const KernelModel *timed; // NULL unless a kernel was timed
    const char *problem;      // the refusal or the first error, or NULL
    bool writes_other_bytes;  // than the swept launch, which is then the problem; its time still holds
    size_t assumptions;
} SweepPoint;

// `values` has one for each axis. The result lives in `arena`. Bad values give a `problem`, and do not fail.
SweepPoint sweep_evaluate(Arena *arena, const Sweep *sweep, Strings values);
// The first error of an analysis, or NULL.
const char *sweep_first_error(const Analysis *analysis);
// The analysis's own, or made anew if its checks were off.
const GlobalCheck *sweep_global_check(Arena *arena, const Analysis *analysis);
// It was timed to its end, with no error.
bool sweep_point_is_sound(const SweepPoint *point);
// Of a sound point.
SweepBandwidth sweep_point_bandwidth(const SweepPoint *point);
