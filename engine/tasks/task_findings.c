// The faults of a task graph that PyPTO's own code passes over, and where its time could be saved.
#include "base/i18n.h"
#include "base/text.h"
#include "tasks/model.h"

#include <inttypes.h>

enum { MAX_EXAMPLES = 20, MAX_NAMED_IN_CYCLE = 12, MAX_SPEED_UPS = 3 };

// The other quirks touch nearly every leaf, so they are findings only inside one.
static const uint32_t GRAVE_QUIRKS = 1U << QUIRK_WRAPS | 1U << QUIRK_FLAT_OPERAND |
                                     1U << QUIRK_MAXIMUM_SLOPE | 1U << QUIRK_SUB_SLOPE |
                                     1U << QUIRK_NO_LOAD_LATENCY | 1U << QUIRK_DYNAMIC_DIMENSION;

typedef struct {
    Arena *arena;
    const TaskModel *model;
    Findings *findings;
} Search;

static const char *task_name(const Search *search, uint32_t task) {
    return task_id_text(search->arena, &search->model->graph->tasks.items[task]);
}

static void count_event(const Search *search, Finding *finding, uint32_t event) {
    finding->count++;
    if (event != NONE && finding->events.count < MAX_EXAMPLES)
        LIST_ADD(search->arena, finding->events, event);
}

static void count_task(const Search *search, Finding *finding, uint32_t task) {
    count_event(search, finding, task_event(search->model, task));
}

static void keep(const Search *search, Finding finding) {
    if (finding.count)
        LIST_ADD(search->arena, *search->findings, finding);
}

static void find_cycle(const Search *search) {
    Arena *arena = search->arena;
    const TaskModel *model = search->model;
    Indexes cycle = model->order.cycle;
    if (!cycle.count)
        return;
    Text path = text_new(arena);
    for (size_t i = 0; i < MIN(cycle.count, MAX_NAMED_IN_CYCLE); i++)
        text_printf(&path, "%s → ", task_name(search, cycle.items[i]));
    text_printf(&path, "%s%s", cycle.count > MAX_NAMED_IN_CYCLE ? "… → " : "",
                task_name(search, cycle.items[0]));
    Finding finding = {
        .rule = "task-cycle",
        .severity = SEVERITY_ERROR,
        .message = say(arena, "Tasks wait for each other in a cycle: %s. Tasks that can never start: %s.",
                       text_string(&path), grouped(arena, model->order.blocked)),
        .remedy = say(arena, "Remove one edge of the cycle. PyPTO builds its caches without noticing it.")};
    const Schedule *schedule = model->shown->schedule;
    for (uint32_t i = 0; i < schedule->events.count; i++)
        if (schedule->events.items[i].kind == EVENT_BLOCKED)
            count_event(search, &finding, i);
    finding.count = 1;
    keep(search, finding);
}

static void find_wrong_ready_counts(const Search *search, const uint32_t *predecessors) {
    Arena *arena = search->arena;
    const TaskGraph *graph = search->model->graph;
    Finding findings[2] = {0};
    for (uint32_t i = 0; i < graph->tasks.count; i++) {
        const Task *task = &graph->tasks.items[i];
        if (!task->states_predecessors || task->stated_predecessors == predecessors[i])
            continue;
        bool hangs = task->stated_predecessors > predecessors[i];
        Finding *finding = &findings[hangs];
        if (!finding->count) {
            const char *stated = format_string(arena, "%" PRId64, task->stated_predecessors);
            *finding =
                (Finding){.rule = "ready-count",
                          .severity = SEVERITY_ERROR,
                          .message = hangs ? say(arena,
                                                 "Task %s has a ready count for %s predecessors but only %u "
                                                 "edges lead to it, so it would never start.",
                                                 task_name(search, i), stated, predecessors[i])
                                           : say(arena,
                                                 "Task %s has a ready count for %s predecessors but %u edges "
                                                 "lead to it, so it could start before its inputs are ready.",
                                                 task_name(search, i), stated, predecessors[i]),
                          .remedy = say(arena, "Correct the count or the edges. PyPTO copies the count "
                                               "unchecked; the timeline follows the edges.")};
        }
        count_task(search, finding, i);
    }
    keep(search, findings[true]);
    keep(search, findings[false]);
}

