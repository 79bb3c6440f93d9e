// The tasks and the leaves of an analysis, filtered, sorted and a page at a time.
#include "analysis/tasks/tasks.h"
#include "api/session.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_ROWS = 100, MAX_ROWS = 10000 };

typedef struct {
    double key;
    uint32_t index;
} Row;

typedef LIST(Row) Rows;

// Of the schedule that is shown first.
typedef struct {
    double cycles, critical_cycles;
    uint32_t runs, event;
} LeafTotal;

static const TaskModel *request_model(Request *request) {
    const TaskModel *model = request_analysis(request, "analysis")->tasks;
    if (!model)
        fail(request->arena, "%s: the analysis is not of a task graph", request->name);
    return model;
}

static int compare_rows(const void *a, const void *b) {
    return COMPARE(((const Row *)a)->key, ((const Row *)b)->key);
}

static Rows page_of(Request *request, Rows rows) {
    LIST_SORT(request->arena, rows, compare_rows);
    json_add_integer(request->answer, "total", (int64_t)rows.count);
    size_t first =
        (size_t)json_count_or(request->arena, request->name, request->json, "first", 0, UINT32_MAX);
    size_t count =
        (size_t)json_count_or(request->arena, request->name, request->json, "count", DEFAULT_ROWS, MAX_ROWS);
    return first < rows.count ? (Rows){rows.items + first, MIN(count, rows.count - first)} : (Rows){0};
}

static double waited(const TaskTimeline *timeline, uint32_t run) {
    return run == NONE ? 0 : timeline->runs.items[run].start - timeline->waits[run].ready;
}

static double task_key(Request *request, const TaskModel *model, const char *sort, uint32_t task) {
    uint32_t run = model->shown->task_runs[task];
    if (same_word(sort, "start"))
        return run == NONE ? model->shown->schedule->cycles + 1 : model->shown->runs.items[run].start;
    if (same_word(sort, "cycles"))
        return -model->tasks[task].cycles;
    if (same_word(sort, "waited"))
        return -waited(model->shown, run);
    if (!same_word(sort, "file"))
        fail(request->arena, "%s: \"sort\" must be start, cycles, waited or file", request->name);
    return task;
}

static bool task_matches(const TaskModel *model, uint32_t index, const char *filter) {
    if (!*filter)
        return true;
    const TimedTask *task = &model->tasks[index];
    char id[24];
    snprintf(id, sizeof id, "%" PRIu64, model->graph->tasks.items[index].id);
    return same_word(id, filter) || word_in(task->label, filter) ||
           word_in(model->cache.leaves.items[task->leaf].name, filter);
}

static void add_task(const TaskModel *model, LeafOpener *opener, uint32_t index, Json json) {
    const TimedTask *task = &model->tasks[index];
    const Leaf *leaf = &model->cache.leaves.items[task->leaf];
    json_add_string(json, "id", task_id_text(json.arena, &model->graph->tasks.items[index]));
    json_add_string(json, "leaf", leaf->name);
    json_add_string(json, "label", task->label);
    json_add_string(json, "core", task_core_name(task->core));
    json_add_string(json, "source", time_source_name(task->source));
    if (task->source != TIME_UNKNOWN)
        json_add_rounded(json, "cycles", task->cycles, 0);
    json_add_integer(json, "successors", dag_out_degree(&model->graph->successors, index));
    json_add_bool(json, "critical", model->shown->is_critical[index]);
    uint32_t run = model->shown->task_runs[index];
    if (run != NONE) {
        json_add_integer(json, "event", task_event(model, index));
        json_add_rounded(json, "start", model->shown->runs.items[run].start, 0);
        if (model->modelled)
            json_add_rounded(json, "waited", waited(model->shown, run), 0);
    }
    const char *opens = leaf_opens(opener, leaf);
    if (opens)
        json_add_raw(json, "opens", opens);
}

