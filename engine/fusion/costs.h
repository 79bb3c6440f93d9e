// What fusion saves and adds. Only two figures have been published, and nobody has repeated those,
// so every one of these is an assumption that the user may change.
#pragma once

#include "base/json.h"

typedef enum {
    COST_LAUNCH_GAP,
    COST_FLUSH,
    COST_BARRIER,
    COST_PRELOAD,
    COST_MISS,
    COST_CONTENTION,
    COST_MARKED_OVERLAP,
    COST_UNKNOWN_KERNEL,
    COST_COUNT
} Cost;

typedef struct {
    const char *id, *label;
    double microseconds;
    const char *source; // NULL where no figure is published
} CostInfo;

extern const CostInfo COSTS[COST_COUNT];

typedef struct {
    double microseconds[COST_COUNT];
} FusionCosts;

// `json` maps ids to microseconds, and may be NULL.
FusionCosts costs_from_json(Arena *arena, const cJSON *json);
double microseconds_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                       double fallback);
