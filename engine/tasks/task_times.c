// Gives each task its leaf, its kind of core, and a time from the best source present.
#include "base/failure.h"
#include "base/i18n.h"
#include "tasks/model.h"

#include <math.h>

enum { SIMULATOR_SWIMLANE_MHZ = 1800 };

static const double LIMIT_PROFILE_CYCLES = 1e15;

static const struct {
    const char *name, *words;
} SOURCES[TIME_SOURCE_COUNT] = {
    [TIME_MEASURED] = {"measured", N_("measured")},
    [TIME_LEAF_MEAN] = {"leaf-mean", N_("measured mean of its leaf")},
    [TIME_KERNEL] = {"kernel", N_("our execution of its .o")},
    [TIME_GIVEN] = {"given", N_("given in the file")},
    [TIME_TILE_OPS] = {"tile-ops", N_("tile-op model")},
    [TIME_SIMULATED] = {"simulated", N_("PyPTO's simulator")},
    [TIME_UNKNOWN] = {"unknown", N_("unknown")},
    [TIME_NO_WORK] = {"no-work", N_("no work")},
};

typedef struct {
    Arena *arena;
    TaskModel *model;
    uint32_t *use_leaves;
    TaskRuns recorded[2]; // measured and simulated
    Dag runs_of_task[2];
    TaskRuns work;
} Choice;

enum { MEASURED, SIMULATED };

const char *time_source_name(TimeSource source) {
    return SOURCES[source].name;
}

const char *time_source_text(Arena *arena, TimeSource source) {
    return translate(arena, SOURCES[source].words);
}

static double cycles_per_unit(const TaskSettings *settings, const TaskProfile *profile) {
    if (profile->unit == UNIT_CYCLES)
        return 1;
    double mhz = profile->is_simulated ? SIMULATOR_SWIMLANE_MHZ : settings->chip->mhz;
    return profile->unit == UNIT_MICROSECONDS ? mhz : mhz / settings->ticks_per_microsecond;
}

TaskRuns task_recorded_runs(Arena *arena, TaskModel *model, const TaskProfile *profile) {
    TaskRuns runs = {0};
    if (!profile)
        return runs;
    LIST_EACH (record, profile->runs) {
        TaskCore kind = record->leaf.core;
        uint32_t task = graph_find_task(model->graph, record->batch, record->task);
        if (task_core_is_hub(kind))
            continue;
        model->unmatched_runs += task == NONE;
        if (task != NONE)
            LIST_ADD(arena, runs,
                     (TaskRun){task, NONE, kind, kind == TASK_AIC || kind == TASK_AIV ? record->core : NONE,
                               record->start, record->end});
    }
    LIST_SORT(arena, runs, task_runs_by_start);
    double origin = runs.count ? runs.items[0].start : 0, scale = cycles_per_unit(&model->settings, profile);
    LIST_EACH (run, runs) {
        run->start = round((run->start - origin) * scale);
        run->end = round((run->end - origin) * scale);
        if (run->end > LIMIT_PROFILE_CYCLES)
            fail_as(arena, FAILURE_LIMIT, "the profile spans more than the limit of 10^15 cycles");
    }
    return runs;
}

// A mixed task's run belongs to the leaf for its kind of core.
static void index_recorded(Choice *choice, Arena *scratch, int which) {
    const TaskGraph *graph = choice->model->graph;
    DagLinks links = {0};
    for (uint32_t i = 0; i < choice->recorded[which].count; i++) {
        TaskRun *run = &choice->recorded[which].items[i];
        const Task *task = &graph->tasks.items[run->task];
        uint32_t use =
            task->first_use + (task->use_count > 1 && graph->uses.items[task->first_use].core != run->kind);
        run->leaf = choice->use_leaves[use];
        Leaf *leaf = &choice->model->cache.leaves.items[run->leaf];
        if (leaf->core == TASK_CORE_UNKNOWN)
            leaf->core = run->kind;
        LIST_ADD(scratch, links, (DagLink){run->task, i});
    }
    choice->runs_of_task[which] = dag_from_links(scratch, (uint32_t)graph->tasks.count, links);
}

static void average_measured(Choice *choice, Arena *scratch) {
    FunctionCache *cache = &choice->model->cache;
    uint32_t *counts = NEW_ARRAY(scratch, uint32_t, cache->leaves.count);
    LIST_EACH (run, choice->recorded[MEASURED]) {
        double *mean = &cache->leaves.items[run->leaf].mean_cycles, length = run->end - run->start;
        *mean = counts[run->leaf]++ ? *mean + (length - *mean) / counts[run->leaf] : length;
    }
}

