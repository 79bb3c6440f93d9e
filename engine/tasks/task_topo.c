// From a task graph to what PyPTO's cache builder takes. Tasks are numbered by their position.
#include "tasks/model.h"

static uint64_t program_id(const TaskModel *model, uint32_t leaf) {
    uint64_t number = model->cache.leaves.items[leaf].number;
    return number == NO_NUMBER ? leaf : number;
}

static TopoRecord make_record(Arena *arena, const TaskModel *model, uint32_t index, uint32_t predecessors) {
    const TaskGraph *graph = model->graph;
    const Task *task = &graph->tasks.items[index];
    uint64_t number = graph->uses.items[task->first_use].number;
    TopoRecord record = {
        .core = model->tasks[index].core,
        .program = number == NO_NUMBER ? program_id(model, model->tasks[index].leaf) : number,
        .ready =
            (int64_t)(0 - (task->states_predecessors ? (uint64_t)task->stated_predecessors : predecessors)),
        .ext_type = task->ext_type,
        .ext_params = task->ext_params};
    LIST_RESERVE(arena, record.successors, dag_out_degree(&graph->successors, index));
    DAG_EACH (successor, &graph->successors, index)
        LIST_ADD(arena, record.successors, *successor);
    return record;
}

static void add_ready_lists(Arena *arena, const TaskModel *model, TopoInput *input) {
    for (ReadyList list = 0; list < READY_LIST_COUNT; list++)
        input->ready[list] = model->graph->ready[list];
    if (topo_ready_count(input))
        return;
    for (uint32_t i = 0; i < input->tasks.count; i++) {
        const TopoRecord *task = &input->tasks.items[i];
        ReadyList list = task->core == TASK_AIV     ? READY_AIV
                         : task->core == TASK_AICPU ? READY_AICPU
                                                    : READY_AIC;
        if (task->ready == 0 && !task_core_is_hub((TaskCore)task->core))
            LIST_ADD(arena, input->ready[list], i);
    }
}

static void add_programs(Arena *arena, const TaskModel *model, TopoInput *input) {
    for (uint32_t i = 0; i < model->cache.leaves.count; i++) {
        const Leaf *leaf = &model->cache.leaves.items[i];
        if (leaf->function || !task_core_is_hub(leaf->core))
            LIST_ADD(arena, input->programs,
                     (TopoProgram){program_id(model, i), leaf->core == TASK_AICPU, leaf->object != NULL,
                                   leaf->object ? leaf->object->file->bytes : (Bytes){0}, leaf->name});
    }
}

static uint64_t edges_if_sorted(Arena *arena, const TopoCache *cache) {
    Arena *scratch = arena_new(arena);
    TopoInput wide = {0};
    uint64_t narrow_edges = 0;
    for (size_t i = 0; i < cache->input->tasks.count; i++) {
        Numbers successors = cache->input->tasks.items[i].successors;
        if (cache->groups[i] == NONE) {
            narrow_edges += successors.count;
            continue;
        }
        successors.items = arena_copy(scratch, successors.items, successors.count * sizeof(uint64_t));
        LIST_SORT(scratch, successors, compare_words);
        LIST_ADD(scratch, wide.tasks, (TopoRecord){.successors = successors});
    }
    uint64_t edges = narrow_edges + topo_merge(scratch, &wide, cache->threshold)->edges_after;
    arena_free(scratch);
    return edges;
}

void task_build_topo(Arena *arena, TaskModel *model) {
    const TaskGraph *graph = model->graph;
    TopoInput *input = NEW(arena, TopoInput);
    const uint32_t *predecessors = dag_in_degrees(arena, &graph->successors);
    LIST_RESERVE(arena, input->tasks, graph->tasks.count);
    for (uint32_t i = 0; i < graph->tasks.count; i++)
        LIST_ADD(arena, input->tasks, make_record(arena, model, i, predecessors[i]));
    add_ready_lists(arena, model, input);
    add_programs(arena, model, input);
    model->topo = topo_merge(arena, input, model->settings.merge_threshold);
    model->edges_if_sorted = edges_if_sorted(arena, model->topo);
}
