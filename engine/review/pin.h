// An event named so that it can be found when a later model, or another setup, numbers the events anew:
// by its lane, its instruction, and how many like it came before. Its time is the fallback.
// Lanes and labels are translated, so in another language the lane's index and the time stand in for them.
#pragma once

#include "base/json.h"
#include "schedule/schedule.h"

typedef struct {
    uint32_t event; // NONE if the lane is gone
    bool is_exact;  // false for the event that is merely nearest in time
} PinnedEvent;

void pin_event(Arena *arena, const Schedule *schedule, uint32_t event, Json pin);
PinnedEvent pin_find(Arena *arena, const Schedule *schedule, const cJSON *pin);
