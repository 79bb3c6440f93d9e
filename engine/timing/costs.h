// What each distinct operation costs its pipe. A pipe starts one a cycle and finishes them in order:
//
//     finish = max(start + lead, the last finish) + occupancy
#pragma once

#include "timing/timing.h"
#include "trace/decode/scalar.h"

typedef enum {
    ACTION_NOTHING, // dropped by an edit, or of no size
    ACTION_SETTING, // a mask or register write: it takes a place in its pipe and is no event
    ACTION_WORK,
    ACTION_READ,
    ACTION_WRITE, // of global memory, whose time depends on the other cores
    ACTION_SET,
    ACTION_WAIT,
    ACTION_BARRIER,
    ACTION_BARRIER_ALL,
    ACTION_NARROW_BARRIER,
    ACTION_CROSS_SET,
    ACTION_CROSS_WAIT,
    ACTION_LOCK,
    ACTION_UNLOCK,
} Action;

enum { FLAG_PIPES = PIPE_FIXP + 1, FLAG_COUNT = FLAG_PIPES * FLAG_PIPES * FLAG_NUMBERS };

typedef struct {
    int64_t occupancy; // for global memory: what its bursts add to its bytes' time
    union {
        int64_t conflict_cycles; // of ACTION_WORK
        uint64_t charged_bytes;  // of global memory
    };
    uint64_t amount;     // the payload to or from global memory, or else multiply-accumulates
    float latency_share; // of global memory: 1, or less for a part of a merged transfer
    uint32_t lead;
    uint32_t code_index;
    uint16_t flag; // a flag's index, or a lock's number
    uint8_t action, pipe, unit_flag;
    bool is_unknown : 1; // of unknown length
    bool is_tied : 1;    // to the scalar unit, or to another pipe's operation
} OpCost;

static inline uint32_t flag_index(Pipe producer, Pipe consumer, unsigned number) {
    return (MIN(producer, PIPE_FIXP) * FLAG_PIPES + MIN(consumer, PIPE_FIXP)) * FLAG_NUMBERS + number;
}

// One for each of Run.ops.
const OpCost *costs_of_ops(Arena *arena, const Run *run, const TimingOptions *options);

// vector_function.c. Of as much as can be followed.
int64_t vector_function_cycles(const Run *run, const Op *op, const Constants *constants);
