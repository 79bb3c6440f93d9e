// The rules of in-order issue, on times alone. The scalar unit follows them, and superblocks are timed by
// them.
//
// Not modelled: which pairs of instructions may share a cycle, beyond their dependences and the rule that a
// load or store is the last of its cycle.
#pragma once

#include "timing/steps.h"

typedef struct {
    int64_t now;         // of the last issue
    int64_t hold;        // nothing issues before this
    uint32_t issued_now; // the issue slots of that cycle that are taken
    uint32_t width;      // those that a cycle has
    int64_t loads_done;
    int64_t all_ready; // no register is ready later
    int64_t ready[SCOREBOARD_SIZE];
} IssueTimes;

// For an instruction with no operands.
static inline int64_t next_issue(const IssueTimes *times) {
    return MAX(times->now + (times->issued_now >= times->width), times->hold);
}

static inline int64_t earliest_issue(const IssueTimes *times, const IssueStep *step) {
    int64_t time = next_issue(times);
    if (time >= times->all_ready)
        return time;
    for (unsigned i = 0; i < COUNT_OF(step->sources) && step->sources[i] != NO_SOURCE; i++)
        time = MAX(time, times->ready[step->sources[i]]);
    return time;
}

static inline uint32_t issue_slot_at(const IssueTimes *times, int64_t time) {
    return time > times->now ? 0 : times->issued_now;
}

static inline void take_issue_slot(IssueTimes *times, int64_t time) {
    times->issued_now = issue_slot_at(times, time) + 1;
    times->now = time;
}

// The next instruction finds all the slots of that cycle free.
static inline void after_stall(IssueTimes *times, int64_t time) {
    times->now = time;
    times->issued_now = 0;
}

static inline void set_ready(IssueTimes *times, unsigned index, int64_t time) {
    times->ready[index] = time;
    times->all_ready = MAX(times->all_ready, time);
}

static inline void after_arithmetic(IssueTimes *times, const IssueStep *step, int64_t time) {
    set_ready(times, step->results[0], time + step->latency);
}

static inline void after_access(IssueTimes *times, const IssueStep *step, int64_t time) {
    set_ready(times, step->stepped_base, time + 1);
    times->hold = time + 1;
}

static inline void after_load(IssueTimes *times, const IssueStep *step, int64_t ready) {
    set_ready(times, step->results[0], ready);
    set_ready(times, step->results[1], ready);
    times->loads_done = MAX(times->loads_done, ready);
}

static inline int64_t cached_load_ready(const IssueStep *step, int64_t time) {
    return time + step->latency;
}

enum { PREDICTORS = 256 };

// `history` counts from 0 to 3 how often the branch was taken of late.
static inline bool predicts_taken(uint8_t history) {
    return history >= 2;
}

static inline void train_predictor(uint8_t *history, bool taken) {
    *history = taken ? MIN(*history + 1, 3) : MAX(*history - 1, 0);
}

static inline void after_branch(IssueTimes *times, const IssueStep *step, int64_t time, bool taken,
                                uint8_t *history) {
    bool predicted = step->prediction == PREDICT_ALWAYS;
    if (step->prediction == PREDICT_BY_HISTORY) {
        predicted = predicts_taken(*history);
        train_predictor(history, taken);
    }
    times->hold = time + (predicted == taken ? 1 : step->latency);
}
