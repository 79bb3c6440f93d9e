// A phrase is straight scalar code whose timing is worked out once. It holds whenever its first instruction
// has issued, its other operands come in time, and its loads and stores find their lines in the cache.
#pragma once

#include "timing/steps.h"

enum { MOST_PHRASE_STEPS = 16 };

// Times are cycles after the first instruction's issue.
typedef struct {
    uint8_t index; // in the scoreboard
    uint8_t time;
} RegisterTime;

typedef struct Phrase {
    uint64_t uses;
    uint8_t length, accesses;
    uint8_t last_turn, next_turn; // from the first turn of the first cycle
    uint8_t hold, loads_done;     // 0 if it leaves them as they were
    uint8_t all_ready;
    uint8_t result_count;
    RegisterTime results[REGISTER_COUNT + 1]; // only those that the next instruction may have to wait for
    RegisterTime needs[REGISTER_COUNT + 2];   // earliest first; the last is NO_SOURCE, at UINT8_MAX
} Phrase;

// Gives each step that starts one its phrases, one for each turn of a cycle in which it can issue.
void phrases_find(Arena *arena, const Run *run, Step *steps);
// Adds the time within phrases to their steps' cycles.
void phrases_charge(Step *steps, uint32_t slots);
