// A directed graph that ought to have no cycle.
#pragma once

#include "base/list.h"

typedef struct {
    uint32_t from, to;
} DagLink;

typedef LIST(DagLink) DagLinks;

typedef struct {
    uint32_t count;
    uint32_t *first; // count + 1 positions in `targets`
    uint32_t *targets;
} Dag;

typedef struct {
    uint32_t *levels; // for each node, the longest chain before it; one level holds all that a cycle blocks
    uint32_t depth;
    Indexes cycle; // the members of one cycle in order; empty if there is none
    uint32_t blocked;
} DagOrder;

// Each node's targets keep the order of `links`.
Dag dag_from_links(Arena *arena, uint32_t count, DagLinks links);
// For each node, how many links end there.
uint32_t *dag_in_degrees(Arena *arena, const Dag *dag);
DagOrder dag_order(Arena *arena, const Dag *dag);

static inline uint32_t dag_link_count(const Dag *dag) {
    return dag->first[dag->count];
}

static inline uint32_t dag_out_degree(const Dag *dag, uint32_t node) {
    return dag->first[node + 1] - dag->first[node];
}

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is declared here
#define DAG_EACH(target, dag, node)                                                                          \
    for (const uint32_t *target = (dag)->targets + (dag)->first[node];                                       \
         target < (dag)->targets + (dag)->first[(node) + 1]; target++)
// NOLINTEND(bugprone-macro-parentheses)
