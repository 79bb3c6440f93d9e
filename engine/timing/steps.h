// Instructions as the issue logic sees them.
#pragma once

#include "timing/costs.h"

enum { CODE_LINE_BYTES = 128, SLOTS_PER_CODE_LINE = CODE_LINE_BYTES / WORD_BYTES, SHORTEST_MISS = 48 };
enum { CONDITION_REGISTER = REGISTER_COUNT, NO_SOURCE, NO_RESULT, SCOREBOARD_SIZE };

typedef enum { STEP_SIMPLE, STEP_LOAD, STEP_STORE, STEP_BRANCH, STEP_OTHER_ACCESS, STEP_OP } StepKind;
typedef enum { PREDICT_NEVER, PREDICT_ALWAYS, PREDICT_BY_HISTORY } Prediction;

typedef struct {
    uint8_t sources[4], results[2];
    uint8_t kind, words;
    uint32_t latency, code_line;
    union {
        struct Phrase *phrases; // up to STEP_STORE
        uint8_t prediction;     // of a branch
        uint8_t plain_pipe;     // of an operation, if it always enters that plainly; else PIPE_SCALAR
    };
    int64_t cycles; // for which it has held its pipe or the scalar unit, on all cores
} Step;

// NULL unless one starts here.
static inline struct Phrase *step_phrases(const Step *step) {
    return step->kind <= STEP_STORE ? step->phrases : NULL;
}

// One for each slot.
Step *steps_of_program(Arena *arena, const Run *run, const OpCost *costs, const Constants *constants);

// A cycle has a turn for each instruction that it can issue. Plain runs and phrases count in turns, and serve
// only this width: any other comes from a user's constants.
enum { TURNS_PER_CYCLE = 2 };

static inline int64_t first_turn(int64_t cycle) {
    return cycle * TURNS_PER_CYCLE;
}

static inline int64_t cycle_of(int64_t turn) {
    return (int64_t)((uint64_t)turn / TURNS_PER_CYCLE);
}
