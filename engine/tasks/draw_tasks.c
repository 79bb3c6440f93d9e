#include "base/i18n.h"
#include "base/text.h"
#include "tasks/drawings.h"
#include "tasks/fold.h"

typedef struct {
    const TaskModel *model;
    const uint32_t *tasks; // for each member; NULL if member i is node i of the topo cache
} TaskDrawing;

static const char *name_kind(Arena *arena, const void *subject, uint32_t member) {
    const TaskDrawing *drawing = subject;
    const TaskModel *model = drawing->model;
    uint32_t task = drawing->tasks ? drawing->tasks[member] : member;
    return task < model->graph->tasks.count ? model->cache.leaves.items[model->tasks[task].leaf].name
                                            : say(arena, "Virtual node");
}

static void describe_virtual(Arena *arena, const TopoRecord *record, uint32_t id, GraphNode *node) {
    node->id = format_string(arena, "virtual:%u", id);
    node->label = say(arena, "Virtual node %u", id);
    node->detail = record->core == VIRTUAL_PURE
                       ? say(arena, "pure, %u to %zu", (uint32_t)-record->ready, record->successors.count)
                       : say(arena, "mixed, %u to %zu", (uint32_t)-record->ready, record->successors.count);
    LIST_ADD(arena, node->lines,
             record->core == VIRTUAL_PURE ? say(arena, "Its successors wait for nothing else.")
                                          : say(arena, "Some of its successors also wait for other tasks."));
}

static GraphNode describe(Arena *arena, const void *subject, uint32_t member, bool detailed) {
    const TaskDrawing *drawing = subject;
    const TaskModel *model = drawing->model;
    uint32_t index = drawing->tasks ? drawing->tasks[member] : member;
    GraphNode node = {.pipe = PIPE_NONE, .address = NONE, .event = NONE};
    if (index >= model->graph->tasks.count) {
        if (detailed)
            describe_virtual(arena, &model->topo->merged.items[index], index, &node);
        return node;
    }
    const TimedTask *task = &model->tasks[index];
    node.pipe = task_pipe(task->core);
    node.cycles = task->cycles;
    node.event = task_event(model, index);
    node.critical = model->shown->is_critical[index];
    if (detailed) {
        const char *id = task_id_text(arena, &model->graph->tasks.items[index]);
        node.id = format_string(arena, "task:%s", id);
        node.label = task->label ? task->label : name_kind(arena, subject, member);
        node.detail = say(arena, "task %s on %s", id, task_core_name(task->core));
        LIST_ADD(arena, node.lines, say(arena, "Leaf: %s", name_kind(arena, subject, member)));
        LIST_ADD(arena, node.lines,
                 say(arena, "Source of its time: %s", time_source_text(arena, task->source)));
    }
    return node;
}

// A virtual node takes the batch of its members, and the place on the critical path of an edge that it
// replaces.
static Graph *draw_nodes(Arena *arena, const TaskModel *model, const Dag *dag, Strings open) {
    uint32_t tasks = (uint32_t)model->graph->tasks.count;
    uint32_t *kinds = new_unset_indexes(arena, dag->count), *before = new_unset_indexes(arena, dag->count);
    uint32_t *batches = NEW_ARRAY(arena, uint32_t, dag->count);
    for (uint32_t task = 0; task < tasks; task++) {
        kinds[task] = model->tasks[task].leaf;
        batches[task] = model->batches[task];
        if (model->topo->groups[task] < dag->count)
            batches[model->topo->groups[task]] = model->batches[task];
    }
    Indexes path = model->shown->critical_runs;
    for (size_t i = 1; i < path.count; i++) {
        uint32_t from = model->shown->runs.items[path.items[i - 1]].task, through = model->topo->groups[from];
        if (through < dag->count)
            before[through] = from;
        before[model->shown->runs.items[path.items[i]].task] = through < dag->count ? through : from;
    }
    return fold_graph(
        arena, &(Foldable){dag, batches, kinds, before, &(TaskDrawing){model}, describe, name_kind}, open);
}

Graph *draw_tasks(Arena *arena, const TaskModel *model, Strings open) {
    Graph *graph = draw_nodes(arena, model, &model->graph->successors, open);
    graph->title = say(arena, "Tasks");
    if (!graph->note && model->graph->outside_edges)
        graph->note =
            say(arena, "Edges from steps that run no kernel, such as allocations, are left out: %s.",
                grouped(arena, model->graph->outside_edges));
    return graph;
}

Graph *draw_merged_tasks(Arena *arena, const TaskModel *model, Strings open) {
    const TopoCache *topo = model->topo;
    DagLinks links = {0};
    for (uint32_t node = 0; node < topo->merged.count; node++)
        LIST_EACH (successor, topo->merged.items[node].successors)
            LIST_ADD(arena, links, (DagLink){node, (uint32_t)*successor});
    Dag dag = dag_from_links(arena, (uint32_t)topo->merged.count, links);
    Graph *graph = draw_nodes(arena, model, &dag, open);
    graph->title = say(arena, "Tasks after merging");
    if (!graph->note)
        graph->note = say(arena, "Virtual nodes: %u. Edges: %s before merging, %s after.",
                          topo->pure_count + topo->mixed_count, grouped(arena, topo->edges_before),
                          grouped(arena, topo->edges_after));
    return graph;
}

Graph *draw_task_cycle(Arena *arena, const TaskModel *model, Strings open) {
    Indexes cycle = model->order.cycle;
    uint32_t count = (uint32_t)cycle.count, *positions = NEW_ARRAY(arena, uint32_t, count);
    DagLinks links = {0};
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = i;
        LIST_ADD(arena, links, (DagLink){i, (i + 1) % count});
    }
    Dag dag = dag_from_links(arena, count, links);
    Graph *graph = fold_graph(arena,
                              &(Foldable){&dag, NULL, positions, new_unset_indexes(arena, count),
                                          &(TaskDrawing){model, cycle.items}, describe, name_kind},
                              open);
    graph->title = say(arena, "The cycle");
    graph->note = say(arena, "Each task waits for the one before it, so none can start.");
    return graph;
}
