// Fits the few constants that differ between boards to a user's own profile (docs/accuracy.md).
#pragma once

#include "analysis/analysis.h"
#include "kernel/kernel.h"

enum { LEAST_TIMED_LAUNCHES = 3, MOST_TIMED_LAUNCHES = 48 };

// A launch that the board timed and that we can model. Times are Task Duration, in microseconds.
typedef struct {
    const Analysis *analysis;
    const char *name, *detail; // the second tells launches of one name apart, or is NULL
    double measured, before, held_out;
    uint32_t group; // launches of one group are held out together
} TimedLaunch;

typedef struct {
    Arena *arena;
    LIST(TimedLaunch) launches;
    Strings notes; // what was left out, and what was assumed
} Calibration;

// launches.c. Both add a note in place of a launch that cannot be used.
// `inputs` hold one kernel, one launch of it, and any profiles.
void calibration_add_kernel(Calibration *calibration, Inputs inputs, const cJSON *setup);
// Each group of the operator's launches in the profile, with the shapes that it gives.
void calibration_add_operator(Calibration *calibration, Inputs inputs, const Subject *subject,
                              const cJSON *setup);
// Fails if too few are left. Returns whether the groups are whole kernels, and not single launches.
bool calibration_settle(Calibration *calibration);

// fit.c
typedef struct {
    const char *name;
    double before, after;
} FittedConstant;

typedef LIST(FittedConstant) FittedConstants;

// Fits to all launches, and gives each its `before` and `held_out`.
FittedConstants calibration_fit(Calibration *calibration);
