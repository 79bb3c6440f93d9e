// Traces, viewer data and logs written again, without their source text and source places.
#pragma once

#include "base/bytes.h"
#include "review/paths.h"

// A simulator's events keep their operands.
const char *trace_filter(Redactor *redactor, const char *text, bool is_simulated);
Bytes viewer_data_filter(Redactor *redactor, Bytes bytes);
const char *sim_log_filter(Arena *arena, const char *text);
