#include "report/graph_colours.h"

const char *pipe_colour(Pipe pipe) {
    static const char *const COLOURS[PIPE_COUNT] = {
        [PIPE_SCALAR] = "#9aa3b2", [PIPE_FLOWCTRL] = "#7d8799", [PIPE_MTE2] = "#2f8ad0",
        [PIPE_MTE1] = "#7cc7f0",   [PIPE_VECTOR] = "#00a67a",   [PIPE_VECTOR2] = "#63cfae",
        [PIPE_CUBE] = "#e06a1b",   [PIPE_MTE3] = "#e9ad1f",     [PIPE_FIXP] = "#cf82ae",
    };
    return COLOURS[pipe] ? COLOURS[pipe] : "#9a94cf";
}

const char *edge_colour(const GraphEdge *edge) {
    static const char *const COLOURS[EDGE_KIND_COUNT] = {
        [EDGE_ORDER] = "#8c959f",   [EDGE_DATA] = "#424a53",       [EDGE_FLAG] = "#0969da",
        [EDGE_BARRIER] = "#8250df", [EDGE_CROSS_CORE] = "#1a7f37", [EDGE_CONTROL] = "#57606a",
    };
    return edge->faulty ? COLOUR_FAULTY : COLOURS[edge->kind];
}
