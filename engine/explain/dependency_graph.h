// One block of a kernel as a diagram: its pipe work in columns from copy in to copy out, loops as frames,
// and flags, barriers and data as edges.
#pragma once

#include "check/order.h"
#include "schedule/finding.h"
#include "schedule/graph.h"

typedef struct {
    const Run *run;
    const Timing *timing;
    Findings findings; // the instructions of errors are marked
    Block block;
    const char *title;
    Strings open;
} GraphSubject;

Graph *dependency_graph(Arena *arena, const GraphSubject *subject);

// One for each way in which blocks behave. The first is the one that hangs, or else the last to finish.
Blocks blocks_by_interest(Arena *arena, const Run *run, const Timing *timing);
