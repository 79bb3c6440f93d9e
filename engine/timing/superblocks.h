// The scalar unit's one fast path. A superblock is one way through the scalar code between operations, whose
// timing is worked out once, by the rules of issue.h. It holds whenever its first instruction has issued, the
// trace goes its way, its other operands come in time, its branches are predicted as before, and its code and
// data are in the caches.
#pragma once

#include "timing/issue.h"

enum {
    MAX_SUPERBLOCK_STEPS = 96,
    MAX_SUPERBLOCK_PATH = 64,
    MAX_SUPERBLOCK_LINES = 12,
    MAX_SUPERBLOCK_BRANCHES = 16
};

typedef struct {
    uint16_t index; // in the scoreboard
    uint16_t time;
} RegisterTime;

typedef struct {
    uint8_t predictor;
    bool is_taken, is_predicted;
} PredictedBranch;

typedef struct {
    uint32_t code_index;
    uint32_t delay; // of its issue after that of the one before
} SuperblockStep;

// Times are cycles after the first instruction's issue.
typedef struct Superblock {
    struct Superblock *other; // from the same instruction
    uint64_t uses;
    IssueStep *next;
    uint32_t last_code_line;
    uint16_t now, hold, loads_done,
        all_ready; // the IssueTimes that it leaves; 0 for those that it does not set
    uint8_t issued_now;
    uint8_t slot; // that its first instruction takes
    uint8_t length, path_bytes, code_line_count, data_line_count, branch_count, result_count;
    uint8_t path[MAX_SUPERBLOCK_PATH];
    PredictedBranch branches[MAX_SUPERBLOCK_BRANCHES];
    uint32_t code_lines[MAX_SUPERBLOCK_LINES],
        data_lines[MAX_SUPERBLOCK_LINES];  // the first of code is left out
    RegisterTime results[SCOREBOARD_SIZE]; // only those that the next instruction may have to wait for
    // Registers from before it, earliest first. The last is NO_SOURCE, at UINT16_MAX.
    RegisterTime needs[SCOREBOARD_SIZE];
    SuperblockStep *steps;
} Superblock;

typedef struct {
    Arena *arena;
    IssueStep *steps;
    uint32_t width;
    LIST(Superblock *) list;
} Superblocks;

// Where the scalar unit stands.
typedef struct {
    IssueStep *step;
    const uint8_t *path, *predictors;
    uint64_t instructions_left;
    uint32_t slot;
} SuperblockStart;

static inline bool fits_a_superblock(const IssueStep *step) {
    return step->kind != STEP_OP && step->kind != STEP_FLUSH && step->latency < SHORTEST_MISS;
}

// Adds the way that the trace goes from there to those of that step.
void superblock_add(Superblocks *superblocks, SuperblockStart start);
// Moves the time within superblocks, and their uses, to their steps.
void superblocks_charge(const Superblocks *superblocks);

static inline bool superblock_has_operands(const Superblock *superblock, const IssueTimes *times,
                                           int64_t start) {
    for (const RegisterTime *need = superblock->needs; start + need->time < times->all_ready; need++)
        if (need->index == NO_SOURCE || times->ready[need->index] > start + need->time)
            return false;
    return true;
}

static inline void superblock_apply(Superblock *superblock, IssueTimes *times, int64_t start) {
    for (unsigned i = 0; i < superblock->result_count; i++)
        times->ready[superblock->results[i].index] = start + superblock->results[i].time;
    times->all_ready = MAX(times->all_ready, start + superblock->all_ready);
    times->now = start + superblock->now;
    times->issued_now = superblock->issued_now;
    if (superblock->hold)
        times->hold = start + superblock->hold;
    if (superblock->loads_done)
        times->loads_done = MAX(times->loads_done, start + superblock->loads_done);
    superblock->uses++;
}
