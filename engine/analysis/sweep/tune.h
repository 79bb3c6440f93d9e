// A search for the fastest launch that still does the same work (docs/sweeps.md, "Tuning"). It keeps no
// state: from the points that were tried it chooses the next, so its caller may run them anywhere, and stop
// at will.
#pragma once

#include "analysis/sweep/point.h"

typedef struct {
    const char *field;
    bool is_blocks;
    uint64_t present, most;
    LIST(uint64_t) allowed; // empty if the search may choose
} TuneAxis;

typedef struct {
    uint64_t values[MAX_SWEEP_AXES];
    double cycles; // 0 unless it is sound
} TunePoint;

typedef LIST(TunePoint) TunePoints;

typedef struct {
    const Analysis *analysis;
    LIST(TuneAxis) axes;
    TunePoint baseline;
} Tuning;

// Fails unless the launch ends with no error, and what it writes is known.
void tuning_require_sound(Arena *arena, const Analysis *analysis);
// From a request's "vary"; with none, it chooses.
Tuning tuning_read(Arena *arena, const Analysis *analysis, const char *where, const cJSON *request);
// The fastest sound one, the baseline included; the first among equals.
const TunePoint *tuning_best(const Tuning *tuning, TunePoints tried);
// None when the search is over.
TunePoints tuning_next(Arena *arena, const Tuning *tuning, TunePoints tried);
// Why the point does not count, or NULL.
const char *tuning_objection(Arena *arena, const Analysis *baseline, const SweepPoint *point);
