// A dependency graph while it is being made: which node each operation of the block belongs to.
#pragma once

#include "explain/dependency_graph.h"
#include "explain/folding.h"

typedef struct DiagramCore {
    uint32_t trace;
    // The vector core before it, if that ran the same instructions. The two are then drawn as one.
    const struct DiagramCore *twin;
    Outline outline;
    SiteText *words; // by site
    Folding folding;
    uint32_t group;       // its frame, or NONE if it is the only core
    uint32_t *trip_group; // by trip: the frame that it is drawn in
    uint32_t *nodes;      // by position; NONE for what is not work
} DiagramCore;

// What stands behind a node of the graph.
typedef struct {
    const DiagramCore *core;
    Indexes sites;
    const Op *first_op, *last_op;
    uint64_t operations;
    uint64_t rounds; // how often the core came to it from another node or trip
    bool never_starts;
} NodeFacts;

typedef struct {
    Arena *arena;
    const GraphSubject *subject;
    Graph *graph;
    DiagramCore cores[BLOCK_CORES];
    LIST(NodeFacts) facts; // by node
    bool edges_are_cut;
} Diagram;

// In the order of use.
void diagram_add_nodes(Diagram *diagram, DiagramCore *core);
void diagram_add_edges(Diagram *diagram);
void diagram_describe_nodes(Diagram *diagram);
void diagram_mark(Diagram *diagram);

// The core as it is drawn: for a twin, the other.
static inline const DiagramCore *diagram_core(const Diagram *diagram, uint32_t trace) {
    const DiagramCore *core = &diagram->cores[trace - diagram->subject->block.first];
    return core->twin ? core->twin : core;
}

// NONE for what is not work.
static inline uint32_t diagram_node(const Diagram *diagram, Place place) {
    const DiagramCore *core = diagram_core(diagram, place.trace);
    return place.position < core->outline.occurrences.count ? core->nodes[place.position] : NONE;
}
