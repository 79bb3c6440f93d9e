#include "tasks/model.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { SPEED_UP_CANDIDATES = 8 };

// What cannot gain this much of the whole is not worth a replay.
static const double MIN_GAIN_SHARE = 0.001;

const char *leaf_id_text(Arena *arena, const Leaf *leaf) {
    return format_string(arena, "%" PRIu64, leaf->key);
}

uint32_t task_event(const TaskModel *model, uint32_t task) {
    uint32_t run = model->shown->task_runs[task];
    return run == NONE ? NONE : model->shown->waits[run].event;
}

static void number_batches(Arena *arena, TaskModel *model) {
    Numbers numbers = {0};
    Map ranks = {0};
    LIST_EACH (task, model->graph->tasks)
        if (map_add_key(arena, &ranks, task->batch))
            LIST_ADD(arena, numbers, task->batch);
    LIST_SORT(arena, numbers, compare_words);
    for (uint32_t i = 0; i < numbers.count; i++)
        map_put(arena, &ranks, numbers.items[i], i);
    model->batch_count = (uint32_t)numbers.count;
    model->batches = NEW_ARRAY(arena, uint32_t, model->graph->tasks.count);
    for (size_t i = 0; i < model->graph->tasks.count; i++)
        model->batches[i] = map_get(&ranks, model->graph->tasks.items[i].batch);
}

// A task's label is its own, that of its call in the root function, or the one that a swimlane gives it.
static void label_tasks(Arena *arena, TaskModel *model) {
    Strings labels = {0};
    Map by_call = {0};
    LIST_EACH (program, model->files->leaves.programs) {
        LIST_EACH (call, (*program)->labels) {
            map_put(arena, &by_call, pair_key(call->root_hash, call->call_id), (uint32_t)labels.count);
            LIST_ADD(arena, labels, call->label);
        }
    }
    const TaskGraph *recorded = model->files->measured ? model->files->measured->graph : NULL;
    for (size_t i = 0; i < model->graph->tasks.count; i++) {
        const Task *task = &model->graph->tasks.items[i];
        uint32_t call = task->root_hash ? map_get(&by_call, pair_key(task->root_hash, task->call_id)) : NONE;
        const char *label = call < labels.count ? labels.items[call] : task->label;
        uint32_t twin = recorded && !label ? graph_find_task(recorded, task->batch, task->id) : NONE;
        model->tasks[i].label = twin == NONE ? label : recorded->tasks.items[twin].label;
    }
}

static void place(Arena *arena, TaskModel *model, TaskRuns work) {
    const Dag *successors = &model->graph->successors;
    TaskMachine ideal = model->settings.machine;
    ideal.overhead = (Overhead){.schedulers = 1};
    Arena *scratch = arena_new(arena);
    model->cycles_without_overhead = place_tasks(scratch, &ideal, successors, model->batches, work).cycles;
    arena_free(scratch);
    Placement placement = place_tasks(arena, &model->settings.machine, successors, model->batches, work);
    Schedule *schedule =
        schedule_new(arena, "modelled", say(arena, "Modelled"), BASIS_MODELLED, model->settings.chip->mhz);
    schedule->note = say(arena, "Tasks are placed on cores by a model of PyPTO's scheduler.");
    model->modelled = task_schedule(arena, model, schedule, placement.runs, placement.cycles);
}

typedef LIST(SpeedUp) Candidates;

static int compare_critical_time(const void *a, const void *b) {
    return COMPARE(((const SpeedUp *)b)->critical_cycles, ((const SpeedUp *)a)->critical_cycles);
}

static int compare_gain(const void *a, const void *b) {
    return COMPARE(((const SpeedUp *)b)->gain_cycles, ((const SpeedUp *)a)->gain_cycles);
}

static void try_speed_ups(Arena *arena, TaskModel *model, Candidates candidates) {
    LIST_SORT(arena, candidates, compare_critical_time);
    candidates.count = MIN(candidates.count, SPEED_UP_CANDIDATES);
    bool *is_faster = NEW_ARRAY(arena, bool, model->graph->tasks.count);
    LIST_EACH (candidate, candidates) {
        if (candidate->critical_cycles / 2 <= MIN_GAIN_SHARE * model->shown->schedule->cycles)
            return;
        for (uint32_t task = 0; task < model->graph->tasks.count; task++)
            is_faster[task] = candidate->task == NONE ? model->tasks[task].leaf == candidate->leaf
                                                      : task == candidate->task;
        candidate->gain_cycles = task_timeline_gain(arena, model->shown, is_faster);
        if (candidate->gain_cycles >= 1)
            LIST_ADD(arena, model->speed_ups, *candidate);
    }
}

