#include "tasks/task_graph.h"

#include "base/failure.h"
#include "base/text.h"

#include <inttypes.h>

GraphBuilder graph_begin(Arena *arena, const char *file, GraphOrigin origin) {
    GraphBuilder builder = {
        .arena = arena, .scratch = arena_new(arena), .file = file, .graph = NEW(arena, TaskGraph)};
    builder.graph->origin = origin;
    return builder;
}

Task *graph_add_task(GraphBuilder *builder, uint64_t batch, uint64_t id) {
    TaskGraph *graph = builder->graph;
    if (graph->tasks.count == LIMIT_TASKS)
        fail_as(builder->arena, FAILURE_LIMIT, "%s has more than the limit of %d tasks", builder->file,
                LIMIT_TASKS);
    LIST_ADD(builder->arena, graph->tasks,
             (Task){.id = id,
                    .batch = batch,
                    .first_use = (uint32_t)graph->uses.count,
                    .blocks = 1,
                    .given_cycles = -1});
    return &LIST_LAST(graph->tasks);
}

const char *graph_keep_text(GraphBuilder *builder, const char *text) {
    return text && *text ? names_keep(builder->arena, &builder->names, text) : NULL;
}

void graph_add_use(GraphBuilder *builder, LeafUse use) {
    use.name = graph_keep_text(builder, use.name);
    LIST_ADD(builder->arena, builder->graph->uses, use);
    LIST_LAST(builder->graph->tasks).use_count++;
}

void graph_add_edge(GraphBuilder *builder, StatedEdge edge) {
    if (builder->edges.count == LIMIT_TASK_EDGES)
        fail_as(builder->arena, FAILURE_LIMIT, "%s has more than the limit of %d edges", builder->file,
                LIMIT_TASK_EDGES);
    LIST_ADD(builder->scratch, builder->edges, edge);
}

uint32_t graph_find_task(const TaskGraph *graph, uint64_t batch, uint64_t id) {
    return map_get(&graph->by_id, pair_key(batch, id));
}

const char *task_id_text(Arena *arena, const Task *task) {
    return task->batch ? format_string(arena, "%" PRIu64 ":%" PRIu64, task->batch, task->id)
                       : format_string(arena, "%" PRIu64, task->id);
}

TaskGraph *graph_finish(GraphBuilder *builder) {
    Arena *arena = builder->arena;
    TaskGraph *graph = builder->graph;
    for (uint32_t i = 0; i < graph->tasks.count; i++) {
        const Task *task = &graph->tasks.items[i];
        if (map_number(arena, &graph->by_id, pair_key(task->batch, task->id)) != i)
            fail(arena, "%s: task %s is listed twice", builder->file, task_id_text(arena, task));
    }
    DagLinks links = {0};
    LIST_RESERVE(builder->scratch, links, builder->edges.count);
    LIST_EACH (edge, builder->edges) {
        DagLink link = {graph_find_task(graph, edge->batch, edge->from),
                        graph_find_task(graph, edge->batch, edge->to)};
        if (link.from == NONE)
            graph->outside_edges++;
        else if (link.to == NONE)
            LIST_ADD(arena, graph->strays, *edge);
        else
            LIST_ADD(builder->scratch, links, link);
    }
    graph->successors = dag_from_links(arena, (uint32_t)graph->tasks.count, links);
    arena_free(builder->scratch);
    return graph;
}
