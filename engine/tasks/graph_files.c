// The files that hold only a task graph: dyn_topo.txt, topo.json and PyPTO 3's deps.json.
#include "base/failure.h"
#include "base/limits.h"
#include "tasks/json_cursor.h"
#include "tasks/json_fields.h"
#include "tasks/row_reader.h"
#include "tasks/task_graph.h"

TaskGraph *read_dyn_topo(Arena *arena, const char *file, const char *text) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_DYNAMIC);
    RowReader rows = rows_open(builder.scratch, file, text, "taskId");
    uint32_t id = rows_required_column(&rows, "taskId"), core = rows_required_column(&rows, "coreType");
    uint32_t successors = rows_required_column(&rows, "successors"), batch = rows_column(&rows, "seqNo");
    uint32_t root = rows_column(&rows, "rootHash"), call = rows_column(&rows, "opmagic");
    uint32_t hash = rows_column(&rows, "leafHash"), leaf = rows_required_column(&rows, "leafIndex");
    for (uint32_t column = successors + 1; column < rows.header.count; column++)
        if (*rows.header.items[column])
            fail(arena, "%s: \"successors\" must be the last column", file);
    while (rows_next(&rows)) {
        Task *task = graph_add_task(&builder, rows_integer(&rows, batch), rows_integer(&rows, id));
        task->root_hash = rows_integer(&rows, root);
        task->call_id = rows_integer(&rows, call);
        LeafUse use = {.hash = rows_integer(&rows, hash), .number = rows_integer(&rows, leaf)};
        use.core = task_core_numbered(rows_integer(&rows, core));
        graph_add_use(&builder, use);
        for (uint32_t column = successors; column < rows.cells.count; column++)
            if (*rows.cells.items[column])
                graph_add_edge(&builder, (StatedEdge){task->batch, task->id, rows_integer(&rows, column)});
    }
    return graph_finish(&builder);
}

static void read_topo_task(const cJSON *row, void *state) {
    GraphBuilder *builder = state;
    Arena *arena = builder->arena;
    const char *file = builder->file;
    uint64_t batch = id_member_or(arena, file, row, "seqNo", 0);
    Task *task = graph_add_task(builder, batch, id_member(arena, file, row, "taskId"));
    task->label = graph_keep_text(builder, label_from_json(json_get(row, "semanticLabel")));
    task->given_cycles = json_number_or(arena, file, row, "execTime", -1);
    if (json_get(row, "execTime") && (task->given_cycles < 0 || task->given_cycles > LIMIT_TASK_CYCLES))
        fail(arena, "%s: task %s: \"execTime\" must be from 0 to 10^12 cycles", file,
             task_id_text(arena, task));
    task->states_predecessors = json_get(row, "remainingPredecessors") != NULL;
    task->stated_predecessors = (int64_t)id_member_or(arena, file, row, "remainingPredecessors", 0);
    TaskCore core = core_from_json(json_get(row, "coreType"));
    if (core == TASK_CORE_UNKNOWN && json_get(row, "coreType"))
        fail(arena, "%s: task %s: \"coreType\" must be AIC, AIV, AICPU or HUB", file,
             task_id_text(arena, task));
    graph_add_use(builder, (LeafUse){.name = json_string_or(arena, file, row, "funcName", NULL),
                                     .number = NO_NUMBER,
                                     .core = core});
    JSON_EACH (successor, json_array_or_null(arena, file, row, "successors"))
        graph_add_edge(builder,
                       (StatedEdge){batch, task->id, id_from_json(arena, file, "successors", successor)});
}

static void walk_topo(JsonCursor *cursor, void *builder) {
    cursor_each(cursor, read_topo_task, builder);
}

static int compare_ids(const void *a, const void *b) {
    const Task *left = a, *right = b;
    return left->batch != right->batch ? COMPARE(left->batch, right->batch) : COMPARE(left->id, right->id);
}

TaskGraph *read_topo_json(Arena *arena, const char *file, const char *text) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_TOPO_JSON);
    json_walk(arena, file, text, walk_topo, &builder);
    LIST_SORT(arena, builder.graph->tasks, compare_ids);
    return graph_finish(&builder);
}

typedef struct {
    GraphBuilder builder;
    Map edges; // one dependency is listed once for each tensor that makes it
} DepsReading;

// "kernel_ids" has a slot for the cube core and one for each of its vector cores; -1 leaves a slot empty.
static void read_deps_task(const cJSON *row, void *state) {
    GraphBuilder *builder = &((DepsReading *)state)->builder;
    Arena *arena = builder->arena;
    Task *task = graph_add_task(builder, 0, id_member(arena, builder->file, row, "task_id"));
    task->blocks = (uint32_t)json_count_or(arena, builder->file, row, "block_num", 1, LIMIT_BLOCKS);
    task->blocks = MAX(task->blocks, 1);
    TaskCore core = TASK_AIC;
    JSON_EACH (slot, json_array_or_null(arena, builder->file, row, "kernel_ids")) {
        uint64_t kernel = id_from_json(arena, builder->file, "kernel_ids", slot);
        if ((int64_t)kernel >= 0)
            graph_add_use(builder, (LeafUse){.number = kernel, .core = core});
        core = TASK_AIV;
    }
    if (!task->use_count)
        graph_add_use(builder, (LeafUse){.number = NO_NUMBER,
                                         .core = json_get(row, "kernel_ids") ? TASK_HUB : TASK_CORE_UNKNOWN});
}

static void read_deps_edge(const cJSON *row, void *state) {
    DepsReading *reading = state;
    GraphBuilder *builder = &reading->builder;
    uint64_t from = id_member(builder->arena, builder->file, row, "pred");
    uint64_t to = id_member(builder->arena, builder->file, row, "succ");
    if (map_get(&reading->edges, pair_key(from, to)) == NONE)
        graph_add_edge(builder, (StatedEdge){0, from, to});
    map_put(builder->scratch, &reading->edges, pair_key(from, to), 0);
}

static void walk_deps(JsonCursor *cursor, void *reading) {
    cursor_enter(cursor, '{');
    while (cursor_next_member(cursor)) {
        if (cursor_key_is(cursor, "tasks"))
            cursor_each(cursor, read_deps_task, reading);
        else if (cursor_key_is(cursor, "edges"))
            cursor_each(cursor, read_deps_edge, reading);
        else
            cursor_skip(cursor);
    }
}

TaskGraph *read_deps(Arena *arena, const char *file, const char *text) {
    DepsReading reading = {graph_begin(arena, file, GRAPH_PYPTO3)};
    json_walk(arena, file, text, walk_deps, &reading);
    return graph_finish(&reading.builder);
}
