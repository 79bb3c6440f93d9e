// Two cores write the same values to the same bytes. The result is right, but one of them works for nothing.
#pragma once

#include "findings/rule.h"

// Of one buffer.
typedef struct {
    uint64_t bytes, count;   // that are written again
    const Conflict *largest; // NULL if none are
    uint8_t marks;
    bool has_race; // so the values are not sure to be the same after all
} Repetition;

void repetition_add(Repetition *repetition, const Conflict *conflict, bool is_harmless, uint8_t marks);
// `repetitions` are as Run.buffers.
void report_duplicate_work(Checks *checks, const Repetition *repetitions);
