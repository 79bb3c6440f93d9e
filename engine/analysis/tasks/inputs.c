#include "analysis/tasks/inputs.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_PASS = 1 << 20 };

const TileProgram *program_of(const Input *input) {
    return input_is(input, KIND_PROGRAM) || input_is(input, KIND_LEAVES) ? input->parsed : NULL;
}

const TaskGraph *graph_of(const Input *input) {
    return input_is(input, KIND_DYN_TOPO) || input_is(input, KIND_TOPO_JSON) || input_is(input, KIND_DEPS)
               ? input->parsed
               : NULL;
}

const TaskProfile *profile_of(const Input *input) {
    return input_is(input, KIND_CORE_PROFILE) || input_is(input, KIND_SWIMLANE) ||
                   input_is(input, KIND_RECORDS)
               ? input->parsed
               : NULL;
}

const LeafFacts *facts_of(const Input *input) {
    return input_is(input, KIND_KERNEL_NAMES) || input_is(input, KIND_LEAF_TIMES) ? input->parsed : NULL;
}

// A dump is named {Before|After}_<pass>_...; any other program comes after every pass.
uint32_t pass_rank(const Input *input) {
    bool is_after = starts_with_word(input->name, "After_");
    if (!is_after && !starts_with_word(input->name, "Before_"))
        return 2 * LAST_PASS;
    unsigned long pass = strtoul(strchr(input->name, '_') + 1, NULL, 10);
    return 2 * (uint32_t)MIN(pass, LAST_PASS - 1) + is_after;
}

static bool ends_folder(char character) {
    return character == '/' || character == '\\';
}

size_t nearness(const Input *a, const Input *b) {
    size_t shared = 0;
    for (size_t i = 0; a->path[i] && a->path[i] == b->path[i]; i++)
        shared = ends_folder(a->path[i]) ? i + 1 : shared;
    return shared;
}

// A profiler may run out of room and record only some tasks. But where ids just count from 0, those of
// any smaller run would match, so there the profile must cover half of the graph.
bool times_graph(const TaskProfile *profile, const TaskGraph *graph) {
    size_t found = 0;
    LIST_EACH (task, profile->graph->tasks)
        found += graph_find_task(graph, task->batch, task->id) != NONE;
    bool counts_from_zero = graph->origin == GRAPH_STATIC || graph->origin == GRAPH_TOPO_JSON;
    return found && 2 * found >= profile->graph->tasks.count &&
           (!counts_from_zero || 2 * found >= graph->tasks.count);
}

static void add_graph_file(Arena *arena, GraphFiles *graphs, const Input *input) {
    LIST_ADD(arena, graphs->all, input);
    uint64_t folder = 0;
    for (const char *at = input->path; *at; at++) {
        folder = hash_mix(folder, (uint8_t)*at);
        if (!ends_folder(*at))
            continue;
        uint32_t index = map_number(arena, &graphs->folders, folder);
        if (index == graphs->below.count)
            LIST_ADD(arena, graphs->below, (Inputs){0});
        LIST_ADD(arena, LIST_AT(graphs->below, index), input);
    }
}

GraphFiles graph_files(Arena *arena, Inputs inputs) {
    GraphFiles graphs = {0};
    LIST_EACH (input, inputs)
        if (graph_of(*input) || (program_of(*input) && program_of(*input)->graphs.count))
            add_graph_file(arena, &graphs, *input);
    return graphs;
}

Inputs nearest_graphs(const GraphFiles *graphs, const Input *companion) {
    Inputs nearest = graphs->all;
    uint64_t folder = 0;
    for (const char *at = companion->path; *at; at++) {
        folder = hash_mix(folder, (uint8_t)*at);
        uint32_t index = ends_folder(*at) ? map_get(&graphs->folders, folder) : NONE;
        nearest = index == NONE ? nearest : graphs->below.items[index];
    }
    return nearest;
}

bool belongs_to(const Input *companion, const Input *chief, const GraphFiles *graphs) {
    Inputs nearest = nearest_graphs(graphs, companion);
    return !nearest.count || nearness(companion, chief) >= nearness(companion, nearest.items[0]);
}
