// The files that hold only a task graph: dyn_topo.txt, topo.json and PyPTO 3's deps.json.
#include "base/failure.h"
#include "base/json_stream.h"
#include "base/limits.h"
#include "base/text.h"
#include "tasks/json_fields.h"
#include "tasks/tables.h"
#include "tasks/task_graph.h"

TaskGraph *read_dyn_topo(Arena *arena, const char *file, const char *text) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_DYNAMIC);
    CsvReader rows = task_table_open(builder.scratch, file, text);
    uint32_t id = rows_required_column(&rows, "taskId"), core = rows_required_column(&rows, "coreType");
    uint32_t successors = rows_required_column(&rows, "successors"), batch = csv_column(rows.header, "seqNo");
    uint32_t root = csv_column(rows.header, "rootHash"), call = csv_column(rows.header, "opmagic");
    uint32_t hash = csv_column(rows.header, "leafHash"), leaf = rows_required_column(&rows, "leafIndex");
    for (uint32_t column = successors + 1; column < rows.header.count; column++)
        if (*rows.header.items[column])
            fail(arena, "%s: \"successors\" must be the last column", file);
    while (csv_next_row(&rows)) {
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

static void read_topo_task(GraphBuilder *builder, const cJSON *row) {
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

static int compare_ids(const void *a, const void *b) {
    const Task *left = a, *right = b;
    return left->batch != right->batch ? COMPARE(left->batch, right->batch) : COMPARE(left->id, right->id);
}

TaskGraph *read_topo_json(Arena *arena, const char *file, const char *text) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_TOPO_JSON);
    JsonStream stream = json_stream_open(arena, file, text);
    for (const cJSON *row; (row = json_stream_next_row(&stream));)
        read_topo_task(&builder, row);
    json_stream_close(&stream);
    LIST_SORT(arena, builder.graph->tasks, compare_ids);
    return graph_finish(&builder);
}

// "kernel_ids" has a slot for the cube core and one for each of its vector cores; -1 leaves a slot empty.
static void read_deps_task(GraphBuilder *builder, const cJSON *row) {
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

// One dependency is listed once for each tensor that makes it.
static void read_deps_edge(GraphBuilder *builder, Map *seen, const cJSON *row) {
    uint64_t from = id_member(builder->arena, builder->file, row, "pred");
    uint64_t to = id_member(builder->arena, builder->file, row, "succ");
    if (map_add_key(builder->scratch, seen, pair_key(from, to)))
        graph_add_edge(builder, (StatedEdge){0, from, to});
}

TaskGraph *read_deps(Arena *arena, const char *file, const char *text) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_PYPTO3);
    Map edges = {0};
    JsonStream stream = json_stream_open(arena, file, text);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream)) {
        if (same_word(stream.key, "tasks"))
            for (const cJSON *row; (row = json_stream_next_row(&stream));)
                read_deps_task(&builder, row);
        else if (same_word(stream.key, "edges"))
            for (const cJSON *row; (row = json_stream_next_row(&stream));)
                read_deps_edge(&builder, &edges, row);
    }
    json_stream_close(&stream);
    return graph_finish(&builder);
}
