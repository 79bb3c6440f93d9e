#pragma once

#include "base/json.h"
#include "schedule/idle.h"

// Where the time of the critical path went, and what perfect overlap would leave of it.
void breakdown_to_json(const Schedule *schedule, const CriticalPath *path, Json breakdown);
void lane_times_to_json(LaneTimes times, Json lanes);
