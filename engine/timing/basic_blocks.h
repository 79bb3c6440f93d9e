// The scalar unit's one fast path. A basic block is straight scalar code whose timing is worked out once, by
// the rules of issue.h. It holds whenever its first instruction has issued, its other operands come in time,
// and its loads and stores find their lines in the cache.
#pragma once

#include "timing/issue.h"

enum { MAX_BASIC_BLOCK_STEPS = 32 };

typedef struct {
    uint8_t index; // in the scoreboard
    uint8_t time;
} RegisterTime;

// Times are cycles after the first instruction's issue.
typedef struct BasicBlockTiming {
    uint64_t uses;
    uint8_t length, accesses;
    uint8_t now, issued_now, hold, loads_done, all_ready; // the IssueTimes that it leaves
    uint8_t result_count;
    RegisterTime results[SCOREBOARD_SIZE]; // only those that the next instruction may have to wait for
    // Registers from before it, earliest first. The last is NO_SOURCE, at UINT8_MAX.
    RegisterTime needs[SCOREBOARD_SIZE];
    uint8_t delays[MAX_BASIC_BLOCK_STEPS]; // of each instruction's issue after that of the one before
} BasicBlockTiming;

// Gives each step that starts one its timings, one for each issue slot that it can take.
void basic_blocks_find(Arena *arena, const Run *run, IssueStep *steps, uint32_t width);
// Moves the time within basic blocks, and their uses, to their steps.
void basic_blocks_charge(IssueStep *steps, uint32_t code_words, uint32_t width);

static inline bool basic_block_has_operands(const BasicBlockTiming *timing, const IssueTimes *times,
                                            int64_t start) {
    for (const RegisterTime *need = timing->needs; start + need->time < times->all_ready; need++)
        if (need->index == NO_SOURCE || times->ready[need->index] > start + need->time)
            return false;
    return true;
}

static inline void basic_block_apply(BasicBlockTiming *timing, IssueTimes *times, int64_t start) {
    for (unsigned i = 0; i < timing->result_count; i++)
        times->ready[timing->results[i].index] = start + timing->results[i].time;
    times->all_ready = MAX(times->all_ready, start + timing->all_ready);
    times->now = start + timing->now;
    times->issued_now = timing->issued_now;
    if (timing->accesses) {
        times->hold = start + timing->hold;
        times->loads_done = MAX(times->loads_done, start + timing->loads_done);
    }
    timing->uses++;
}
