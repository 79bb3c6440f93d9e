// Leaves are found by hash in any file.
#include "analysis/tasks/files.h"

#include "analysis/kernel/kernel.h"

#include <string.h>

typedef struct {
    const TileProgram *program;
    uint64_t rank;
} RankedProgram;

static int compare_ranks(const void *a, const void *b) {
    return COMPARE(((const RankedProgram *)a)->rank, ((const RankedProgram *)b)->rank);
}

// The later pass wins, and then the nearer file; but a dump that was opened is shown as it is.
static void gather_programs(Arena *arena, Inputs inputs, const Input *chief, TaskFiles *files) {
    LIST(RankedProgram) programs = {0};
    LIST_EACH (input, inputs)
        if (program_of(*input))
            LIST_ADD(arena, programs,
                     (RankedProgram){program_of(*input), *input == chief ? UINT64_MAX
                                                                         : (uint64_t)pass_rank(*input) << 32 |
                                                                               nearness(*input, chief)});
    LIST_SORT(arena, programs, compare_ranks);
    LIST_EACH (ranked, programs)
        LIST_ADD(arena, files->leaves.programs, ranked->program);
}

static uint64_t stem_key(const Input *input) {
    const char *dot = strrchr(input->name, '.');
    return hash_bytes(input->name, dot ? (size_t)(dot - input->name) : strlen(input->name));
}

static void gather_objects(Arena *arena, Inputs inputs, TaskFiles *files) {
    Map sources = {0};
    for (uint32_t i = 0; i < inputs.count; i++)
        if (input_is(inputs.items[i], KIND_LEAF_SOURCE))
            map_put(arena, &sources, stem_key(inputs.items[i]), i);
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "kernel"))
            continue;
        uint32_t source = map_get(&sources, stem_key(*input));
        LIST_ADD(arena, files->leaves.objects,
                 (LeafObject){(*input)->path, input_kernel_file(*input),
                              source == NONE ? 0 : leaf_source_hash(inputs.items[source]->text)});
    }
}

// Of several, the nearest; then one that is not a swimlane, which is made from the others; then the latest.
static const TaskProfile *find_profile(Inputs inputs, const GraphFiles *graphs, const Input *chief,
                                       const TaskGraph *graph, bool is_simulated) {
    const TaskProfile *best = NULL;
    size_t best_score = 0;
    LIST_EACH (input, inputs) {
        const TaskProfile *profile = profile_of(*input);
        if (!profile || profile->is_simulated != is_simulated)
            continue;
        size_t score = 2 * nearness(*input, chief) + !input_is(*input, KIND_SWIMLANE);
        if (*input == chief)
            return profile;
        if (score >= best_score && !profile_of(chief) && belongs_to(*input, chief, graphs) &&
            times_graph(profile, graph)) {
            best = profile;
            best_score = score;
        }
    }
    return best;
}

static const TaskGraph *subject_graph(const Subject *subject) {
    const TileProgram *program = program_of(subject->input);
    if (!program)
        return profile_of(subject->input) ? profile_of(subject->input)->graph : graph_of(subject->input);
    LIST_EACH (graph, program->graphs)
        if (strcmp((*graph)->name, subject->name) == 0)
            return *graph;
    return NULL;
}

const TaskFiles *task_files_gather(Arena *arena, Inputs inputs, const Subject *subject) {
    const Input *chief = subject->input;
    GraphFiles graphs = graph_files(arena, inputs);
    TaskFiles *files = NEW(arena, TaskFiles);
    files->graph = subject_graph(subject);
    files->program = program_of(chief);
    gather_programs(arena, inputs, chief, files);
    gather_objects(arena, inputs, files);
    LIST_EACH (input, inputs) {
        bool fits = !input_is(*input, KIND_KERNEL_NAMES) || *input == chief || input_is(chief, KIND_DEPS) ||
                    input_is(chief, KIND_SWIMLANE);
        if (facts_of(*input) && fits && belongs_to(*input, chief, &graphs))
            LIST_EACH (fact, *facts_of(*input))
                LIST_ADD(arena, files->leaves.facts, *fact);
    }
    if (files->graph) {
        files->measured = find_profile(inputs, &graphs, chief, files->graph, false);
        files->simulated = find_profile(inputs, &graphs, chief, files->graph, true);
    }
    return files;
}

static bool supplies_leaf(const TileProgram *program, const Map *used_functions) {
    LIST_EACH (function, program->functions)
        if (map_get(used_functions, (uintptr_t)function) != NONE)
            return true;
    return false;
}

static bool tells_of_leaf(const LeafFacts *facts, const FunctionCache *cache) {
    LIST_EACH (fact, *facts)
        if (cache->files->facts.count && function_cache_knows(cache, fact->leaf))
            return true;
    return false;
}

Inputs task_files_used(Arena *arena, Inputs inputs, const Input *chief, const TaskModel *model) {
    Map used = {0}; // by address
    map_put(arena, &used, (uintptr_t)chief->parsed, 0);
    map_put(arena, &used, (uintptr_t)model->files->measured, 0);
    map_put(arena, &used, (uintptr_t)model->files->simulated, 0);
    LIST_EACH (leaf, model->cache.leaves) {
        map_put(arena, &used, (uintptr_t)leaf->function, 0);
        map_put(arena, &used, leaf->object ? (uintptr_t)leaf->object->file : 0, 0);
    }
    Inputs found = {0};
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        if ((input->parsed && map_get(&used, (uintptr_t)input->parsed) != NONE) ||
            (program_of(input) && supplies_leaf(program_of(input), &used)) ||
            (facts_of(input) && tells_of_leaf(facts_of(input), &model->cache)))
            LIST_ADD(arena, found, input);
    }
    return found;
}
