// Orders each layer so that few edges cross: sweeps that sort by the neighbours' mean place, keeping the
// best.
#include "layout/layers.h"

enum { SWEEPS = 12, BEND_REFINEMENTS = 3 };

// Two items are ordered by what holds them directly inside their common frame.
static int compare_items(const void *a, const void *b) {
    const Item *items[2] = {*(Item *const *)a, *(Item *const *)b};
    const Cluster *within[2] = {items[0]->cluster, items[1]->cluster};
    double keys[2] = {items[0]->key, items[1]->key};
    uint32_t ties[2] = {NONE, NONE};
    while (within[0] != within[1]) {
        int deeper = within[1]->depth > within[0]->depth;
        keys[deeper] = within[deeper]->key;
        ties[deeper] = within[deeper]->index;
        within[deeper] = within[deeper]->parent;
    }
    return keys[0] != keys[1] ? COMPARE(keys[0], keys[1]) : COMPARE(ties[0], ties[1]);
}

static void number_places(Layer *layer) {
    for (uint32_t i = 0; i < layer->items.count; i++)
        layer->items.items[i]->place = i;
}

static void layer_sort(Arena *arena, Layer *layer) {
    LIST_SORT(arena, layer->items, compare_items);
    number_places(layer);
}

static bool is_border(const Item *item) {
    return item->kind == ITEM_LOW_BORDER || item->kind == ITEM_HIGH_BORDER;
}

// From 0 to 1, so that places in different layers can be compared.
static double relative_place(const Layers *layers, const Item *item) {
    return (item->place + 0.5) / (double)layers->layers.items[item->layer].items.count;
}

static double mean_neighbour_place(const Layers *layers, const Item *item, int side) {
    double sum = 0;
    LIST_EACH (neighbour, item->neighbours[side])
        sum += relative_place(layers, *neighbour);
    return item->neighbours[side].count ? sum / (double)item->neighbours[side].count
                                        : relative_place(layers, item);
}

static void key_clusters(Arena *scratch, Layers *layers, int side) {
    size_t count = layers->graph->groups.count + 1;
    double *sums = NEW_ARRAY(scratch, double, count), *members = NEW_ARRAY(scratch, double, count);
    for (const Item *node = layers->nodes; node < layers->nodes + layers->graph->nodes.count; node++) {
        double key = mean_neighbour_place(layers, node, side);
        for (const Cluster *cluster = node->cluster; cluster; cluster = cluster->parent) {
            sums[cluster->index] += key;
            members[cluster->index]++;
        }
    }
    for (size_t i = 0; i < count; i++)
        layers->clusters[i].key = sums[i] / MAX(members[i], 1);
}

static void sweep(Arena *scratch, Layers *layers, int side) {
    key_clusters(scratch, layers, side);
    size_t count = layers->layers.count;
    for (size_t i = 0; i < count; i++) {
        Layer *layer = &layers->layers.items[side == SIDE_BEFORE ? i : count - 1 - i];
        LIST_EACH (item, layer->items)
            if (!is_border(*item))
                (*item)->key = mean_neighbour_place(layers, *item, side);
        layer_sort(scratch, layer);
    }
}

// Counts inversions with a Fenwick tree over the places of the next layer.
static uint64_t crossings_after(Arena *scratch, const Layer *layer) {
    size_t size = layer[1].items.count;
    uint32_t *tree = NEW_ARRAY(scratch, uint32_t, size + 1);
    uint64_t crossings = 0;
    LIST_EACH (item, layer->items) {
        LIST_EACH (next, (*item)->neighbours[SIDE_AFTER])
            for (size_t i = size - 1 - (*next)->place; i > 0; i &= i - 1)
                crossings += tree[i];
        LIST_EACH (next, (*item)->neighbours[SIDE_AFTER])
            for (size_t i = size - (*next)->place; i <= size; i += i & (0 - i))
                tree[i]++;
    }
    return crossings;
}

static void reduce_crossings(Layers *layers) {
    size_t count = layers->layers.count;
    Item ***best = NEW_ARRAY(layers->arena, Item **, count);
    for (size_t i = 0; i < count; i++)
        best[i] = NEW_ARRAY(layers->arena, Item *, layers->layers.items[i].items.count);
    uint64_t fewest = UINT64_MAX;
    for (int round = 0; round <= SWEEPS && fewest > 0; round++) {
        Arena *scratch = arena_new(layers->arena);
        if (round > 0)
            sweep(scratch, layers, round % 2 ? SIDE_BEFORE : SIDE_AFTER);
        uint64_t crossings = 0;
        for (size_t i = 0; i + 1 < count; i++)
            crossings += crossings_after(scratch, &layers->layers.items[i]);
        for (size_t i = 0; i < count && crossings < fewest; i++)
            for (size_t place = 0; place < layers->layers.items[i].items.count; place++)
                best[i][place] = layers->layers.items[i].items.items[place];
        fewest = MIN(fewest, crossings);
        arena_free(scratch);
    }
    for (size_t i = 0; i < count; i++) {
        layers->layers.items[i].items.items = best[i];
        number_places(&layers->layers.items[i]);
    }
}

// Where a bend would lie if its edges ran straight.
static void key_bends_between_ends(Layers *layers) {
    for (size_t i = 0; i < layers->graph->edges.count; i++) {
        Items route = layers->routes[i];
        double from = item_across(layers, route.items[0]), to = item_across(layers, LIST_LAST(route));
        // On a tie, edges that lead back pass below.
        double bias = LIST_LAST(route)->layer < route.items[0]->layer ? 1 : -1;
        for (size_t step = 1; step + 1 < route.count; step++)
            route.items[step]->key = (from + to) / 2 + bias;
    }
}

// In columns the nodes keep the order that they were given, and only the bends move.
static void refine_bends(Layers *layers) {
    for (int round = 0; round < BEND_REFINEMENTS; round++) {
        layers_place(layers);
        for (Item *node = layers->nodes; node < layers->nodes + layers->graph->nodes.count; node++)
            node->key = item_across(layers, node);
        for (Cluster *cluster = layers->clusters; cluster->parent; cluster++)
            cluster->key = (layers->across[cluster->low] + layers->across[cluster->high]) / 2;
        key_bends_between_ends(layers);
        LIST_EACH (layer, layers->layers)
            layer_sort(layers->arena, layer);
    }
}

void layers_order(Layers *layers) {
    LIST_EACH (layer, layers->layers)
        layer_sort(layers->arena, layer);
    if (layers->has_columns)
        refine_bends(layers);
    else
        reduce_crossings(layers);
}
