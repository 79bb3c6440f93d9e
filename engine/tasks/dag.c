#include "tasks/dag.h"

Dag dag_from_links(Arena *arena, uint32_t count, DagLinks links) {
    Dag dag = {count, NEW_ARRAY(arena, uint32_t, (size_t)count + 2), NEW_ARRAY(arena, uint32_t, links.count)};
    // Counted two places up, so that filling moves each position to where it belongs.
    LIST_EACH (link, links)
        dag.first[link->from + 2]++;
    for (uint32_t node = 2; node <= count; node++)
        dag.first[node] += dag.first[node - 1];
    LIST_EACH (link, links)
        dag.targets[dag.first[link->from + 1]++] = link->to;
    return dag;
}

uint32_t *dag_in_degrees(Arena *arena, const Dag *dag) {
    uint32_t *degrees = NEW_ARRAY(arena, uint32_t, dag->count);
    for (uint32_t i = 0; i < dag_link_count(dag); i++)
        degrees[dag->targets[i]]++;
    return degrees;
}

// Every blocked node has a blocked predecessor, so walking back through those must come round.
static Indexes find_cycle(Arena *arena, Arena *scratch, const Dag *dag, const uint32_t *waiting) {
    uint32_t *before = NEW_ARRAY(scratch, uint32_t, dag->count), member = 0;
    for (uint32_t node = dag->count; node-- > 0;) {
        if (!waiting[node])
            continue;
        member = node;
        DAG_EACH (target, dag, node)
            before[*target] = node;
    }
    bool *seen = NEW_ARRAY(scratch, bool, dag->count);
    for (; !seen[member]; member = before[member])
        seen[member] = true;
    Indexes backwards = {0}, cycle = {0};
    for (uint32_t node = before[member]; node != member; node = before[node])
        LIST_ADD(scratch, backwards, node);
    LIST_ADD(arena, cycle, member);
    while (backwards.count)
        LIST_ADD(arena, cycle, backwards.items[--backwards.count]);
    return cycle;
}

DagOrder dag_order(Arena *arena, const Dag *dag) {
    Arena *scratch = arena_new(arena);
    DagOrder order = {.levels = NEW_ARRAY(arena, uint32_t, dag->count)};
    uint32_t *waiting = dag_in_degrees(scratch, dag), *queue = NEW_ARRAY(scratch, uint32_t, dag->count);
    uint32_t queued = 0;
    for (uint32_t node = 0; node < dag->count; node++)
        if (!waiting[node])
            queue[queued++] = node;
    for (uint32_t i = 0; i < queued; i++) {
        uint32_t node = queue[i];
        order.depth = MAX(order.depth, order.levels[node] + 1);
        DAG_EACH (target, dag, node) {
            order.levels[*target] = MAX(order.levels[*target], order.levels[node] + 1);
            if (--waiting[*target] == 0)
                queue[queued++] = *target;
        }
    }
    order.blocked = dag->count - queued;
    for (uint32_t node = 0; node < dag->count; node++)
        if (waiting[node])
            order.levels[node] = order.depth;
    if (order.blocked)
        order.cycle = find_cycle(arena, scratch, dag, waiting);
    arena_free(scratch);
    return order;
}
