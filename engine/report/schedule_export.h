// A schedule for other programs.
#pragma once

#include "schedule/schedule.h"

// One line about an event, or NULL. It need last only as long as `scratch`.
typedef struct {
    const char *(*describe)(Arena *scratch, const void *user, uint32_t event);
    const void *user;
} EventDescriber;

// For Perfetto and MindStudio Insight: a process for each core, a thread for each lane, and a flow arrow for
// each wait on something other than program order. measured/exported_trace.c reads it back exactly,
// with the totals of events that were not kept. `ends_early` says that the schedule stops before its work
// does.
char *schedule_to_chrome_trace(Arena *arena, const Schedule *schedule, bool ends_early,
                               EventDescriber describer);
// A row for each event. No cell can become a formula.
char *schedule_to_csv(Arena *arena, const Schedule *schedule, EventDescriber describer);
