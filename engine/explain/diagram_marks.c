// Ties the nodes of a dependency graph to the timeline, and marks the critical path and the errors.
#include "base/i18n.h"
#include "explain/diagram.h"
#include "schedule/critical_path.h"

// An event of any core that behaves like one of the block's.
static uint32_t node_of_event(const Diagram *diagram, const Event *event) {
    const Run *run = diagram->subject->run;
    Block block = diagram->subject->block;
    if (event->owner >= run->traces.count || event->subject == NONE)
        return NONE;
    for (uint32_t trace = block.first; trace < block.first + block.count; trace++)
        if (run->traces.items[trace].alike == run->traces.items[event->owner].alike)
            return diagram_node(diagram, (Place){trace, event->subject});
    return NONE;
}

static void offer_example(Diagram *diagram, uint32_t node, uint32_t event) {
    if (node != NONE && diagram->graph->nodes.items[node].event == NONE)
        diagram->graph->nodes.items[node].event = event;
}

static void mark_critical(Diagram *diagram, const Schedule *schedule) {
    Arena *scratch = arena_new(diagram->arena);
    GraphNode *nodes = diagram->graph->nodes.items;
    double *cycles = NEW_ARRAY(scratch, double, diagram->facts.count);
    Map taken = {0};
    uint32_t previous = NONE;
    CriticalPath path = critical_path(scratch, schedule);
    LIST_EACH (step, path.steps) {
        uint32_t node = node_of_event(diagram, &schedule->events.items[step->event]);
        if (node == NONE)
            continue;
        cycles[node] += step->cycles;
        offer_example(diagram, node, step->event);
        map_put(scratch, &taken, (uint64_t)previous << 32 | node, 0);
        previous = node;
    }
    for (size_t i = 0; i < diagram->facts.count; i++) {
        if (cycles[i] <= 0)
            continue;
        nodes[i].critical = cycles[i] >= CRITICAL_SHARE * schedule->cycles;
        LIST_ADD(
            diagram->arena, nodes[i].lines,
            say(diagram->arena, "It is %.1f%% of the critical path.", 100 * cycles[i] / schedule->cycles));
    }
    LIST_EACH (edge, diagram->graph->edges)
        edge->critical = nodes[edge->from].critical && nodes[edge->to].critical && edge->from != edge->to &&
                         map_get(&taken, (uint64_t)edge->from << 32 | edge->to) != NONE;
    arena_free(scratch);
}

// An unordered edge is an error only where the findings, which weigh what is unknown, say so.
static void mark_errors(Diagram *diagram) {
    Map blamed = {0};
    LIST_EACH (finding, diagram->subject->findings)
        if (finding->severity == SEVERITY_ERROR)
            LIST_EACH (address, finding->addresses)
                map_put(diagram->arena, &blamed, *address, 0);
    GraphNode *nodes = diagram->graph->nodes.items;
    for (size_t i = 0; i < diagram->facts.count; i++) {
        nodes[i].faulty = diagram->facts.items[i].never_starts;
        LIST_EACH (address, nodes[i].addresses)
            nodes[i].faulty |= map_get(&blamed, *address) != NONE;
    }
    LIST_EACH (edge, diagram->graph->edges)
        edge->faulty = edge->faulty && nodes[edge->from].faulty && nodes[edge->to].faulty;
}

void diagram_mark(Diagram *diagram) {
    const Schedule *schedule = diagram->subject->timing->schedule;
    mark_critical(diagram, schedule);
    for (uint32_t i = 0; i < schedule->events.count; i++)
        offer_example(diagram, node_of_event(diagram, &schedule->events.items[i]), i);
    mark_errors(diagram);
}
