// What among PyPTO's files can be analysed.
#include "analysis/tasks/files.h"
#include "base/i18n.h"

enum {
    PRIORITY_RUN = 33, // the graph as it ran
    PRIORITY_ROOT = 32,
    PRIORITY_TOPO_JSON = 31,
    PRIORITY_EARLIER_ROOT = 30,
    PRIORITY_PROFILE = 24,
    PRIORITY_LEAVES = 22,
    PRIORITY_FUNCTIONS = 21,
    PRIORITY_FACTS = 5,
};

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

static bool has_graph_file(const Input *profile, const GraphFiles *graphs) {
    Inputs nearest = nearest_graphs(graphs, profile);
    LIST_EACH (input, nearest) {
        const TaskGraph *graph = graph_of(*input) ? graph_of(*input) : program_of(*input)->graphs.items[0];
        if (times_graph(profile_of(profile), graph))
            return true;
    }
    return false;
}

void task_subjects_list(Arena *arena, Inputs inputs, Subjects *subjects) {
    GraphFiles graphs = graph_files(arena, inputs);
    uint32_t last_pass = 0;
    LIST_EACH (input, graphs.all)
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
        else if (profile_of(input) && !has_graph_file(input, &graphs))
            add_graph(arena, subjects, input, profile_of(input)->graph, PRIORITY_PROFILE);
        else if (facts_of(input) && !graphs.all.count)
            LIST_ADD(arena, *subjects,
                     (Subject){
                         .input = input, .name = "leaves", .title = input->name, .priority = PRIORITY_FACTS});
    }
}
