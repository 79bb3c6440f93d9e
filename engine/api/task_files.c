// Leaves are found by hash in any file. A profile or a list of names belongs to the graphs nearest to it.
#include "api/task_files.h"

#include "api/kernel_analysis.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    PRIORITY_RUN = 33, // the graph as it ran
    PRIORITY_ROOT = 32,
    PRIORITY_TOPO_JSON = 31,
    PRIORITY_EARLIER_ROOT = 30,
    PRIORITY_PROFILE = 24,
    PRIORITY_LEAVES = 22,
    PRIORITY_FUNCTIONS = 21,
    PRIORITY_FACTS = 5,
    LAST_PASS = 1 << 20,
};

static const TileProgram *program_of(const Input *input) {
    return input_is(input, KIND_PROGRAM) || input_is(input, KIND_LEAVES) ? input->parsed : NULL;
}

static const TaskGraph *graph_of(const Input *input) {
    return input_is(input, KIND_DYN_TOPO) || input_is(input, KIND_TOPO_JSON) || input_is(input, KIND_DEPS)
               ? input->parsed
               : NULL;
}

static const TaskProfile *profile_of(const Input *input) {
    return input_is(input, KIND_CORE_PROFILE) || input_is(input, KIND_SWIMLANE) ||
                   input_is(input, KIND_RECORDS)
               ? input->parsed
               : NULL;
}

static const LeafFacts *facts_of(const Input *input) {
    return input_is(input, KIND_KERNEL_NAMES) || input_is(input, KIND_LEAF_TIMES) ? input->parsed : NULL;
}

// A dump is named {Before|After}_<pass>_...; any other program comes after every pass.
static uint32_t pass_rank(const Input *input) {
    bool is_after = starts_with_word(input->name, "After_");
    if (!is_after && !starts_with_word(input->name, "Before_"))
        return 2 * LAST_PASS;
    unsigned long pass = strtoul(strchr(input->name, '_') + 1, NULL, 10);
    return 2 * (uint32_t)MIN(pass, LAST_PASS - 1) + is_after;
}

// The length of the folders that two paths share.
static size_t nearness(const Input *a, const Input *b) {
    size_t shared = 0;
    for (size_t i = 0; a->path[i] && a->path[i] == b->path[i]; i++)
        shared = a->path[i] == '/' || a->path[i] == '\\' ? i + 1 : shared;
    return shared;
}

static Inputs graph_inputs(Arena *arena, Inputs inputs) {
    Inputs graphs = {0};
    LIST_EACH (input, inputs)
        if (graph_of(*input) || (program_of(*input) && program_of(*input)->graphs.count))
            LIST_ADD(arena, graphs, *input);
    return graphs;
}

static bool belongs_to(const Input *companion, const Input *chief, Inputs graphs) {
    LIST_EACH (other, graphs)
        if (nearness(companion, *other) > nearness(companion, chief))
            return false;
    return true;
}

// A profiler may run out of room and record only some tasks. But where ids just count from 0, those of
// any smaller run would match, so there the profile must cover half of the graph.
static bool times_graph(const TaskProfile *profile, const TaskGraph *graph) {
    size_t found = 0;
    LIST_EACH (task, profile->graph->tasks)
        found += graph_find_task(graph, task->batch, task->id) != NONE;
    bool counts_from_zero = graph->origin == GRAPH_STATIC || graph->origin == GRAPH_TOPO_JSON;
    return found && 2 * found >= profile->graph->tasks.count &&
           (!counts_from_zero || 2 * found >= graph->tasks.count);
}

static void add_graph(Arena *arena, Subjects *subjects, const Input *input, const TaskGraph *graph,
                      int priority) {
    const char *detail = say(arena, "Tasks: %s. Edges: %s.", grouped(arena, graph->tasks.count),
                             grouped(arena, dag_link_count(&graph->successors)));
    LIST_ADD(arena, *subjects,
             (Subject){.input = input,
                       .name = graph->name ? graph->name : "tasks",
                       .title = graph->name ? graph->name : input->name,
                       .detail = detail,
                       .priority = priority});
}

static void add_functions(Arena *arena, Subjects *subjects, const Input *input, const TileProgram *program) {
    bool has_leaf = false;
    LIST_EACH (function, program->functions)
        has_leaf |= function->is_leaf;
    LIST_ADD(arena, *subjects,
             (Subject){.input = input,
                       .name = "functions",
                       .title = input->name,
                       .detail = say(arena, "Functions: %s.", grouped(arena, program->functions.count)),
                       .priority = has_leaf ? PRIORITY_LEAVES : PRIORITY_FUNCTIONS});
}

static bool has_graph_file(const Input *profile, Inputs graphs) {
    LIST_EACH (input, graphs) {
        const TaskGraph *graph = graph_of(*input) ? graph_of(*input) : program_of(*input)->graphs.items[0];
        if (times_graph(profile_of(profile), graph) && belongs_to(profile, *input, graphs))
            return true;
    }
    return false;
}

void task_subjects_list(Arena *arena, Inputs inputs, Subjects *subjects) {
    Inputs graphs = graph_inputs(arena, inputs);
    uint32_t last_pass = 0;
    LIST_EACH (input, graphs)
        last_pass = MAX(last_pass, program_of(*input) ? pass_rank(*input) : 0);
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        const TileProgram *program = program_of(input);
        if (graph_of(input))
            add_graph(arena, subjects, input, graph_of(input),
                      input_is(input, KIND_TOPO_JSON) ? PRIORITY_TOPO_JSON : PRIORITY_RUN);
        else if (program && program->graphs.count)
            LIST_EACH (graph, program->graphs)
                add_graph(arena, subjects, input, *graph,
                          pass_rank(input) == last_pass ? PRIORITY_ROOT : PRIORITY_EARLIER_ROOT);
        else if (program)
            add_functions(arena, subjects, input, program);
        else if (profile_of(input) && !has_graph_file(input, graphs))
            add_graph(arena, subjects, input, profile_of(input)->graph, PRIORITY_PROFILE);
        else if (facts_of(input) && !graphs.count)
            LIST_ADD(arena, *subjects,
                     (Subject){
                         .input = input, .name = "leaves", .title = input->name, .priority = PRIORITY_FACTS});
    }
}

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
static const TaskProfile *find_profile(Inputs inputs, Inputs graphs, const Input *chief,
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
    Inputs graphs = graph_inputs(arena, inputs);
    TaskFiles *files = NEW(arena, TaskFiles);
    files->graph = subject_graph(subject);
    files->program = program_of(chief);
    gather_programs(arena, inputs, chief, files);
    gather_objects(arena, inputs, files);
    LIST_EACH (input, inputs) {
        bool fits = !input_is(*input, KIND_KERNEL_NAMES) || *input == chief || input_is(chief, KIND_DEPS) ||
                    input_is(chief, KIND_SWIMLANE);
        if (facts_of(*input) && fits && belongs_to(*input, chief, graphs))
            LIST_EACH (fact, *facts_of(*input))
                LIST_ADD(arena, files->leaves.facts, *fact);
    }
    if (files->graph) {
        files->measured = find_profile(inputs, graphs, chief, files->graph, false);
        files->simulated = find_profile(inputs, graphs, chief, files->graph, true);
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
