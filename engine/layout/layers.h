// The layout's working state. Nodes stand in layers: their columns, or else their depth in the graph.
// "Along" runs from layer to layer, and "across" within one, so that one method serves both directions of
// flow.
#pragma once

#include "layout/layout.h"

enum { FRAME_PADDING = 9, FRAME_TITLE = 25, LABEL_HEIGHT = 13, MAX_LABEL_WIDTH = 120 };

// A frame. The graph as a whole is the one with no parent.
typedef struct Cluster {
    struct Cluster *parent;
    uint32_t index, depth;
    uint32_t first_layer, last_layer; // NONE and 0 if it holds no node
    double key;                       // orders it among its siblings, in every layer alike
    uint32_t low, high;               // its borders, in Layers.across
    double lead, trail;               // how far it reaches before its first layer and past its last
} Cluster;

// A bend is where an edge passes a layer. A frame has two borders in each layer that it spans.
typedef enum { ITEM_NODE, ITEM_BEND, ITEM_LOW_BORDER, ITEM_HIGH_BORDER } ItemKind;

typedef struct Item Item;
typedef LIST(Item *) Items;

enum { SIDE_BEFORE, SIDE_AFTER };

struct Item {
    ItemKind kind;
    Cluster *cluster;
    uint32_t layer, place;
    uint32_t variable; // its centre, in Layers.across
    double size;       // across
    double key;
    Items neighbours[2]; // in the layer on each side
    bool has_flat_edge;  // one arrives from its own layer
};

typedef struct {
    Items items;
    double start, size; // along
    const char *heading;
} Layer;

typedef struct {
    Arena *arena;
    const Graph *graph;
    Layout *layout;
    bool has_columns, flows_down;
    LIST(Layer) layers;
    Item *nodes;
    Cluster *clusters; // one for each group, then the root
    Items *routes;     // for each edge, from its source to its target
    uint32_t variables;
    double *across;
} Layers;

// In the order of use.
void layers_assign(Layers *layers);
void layers_connect(Layers *layers);
void layers_order(Layers *layers);
void layers_place(Layers *layers);
void layers_route(Layers *layers);

static inline double item_across(const Layers *layers, const Item *item) {
    return layers->across[item->variable];
}

static inline Point layers_point(const Layers *layers, double along, double across) {
    return layers->flows_down ? (Point){across, along} : (Point){along, across};
}
