// Draws each edge: straight through the layers that it passes, and as a curve in the channels between them.
// Within one layer it runs straight to the next node, or else arcs round the side.
#include "base/text.h"
#include "layout/layers.h"
#include "layout/text_width.h"

#include <math.h>

enum { HEAD_LENGTH = 7, HEAD_HALF_WIDTH = 3, PORT_GAP = 11 };

static const double FAR = 1e9;

// Where one end of an edge meets a node.
typedef struct {
    double towards;   // orders the ports of one side, so that their edges do not cross
    const Item *bend; // edges that share it share the port
    double *across;
} Port;

typedef LIST(Port) Ports;

typedef struct {
    double ends[2]; // across, at the source and the target
    bool is_straight;
} Wire;

typedef LIST(Box) Boxes;

typedef struct {
    Layers *layers;
    Wire *wires;
    Boxes *labels; // placed so far, in the channel after each layer
} Router;

static bool is_next_node(const Layers *layers, const Item *from, const Item *to) {
    const Layer *layer = &layers->layers.items[from->layer];
    uint32_t place = from->place + 1;
    while (place < to->place && layer->items.items[place]->kind != ITEM_NODE)
        place++;
    return place == to->place;
}

static int compare_ports(const void *a, const void *b) {
    return COMPARE(((const Port *)a)->towards, ((const Port *)b)->towards);
}

static void spread_ports(Layers *layers, const Item *node, Ports ports) {
    LIST_SORT(layers->arena, ports, compare_ports);
    double last = -1;
    for (size_t i = 0; i < ports.count; i++) {
        last += !(i > 0 && ports.items[i].bend && ports.items[i].bend == ports.items[i - 1].bend);
        *ports.items[i].across = last;
    }
    double gap = MIN(PORT_GAP, (node->size - PORT_GAP) / MAX(last, 1));
    LIST_EACH (port, ports)
        *port->across = item_across(layers, node) + (*port->across - last / 2) * gap;
}

static void add_port(Router *router, Ports *ports, size_t edge, int end) {
    Layers *layers = router->layers;
    Items route = layers->routes[edge];
    const Item *node = route.items[end ? route.count - 1 : 0], *next = route.items[end ? route.count - 2 : 1];
    Port port = {item_across(layers, next), next->kind == ITEM_BEND ? next : NULL,
                 &router->wires[edge].ends[end]};
    if (next->layer == node->layer)
        port.towards = next->place > node->place || (next == node && !end) ? FAR : -FAR;
    int side = next->layer < node->layer ? SIDE_BEFORE : SIDE_AFTER;
    LIST_ADD(layers->arena, ports[2 * (node - layers->nodes) + side], port);
}

static void assign_ports(Router *router) {
    Layers *layers = router->layers;
    size_t nodes = layers->graph->nodes.count;
    Ports *ports = NEW_ARRAY(layers->arena, Ports, 2 * nodes);
    bool *has_straight = NEW_ARRAY(layers->arena, bool, nodes);
    for (size_t i = 0; i < layers->graph->edges.count; i++) {
        const GraphEdge *edge = &layers->graph->edges.items[i];
        const Item *from = &layers->nodes[edge->from], *to = &layers->nodes[edge->to];
        if (from->layer == to->layer && !has_straight[edge->from] && is_next_node(layers, from, to)) {
            router->wires[i].is_straight = has_straight[edge->from] = true;
            continue;
        }
        add_port(router, ports, i, 0);
        add_port(router, ports, i, 1);
    }
    for (size_t i = 0; i < 2 * nodes; i++)
        spread_ports(layers, &layers->nodes[i / 2], ports[i]);
}

static void add_point(Text *path, const char *command, Point point) {
    text_printf(path, "%s%.1f %.1f", command, point.x, point.y);
}

static void add_curve(Text *path, const Point curve[4]) {
    add_point(path, "C", curve[1]);
    add_point(path, " ", curve[2]);
    add_point(path, " ", curve[3]);
}

// The line ends at `base`, and `tip` lies straight along or across from it.
static const char *arrow_head(Arena *arena, Point base, Point tip) {
    double dx = (tip.y - base.y) * HEAD_HALF_WIDTH / HEAD_LENGTH;
    double dy = (tip.x - base.x) * HEAD_HALF_WIDTH / HEAD_LENGTH;
    Text path = text_new(arena);
    add_point(&path, "M", tip);
    add_point(&path, "L", (Point){base.x + dx, base.y + dy});
    add_point(&path, "L", (Point){base.x - dx, base.y - dy});
    text_add_char(&path, 'Z');
    return text_string(&path);
}

static Point point_on(const Point curve[4], double t) {
    double u = 1 - t, weights[4] = {u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t};
    Point point = {0};
    for (int i = 0; i < 4; i++)
        point = (Point){point.x + weights[i] * curve[i].x, point.y + weights[i] * curve[i].y};
    return point;
}

static bool is_free(Boxes taken, Box box) {
    LIST_EACH (other, taken)
        if (box.x < other->x + other->width && other->x < box.x + box.width &&
            box.y < other->y + other->height && other->y < box.y + box.height)
            return false;
    return true;
}

