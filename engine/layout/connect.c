// Fills the layers with nodes, the borders of frames, and the bends of long edges.
#include "base/failure.h"
#include "base/map.h"
#include "layout/layers.h"

#include <float.h>

typedef struct {
    Layers *layers;
    Items made;
    Map bends; // in `made`, by source, look and layer
} Filling;

static Item *add_item(Filling *filling, Item item) {
    Layers *layers = filling->layers;
    if (filling->made.count == LIMIT_DRAWN_BENDS)
        fail_as(layers->arena, FAILURE_LIMIT,
                "the graph is too large to draw: its edges pass more than %d layers in all; fold some of it",
                LIMIT_DRAWN_BENDS);
    Item *added = arena_copy(layers->arena, &item, sizeof item);
    LIST_ADD(layers->arena, filling->made, added);
    LIST_ADD(layers->arena, layers->layers.items[item.layer].items, added);
    return added;
}

static void make_clusters(Layers *layers) {
    size_t count = layers->graph->groups.count;
    Cluster *clusters = layers->clusters = NEW_ARRAY(layers->arena, Cluster, count + 1);
    for (uint32_t i = 0; i <= count; i++) {
        clusters[i] = (Cluster){.index = i, .first_layer = NONE, .key = DBL_MAX};
        if (i < count)
            clusters[i].parent = &clusters[MIN(layers->graph->groups.items[i].parent, count)];
    }
    for (uint32_t i = 0; i < count; i++)
        for (const Cluster *outer = clusters[i].parent; outer; outer = outer->parent)
            clusters[i].depth++;
}

static void add_nodes(Layers *layers) {
    const Graph *graph = layers->graph;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        Item *item = &layers->nodes[i];
        const Box *box = &layers->layout->nodes[i].box;
        item->cluster = &layers->clusters[MIN(graph->nodes.items[i].group, graph->groups.count)];
        item->variable = layers->variables++;
        item->size = layers->flows_down ? box->width : box->height;
        item->key = i;
        Layer *layer = &layers->layers.items[item->layer];
        layer->size = MAX(layer->size, layers->flows_down ? box->height : box->width);
        LIST_ADD(layers->arena, layer->items, item);
        for (Cluster *cluster = item->cluster; cluster; cluster = cluster->parent) {
            cluster->first_layer = MIN(cluster->first_layer, item->layer);
            cluster->last_layer = MAX(cluster->last_layer, item->layer);
            cluster->key = MIN(cluster->key, item->key);
        }
    }
}

static void add_borders(Filling *filling, Cluster *cluster) {
    cluster->low = filling->layers->variables++;
    cluster->high = filling->layers->variables++;
    for (uint32_t layer = cluster->first_layer; layer <= cluster->last_layer; layer++) {
        add_item(filling, (Item){ITEM_LOW_BORDER, cluster, layer, .variable = cluster->low, .key = -DBL_MAX});
        add_item(filling,
                 (Item){ITEM_HIGH_BORDER, cluster, layer, .variable = cluster->high, .key = DBL_MAX});
    }
}

static void link_items(Arena *arena, Item *from, Item *to) {
    int side = to->layer > from->layer ? SIDE_AFTER : SIDE_BEFORE;
    LIST_ADD(arena, from->neighbours[side], to);
    LIST_ADD(arena, to->neighbours[!side], from);
}

// Edges that leave one node and look alike share their bends, and so run as one line until they part.
static Item *bend_after(Filling *filling, const GraphEdge *edge, Item *previous, uint32_t layer) {
    Layers *layers = filling->layers;
    uint64_t key = (uint64_t)edge->from << 32 | layer << 8 | edge->kind << 1 | edge->carried;
    uint32_t known = map_get(&filling->bends, key);
    if (known != NONE)
        return LIST_AT(filling->made, known);
    Cluster *cluster = previous->cluster;
    while (layer < cluster->first_layer || layer > cluster->last_layer)
        cluster = cluster->parent;
    map_put(layers->arena, &filling->bends, key, (uint32_t)filling->made.count);
    Item *bend = add_item(
        filling, (Item){ITEM_BEND, cluster, layer, .variable = layers->variables++, .key = edge->from});
    link_items(layers->arena, previous, bend);
    return bend;
}

static Items make_route(Filling *filling, const GraphEdge *edge) {
    Layers *layers = filling->layers;
    Item *at = &layers->nodes[edge->from], *target = &layers->nodes[edge->to];
    Items route = {0};
    LIST_ADD(layers->arena, route, at);
    while (at->layer + 1 < target->layer || target->layer + 1 < at->layer) {
        at = bend_after(filling, edge, at, at->layer < target->layer ? at->layer + 1 : at->layer - 1);
        LIST_ADD(layers->arena, route, at);
    }
    if (at->layer != target->layer)
        link_items(layers->arena, at, target);
    else if (at != target)
        target->has_flat_edge = true;
    LIST_ADD(layers->arena, route, target);
    return route;
}

void layers_connect(Layers *layers) {
    const Graph *graph = layers->graph;
    Filling filling = {.layers = layers};
    make_clusters(layers);
    add_nodes(layers);
    for (size_t i = 0; i < graph->groups.count; i++)
        add_borders(&filling, &layers->clusters[i]);
    layers->routes = NEW_ARRAY(layers->arena, Items, graph->edges.count);
    for (size_t i = 0; i < graph->edges.count; i++)
        layers->routes[i] = make_route(&filling, &graph->edges.items[i]);
    layers->across = NEW_ARRAY(layers->arena, double, layers->variables);
}
