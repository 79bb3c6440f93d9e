// A fused kernel as graphs: its sub-kernels with what each needs, and the tasks of its two queues.
#include "base/i18n.h"
#include "base/text.h"
#include "fusion/fusion.h"
#include "schedule/critical_path.h"

#include <inttypes.h>

enum { MAX_UNFOLDED = 200, MIN_FOLDED = 40, MAX_FOLDS = 100 };

typedef struct {
    Arena *arena;
    const Fusion *fusion;
    bool *is_critical; // by event
    Graph *graph;
} Drawing;

static Drawing begin(Arena *arena, const Fusion *fusion, const char *title) {
    Drawing drawing = {arena, fusion, NEW_ARRAY(arena, bool, fusion->fused->events.count), NEW(arena, Graph)};
    drawing.graph->title = title;
    CriticalPath path = critical_path(arena, fusion->fused);
    LIST_EACH (step, path.steps)
        drawing.is_critical[step->event] = true;
    return drawing;
}

static uint32_t add_node(Drawing *drawing, GraphNode node) {
    node.address = NONE;
    node.count = 1;
    if (node.event != NONE) {
        const Event *event = &drawing->fusion->fused->events.items[node.event];
        node.faulty = event->kind == EVENT_BLOCKED;
        node.cycles = node.faulty ? 0 : event->end - event->start;
        node.critical = drawing->is_critical[node.event];
    }
    LIST_ADD(drawing->arena, drawing->graph->nodes, node);
    return (uint32_t)drawing->graph->nodes.count - 1;
}

static void add_edge(Drawing *drawing, uint32_t from, uint32_t to, EdgeKind kind, const char *label) {
    const GraphNode *nodes = drawing->graph->nodes.items;
    LIST_ADD(drawing->arena, drawing->graph->edges,
             (GraphEdge){from, to, kind, label, .critical = nodes[from].critical && nodes[to].critical});
}

// A long graph is cut into stretches of nodes, each of which is one node until it is opened.
static const Graph *folded(Arena *arena, const Graph *whole, Strings open) {
    uint32_t count = (uint32_t)whole->nodes.count,
             stretch = MAX(MIN_FOLDED, (uint32_t)divide_up(count, MAX_FOLDS));
    if (count <= MAX_UNFOLDED)
        return whole;
    Graph *graph = NEW(arena, Graph);
    graph->title = whole->title;
    uint32_t *shown_as = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t first = 0; first < count; first += stretch) {
        uint32_t end = MIN(first + stretch, count);
        const char *id = format_string(arena, "stretch:%u", first),
                   *label = say(arena, "%u to %u", first + 1, end);
        bool is_open = graph_is_open(open, id);
        if (is_open)
            LIST_ADD(arena, graph->groups, (GraphGroup){id, label, NONE, true});
        else
            LIST_ADD(arena, graph->nodes,
                     (GraphNode){id, label, whole->nodes.items[first].label, .pipe = PIPE_NONE, .group = NONE,
                                 .count = end - first, .address = NONE,
                                 .event = whole->nodes.items[first].event, .folded = true});
        for (uint32_t i = first; i < end; i++) {
            GraphNode node = whole->nodes.items[i];
            node.group = (uint32_t)graph->groups.count - 1;
            node.column = NULL;
            if (is_open) {
                LIST_ADD(arena, graph->nodes, node);
            } else {
                LIST_LAST(graph->nodes).cycles += node.cycles;
                LIST_LAST(graph->nodes).critical |= node.critical;
                LIST_LAST(graph->nodes).faulty |= node.faulty;
            }
            shown_as[i] = (uint32_t)graph->nodes.count - 1;
        }
    }
    Map joined = {0};
    LIST_EACH (original, whole->edges) {
        GraphEdge edge = *original;
        edge.from = shown_as[edge.from];
        edge.to = shown_as[edge.to];
        if (edge.from != edge.to && map_add_key(arena, &joined, (uint64_t)edge.from << 32 | edge.to))
            LIST_ADD(arena, graph->edges, edge);
    }
    return graph;
}

static const char *kernel_detail(Arena *arena, const SubKernel *kernel) {
    uint32_t cubes = kernel->blocks * kernel->per_block[CORE_CUBE],
             vectors = kernel->blocks * kernel->per_block[CORE_VECTOR];
    if (is_mixed(kernel))
        return say(arena, "cube ×%u, vector ×%u", cubes, vectors);
    return cubes ? say(arena, "cube ×%u", cubes) : say(arena, "vector ×%u", vectors);
}

static uint32_t stream_group(Drawing *drawing, Map *groups, uint64_t stream) {
    Arena *arena = drawing->arena;
    uint32_t group = map_number(arena, groups, stream);
    if (group == drawing->graph->groups.count) {
        const char *number = format_string(arena, "%" PRId64, (int64_t)stream);
        LIST_ADD(
            arena, drawing->graph->groups,
            (GraphGroup){format_string(arena, "stream:%s", number), say(arena, "stream %s", number), NONE});
    }
    return group;
}

static uint32_t add_outside(Drawing *drawing, const char *label) {
    const char *id = format_string(drawing->arena, "outside:%zu", drawing->graph->nodes.count);
    return add_node(drawing, (GraphNode){id, label, .pipe = PIPE_NONE, .group = NONE, .event = NONE});
}

