// Why lanes were idle. Each gap goes to the reason for which the event after it waited. Where that is
// the scalar unit, which may itself have stood at a barrier, it goes to what the scalar unit was doing.
#pragma once

#include "schedule/critical_path.h"

typedef struct {
    Share share;      // its cycles are the mean over the lanes
    uint32_t longest; // the event that follows the longest such gap, or NONE
} IdleShare;

// The lanes of one name that did work, such as every core's MTE2.
typedef struct {
    const char *name;
    Pipe pipe;
    uint32_t lanes;
    LIST(IdleShare) shares; // work, waits from the largest, then done; they sum to the total
} LaneTime;

typedef LIST(LaneTime) LaneTimes;

// Lanes whose detail was not all kept are left out.
LaneTimes lane_times(Arena *arena, const Schedule *schedule);
// The largest share of the gap before one event. Its `longest` is NONE if there is no gap.
IdleShare gap_behind(const Schedule *schedule, uint32_t event);
