// A trace seen as its program: the places that do pipe work, the loops around them, and each operation's
// trip. Loops are those of the executed path, with calls followed, so a library function that is called from
// two places gives two sites.
#pragma once

#include "schedule/loop_nest.h"
#include "trace/trace.h"

enum { OUTLINE_INSTRUCTIONS = 20000000 }; // of one trace; the rest is left out

// An instruction that does work, as reached by one chain of calls.
typedef struct {
    const Op *first_op;
    Pipe pipe;
    uint32_t loop; // the innermost, or NONE
    bool varies;   // in size, from one execution to another
} Site;

// Only trips that do work are counted.
typedef struct {
    uint32_t parent;     // an earlier loop, or NONE
    uint32_t code_index; // of its first instruction
    uint32_t fewest_trips, most_trips;
    uint32_t pipes; // a bit for each that works in it
} OutlineLoop;

typedef struct {
    uint32_t loop;
    uint32_t parent; // an earlier trip, of the loop around it; or NONE
    uint32_t number; // from 0, each time that the loop is entered
} Trip;

// Both are NONE for an operation that is not work, and `trip` also outside any loop.
typedef struct {
    uint32_t site, trip;
} Occurrence;

typedef struct {
    LIST(Site) sites; // in order of first execution
    LIST(OutlineLoop) loops;
    LIST(Trip) trips;
    LIST(Occurrence) occurrences; // by position in the trace's `ops`
    bool is_cut;
} Outline;

Outline trace_outline(Arena *arena, const Run *run, const Trace *trace);