static const char *label_text(const Layers *layers, size_t edge) {
    return text_cut(layers->arena, layers->graph->edges.items[edge].label, SMALL_FONT, MAX_LABEL_WIDTH);
}

static void try_label(Router *router, size_t edge, uint32_t channel, Point centre) {
    Layers *layers = router->layers;
    EdgeShape *shape = &layers->layout->edges[edge];
    const char *label = label_text(layers, edge);
    double width = text_width(label, SMALL_FONT);
    Box box = {centre.x - width / 2, centre.y - LABEL_HEIGHT / 2.0, width, LABEL_HEIGHT};
    if (shape->label || !label || !is_free(router->labels[channel], box))
        return;
    LIST_ADD(layers->arena, router->labels[channel], box);
    shape->label = label;
    shape->label_centre = centre;
}

static void draw_straight(Router *router, size_t edge, Text *path) {
    Layers *layers = router->layers;
    const Item *from = layers->routes[edge].items[0], *to = layers->routes[edge].items[1];
    const Layer *layer = &layers->layers.items[from->layer];
    // Into a frame, it keeps clear of the title.
    double along = layer->start + layer->size * (from->cluster == to->cluster ? 0.5 : 0.92);
    double start = item_across(layers, from) + from->size / 2, end = item_across(layers, to) - to->size / 2;
    Point base = layers_point(layers, along, end - HEAD_LENGTH);
    add_point(path, "M", layers_point(layers, along, start));
    add_point(path, "L", base);
    layers->layout->edges[edge].head = arrow_head(layers->arena, base, layers_point(layers, along, end));
    double aside = text_width(label_text(layers, edge), SMALL_FONT) / 2 + HEAD_LENGTH;
    try_label(router, edge, from->layer, layers_point(layers, along + aside, start + LABEL_HEIGHT * 0.75));
}

static void draw_arc(Router *router, size_t edge, Text *path) {
    Layers *layers = router->layers;
    uint32_t index = layers->routes[edge].items[0]->layer;
    const double *ends = router->wires[edge].ends;
    double side = layers->layers.items[index].start + layers->layers.items[index].size;
    double bulge = side + MIN(22 + fabs(ends[1] - ends[0]) / 12, 40);
    Point curve[4] = {layers_point(layers, side, ends[0]), layers_point(layers, bulge, ends[0]),
                      layers_point(layers, bulge, ends[1]),
                      layers_point(layers, side + HEAD_LENGTH, ends[1])};
    add_point(path, "M", curve[0]);
    add_curve(path, curve);
    layers->layout->edges[edge].head =
        arrow_head(layers->arena, curve[3], layers_point(layers, side, ends[1]));
    double reach = layers->flows_down ? LABEL_HEIGHT : text_width(label_text(layers, edge), SMALL_FONT);
    try_label(router, edge, index,
              layers_point(layers, MAX(bulge, side + reach / 2 + 10), (ends[0] + ends[1]) / 2));
}

static void draw_through_layers(Router *router, size_t edge, Text *path) {
    static const double LABEL_PLACES[] = {0.5, 0.42, 0.58, 0.34, 0.66};
    Layers *layers = router->layers;
    Items route = layers->routes[edge];
    const double *ends = router->wires[edge].ends;
    bool forwards = route.items[1]->layer > route.items[0]->layer;
    for (size_t step = 1; step < route.count; step++) {
        const Item *from = route.items[step - 1], *to = route.items[step];
        const Layer *left = &layers->layers.items[from->layer], *reached = &layers->layers.items[to->layer];
        bool is_last = step + 1 == route.count;
        double start = left->start + (forwards ? left->size : 0);
        double tip = reached->start + (forwards ? 0 : reached->size);
        double end = !is_last ? tip : forwards ? tip - HEAD_LENGTH : tip + HEAD_LENGTH;
        double out = step == 1 ? ends[0] : item_across(layers, from);
        double in = is_last ? ends[1] : item_across(layers, to);
        Point curve[4] = {layers_point(layers, start, out), layers_point(layers, (start + end) / 2, out),
                          layers_point(layers, (start + end) / 2, in), layers_point(layers, end, in)};
        add_point(path, step == 1 ? "M" : "L", curve[0]);
        add_curve(path, curve);
        if (!is_last)
            continue;
        layers->layout->edges[edge].head = arrow_head(layers->arena, curve[3], layers_point(layers, tip, in));
        for (size_t i = 0; i < COUNT_OF(LABEL_PLACES); i++)
            try_label(router, edge, MIN(from->layer, to->layer), point_on(curve, LABEL_PLACES[i]));
    }
}

void layers_route(Layers *layers) {
    size_t count = layers->graph->edges.count;
    Router router = {layers, NEW_ARRAY(layers->arena, Wire, count),
                     NEW_ARRAY(layers->arena, Boxes, layers->layers.count)};
    assign_ports(&router);
    for (size_t i = 0; i < count; i++) {
        Text path = text_new(layers->arena);
        if (router.wires[i].is_straight)
            draw_straight(&router, i, &path);
        else if (layers->routes[i].items[0]->layer == layers->routes[i].items[1]->layer)
            draw_arc(&router, i, &path);
        else
            draw_through_layers(&router, i, &path);
        layers->layout->edges[i].line = text_string(&path);
    }
}