static void find_wrong_ready_lists(const Search *search, const uint32_t *predecessors) {
    Arena *arena = search->arena;
    const TaskGraph *graph = search->model->graph;
    Finding listed = {.rule = "ready-list", .severity = SEVERITY_ERROR}, unlisted = listed;
    Map ready = {0};
    for (ReadyList list = 0; list < READY_LIST_COUNT; list++) {
        LIST_EACH (id, graph->ready[list]) {
            map_put(arena, &ready, *id, 0);
            if (*id < graph->tasks.count && !predecessors[*id])
                continue;
            if (!listed.count)
                listed.message =
                    say(arena,
                        "Task %s is listed as ready at the start, but it has predecessors or does not exist.",
                        format_string(arena, "%" PRIu64, *id));
            count_event(search, &listed,
                        *id < graph->tasks.count ? task_event(search->model, (uint32_t)*id) : NONE);
        }
    }
    for (uint32_t i = 0; ready.count && i < graph->tasks.count; i++) {
        if (predecessors[i] || map_get(&ready, i) != NONE || task_core_is_hub(search->model->tasks[i].core))
            continue;
        if (!unlisted.count)
            unlisted.message = say(
                arena, "Task %s has no predecessor but is not listed as ready, so nothing would start it.",
                task_name(search, i));
        count_task(search, &unlisted, i);
    }
    keep(search, listed);
    keep(search, unlisted);
}

static void find_strays(const Search *search) {
    Arena *arena = search->arena;
    const TaskGraph *graph = search->model->graph;
    Finding finding = {.rule = "successor-out-of-range",
                       .severity = SEVERITY_ERROR,
                       .remedy = say(arena, "Check that the file is complete. PyPTO would read outside its "
                                            "topo image; here such edges are left out.")};
    LIST_EACH (stray, graph->strays) {
        uint32_t task = graph_find_task(graph, stray->batch, stray->from);
        if (!finding.count)
            finding.message =
                say(arena, "Task %s names %s as a successor, but there is no such task.",
                    task_name(search, task), format_string(arena, "%" PRId64, (int64_t)stray->to));
        count_task(search, &finding, task);
    }
    keep(search, finding);
}

static void find_lost_parameters(const Search *search) {
    const TopoCache *topo = search->model->topo;
    Finding finding = {.rule = "lost-parameters", .severity = SEVERITY_WARNING};
    for (uint32_t i = 0; i < topo->input->tasks.count; i++) {
        if (topo->groups[i] == NONE || !topo->input->tasks.items[i].ext_params.count)
            continue;
        if (!finding.count)
            finding.message =
                say(search->arena,
                    "PyPTO overwrites the extra parameters of task %s when it merges its successors.",
                    task_name(search, i));
        count_task(search, &finding, i);
    }
    keep(search, finding);
}

static Finding quirk_finding(const Search *search, Quirk quirk, const Leaf *leaf) {
    size_t op = 0;
    while (!(leaf->timing->steps[op].cost.quirks >> quirk & 1))
        op++;
    return (Finding){.rule = "tile-op-quirk",
                     .severity = GRAVE_QUIRKS >> quirk & 1 ? SEVERITY_WARNING : SEVERITY_ADVICE,
                     .message = say(search->arena, "A quirk of PyPTO's model distorts the time of %s in %s.",
                                    leaf->function->ops.items[op].opcode, leaf->name),
                     .remedy = quirk_text(search->arena, quirk)};
}

