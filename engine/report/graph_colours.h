// The colours of exported graphs: those of the page's light theme.
#pragma once

#include "schedule/graph.h"

#define COLOUR_CRITICAL "#f0508c"
#define COLOUR_FAULTY "#cf222e"

const char *pipe_colour(Pipe pipe);
const char *edge_colour(const GraphEdge *edge);
