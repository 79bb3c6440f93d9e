#include "base/i18n.h"
#include "base/shown_text.h"
#include "base/text.h"
#include "layout/text_width.h"
#include "report/graph_colours.h"
#include "report/graph_export.h"

enum {
    TITLE_HEIGHT = 26,
    TITLE_FONT = 14,
    LEGEND_HEIGHT = 26,
    LEGEND_LINE = 22,
    EDGE_OF_PAGE = 12,
    MIN_WIDTH = 480
};

#define INK "#1f2328"
#define FAINT_INK "#57606a"

static void add_escaped(Text *svg, const char *text) {
    for (const char *next = text_as_shown(svg->arena, text); *next; next++) {
        if (*next == '&' || *next == '<' || *next == '>')
            text_printf(svg, "&#%d;", *next);
        else
            text_add_char(svg, *next);
    }
}

static void add_text(Text *svg, double x, double y, const char *attributes, const char *text) {
    if (!text)
        return;
    text_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    add_escaped(svg, text);
    text_add(svg, "</text>\n");
}

static void add_rectangle(Text *svg, Box box, double radius, const char *attributes) {
    text_printf(svg, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%g\" %s/>\n", box.x,
                box.y, box.width, box.height, radius, attributes);
}

static void add_glow(Text *svg, const char *line) {
    text_printf(svg,
                "<path d=\"%s\" fill=\"none\" stroke=\"" COLOUR_CRITICAL
                "\" stroke-width=\"6\" opacity=\".45\"/>\n",
                line);
}

static void add_line(Text *svg, const GraphEdge *edge, const char *line) {
    text_printf(svg, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"1.3\"%s/>\n", line,
                edge_colour(edge), edge->carried ? " stroke-dasharray=\"4 3\"" : "");
}

static void add_edges(Text *svg, const Graph *graph, const Layout *layout) {
    for (size_t i = 0; i < graph->edges.count; i++)
        if (graph->edges.items[i].critical)
            add_glow(svg, layout->edges[i].line);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const GraphEdge *edge = &graph->edges.items[i];
        add_line(svg, edge, layout->edges[i].line);
        text_printf(svg, "<path d=\"%s\" fill=\"%s\"/>\n", layout->edges[i].head, edge_colour(edge));
    }
}

static void add_node(Text *svg, const GraphNode *node, const NodeShape *shape) {
    Box box = shape->box;
    const char *colour = pipe_colour(node->pipe), *outline = node->faulty ? COLOUR_FAULTY : colour;
    const char *card = format_string(svg->arena, "fill=\"#fff\" stroke=\"%s\"", outline);
    if (node->critical)
        add_rectangle(svg, box, 5,
                      "fill=\"none\" stroke=\"" COLOUR_CRITICAL "\" stroke-width=\"7\" opacity=\".45\"");
    if (node->folded)
        add_rectangle(svg, (Box){box.x + 4, box.y + 3, box.width - 8, box.height}, 5, card);
    add_rectangle(svg, box, 5, card);
    add_rectangle(svg, box, 5, format_string(svg->arena, "fill=\"%s\" opacity=\".12\"", outline));
    if (shape->weight > 0)
        add_rectangle(svg, (Box){box.x + 4, box.y + box.height - 4, (box.width - 8) * shape->weight, 2.5}, 1,
                      format_string(svg->arena, "fill=\"%s\"", colour));
    add_text(svg, box.x + NODE_INSET, box.y + LABEL_BASELINE,
             format_string(svg->arena, "font-size=\"%d\" font-weight=\"600\" fill=\"" INK "\"", LABEL_FONT),
             shape->label);
    add_text(svg, box.x + NODE_INSET, box.y + DETAIL_BASELINE, "class=\"detail\"", shape->detail);
    add_text(svg, box.x + box.width - 7, box.y + LABEL_BASELINE, "text-anchor=\"end\"", shape->badge);
}

// Drawn twice, since not every viewer knows `paint-order`.
static void add_haloed_text(Text *svg, Point at, const char *attributes, const char *text) {
    add_text(svg, at.x, at.y,
             format_string(svg->arena, "%s stroke=\"#fff\" stroke-width=\"4\" stroke-linejoin=\"round\"",
                           attributes),
             text);
    add_text(svg, at.x, at.y, attributes, text);
}

