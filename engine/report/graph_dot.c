#include "base/i18n.h"
#include "base/shown_text.h"
#include "base/text.h"
#include "report/graph_colours.h"
#include "report/graph_export.h"

// Graphviz reads backslash sequences and entities even inside quotes.
static void add_escaped(Text *dot, const char *text) {
    for (const char *next = text_as_shown(dot->arena, text); *next; next++) {
        if (*next == '"' || *next == '\\')
            text_add_char(dot, '\\');
        if (*next == '&')
            text_add(dot, "&amp;");
        else
            text_add_char(dot, *next);
    }
}

static void add_label(Text *dot, const char *first_line, const char *second_line) {
    text_add(dot, "label=\"");
    add_escaped(dot, first_line ? first_line : "");
    if (second_line) {
        text_add(dot, "\\n");
        add_escaped(dot, second_line);
    }
    text_add_char(dot, '"');
}

static void add_node(Text *dot, const GraphNode *node, uint32_t index) {
    text_printf(dot, "  n%u [", index);
    add_label(dot,
              node->count > 1
                  ? format_string(dot->arena, "%s ×%s", node->label, grouped(dot->arena, node->count))
                  : node->label,
              node->detail);
    text_printf(dot, ", color=\"%s\", fillcolor=\"%s20\"%s%s];\n",
                node->faulty ? COLOUR_FAULTY : pipe_colour(node->pipe), pipe_colour(node->pipe),
                node->critical ? ", penwidth=3" : "", node->folded ? ", peripheries=2" : "");
}

typedef struct {
    Indexes nodes, groups;
    size_t groups_written;
} Contents;

static void add_nodes(Text *dot, const Graph *graph) {
    Arena *arena = dot->arena;
    uint32_t root = (uint32_t)graph->groups.count;
    Contents *contents = NEW_ARRAY(arena, Contents, root + 1);
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        LIST_ADD(arena, contents[MIN(graph->nodes.items[i].group, root)].nodes, i);
    for (uint32_t i = 0; i < root; i++)
        LIST_ADD(arena, contents[MIN(graph->groups.items[i].parent, root)].groups, i);
    for (uint32_t group = root;;) {
        Contents *inside = &contents[group];
        if (inside->groups_written < inside->groups.count) {
            group = inside->groups.items[inside->groups_written++];
            text_printf(dot, "subgraph cluster_%u {\n  style=rounded; color=\"#d0d7de\"; ", group);
            add_label(dot, graph->groups.items[group].label, NULL);
            text_add(dot, ";\n");
            continue;
        }
        LIST_EACH (node, inside->nodes)
            add_node(dot, &graph->nodes.items[*node], *node);
        if (group == root)
            return;
        text_add(dot, "}\n");
        group = MIN(graph->groups.items[group].parent, root);
    }
}

const char *graph_to_dot(Arena *arena, const Graph *graph) {
    Text dot = text_new(arena);
    text_printf(&dot, "digraph pipescope {\n  rankdir=%s; labelloc=t; fontname=Helvetica; ",
                graph->flows_down ? "TB" : "LR");
    add_label(&dot, graph->title, NULL);
    text_add(&dot, ";\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=11];\n"
                   "  edge [fontname=Helvetica, fontsize=10];\n");
    add_nodes(&dot, graph);
    LIST_EACH (edge, graph->edges) {
        text_printf(&dot, "  n%u -> n%u [", edge->from, edge->to);
        add_label(&dot, edge->label, NULL);
        text_printf(&dot, ", class=\"%s\", color=\"%s\"%s%s];\n", edge_kind_name(edge->kind),
                    edge_colour(edge), edge->carried ? ", style=dashed, constraint=false" : "",
                    edge->critical ? ", penwidth=3" : "");
    }
    text_add(&dot, "}\n");
    return text_string(&dot);
}
