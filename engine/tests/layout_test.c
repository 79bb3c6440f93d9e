#include "layout/text_width.h"
#include "report/graph_export.h"
#include "tests/support/check.h"

#include <string.h>

static void add_node(Arena *arena, Graph *graph, const char *label, const char *column, uint32_t group) {
    LIST_ADD(arena, graph->nodes,
             (GraphNode){label, label, .column = column, .group = group, .address = NONE, .event = NONE});
}

static void add_edge(Arena *arena, Graph *graph, uint32_t from, uint32_t to) {
    LIST_ADD(arena, graph->edges, (GraphEdge){from, to, EDGE_DATA});
}

static uint32_t below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

// With cycles, self-edges, and frames that are nested, interleaved or empty.
static Graph random_graph(Arena *arena, uint64_t seed) {
    static const char *const COLUMNS[] = {"MTE2", "MTE1", "CUBE", "FIXP"};
    Graph graph = {.title = "random", .flows_down = seed % 3 == 1};
    uint64_t state = seed;
    uint32_t groups = below(&state, 6), nodes = 1 + below(&state, 24);
    for (uint32_t i = 0; i < groups; i++)
        LIST_ADD(arena, graph.groups,
                 (GraphGroup){"g", "frame", i && below(&state, 2) ? below(&state, i) : NONE});
    for (uint32_t i = 0; i < nodes; i++)
        add_node(arena, &graph, format_string(arena, "node %*u", (int)below(&state, 30), i),
                 seed % 3 == 2 ? COLUMNS[below(&state, 4)] : NULL,
                 groups && below(&state, 3) ? below(&state, groups) : NONE);
    for (uint32_t i = 0; i < nodes * 3 / 2; i++) {
        uint32_t from = below(&state, nodes);
        add_edge(arena, &graph, from, below(&state, nodes));
    }
    return graph;
}

static bool overlap(Box a, Box b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static bool holds(Box outer, Box inner) {
    return outer.x < inner.x && outer.y < inner.y && outer.x + outer.width > inner.x + inner.width &&
           outer.y + outer.height > inner.y + inner.height;
}

static bool is_within(const Graph *graph, uint32_t inner, uint32_t outer) {
    while (inner != NONE && inner != outer)
        inner = graph->groups.items[inner].parent;
    return inner == outer;
}

TEST(nodes_never_overlap_and_a_frame_holds_exactly_its_own) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        Graph graph = random_graph(arena, seed);
        const Layout *layout = graph_layout(arena, &graph);
        for (uint32_t i = 0; i < graph.nodes.count; i++) {
            Box box = layout->nodes[i].box;
            CHECK(holds((Box){0, 0, layout->width, layout->height}, box));
            for (uint32_t j = 0; j < i; j++)
                CHECK(!overlap(box, layout->nodes[j].box));
            for (uint32_t group = 0; group < graph.groups.count; group++)
                CHECK(is_within(&graph, graph.nodes.items[i].group, group)
                          ? holds(layout->frames[group].box, box)
                          : !overlap(layout->frames[group].box, box));
        }
    }
}

TEST(a_crossing_that_can_be_avoided_is) {
    Graph graph = {.title = "crossed"};
    for (int i = 0; i < 6; i++)
        add_node(arena, &graph, "node", NULL, NONE);
    for (uint32_t i = 0; i < 3; i++)
        add_edge(arena, &graph, i, 5 - i);
    const NodeShape *nodes = graph_layout(arena, &graph)->nodes;
    for (uint32_t i = 0; i < 3; i++)
        CHECK(nodes[i].box.y == nodes[5 - i].box.y && nodes[i].box.x < nodes[5 - i].box.x);
}

TEST(columns_keep_the_order_that_they_were_given) {
    Graph graph = {.title = "columns"};
    LIST_ADD(arena, graph.columns, (GraphColumn){"in", "Copy in"});
    add_node(arena, &graph, "compute", "work", NONE);
    add_node(arena, &graph, "first", "in", NONE);
    add_node(arena, &graph, "second", "in", NONE);
    add_edge(arena, &graph, 2, 0);
    const Layout *layout = graph_layout(arena, &graph);
    CHECK_STRING(layout->headings.items[0].text, "Copy in");
    CHECK(layout->nodes[1].box.x == layout->nodes[2].box.x &&
          layout->nodes[1].box.x < layout->nodes[0].box.x);
    CHECK(layout->nodes[1].box.y < layout->nodes[2].box.y);
}

TEST(names_stay_text_in_exports) {
    Graph graph = {.title = "</svg>"};
    add_node(arena, &graph, "<b>\"a\\\" &\n", NULL, NONE);
    const char *svg = graph_to_svg(arena, &graph, graph_layout(arena, &graph));
    CHECK_CONTAINS(svg, ">&#60;b&#62;\"a\\\" &#38; </text>");
    CHECK_STRING(strstr(svg, "</svg>"), "</svg>\n");
    CHECK_CONTAINS(graph_to_dot(arena, &graph), "label=\"<b>\\\"a\\\\\\\" &amp; \"");
}

static void lay_out_too_many(void *arena) {
    Graph graph = {.title = "large"};
    for (int i = 0; i <= LIMIT_DRAWN_NODES; i++)
        add_node(arena, &graph, "node", NULL, NONE);
    graph_layout(arena, &graph);
}

TEST(a_graph_past_the_limit_is_refused) {
    CHECK_CONTAINS(failure_of(arena, lay_out_too_many, arena), "fold some of it");
}

TEST(text_is_cut_between_characters_and_a_name_keeps_its_end) {
    CHECK_STRING(text_cut(arena, "aaaa bbbb cccc", 10, 50), "aaaa b…");
    CHECK_STRING(text_cut(arena, "aaaaaaaaaaaaaaaa_42", 10, 50), "aaa…_42");
    CHECK_STRING(text_cut(arena, "一二三四五六七八九", 10, 50), "一二…八九");
}
