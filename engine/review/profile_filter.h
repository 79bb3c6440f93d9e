// The vendor's profiles written again, with what an analysis shows of them but for source text and places.
#pragma once

#include "base/bytes.h"
#include "measured/table.h"
#include "review/paths.h"

// A simulator's events keep their operands.
const char *trace_filter(Redactor *redactor, const char *text, bool is_simulated);
Bytes viewer_data_filter(Redactor *redactor, Bytes bytes);
// As CSV. `text` is what the table was read from.
const char *table_filter(Redactor *redactor, const Table *table, const char *text);
const char *sim_log_filter(Arena *arena, const char *text);
