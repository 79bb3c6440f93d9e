// The events of a Chrome trace as they stand in the file, before its dialect is known.
#pragma once

#include "measured/recording.h"

// A pair of `pid` and `tid`. Spans name these as their tracks until the real ones are made.
typedef struct {
    uint32_t process;
    Slice id;
    const char *name; // or NULL
    Slice name_args;  // of the event that names it
    Indexes open;     // spans that have begun and not ended
} Thread;

typedef struct {
    Slice id;
    const char *name; // or NULL
} Process;

// One end or step of a flow arrow.
typedef struct {
    uint64_t flow;
    double time;
    uint32_t thread;
    bool starts;
    bool binds_to_next; // to the next span of its thread, not the one that encloses it
} FlowPoint;

typedef struct {
    Recording *recording;
    LIST(Process) processes;
    LIST(Thread) threads;
    LIST(FlowPoint) flow_points;
    bool is_operator_trace; // "profilingType": "op"
    bool has_old_addresses; // "addr" among the arguments, as dump2trace writes
    Slice own_data;         // the "pipescope" member of a trace that we exported
    uint32_t passed_over;   // counters, samples, and events with no time
} TraceEvents;

// The lists that are not the recording's grow in `scratch`.
TraceEvents trace_events_scan(Arena *arena, Arena *scratch, const char *path, const char *text, size_t size);
