// Calls that are proposed for a plan. They are written with its variables, so that they follow the tile.
#pragma once

#include "tiling/plan.h"

// On the buffer that depends most on the variables; with no buffer, the calculator's example.
const char *plan_suggest_call(Arena *arena, const Plan *plan, const Calculator *calculator);

// The change to a plan after which a call is no longer objected to.
typedef struct {
    LIST(PlanVariable) variables; // those that get another value
    const char *words;            // NULL if they stay
    const ScratchCall *call;      // what it then comes to
} PlanRemedy;

// NULL if none is found.
const PlanRemedy *plan_remedy(Arena *arena, const Plan *plan, const PlanCall *call);
