// A task graph as a file states it, whichever file that is.
#pragma once

#include "base/map.h"
#include "tasks/dag.h"
#include "tasks/topo_cache.h"

enum { LIMIT_TASKS = 2000000, LIMIT_TASK_EDGES = 20000000, LIMIT_TASK_RUNS = 4000000 };

#define NO_NUMBER UINT64_MAX
#define LIMIT_TASK_CYCLES 1e12

// How a task names a leaf. Each file gives only some of these.
typedef struct {
    uint64_t hash;    // or 0
    const char *name; // or NULL
    uint64_t number;  // a program id, a leaf index or PyPTO 3's kernel id; or NO_NUMBER
    TaskCore core;
} LeafUse;

typedef struct {
    uint64_t id, batch;
    uint32_t first_use, use_count; // more than one for a task that runs on both kinds of core
    uint32_t blocks;               // how many times each is started
    const char *label;             // the author's, or NULL
    uint64_t root_hash, call_id;   // of a dynamic task: where its label is
    double given_cycles;           // negative if the file gives none
    bool states_predecessors;
    int64_t stated_predecessors;
    uint32_t ext_type;
    Numbers ext_params;
} Task;

// An edge by the ids of its ends.
typedef struct {
    uint64_t batch, from, to;
} StatedEdge;

typedef enum { GRAPH_STATIC, GRAPH_DYNAMIC, GRAPH_TOPO_JSON, GRAPH_PYPTO3, GRAPH_FROM_PROFILE } GraphOrigin;

typedef struct {
    GraphOrigin origin;
    const char *name; // of the root function, or NULL
    LIST(Task) tasks;
    LIST(LeafUse) uses;
    Dag successors;
    Map by_id;
    LIST(StatedEdge) strays; // edges to a task that is not there
    uint32_t outside_edges;  // edges from one
    Numbers ready[READY_LIST_COUNT];
} TaskGraph;

typedef struct {
    Arena *arena, *scratch;
    const char *file;
    TaskGraph *graph;
    LIST(StatedEdge) edges;
    Names names;
} GraphBuilder;

GraphBuilder graph_begin(Arena *arena, const char *file, GraphOrigin origin);
// The task is valid until the next is added.
Task *graph_add_task(GraphBuilder *builder, uint64_t batch, uint64_t id);
// To the latest task. The name is copied.
void graph_add_use(GraphBuilder *builder, LeafUse use);
void graph_add_edge(GraphBuilder *builder, StatedEdge edge);
// A lasting copy, shared by equal texts. NULL for NULL or "".
const char *graph_keep_text(GraphBuilder *builder, const char *text);
// Fails if two tasks have one id.
TaskGraph *graph_finish(GraphBuilder *builder);

// NONE if there is none.
uint32_t graph_find_task(const TaskGraph *graph, uint64_t batch, uint64_t id);
// "17", or "2:17" in batch 2.
const char *task_id_text(Arena *arena, const Task *task);

static inline uint64_t pair_key(uint64_t first, uint64_t second) {
    return hash_mix(hash_mix(0, first), second);
}

TaskGraph *read_dyn_topo(Arena *arena, const char *file, const char *text);
TaskGraph *read_topo_json(Arena *arena, const char *file, const char *text);
TaskGraph *read_deps(Arena *arena, const char *file, const char *text);