// Negative if the source has no time for this run. A measured run comes with its length.
static double cycles_from(Choice *choice, TimeSource source, const TaskRun *run) {
    const Leaf *leaf = &choice->model->cache.leaves.items[run->leaf];
    const Dag *simulated = &choice->runs_of_task[SIMULATED];
    switch (source) {
    case TIME_MEASURED: return run->end;
    case TIME_LEAF_MEAN: return leaf->mean_cycles;
    case TIME_KERNEL: return function_cache_execute(&choice->model->cache, run->leaf);
    case TIME_GIVEN: return choice->model->graph->tasks.items[run->task].given_cycles;
    case TIME_TILE_OPS: return leaf->timing && !leaf->timing->stuck_ops ? (double)leaf->timing->cycles : -1;
    case TIME_SIMULATED:
        DAG_EACH (index, simulated, run->task)
            return choice->recorded[SIMULATED].items[*index].end -
                   choice->recorded[SIMULATED].items[*index].start;
        return -1;
    default: return 0;
    }
}

static void add_work(Choice *choice, TaskRun run) {
    TimedTask *task = &choice->model->tasks[run.task];
    TimeSource source = task_core_is_hub(run.kind) ? TIME_NO_WORK : choice->model->settings.preferred;
    double cycles = cycles_from(choice, source, &run);
    for (TimeSource next = 0; cycles < 0; next++)
        cycles = cycles_from(choice, source = next, &run);
    run.end = round(cycles);
    if (run.end > LIMIT_TASK_CYCLES)
        fail_as(choice->arena, FAILURE_LIMIT, "task %s lasts longer than the limit of 10^12 cycles",
                task_id_text(choice->arena, &choice->model->graph->tasks.items[run.task]));
    if (choice->work.count == LIMIT_TASK_RUNS)
        fail_as(choice->arena, FAILURE_LIMIT, "the tasks start more than the limit of %d blocks",
                LIMIT_TASK_RUNS);
    LIST_ADD(choice->arena, choice->work, run);
    task->core = task->core == TASK_CORE_UNKNOWN || task->core == run.kind ? run.kind : TASK_MIX;
    task->source = MAX(task->source, source);
    task->cycles = MAX(task->cycles, run.end);
}

// A profile leaves out the tasks that take no core.
static TaskCore core_of_use(TaskModel *model, uint32_t use, uint32_t leaf, bool has_profile) {
    TaskCore core = model->graph->uses.items[use].core;
    if (core == TASK_CORE_UNKNOWN)
        core = model->cache.leaves.items[leaf].core;
    if (core != TASK_CORE_UNKNOWN)
        return core == TASK_MIX ? TASK_AIC : core;
    model->guessed_cores += !has_profile;
    return has_profile ? TASK_HUB : TASK_AIV;
}

static void add_task_work(Choice *choice, uint32_t index) {
    const Task *task = &choice->model->graph->tasks.items[index];
    choice->model->tasks[index] =
        (TimedTask){.leaf = choice->use_leaves[task->first_use], .core = TASK_CORE_UNKNOWN};
    DAG_EACH (recorded, &choice->runs_of_task[MEASURED], index) {
        const TaskRun *run = &choice->recorded[MEASURED].items[*recorded];
        add_work(
            choice,
            (TaskRun){.task = index, .leaf = run->leaf, .kind = run->kind, .end = run->end - run->start});
    }
    if (dag_out_degree(&choice->runs_of_task[MEASURED], index))
        return;
    for (uint32_t use = task->first_use; use < task->first_use + task->use_count; use++) {
        uint32_t leaf = choice->use_leaves[use];
        TaskCore kind = core_of_use(choice->model, use, leaf, choice->recorded[MEASURED].count > 0);
        for (uint32_t block = 0; block < task->blocks; block++)
            add_work(choice, (TaskRun){.task = index, .leaf = leaf, .kind = kind, .end = -1});
    }
}

TaskRuns task_choose_times(Arena *arena, TaskModel *model, TaskRuns measured, TaskRuns simulated) {
    const TaskGraph *graph = model->graph;
    Arena *scratch = arena_new(arena);
    Choice choice = {
        arena, model, function_cache_get_all(scratch, &model->cache, graph), {measured, simulated}};
    index_recorded(&choice, scratch, MEASURED);
    index_recorded(&choice, scratch, SIMULATED);
    average_measured(&choice, scratch);
    model->tasks = NEW_ARRAY(arena, TimedTask, graph->tasks.count);
    LIST_RESERVE(arena, choice.work, graph->uses.count);
    for (uint32_t i = 0; i < graph->tasks.count; i++) {
        add_task_work(&choice, i);
        model->source_counts[model->tasks[i].source]++;
    }
    arena_free(scratch);
    return choice.work;
}