static void find_quirks_in_tasks(const Search *search) {
    const TaskModel *model = search->model;
    Finding findings[QUIRK_COUNT] = {0};
    for (uint32_t task = 0; task < model->graph->tasks.count; task++) {
        const Leaf *leaf = &model->cache.leaves.items[model->tasks[task].leaf];
        uint32_t quirks = model->tasks[task].source == TIME_TILE_OPS && leaf->timing
                              ? leaf->timing->quirks & GRAVE_QUIRKS
                              : 0;
        for (Quirk quirk = 0; quirks >> quirk; quirk++) {
            if (!(quirks >> quirk & 1))
                continue;
            if (!findings[quirk].count)
                findings[quirk] = quirk_finding(search, quirk, leaf);
            count_task(search, &findings[quirk], task);
        }
    }
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++)
        keep(search, findings[quirk]);
}

static void find_quirks_in_leaf(const Search *search, const Leaf *leaf) {
    const Schedule *schedule = search->model->leaf_schedule;
    for (Quirk quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (!(leaf->timing->quirks >> quirk & 1))
            continue;
        Finding finding = quirk_finding(search, quirk, leaf);
        for (uint32_t i = 0; i < schedule->events.count; i++)
            if (leaf->timing->steps[schedule->events.items[i].subject].cost.quirks >> quirk & 1)
                count_event(search, &finding, i);
        keep(search, finding);
    }
}

static void find_stuck_leaves(const Search *search) {
    Finding finding = {.rule = "leaf-cycle", .severity = SEVERITY_ERROR};
    LIST_EACH (leaf, search->model->cache.leaves)
        if (leaf->timing && leaf->timing->stuck_ops && !finding.count++)
            finding.message =
                say(search->arena,
                    "Operations of %s wait for each other's tiles, so the tile-op model gives it no time.",
                    leaf->name);
    keep(search, finding);
}

static void advise_on_overhead(const Search *search) {
    Arena *arena = search->arena;
    const TaskModel *model = search->model;
    double cycles = model->shown->schedule->cycles, lost = cycles - model->cycles_without_overhead;
    if (model->shown != model->modelled || model->source_counts[TIME_UNKNOWN] || lost <= cycles / 4)
        return;
    keep(search, (Finding){.rule = "scheduler-overhead",
                           .severity = SEVERITY_ADVICE,
                           .message = say(arena, "Scheduler overhead makes up %.0f%% of the modelled time.",
                                          100 * lost / cycles),
                           .remedy = say(arena, "Use larger tiles or merge short tasks, so that fewer tasks "
                                                "and edges lie on the critical path."),
                           .count = 1,
                           .gain_cycles = lost});
}

static void advise_speed_up(const Search *search, const SpeedUp *speed_up) {
    Arena *arena = search->arena;
    const TaskTimeline *shown = search->model->shown;
    Finding finding = {.rule = "task-speed-up",
                       .severity = SEVERITY_ADVICE,
                       .message = say(arena, "If %s took half as long, the whole would be %.1f%% shorter.",
                                      search->model->cache.leaves.items[speed_up->leaf].name,
                                      100 * speed_up->gain_cycles / shown->schedule->cycles),
                       .gain_cycles = speed_up->gain_cycles};
    LIST_EACH (run, shown->critical_runs)
        if (search->model->tasks[shown->runs.items[*run].task].leaf == speed_up->leaf)
            count_event(search, &finding, shown->waits[*run].event);
    keep(search, finding);
}

void task_findings(Arena *arena, const TaskModel *model, Findings *findings) {
    Search search = {arena, model, findings};
    find_stuck_leaves(&search);
    if (model->leaf_schedule)
        find_quirks_in_leaf(&search, &model->cache.leaves.items[model->focus]);
    if (!model->graph)
        return;
    const uint32_t *predecessors = dag_in_degrees(arena, &model->graph->successors);
    find_cycle(&search);
    find_wrong_ready_counts(&search, predecessors);
    find_wrong_ready_lists(&search, predecessors);
    find_strays(&search);
    find_lost_parameters(&search);
    find_quirks_in_tasks(&search);
    advise_on_overhead(&search);
    size_t advised = 0;
    LIST_EACH (speed_up, model->speed_ups)
        if (speed_up->task == NONE && speed_up->gain_cycles > model->shown->schedule->cycles / 50 &&
            advised++ < MAX_SPEED_UPS)
            advise_speed_up(&search, speed_up);
}
