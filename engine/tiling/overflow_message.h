// A compiler's complaint, such as "ub overflow, requires 3072000 bits while 1572864 bits available!", in
// bytes.
#pragma once

#include "tiling/plan.h"

typedef struct {
    Space space;
    int64_t required, available;
} OverflowMessage;

// The text may be a whole log.
OverflowMessage overflow_message_read(Arena *arena, const char *text);
// What the figures mean, and how they compare with the plan.
Strings overflow_message_explain(Arena *arena, OverflowMessage message, const Plan *plan,
                                 const Budget *budget);
