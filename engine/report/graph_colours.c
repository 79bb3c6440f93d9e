#include "report/graph_colours.h"

const char *pipe_colour(Pipe pipe) {
    static const char *const COLOURS[PIPE_COUNT] = {
        [PIPE_VECTOR] = "#009e73", [PIPE_CUBE] = "#d55e00", [PIPE_MTE1] = "#56b4e9",
        [PIPE_MTE2] = "#0072b2",   [PIPE_MTE3] = "#cc79a7", [PIPE_FIXP] = "#e69f00",
    };
    return COLOURS[pipe] ? COLOURS[pipe] : "#8c959f";
}

const char *edge_colour(const GraphEdge *edge) {
    static const char *const COLOURS[EDGE_KIND_COUNT] = {
        [EDGE_ORDER] = "#8c959f",   [EDGE_DATA] = "#424a53",       [EDGE_FLAG] = "#0969da",
        [EDGE_BARRIER] = "#8250df", [EDGE_CROSS_CORE] = "#1a7f37", [EDGE_CONTROL] = "#57606a",
    };
    return edge->faulty ? COLOUR_FAULTY : COLOURS[edge->kind];
}
