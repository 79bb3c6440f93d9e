// A schedule for other programs. Each function returns what the sink has not taken.
#pragma once

#include "base/text_sink.h"
#include "schedule/schedule.h"

// One line about an event, or NULL. It need last only as long as `scratch`.
typedef struct {
    const char *(*describe)(Arena *scratch, const void *user, uint32_t event);
    const void *user;
} EventDescriber;

// What a schedule does not tell of itself, and a trace must not lose.
typedef struct {
    bool ends_early; // before its work does
    bool is_clock_assumed;
} TraceCaveats;

// For Perfetto and MindStudio Insight: a process for each core, a thread for each lane, and a flow arrow for
// each wait on something other than program order. measured/exported_trace.c reads it back exactly, with the
// totals of events that were not kept.
char *schedule_to_chrome_trace(Arena *arena, const Schedule *schedule, TraceCaveats caveats,
                               EventDescriber describer, TextSink sink);
// A row for each event. No cell can become a formula.
char *schedule_to_csv(Arena *arena, const Schedule *schedule, EventDescriber describer, TextSink sink);
