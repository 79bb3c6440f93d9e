#pragma once

#include "measured/recording.h"

// A trace that we exported is rounded to nanoseconds for other viewers, and has the exact schedule in its
// events' `args` (report/schedule_export.h). `own_data` is its "pipescope" member.
void exported_trace_restore(Arena *scratch, Recording *recording, Slice own_data);
