// Where each part of a graph is drawn, in pixels from the top left. The page and the SVG export both draw
// this.
#pragma once

#include "schedule/graph.h"

enum {
    LIMIT_DRAWN_NODES = 5000,
    LIMIT_DRAWN_EDGES = 30000,
    LIMIT_DRAWN_BENDS = 300000, // places where an edge or a frame passes a layer
};

// Sizes of type, and where text stands in a node.
enum { LABEL_FONT = 12, SMALL_FONT = 11, NODE_INSET = 11, LABEL_BASELINE = 16, DETAIL_BASELINE = 31 };

typedef struct {
    double x, y;
} Point;

typedef struct {
    double x, y, width, height;
} Box;

// Texts are cut to fit.
typedef struct {
    Box box;
    const char *label;
    const char *detail, *badge; // or NULL
    double weight;              // its cycles, as a part of the most that any node has
} NodeShape;

typedef struct {
    const char *line, *head; // SVG path data
    const char *label;       // NULL if it has none, or there is no room
    Point label_centre;
} EdgeShape;

typedef struct {
    Box box; // of no size if the frame holds no node
    const char *label;
} FrameShape;

typedef struct {
    Box box;
    const char *text;
} Heading;

// The arrays follow the graph's.
typedef struct {
    double width, height;
    NodeShape *nodes;
    EdgeShape *edges;
    FrameShape *frames;
    LIST(Heading) headings; // of columns
} Layout;

Layout *graph_layout(Arena *arena, const Graph *graph);