static const char *event_label(Arena *arena, uint64_t event) {
    return say(arena, "event %s", format_string(arena, "%" PRIu64, event));
}

static void add_kernel_edges(Drawing *drawing, const uint32_t *node_of) {
    Arena *arena = drawing->arena;
    const FusionScope *scope = &drawing->fusion->scope;
    Map received = {0};
    for (size_t i = 0; i < scope->kernels.count; i++) {
        LIST_EACH (need, scope->kernels.items[i].needs) {
            uint32_t from = need->kernel == NONE ? add_outside(drawing, say(arena, "sender outside"))
                                                 : node_of[need->kernel];
            add_edge(drawing, from, node_of[i], need->by_event ? EDGE_CROSS_CORE : EDGE_ORDER,
                     need->by_event ? event_label(arena, need->event) : NULL);
            LIST_LAST(drawing->graph->edges).faulty = need->kernel != NONE && from >= node_of[i];
            if (need->by_event)
                map_put(arena, &received, need->event, 0);
        }
    }
    for (size_t i = 0; i < scope->kernels.count; i++)
        LIST_EACH (event, scope->kernels.items[i].sends)
            if (map_get(&received, *event) == NONE)
                add_edge(drawing, node_of[i], add_outside(drawing, say(arena, "receiver outside")),
                         EDGE_CROSS_CORE, event_label(arena, *event));
}

const Graph *fusion_kernel_graph(Arena *arena, const Fusion *fusion, Strings open) {
    Drawing drawing = begin(arena, fusion, say(arena, "Sub-kernels"));
    uint32_t *events = fusion_kernel_events(arena, fusion),
             *node_of = NEW_ARRAY(arena, uint32_t, fusion->order.count);
    bool has_streams = scope_has_streams(&fusion->scope);
    Map groups = {0};
    LIST_EACH (index, fusion->order) {
        const SubKernel *kernel = &fusion->scope.kernels.items[*index];
        node_of[*index] = add_node(
            &drawing,
            (GraphNode){format_string(arena, "kernel:%u", *index), kernel->title,
                        kernel_detail(arena, kernel),
                        .pipe = kernel->per_block[CORE_CUBE] ? PIPE_CUBE : PIPE_VECTOR,
                        .group = has_streams ? stream_group(&drawing, &groups, kernel->stream) : NONE,
                        .event = events[*index]});
    }
    add_kernel_edges(&drawing, node_of);
    return folded(arena, drawing.graph, open);
}

// The nth task of one kind in a queue meets the nth of another kind in the other queue.
static void join_queues(Drawing *drawing, const uint32_t *first_node, CoreKind from, TaskKind sender,
                        TaskKind receiver, EdgeKind kind) {
    CoreKind to = other_kind(from);
    Queue senders = drawing->fusion->queues.of[from], receivers = drawing->fusion->queues.of[to];
    for (uint32_t i = 0, j = 0; i < senders.count && j < receivers.count;) {
        if (senders.items[i].kind != sender)
            i++;
        else if (receivers.items[j].kind != receiver)
            j++;
        else
            add_edge(drawing, first_node[from] + i++, first_node[to] + j++, kind, NULL);
    }
}

static void add_queue(Drawing *drawing, CoreKind queue) {
    Arena *arena = drawing->arena;
    const Fusion *fusion = drawing->fusion;
    const char *column = pipe_name(queue_pipe(queue));
    if (fusion->queues.of[queue].count)
        LIST_ADD(arena, drawing->graph->columns, (GraphColumn){column, queue_title(arena, queue)});
    LIST_EACH (task, fusion->queues.of[queue]) {
        bool names_kernel = task->kind == TASK_PRELOAD && task->kernel != NONE;
        Pipe pipe = task->kind == TASK_KERNEL   ? queue_pipe(queue)
                    : task->kind < TASK_BARRIER ? PIPE_SCALAR
                                                : PIPE_FLOWCTRL;
        uint32_t node = add_node(
            drawing, (GraphNode){format_string(arena, "task:%zu", drawing->graph->nodes.count),
                                 task_label(arena, fusion, queue, task),
                                 names_kernel ? fusion->scope.kernels.items[task->kernel].title : NULL,
                                 column, pipe, NONE, .event = task->event});
        if (task != fusion->queues.of[queue].items)
            add_edge(drawing, node - 1, node, EDGE_ORDER, NULL);
    }
}

const Graph *fusion_queue_graph(Arena *arena, const Fusion *fusion, Strings open) {
    Drawing drawing = begin(arena, fusion, say(arena, "Task queues"));
    uint32_t first_node[CORE_KIND_COUNT] = {0, (uint32_t)fusion->queues.of[CORE_CUBE].count};
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        add_queue(&drawing, queue);
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        join_queues(&drawing, first_node, queue, TASK_SIGNAL, TASK_WAIT, EDGE_CROSS_CORE);
    join_queues(&drawing, first_node, CORE_CUBE, TASK_FULL_BARRIER, TASK_FULL_BARRIER, EDGE_BARRIER);
    return folded(arena, drawing.graph, open);
}
