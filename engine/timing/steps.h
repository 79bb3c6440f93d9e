// Instructions as the issue logic sees them.
#pragma once

#include "timing/costs.h"

enum { CODE_LINE_BYTES = 128, WORDS_PER_CODE_LINE = CODE_LINE_BYTES / WORD_BYTES, SHORTEST_MISS = 48 };
enum { CONDITION_REGISTER = REGISTER_COUNT, NO_SOURCE, NO_RESULT, SCOREBOARD_SIZE };

typedef enum { STEP_SIMPLE, STEP_LOAD, STEP_STORE, STEP_FLUSH, STEP_BRANCH, STEP_OP } IssueStepKind;
typedef enum { PREDICT_NEVER, PREDICT_ALWAYS, PREDICT_BY_HISTORY } Prediction;

typedef struct {
    uint8_t sources[4], results[2];
    uint8_t stepped_base; // of a post-indexed access, or NO_RESULT
    uint8_t kind, words, prediction;
    bool is_ever_tied;  // to an operation of another pipe
    uint8_t pipe;       // of an operation
    uint8_t made_local; // by EDIT_LOCAL_ACCESS: 1 + the cycles of its transfer
    uint32_t latency, code_line;
    uint8_t singles;                // issues for which no superblock was found
    struct Superblock *superblocks; // that start here, the one used last first
    int64_t cycles;                 // for which it has held its pipe or the scalar unit, on all cores
    uint64_t issues;
} IssueStep;

// One for each word of the code.
IssueStep *steps_of_program(Arena *arena, const Run *run, const OpCost *costs, const Constants *constants);
