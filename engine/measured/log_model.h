// Our own model of a core, from its logs alone: they hold the code that it ran and the values that it loaded.
#pragma once

#include "measured/profile.h"
#include "run/replay.h"
#include "timing/timing.h"

typedef struct {
    Replay replay;
    TimingOptions options;
    const Timing *timing;
} LogModel;

// The core must have its log of finishes.
LogModel log_model(Arena *arena, const CoreLogs *core, CoreKind kind, const Chip *chip,
                   TimingOptions options);
