// Sizes the nodes, runs the stages of layers.h, and turns their result into boxes.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "layout/layers.h"
#include "layout/text_width.h"

#include <float.h>
#include <math.h>

enum {
    MARGIN = 12,
    HEADING_HEIGHT = 24,
    MIN_NODE_WIDTH = 84,
    MAX_NODE_WIDTH = 230,
    ONE_LINE_HEIGHT = 26,
    TWO_LINE_HEIGHT = 40,
    MIN_CHANNEL = 38,
    CHANNEL_STEEPEST = 160,
    CHANNEL_PER_EDGE = 15,
    CHANNEL_BUSIEST = 84,
    FRAME_BUTTON = 22,
};

static const double BOLD = 1.09;

static const char *badge_of(Arena *arena, const GraphNode *node) {
    const char *mark = node->folded ? "⊕" : NULL;
    if (node->count <= 1)
        return mark;
    return format_string(arena, mark ? "×%s ⊕" : "×%s", grouped(arena, node->count));
}

static void size_nodes(Arena *arena, const Graph *graph, NodeShape *shapes) {
    double most_cycles = 0;
    LIST_EACH (node, graph->nodes)
        most_cycles = MAX(most_cycles, node->cycles);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const GraphNode *node = &graph->nodes.items[i];
        NodeShape *shape = &shapes[i];
        shape->badge = badge_of(arena, node);
        double badge = shape->badge ? text_width(shape->badge, SMALL_FONT) + 8 : 0;
        double room = MAX_NODE_WIDTH - 2 * NODE_INSET;
        shape->label = text_cut(arena, node->label, LABEL_FONT * BOLD, room - badge);
        shape->detail = text_cut(arena, node->detail, SMALL_FONT, room);
        double text =
            MAX(text_width(shape->label, LABEL_FONT * BOLD) + badge, text_width(shape->detail, SMALL_FONT));
        shape->box.width = ceil(MAX(text + 2 * NODE_INSET, MIN_NODE_WIDTH));
        shape->box.height = node->detail ? TWO_LINE_HEIGHT : ONE_LINE_HEIGHT;
        shape->weight = most_cycles > 0 ? node->cycles / most_cycles : 0;
    }
}

// Each frame reaches past the frames inside it that start or end in the same layer.
static void measure_frames(Layers *layers) {
    double title = layers->flows_down ? FRAME_TITLE : FRAME_PADDING;
    for (const Item *node = layers->nodes; node < layers->nodes + layers->graph->nodes.count; node++) {
        double lead = 0, trail = 0;
        for (Cluster *cluster = node->cluster; cluster->parent; cluster = cluster->parent) {
            lead = cluster->first_layer == node->layer ? lead + title : 0;
            trail = cluster->last_layer == node->layer ? trail + FRAME_PADDING : 0;
            cluster->lead = MAX(cluster->lead, lead);
            cluster->trail = MAX(cluster->trail, trail);
        }
    }
}

// What the edges need of the channel after each layer: room for labels, and for curves that are not too steep
// or close.
static double *channel_widths(const Layers *layers) {
    double *widths = NEW_ARRAY(layers->arena, double, layers->layers.count);
    uint32_t *ends = NEW_ARRAY(layers->arena, uint32_t, layers->layers.count);
    for (size_t i = 0; i < layers->graph->edges.count; i++) {
        Items route = layers->routes[i];
        const char *label = layers->graph->edges.items[i].label;
        double label_size = layers->flows_down ? LABEL_HEIGHT : text_width(label, SMALL_FONT);
        for (size_t step = 1; step < route.count; step++) {
            const Item *from = route.items[step - 1], *to = route.items[step];
            double rise = fabs(item_across(layers, from) - item_across(layers, to));
            double wanted = MIN(MAX(rise / 6, MIN_CHANNEL), CHANNEL_STEEPEST);
            if (label && step + 1 == route.count)
                wanted = MAX(wanted, MIN(label_size, MAX_LABEL_WIDTH) + 26);
            uint32_t channel = MIN(from->layer, to->layer);
            ends[channel] += step + 1 == route.count;
            wanted = MAX(wanted, MIN(ends[channel] * CHANNEL_PER_EDGE, CHANNEL_BUSIEST));
            double *width = &widths[channel];
            *width = MAX(*width, wanted);
        }
    }
    return widths;
}

