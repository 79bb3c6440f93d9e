// Places the items across their layers. Each is drawn towards its neighbours, and then all are pushed apart:
// once forwards and once backwards. Both results keep every gap, so their mean does too, and it is centred.
#include "layout/layers.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { NODE_GAP = 12, FLAT_EDGE_GAP = 22, BEND_GAP = 8, RELAXATIONS = 60, STRAIGHTENINGS = 6 };

static const double GRAVITY = 0.01; // keeps unconnected parts together

// `low` stands at least `distance` before `high`.
typedef struct {
    const Item *low, *high;
    double distance;
} Gap;

typedef LIST(Gap) Gaps;

static double least_distance(const Layers *layers, const Item *low, const Item *high) {
    double gap = NODE_GAP;
    if (low->kind == ITEM_LOW_BORDER)
        gap = layers->flows_down ? FRAME_PADDING : FRAME_TITLE;
    else if (high->kind == ITEM_HIGH_BORDER)
        gap = FRAME_PADDING;
    else if (high->has_flat_edge)
        gap = FLAT_EDGE_GAP;
    else if (low->kind == ITEM_BEND && high->kind == ITEM_BEND)
        gap = BEND_GAP;
    return gap + (low->size + high->size) / 2;
}

// Ordered so that all gaps before an item come earlier than those after it.
static Gaps list_gaps(Arena *scratch, const Layers *layers) {
    Gaps *after = NEW_ARRAY(scratch, Gaps, layers->variables), gaps = {0};
    uint32_t *waiting = NEW_ARRAY(scratch, uint32_t, layers->variables);
    LIST_EACH (layer, layers->layers)
        for (size_t i = 1; i < layer->items.count; i++) {
            const Item *low = layer->items.items[i - 1], *high = layer->items.items[i];
            LIST_ADD(scratch, after[low->variable], (Gap){low, high, least_distance(layers, low, high)});
            waiting[high->variable]++;
        }
    Indexes ready = {0};
    for (uint32_t i = 0; i < layers->variables; i++)
        if (waiting[i] == 0)
            LIST_ADD(scratch, ready, i);
    for (size_t i = 0; i < ready.count; i++) {
        const Gaps *own = &after[ready.items[i]];
        LIST_EACH (gap, *own) {
            LIST_ADD(scratch, gaps, *gap);
            if (--waiting[gap->high->variable] == 0)
                LIST_ADD(scratch, ready, gap->high->variable);
        }
    }
    return gaps;
}

static void tighten_frames(Layers *layers, Gaps gaps) {
    double *at = layers->across;
    for (const Cluster *cluster = layers->clusters; cluster->parent; cluster++)
        if (cluster->first_layer != NONE) {
            at[cluster->low] = DBL_MAX;
            at[cluster->high] = -DBL_MAX;
        }
    for (size_t i = 0; i < gaps.count; i++) {
        const Gap *early = &gaps.items[i], *late = &gaps.items[gaps.count - 1 - i];
        if (early->high->kind == ITEM_HIGH_BORDER && early->low->kind != ITEM_LOW_BORDER)
            at[early->high->variable] =
                MAX(at[early->high->variable], at[early->low->variable] + early->distance);
        if (late->low->kind == ITEM_LOW_BORDER && late->high->kind != ITEM_HIGH_BORDER)
            at[late->low->variable] = MIN(at[late->low->variable], at[late->high->variable] - late->distance);
    }
}

static void push_apart(Layers *layers, Gaps gaps, double *spare) {
    tighten_frames(layers, gaps);
    double *at = layers->across;
    memcpy(spare, at, layers->variables * sizeof *at);
    for (size_t i = 0; i < gaps.count; i++) {
        const Gap *early = &gaps.items[i], *late = &gaps.items[gaps.count - 1 - i];
        at[early->high->variable] =
            MAX(at[early->high->variable], at[early->low->variable] + early->distance);
        spare[late->low->variable] =
            MIN(spare[late->low->variable], spare[late->high->variable] - late->distance);
    }
    for (uint32_t i = 0; i < layers->variables; i++)
        at[i] = (at[i] + spare[i]) / 2;
}

