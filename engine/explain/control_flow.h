// A function's control-flow graph, with the counts and times of a run where there is one.
#pragma once

#include "schedule/graph.h"
#include "timing/timing.h"

typedef struct {
    const Program *program;
    const Function *function;
    const Run *run; // NULL, with `timing`, for code that was not executed
    const Timing *timing;
    const char *title;
    Strings open;
} FlowSubject;

Graph *control_flow_graph(Arena *arena, const FlowSubject *subject);
// Its name as the source has it, where the symbol can be read so.
const char *function_text(Arena *arena, const Function *function);
