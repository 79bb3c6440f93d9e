#pragma once

#include "measured/recording.h"

// A trace that we exported is rounded to nanoseconds for other viewers, and has the exact schedule in its
// events' `args` (report/schedule_export.h). `own_data` is its "pipescope" member.
void exported_trace_restore(Arena *arena, Arena *scratch, Recording *recording, Slice own_data);
// Takes a lane's pipe and busy time from the `args` that name a thread. False if they are not there: the
// thread then continues the lane before it, or the trace is of a version that wrote no totals.
bool exported_trace_read_lane(Slice name_args, Track *track);