static void attract(Layers *layers) {
    double middle = 0;
    for (uint32_t i = 0; i < layers->variables; i++)
        middle += layers->across[i] / layers->variables;
    LIST_EACH (layer, layers->layers)
        LIST_EACH (entry, layer->items) {
            const Item *item = *entry;
            double sum = item_across(layers, item), weight = 1;
            for (int side = SIDE_BEFORE; side <= SIDE_AFTER; side++)
                LIST_EACH (neighbour, item->neighbours[side]) {
                    sum += item_across(layers, *neighbour);
                    weight++;
                }
            layers->across[item->variable] = sum / weight * (1 - GRAVITY) + middle * GRAVITY;
        }
}

// Moves an item level with its nearest neighbour on one side, if nothing is in the way.
static void straighten(Layers *layers, const Layer *layer, const Item *item, int side) {
    double *at = &layers->across[item->variable], wanted = DBL_MAX;
    LIST_EACH (neighbour, item->neighbours[side])
        if (fabs(item_across(layers, *neighbour) - *at) < fabs(wanted - *at))
            wanted = item_across(layers, *neighbour);
    if (wanted == DBL_MAX || (item->neighbours[side].count > 1 && fabs(wanted - *at) > item->size / 4))
        return;
    if (item->place > 0) {
        const Item *low = layer->items.items[item->place - 1];
        wanted = MAX(wanted, item_across(layers, low) + least_distance(layers, low, item));
    }
    if (item->place + 1 < layer->items.count) {
        const Item *high = layer->items.items[item->place + 1];
        wanted = MIN(wanted, item_across(layers, high) - least_distance(layers, item, high));
    }
    *at = wanted;
}

static void straighten_all(Layers *layers, int side) {
    size_t count = layers->layers.count;
    for (size_t i = 0; i < count; i++) {
        const Layer *layer = &layers->layers.items[side == SIDE_BEFORE ? i : count - 1 - i];
        LIST_EACH (item, layer->items)
            straighten(layers, layer, *item, side);
        for (size_t place = layer->items.count; place-- > 0;)
            straighten(layers, layer, layer->items.items[place], side);
    }
}

typedef struct {
    double low, high;
    uint32_t variable;
} Band;

static int compare_bands(const void *a, const void *b) {
    return COMPARE(((const Band *)a)->low, ((const Band *)b)->low);
}

// Edges that must cross keep pushing their nodes, away from all that is not joined to them.
static void close_empty_bands(Arena *scratch, Layers *layers) {
    LIST(Band) bands = {0};
    LIST_EACH (layer, layers->layers)
        LIST_EACH (item, layer->items) {
            double centre = item_across(layers, *item), half = (*item)->size / 2;
            LIST_ADD(scratch, bands, (Band){centre - half, centre + half, (*item)->variable});
        }
    LIST_SORT(scratch, bands, compare_bands);
    double reached = 0, shift = 0;
    LIST_EACH (band, bands) {
        bool is_first = band == bands.items;
        shift += is_first ? 0 : MAX(band->low - reached - FRAME_TITLE, 0);
        reached = is_first ? band->high : MAX(reached, band->high);
        layers->across[band->variable] = (band->low + band->high) / 2 - shift;
    }
}

void layers_place(Layers *layers) {
    Arena *scratch = arena_new(layers->arena);
    Gaps gaps = list_gaps(scratch, layers);
    double *spare = NEW_ARRAY(scratch, double, layers->variables);
    memset(layers->across, 0, layers->variables * sizeof *layers->across);
    for (int round = 0; round < RELAXATIONS; round++) {
        attract(layers);
        push_apart(layers, gaps, spare);
    }
    for (int round = 0; round < STRAIGHTENINGS; round++)
        straighten_all(layers, round % 2 ? SIDE_BEFORE : SIDE_AFTER);
    tighten_frames(layers, gaps);
    close_empty_bands(scratch, layers);
    arena_free(scratch);
}
