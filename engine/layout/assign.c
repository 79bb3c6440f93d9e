// Gives each node its layer.
#include "base/map.h"
#include "layout/layers.h"
#include "schedule/loop_nest.h"

static void assign_columns(Layers *layers) {
    const Graph *graph = layers->graph;
    Arena *arena = layers->arena;
    Names used = {0}, columns = {0};
    LIST_EACH (node, graph->nodes)
        names_add(arena, &used, node->column ? node->column : "");
    LIST_EACH (column, graph->columns)
        if (names_find(&used, column->name) != NONE &&
            names_add(arena, &columns, column->name) == layers->layers.count)
            LIST_ADD(arena, layers->layers, (Layer){.heading = column->heading});
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const char *name = graph->nodes.items[i].column;
        layers->nodes[i].layer = names_add(arena, &columns, name ? name : "");
        if (layers->nodes[i].layer == layers->layers.count)
            LIST_ADD(arena, layers->layers, (Layer){.heading = name});
    }
}

static Indexes *list_successors(Arena *arena, const Graph *graph) {
    Indexes *successors = NEW_ARRAY(arena, Indexes, graph->nodes.count);
    LIST_EACH (edge, graph->edges)
        if (!edge->carried)
            LIST_ADD(arena, successors[edge->from], edge->to);
    return successors;
}

// Longest path from the sources. Then a node with more edges out than in moves up to its first successor.
static void assign_depths(Layers *layers) {
    Arena *arena = layers->arena;
    size_t count = layers->graph->nodes.count;
    Item *nodes = layers->nodes;
    Indexes *successors = list_successors(arena, layers->graph);
    Indexes order = finishing_order(arena, successors, count);
    uint32_t *finished = NEW_ARRAY(arena, uint32_t, count), *edges_in = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < order.count; i++)
        finished[order.items[i]] = i;
    for (size_t i = order.count; i-- > 0;) {
        uint32_t node = order.items[i];
        LIST_EACH (next, successors[node]) {
            if (finished[*next] >= i)
                continue;
            nodes[*next].layer = MAX(nodes[*next].layer, nodes[node].layer + 1);
            edges_in[*next]++;
        }
    }
    LIST_EACH (node, order) {
        uint32_t latest = NONE, edges_out = 0;
        LIST_EACH (next, successors[*node]) {
            if (finished[*next] >= finished[*node])
                continue;
            latest = MIN(latest, nodes[*next].layer - 1);
            edges_out++;
        }
        if (edges_out > edges_in[*node])
            nodes[*node].layer = latest;
        while (layers->layers.count <= nodes[*node].layer)
            LIST_ADD(arena, layers->layers, (Layer){0});
    }
}

void layers_assign(Layers *layers) {
    if (layers->has_columns)
        assign_columns(layers);
    else
        assign_depths(layers);
}