static void add_drawing(Text *svg, const Graph *graph, const Layout *layout) {
    LIST_EACH (heading, layout->headings)
        add_text(svg, heading->box.x + heading->box.width / 2, heading->box.y + SMALL_FONT,
                 "text-anchor=\"middle\" font-weight=\"600\"", heading->text);
    for (size_t i = 0; i < graph->groups.count; i++)
        if (layout->frames[i].box.width > 0)
            add_rectangle(svg, layout->frames[i].box, 8,
                          "fill=\"#57606a\" fill-opacity=\".04\" stroke=\"#d0d7de\"");
    add_edges(svg, graph, layout);
    for (size_t i = 0; i < graph->groups.count; i++)
        add_haloed_text(svg, (Point){layout->frames[i].box.x + 9, layout->frames[i].box.y + LABEL_BASELINE},
                        "font-weight=\"600\"", layout->frames[i].label);
    for (size_t i = 0; i < graph->nodes.count; i++)
        add_node(svg, &graph->nodes.items[i], &layout->nodes[i]);
    for (const EdgeShape *edge = layout->edges; edge < layout->edges + graph->edges.count; edge++)
        add_haloed_text(svg, (Point){edge->label_centre.x, edge->label_centre.y + 4},
                        "text-anchor=\"middle\"", edge->label);
}

// Returns where the next entry starts.
static double add_legend_entry(Text *svg, Point at, GraphEdge sample, const char *words) {
    const char *line = format_string(svg->arena, "M%.1f %.1fh%d", at.x, at.y - 4, LEGEND_LINE);
    if (sample.critical)
        add_glow(svg, line);
    else
        add_line(svg, &sample, line);
    add_text(svg, at.x + LEGEND_LINE + 5, at.y, "class=\"legend\"", words);
    return at.x + LEGEND_LINE + text_width(words, SMALL_FONT) + 18;
}

static double add_legend(Text *svg, const Graph *graph, double y) {
    bool kinds[EDGE_KIND_COUNT] = {0}, carried = false, critical = false, faulty = false;
    LIST_EACH (edge, graph->edges) {
        kinds[edge->kind] |= !edge->faulty;
        faulty |= edge->faulty;
        carried |= edge->carried;
    }
    LIST_EACH (node, graph->nodes)
        critical |= node->critical;
    Point at = {EDGE_OF_PAGE, y};
    for (EdgeKind kind = 0; kind < EDGE_KIND_COUNT; kind++)
        if (kinds[kind])
            at.x = add_legend_entry(svg, at, (GraphEdge){.kind = kind}, edge_kind_text(svg->arena, kind));
    if (faulty)
        at.x = add_legend_entry(svg, at, (GraphEdge){.faulty = true}, say(svg->arena, "error"));
    if (carried)
        at.x = add_legend_entry(svg, at, (GraphEdge){.carried = true}, say(svg->arena, "to a later trip"));
    if (critical)
        at.x = add_legend_entry(svg, at, (GraphEdge){.critical = true}, say(svg->arena, "critical path"));
    return at.x;
}

const char *graph_to_svg(Arena *arena, const Graph *graph, const Layout *layout) {
    Text body = text_new(arena);
    double height = TITLE_HEIGHT + layout->height + LEGEND_HEIGHT;
    double legend = add_legend(&body, graph, height - EDGE_OF_PAGE);
    double width = MAX(MAX(layout->width, legend), MIN_WIDTH);
    add_text(&body, EDGE_OF_PAGE, 22,
             format_string(arena, "font-size=\"%d\" font-weight=\"600\" fill=\"" INK "\"", TITLE_FONT),
             text_cut(arena, graph->title, TITLE_FONT, width - 6 * EDGE_OF_PAGE));
    text_printf(&body, "<g transform=\"translate(0 %d)\">\n", TITLE_HEIGHT);
    add_drawing(&body, graph, layout);
    text_add(&body, "</g>\n");

    Text svg = text_new(arena);
    text_printf(
        &svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"system-ui, Helvetica, Arial, sans-serif\" font-size=\"%d\" fill=\"" FAINT_INK
        "\">\n<desc>",
        width, height, width, height, SMALL_FONT);
    add_escaped(&svg, graph->note ? graph->note : "");
    text_add(&svg, "</desc>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    text_add(&svg, text_string(&body));
    text_add(&svg, "</svg>\n");
    return text_string(&svg);
}
