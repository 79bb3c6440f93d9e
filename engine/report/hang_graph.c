#include "base/i18n.h"
#include "report/checks_json.h"

const Graph *hang_graph(Arena *arena, const Hang *hang) {
    Graph *graph = NEW(arena, Graph);
    uint32_t count = (uint32_t)hang->waiters.count;
    graph->title = say(arena, "Who waits for whom");
    for (uint32_t i = 0; i < count; i++) {
        const Waiter *waiter = &hang->waiters.items[i];
        LIST_ADD(
            arena, graph->nodes,
            (GraphNode){.id = format_string(arena, "wait%u", i),
                        .label = format_string(arena, "%s 0x%x", waiter->instruction, waiter->address),
                        .detail = format_string(arena, "%s %s", waiter->core, pipe_name(waiter->stuck.pipe)),
                        .pipe = waiter->stuck.pipe,
                        .group = NONE,
                        .count = 1,
                        .address = waiter->address,
                        .event = waiter->stuck.event,
                        .faulty = true});
        if (i + 1 < count || hang->is_cycle)
            LIST_ADD(arena, graph->edges,
                     (GraphEdge){.from = i,
                                 .to = (i + 1) % count,
                                 .kind = EDGE_FLAG,
                                 .label = say(arena, "waits for"),
                                 .detail = waiter->reason,
                                 .faulty = true});
    }
    graph->note = hang->is_cycle ? NULL : LIST_LAST(hang->waiters).reason;
    return graph;
}
