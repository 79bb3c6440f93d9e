#pragma once

#include "base/json.h"
#include "schedule/schedule.h"

// Its totals, and how busy each kind of lane was.
void schedule_summary_to_json(const Schedule *schedule, Json summary);
void schedule_lanes_to_json(const Schedule *schedule, Json lanes);
void event_to_json(const Schedule *schedule, uint32_t index, Json json);
