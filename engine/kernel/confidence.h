// How far a modelled time can be trusted.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    double
        share; // the true time is expected between total / (1 + share) and total * (1 + share); 0 if unknown
    const char *reason;     // where the figure comes from, and what widened it
    const char *class_name; // NULL with no share
} ErrorBand;

ErrorBand kernel_error_band(Arena *arena, const KernelModel *model);
