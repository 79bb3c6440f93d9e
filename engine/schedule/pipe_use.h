// Busy time summed over the lanes that share a name, such as every core's MTE2.
#pragma once

#include "schedule/schedule.h"

typedef struct {
    const char *name;
    Pipe pipe;
    uint32_t lanes;
    double busy_total, busy_most;
} PipeUse;

typedef LIST(PipeUse) PipeUses;

// In order of first appearance. Lanes that did no work are left out.
PipeUses schedule_pipe_uses(Arena *arena, const Schedule *schedule);