// Returns the length of it all.
static double space_layers(Layers *layers) {
    size_t count = layers->layers.count;
    double *leads = NEW_ARRAY(layers->arena, double, count + 1);
    double *trails = NEW_ARRAY(layers->arena, double, count);
    for (const Cluster *cluster = layers->clusters; cluster->parent; cluster++)
        if (cluster->first_layer != NONE) {
            leads[cluster->first_layer] = MAX(leads[cluster->first_layer], cluster->lead);
            trails[cluster->last_layer] = MAX(trails[cluster->last_layer], cluster->trail);
        }
    double *channels = channel_widths(layers), along = MARGIN + leads[0];
    for (size_t i = 0; i < count; i++) {
        Layer *layer = &layers->layers.items[i];
        layer->start = along;
        layer->size = ceil(MAX(layer->size, text_width(layer->heading, SMALL_FONT * BOLD) - 2 * MARGIN));
        along += layer->size + ceil(MAX(channels[i], trails[i] + leads[i + 1] + MARGIN));
    }
    return along;
}

// Moves everything to start at the margin, and returns the breadth of it all.
static double normalise_across(Layers *layers) {
    double low = DBL_MAX, high = -DBL_MAX;
    LIST_EACH (layer, layers->layers)
        LIST_EACH (item, layer->items) {
            low = MIN(low, item_across(layers, *item) - (*item)->size / 2);
            high = MAX(high, item_across(layers, *item) + (*item)->size / 2);
        }
    double shift = MARGIN + (layers->has_columns ? HEADING_HEIGHT : 0) - low;
    for (uint32_t i = 0; i < layers->variables; i++)
        layers->across[i] = round(layers->across[i] + shift);
    return ceil(high + shift) + MARGIN;
}

static Box make_box(const Layers *layers, double along, double length, double across, double breadth) {
    Point corner = layers_point(layers, along, across), size = layers_point(layers, length, breadth);
    return (Box){corner.x, corner.y, size.x, size.y};
}

static void make_boxes(Layers *layers) {
    Layout *layout = layers->layout;
    for (size_t i = 0; i < layers->graph->nodes.count; i++) {
        const Item *node = &layers->nodes[i];
        const Layer *layer = &layers->layers.items[node->layer];
        layout->nodes[i].box = make_box(layers, layer->start, layer->size,
                                        item_across(layers, node) - node->size / 2, node->size);
    }
    for (const Cluster *cluster = layers->clusters; cluster->parent; cluster++) {
        if (cluster->first_layer == NONE)
            continue;
        const Layer *last = &layers->layers.items[cluster->last_layer];
        double start = layers->layers.items[cluster->first_layer].start - cluster->lead;
        double low = layers->across[cluster->low];
        const GraphGroup *group = &layers->graph->groups.items[cluster->index];
        FrameShape *frame = &layout->frames[cluster->index];
        frame->box = make_box(layers, start, last->start + last->size + cluster->trail - start, low,
                              layers->across[cluster->high] - low);
        double buttons = FRAME_BUTTON * (group->foldable + (group->opens != NULL));
        frame->label = text_cut(layers->arena, group->label, SMALL_FONT * BOLD,
                                frame->box.width - 2 * FRAME_PADDING - buttons);
    }
    LIST_EACH (layer, layers->layers)
        if (layer->heading)
            LIST_ADD(layers->arena, layout->headings,
                     (Heading){{layer->start, MARGIN, layer->size, HEADING_HEIGHT}, layer->heading});
}

Layout *graph_layout(Arena *arena, const Graph *graph) {
    if (graph->nodes.count > LIMIT_DRAWN_NODES || graph->edges.count > LIMIT_DRAWN_EDGES)
        fail_as(arena, FAILURE_LIMIT,
                "the graph has %zu nodes and %zu edges, and at most %d and %d can be drawn; fold some of it",
                graph->nodes.count, graph->edges.count, LIMIT_DRAWN_NODES, LIMIT_DRAWN_EDGES);
    Layout *layout = NEW(arena, Layout);
    layout->nodes = NEW_ARRAY(arena, NodeShape, graph->nodes.count);
    layout->edges = NEW_ARRAY(arena, EdgeShape, graph->edges.count);
    layout->frames = NEW_ARRAY(arena, FrameShape, graph->groups.count);
    layout->width = layout->height = 2 * MARGIN;
    if (graph->nodes.count == 0)
        return layout;

    Layers layers = {arena, graph, layout, .nodes = NEW_ARRAY(arena, Item, graph->nodes.count)};
    LIST_EACH (node, graph->nodes)
        layers.has_columns |= node->column != NULL;
    layers.flows_down = graph->flows_down && !layers.has_columns;
    size_nodes(arena, graph, layout->nodes);
    layers_assign(&layers);
    layers_connect(&layers);
    layers_order(&layers);
    layers_place(&layers);
    measure_frames(&layers);
    double breadth = normalise_across(&layers);
    Point size = layers_point(&layers, space_layers(&layers), breadth);
    layout->width = size.x;
    layout->height = size.y;
    make_boxes(&layers);
    layers_route(&layers);
    return layout;
}
