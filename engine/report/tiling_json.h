#pragma once

#include "tiling/plan.h"

// The call, its sizes, the working, remarks, and the nearest call that works.
void scratch_to_json(const ScratchCall *call, const Scratch *scratch, uint32_t architecture, Json json);
// Only `status`, `min` and `max`, and the exact sizes where those wrapped.
void scratch_sizes_to_json(const Scratch *scratch, ScratchStatus status, Json json);
void budget_to_json(const Plan *plan, const Budget *budget, Json json);