// Only work on the critical path can shorten the whole, so the leaves and tasks with most of it are tried.
static void find_speed_ups(Arena *arena, TaskModel *model) {
    Candidates leaves = {0}, tasks = {0};
    for (uint32_t leaf = 0; leaf < model->cache.leaves.count; leaf++)
        LIST_ADD(arena, leaves, (SpeedUp){.leaf = leaf, .task = NONE});
    LIST_EACH (index, model->shown->critical_runs) {
        const TaskRun *run = &model->shown->runs.items[*index];
        uint32_t leaf = model->tasks[run->task].leaf;
        LIST_AT(leaves, leaf).critical_cycles += run->end - run->start;
        if (model->cache.leaves.items[leaf].tasks > 1 && model->shown->task_runs[run->task] == *index)
            LIST_ADD(arena, tasks, (SpeedUp){leaf, run->task, run->end - run->start});
    }
    try_speed_ups(arena, model, leaves);
    try_speed_ups(arena, model, tasks);
    LIST_SORT(arena, model->speed_ups, compare_gain);
}

static void model_graph(Arena *arena, TaskModel *model) {
    model->graph = model->files->graph;
    model->order = dag_order(arena, &model->graph->successors);
    number_batches(arena, model);
    TaskRuns measured = task_recorded_runs(arena, model, model->files->measured);
    TaskRuns simulated = task_recorded_runs(arena, model, model->files->simulated);
    TaskRuns work = task_choose_times(arena, model, measured, simulated);
    label_tasks(arena, model);
    double mhz = model->settings.chip->mhz;
    // With no edges known, placing the tasks again would only say how fast they could run in any order.
    bool knows_edges =
        model->graph->origin != GRAPH_FROM_PROFILE || dag_link_count(&model->graph->successors);
    if (knows_edges || (!measured.count && !simulated.count))
        place(arena, model, work);
    if (measured.count)
        model->measured = task_schedule(
            arena, model, schedule_new(arena, "measured", say(arena, "Measured"), BASIS_MEASURED, mhz),
            measured, -1);
    if (simulated.count)
        model->simulated = task_schedule(
            arena, model,
            schedule_new(arena, "simulated", say(arena, "PyPTO's simulator"), BASIS_MODELLED, mhz), simulated,
            -1);
    bool wants_measured = model->settings.preferred == TIME_MEASURED || !model->modelled;
    model->shown = model->measured && wants_measured ? model->measured
                   : model->modelled                 ? model->modelled
                                                     : model->simulated;
    if (knows_edges)
        find_speed_ups(arena, model);
    task_build_topo(arena, model);
}

static void list_leaves(TaskModel *model) {
    const TaskFiles *files = model->files;
    if (files->graph)
        function_cache_get_all(model->cache.arena, &model->cache, files->graph);
    else if (files->program)
        LIST_EACH (function, files->program->functions)
            function_cache_get(&model->cache,
                               (LeafUse){function->hash, function->name, NO_NUMBER, TASK_CORE_UNKNOWN});
    else
        LIST_EACH (fact, files->leaves.facts)
            function_cache_get(&model->cache,
                               (LeafUse){fact->leaf.hash, NULL, fact->leaf.number, TASK_CORE_UNKNOWN});
}

// The slowest leaf, or without one the largest function.
static double interest(const Leaf *leaf) {
    return leaf->timing     ? (double)leaf->timing->cycles + UINT32_MAX
           : leaf->function ? (double)leaf->function->ops.count
                            : -1;
}

static uint32_t choose_focus(Arena *arena, const TaskModel *model) {
    const char *wanted = model->settings.leaf;
    uint64_t key = 0;
    bool is_key = wanted && parse_integer(wanted, &key);
    const Leaf *best = NULL;
    LIST_EACH (leaf, model->cache.leaves) {
        bool is_named = !wanted || (is_key && leaf->key == key) || strcmp(leaf->name, wanted) == 0;
        if (is_named && leaf->function && (!best || interest(leaf) > interest(best)))
            best = leaf;
    }
    if (wanted && !best)
        fail(arena, "the open files hold no leaf \"%s\": add the program.json or the leaf dump that has it",
             wanted);
    return best ? (uint32_t)(best - model->cache.leaves.items) : NONE;
}

TaskModel *task_model(Arena *arena, const TaskFiles *files, TaskSettings settings) {
    TaskModel *model = NEW(arena, TaskModel);
    *model = (TaskModel){.files = files,
                         .settings = settings,
                         .cache = function_cache_new(arena, &files->leaves, settings.chip),
                         .focus = NONE};
    if (files->graph && !settings.leaf) {
        model_graph(arena, model);
        return model;
    }
    list_leaves(model);
    model->focus = choose_focus(arena, model);
    if (model->focus != NONE && model->cache.leaves.items[model->focus].timing)
        model->leaf_schedule =
            leaf_schedule(arena, model->cache.leaves.items[model->focus].timing, settings.chip->mhz);
    return model;
}
