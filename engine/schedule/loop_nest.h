// Loops of any directed graph, given as each node's successors.
#pragma once

#include "base/list.h"

enum { MAX_LOOP_DEPTH = 16 }; // deeper loops are taken as part of the one around them

typedef struct {
    uint32_t header; // its lowest node
    uint32_t parent; // an earlier loop, or NONE
    uint32_t depth;  // 0 for an outermost loop
} NestedLoop;

typedef struct {
    LIST(NestedLoop) loops;
    uint32_t *loop_of; // for each node: the innermost, or NONE
} LoopNest;

// A loop is a set of nodes that all reach each other. Those inside it are what is left of it without the
// edges into its header, so a loop may have several entries.
LoopNest loop_nest(Arena *arena, const Indexes *successors, size_t count);

// Of a depth-first search. An edge leads to a node that finished earlier, unless it closes a cycle.
Indexes finishing_order(Arena *arena, const Indexes *successors, size_t count);
