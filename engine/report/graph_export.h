// A graph for the page, as a picture, and for Graphviz.
#pragma once

#include "base/json.h"
#include "layout/layout.h"

void graph_to_json(const Graph *graph, const Layout *layout, Json json);
// A picture that stands alone, on white, with its title and legend.
const char *graph_to_svg(Arena *arena, const Graph *graph, const Layout *layout);
const char *graph_to_dot(Arena *arena, const Graph *graph);
