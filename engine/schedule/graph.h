// A graph as it is to be drawn: whoever makes it has already folded it to a few hundred nodes at most.
#pragma once

#include "base/list.h"
#include "chip/pipe.h"

typedef struct {
    const char *id; // the same node keeps it when others are opened
    const char *label;
    const char *detail; // a second line, or NULL
    const char *column; // nodes of one column stand below each other, such as "MTE2"; NULL to place freely
    Pipe pipe;          // gives the colour
    uint32_t group;     // the innermost frame around it, or NONE
    uint64_t count;     // how many executions or members it stands for
    double cycles;
    uint32_t address; // or NONE
    uint32_t event;   // an example in the first schedule, or NONE
    bool folded;      // naming `id` in a request's "open" shows what it holds
    bool critical;
    bool faulty;       // part of a cycle or another error
    Indexes addresses; // every instruction that it stands for, where there are several
    Strings lines;     // more about it, shown on demand
} GraphNode;

typedef enum {
    EDGE_ORDER,
    EDGE_DATA,
    EDGE_FLAG,
    EDGE_BARRIER,
    EDGE_CROSS_CORE,
    EDGE_CONTROL,
    EDGE_KIND_COUNT
} EdgeKind;

typedef struct {
    uint32_t from, to;
    EdgeKind kind;
    const char *label; // or NULL
    bool carried;      // goes round a loop, to a later iteration
    bool critical, faulty;
    const char *detail; // a sentence shown on demand, or NULL
} GraphEdge;

// A frame around nodes: a core, a loop, a function.
typedef struct {
    const char *id, *label;
    uint32_t parent; // or NONE
    bool foldable;   // `id` is in the request's "open", and taking it out folds the frame
    // Or NULL. Naming this in "open" shows more of the frame, such as a loop's trips one by one.
    const char *opens;
} GraphGroup;

typedef struct {
    const char *name, *heading;
} GraphColumn;

typedef struct {
    const char *title;
    const char *note;      // or NULL
    LIST(GraphNode) nodes; // in program or topological order
    LIST(GraphEdge) edges;
    LIST(GraphGroup) groups;
    LIST(GraphColumn) columns; // left to right; those not listed follow, headed by their names
    bool flows_down;           // else from left to right, as a graph with columns always does
} Graph;

// The name used in JSON, and the words for a legend.
const char *edge_kind_name(EdgeKind kind);
const char *edge_kind_text(Arena *arena, EdgeKind kind);
bool graph_is_open(Strings open, const char *id);
