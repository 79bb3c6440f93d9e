// Reads a trace as it ran, with every trip of its repeats.
#pragma once

#include "trace/trace.h"

// One execution of an operation.
typedef struct {
    uint32_t trace, position; // in Run.traces, and in that trace's `ops`
    uint32_t instance;        // its trips as the digits of one number, with the innermost repeat's lowest
} Place;

typedef LIST(Place) Places;

// As it is kept. Its global address and its number may be those of another trip or block.
static inline const Op *place_op(const Run *run, Place place) {
    return &run->ops.items[run->traces.items[place.trace].ops.items[place.position]];
}

// As it ran.
Op op_at(const Run *run, Place place);
// By how much its global address differs from the one that is kept.
uint64_t place_shift(const Run *run, Place place);

static inline bool is_same_place(Place a, Place b) {
    return a.trace == b.trace && a.position == b.position && a.instance == b.instance;
}

// The innermost around it, or NULL.
static inline const Repeat *position_repeat(const Trace *trace, uint32_t position) {
    uint32_t index = trace->standings ? trace->standings[position].repeat : NONE;
    return index == NONE ? NULL : &trace->repeats.items[index];
}

static inline const Repeat *repeat_around(const Trace *trace, const Repeat *repeat) {
    return repeat->parent == NONE ? NULL : &trace->repeats.items[repeat->parent];
}

static inline uint32_t repeat_instances(const Repeat *repeat) {
    return repeat ? repeat->instances : 1;
}

// How often it runs.
static inline uint32_t position_instances(const Trace *trace, uint32_t position) {
    return repeat_instances(position_repeat(trace, position));
}

static inline int64_t repeat_stride(const Repeat *repeat, uint32_t position) {
    return repeat->strides[position - repeat->first].address.scale;
}

// How many operations it runs.
static inline uint64_t trace_operations(const Trace *trace) {
    return trace->standings ? trace->standings[trace->ops.count].rank : trace->ops.count;
}

// How many operations its core runs before it.
uint64_t place_rank(const Run *run, Place place);

// After the last, its position is the trace's count of `ops`.
Place place_after(const Run *run, Place place);
// Of any but the first.
Place place_before(const Run *run, Place place);

// The operations on global memory, in the order in which a core runs them.
typedef struct {
    const Trace *trace;
    size_t index; // in `global_positions`
    Place place;
} GlobalWalk;

GlobalWalk global_walk(const Run *run, uint32_t trace);
// From the start of an instance of the repeat, which must have such operations.
GlobalWalk global_walk_of_trip(const Run *run, uint32_t trace, const Repeat *repeat, uint32_t instance);
void global_walk_on(GlobalWalk *walk);

// Its next step leaves that repeat, which it is in.
void global_walk_skip(GlobalWalk *walk, const Repeat *repeat);

static inline bool global_walk_has_ended(const GlobalWalk *walk) {
    return walk->index == walk->trace->global_positions.count;
}

#define EACH_GLOBAL(walk, run, trace)                                                                        \
    for (GlobalWalk walk = global_walk(run, trace); !global_walk_has_ended(&(walk)); global_walk_on(&(walk)))

// Of the operations of blocks that share another's, those that move furthest either way.
Places run_extreme_places(Arena *arena, const Run *run);

// Orders the repeats of a trace that has ended, and works out what follows from them.
void trace_settle_repeats(Arena *arena, Trace *trace);

// For what needs only the order of operations: a run with no repeats, whose positions are this one's ranks.
// Global addresses in it mean nothing. NULL if traces that are not alike have more than `most` operations.
const Run *run_unfolded(Arena *arena, const Run *run, uint64_t most);
