// The scalar unit's one fast path. A phrase is straight scalar code whose timing is worked out once, by the
// rules of issue.h. It holds whenever its first instruction has issued, its other operands come in time, and
// its loads and stores find their lines in the cache.
#pragma once

#include "timing/issue.h"

enum { MOST_PHRASE_STEPS = 32 };

typedef struct {
    uint8_t index; // in the scoreboard
    uint8_t time;
} RegisterTime;

// Times are cycles after the first instruction's issue.
typedef struct Phrase {
    uint64_t uses;
    uint8_t length, accesses;
    uint8_t now, issued_now, hold, loads_done, all_ready; // the IssueTimes that it leaves
    uint8_t result_count;
    RegisterTime results[SCOREBOARD_SIZE]; // only those that the next instruction may have to wait for
    RegisterTime
        needs[SCOREBOARD_SIZE];        // from before it, earliest first; the last is NO_SOURCE, at UINT8_MAX
    uint8_t delays[MOST_PHRASE_STEPS]; // of each instruction's issue after that of the one before
} Phrase;

// Gives each step that starts one its phrases, one for each issue slot that it can take.
void phrases_find(Arena *arena, const Run *run, Step *steps, uint32_t width);
// Adds the time within phrases to their steps' cycles.
void phrases_charge(Step *steps, uint32_t slots, uint32_t width);

static inline bool phrase_has_operands(const Phrase *phrase, const IssueTimes *times, int64_t start) {
    for (const RegisterTime *need = phrase->needs; start + need->time < times->all_ready; need++)
        if (need->index == NO_SOURCE || times->ready[need->index] > start + need->time)
            return false;
    return true;
}

static inline void phrase_apply(Phrase *phrase, IssueTimes *times, int64_t start) {
    for (unsigned i = 0; i < phrase->result_count; i++)
        times->ready[phrase->results[i].index] = start + phrase->results[i].time;
    times->all_ready = MAX(times->all_ready, start + phrase->all_ready);
    times->now = start + phrase->now;
    times->issued_now = phrase->issued_now;
    if (phrase->accesses) {
        times->hold = start + phrase->hold;
        times->loads_done = MAX(times->loads_done, start + phrase->loads_done);
    }
    phrase->uses++;
}