static void task_table(Request *request) {
    Arena *arena = request->arena;
    const TaskModel *model = request_model(request);
    const char *sort = json_string_or(arena, request->name, request->json, "sort", "start");
    const char *filter = json_string_or(arena, request->name, request->json, "filter", "");
    bool only_critical = json_bool_or(arena, request->name, request->json, "critical", false);
    Rows rows = {0};
    for (uint32_t i = 0; model->graph && i < model->graph->tasks.count; i++)
        if ((!only_critical || model->shown->is_critical[i]) && task_matches(model, i, filter))
            LIST_ADD(arena, rows, (Row){task_key(request, model, sort, i), i});
    rows = page_of(request, rows);
    LeafOpener opener = {arena, request_analysis(request, "analysis")};
    Json list = json_add_array(request->answer, "rows");
    LIST_EACH (row, rows)
        add_task(model, &opener, row->index, json_add_object(list, NULL));
}

static LeafTotal *total_leaves(Arena *arena, const TaskModel *model) {
    LeafTotal *totals = NEW_ARRAY(arena, LeafTotal, model->cache.leaves.count);
    const TaskTimeline *shown = model->shown;
    if (!shown)
        return totals;
    for (size_t i = 0; i < shown->runs.count; i++) {
        LeafTotal *total = &totals[shown->runs.items[i].leaf];
        total->cycles += shown->runs.items[i].end - shown->runs.items[i].start;
        total->event = total->runs++ ? total->event : shown->waits[i].event;
    }
    LIST_EACH (index, shown->critical_runs)
        totals[shown->runs.items[*index].leaf].critical_cycles +=
            shown->runs.items[*index].end - shown->runs.items[*index].start;
    return totals;
}

static void add_known_time(Json json, const char *key, double cycles) {
    if (cycles >= 0)
        json_add_rounded(json, key, cycles, 0);
}

static void add_leaf(const TaskModel *model, LeafOpener *opener, const Leaf *leaf, const LeafTotal *total,
                     Json json) {
    json_add_string(json, "id", leaf_id_text(json.arena, leaf));
    json_add_string(json, "name", leaf->name);
    json_add_string(json, "core", leaf->core == TASK_CORE_UNKNOWN ? NULL : task_core_name(leaf->core));
    if (model->files->graph)
        json_add_integer(json, "tasks", leaf->tasks);
    if (total->runs) {
        json_add_integer(json, "event", total->event);
        json_add_rounded(json, "total_cycles", total->cycles, 0);
        json_add_rounded(json, "critical_cycles", total->critical_cycles, 0);
    }
    if (leaf->function)
        json_add_integer(json, "ops", (int64_t)leaf->function->ops.count);
    add_known_time(json, "measured_cycles", leaf->mean_cycles);
    add_known_time(json, "kernel_cycles", leaf->executed_cycles);
    add_known_time(json, "tile_op_cycles",
                   leaf->timing && !leaf->timing->stuck_ops ? (double)leaf->timing->cycles : -1);
    if (leaf->function)
        json_add_raw(json, "opens_operations", leaf_opens_operations(json.arena, leaf));
    const char *kernel = leaf->object ? leaf_opens(opener, leaf) : NULL;
    if (kernel)
        json_add_raw(json, "opens_kernel", kernel);
}

static void leaf_table(Request *request) {
    Arena *arena = request->arena;
    const TaskModel *model = request_model(request);
    const char *filter = json_string_or(arena, request->name, request->json, "filter", "");
    const LeafTotal *totals = total_leaves(arena, model);
    Rows rows = {0};
    for (uint32_t i = 0; i < model->cache.leaves.count; i++) {
        const Leaf *leaf = &model->cache.leaves.items[i];
        double cycles = model->shown ? totals[i].cycles : leaf->timing ? (double)leaf->timing->cycles : 0;
        if (word_in(leaf->name, filter))
            LIST_ADD(arena, rows, (Row){-cycles, i});
    }
    rows = page_of(request, rows);
    LeafOpener opener = {arena, request_analysis(request, "analysis")};
    Json list = json_add_array(request->answer, "rows");
    LIST_EACH (row, rows)
        add_leaf(model, &opener, &model->cache.leaves.items[row->index], &totals[row->index],
                 json_add_object(list, NULL));
}

const RequestType task_tables_requests[] = {{"task_table", task_table}, {"leaf_table", leaf_table}, {0}};
