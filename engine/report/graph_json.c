#include "report/graph_export.h"

static void add_box(Json json, Box box) {
    json_add_rounded(json, "x", box.x, 1);
    json_add_rounded(json, "y", box.y, 1);
    json_add_rounded(json, "width", box.width, 1);
    json_add_rounded(json, "height", box.height, 1);
}

static void add_if_true(Json json, const char *key, bool truth) {
    if (truth)
        json_add_bool(json, key, true);
}

static void add_index(Json json, const char *key, uint32_t index) {
    if (index != NONE)
        json_add_integer(json, key, index);
}

static void add_node(const GraphNode *node, const NodeShape *shape, Json json) {
    json_add_string(json, "id", node->id);
    json_add_string(json, "label", node->label);
    json_add_string(json, "detail", node->detail);
    json_add_strings(json, "lines", node->lines);
    json_add_string(json, "pipe", pipe_name(node->pipe));
    add_index(json, "group", node->group);
    json_add_integer(json, "count", (int64_t)node->count);
    json_add_rounded(json, "cycles", node->cycles, 0);
    add_index(json, "event", node->event);
    if (node->address != NONE)
        json_add_hex(json, "address", node->address);
    Json addresses = json_add_array(json, "addresses");
    LIST_EACH (address, node->addresses)
        json_add_hex(addresses, NULL, *address);
    add_if_true(json, "folded", node->folded);
    add_if_true(json, "critical", node->critical);
    add_if_true(json, "faulty", node->faulty);

    Json drawn = json_add_object(json, "shape");
    add_box(drawn, shape->box);
    json_add_string(drawn, "label", shape->label);
    json_add_string(drawn, "detail", shape->detail);
    json_add_string(drawn, "badge", shape->badge);
    json_add_rounded(drawn, "weight", shape->weight, 3);
}

static void add_edge(const GraphEdge *edge, const EdgeShape *shape, Json json) {
    json_add_integer(json, "from", edge->from);
    json_add_integer(json, "to", edge->to);
    json_add_string(json, "kind", edge_kind_name(edge->kind));
    json_add_string(json, "label", edge->label);
    json_add_string(json, "detail", edge->detail);
    add_if_true(json, "carried", edge->carried);
    add_if_true(json, "critical", edge->critical);
    add_if_true(json, "faulty", edge->faulty);

    Json drawn = json_add_object(json, "shape");
    json_add_string(drawn, "line", shape->line);
    json_add_string(drawn, "head", shape->head);
    if (!shape->label)
        return;
    Json label = json_add_object(drawn, "label");
    json_add_string(label, "text", shape->label);
    json_add_rounded(label, "x", shape->label_centre.x, 1);
    json_add_rounded(label, "y", shape->label_centre.y, 1);
}

static void add_group(const GraphGroup *group, const FrameShape *shape, Json json) {
    json_add_string(json, "id", group->id);
    json_add_string(json, "label", group->label);
    add_index(json, "parent", group->parent);
    add_if_true(json, "foldable", group->foldable);
    json_add_string(json, "opens", group->opens);
    if (shape->box.width == 0)
        return;
    Json drawn = json_add_object(json, "shape");
    add_box(drawn, shape->box);
    json_add_string(drawn, "label", shape->label);
}

void graph_to_json(const Graph *graph, const Layout *layout, Json json) {
    json_add_string(json, "title", graph->title);
    json_add_string(json, "note", graph->note);
    json_add_rounded(json, "width", layout->width, 0);
    json_add_rounded(json, "height", layout->height, 0);
    Json nodes = json_add_array(json, "nodes");
    for (size_t i = 0; i < graph->nodes.count; i++)
        add_node(&graph->nodes.items[i], &layout->nodes[i], json_add_object(nodes, NULL));
    Json edges = json_add_array(json, "edges");
    for (size_t i = 0; i < graph->edges.count; i++)
        add_edge(&graph->edges.items[i], &layout->edges[i], json_add_object(edges, NULL));
    Json groups = json_add_array(json, "groups");
    for (size_t i = 0; i < graph->groups.count; i++)
        add_group(&graph->groups.items[i], &layout->frames[i], json_add_object(groups, NULL));
    Json columns = json_add_array(json, "columns");
    LIST_EACH (heading, layout->headings) {
        Json column = json_add_object(columns, NULL);
        json_add_string(column, "heading", heading->text);
        add_box(json_add_object(column, "shape"), heading->box);
    }
}
