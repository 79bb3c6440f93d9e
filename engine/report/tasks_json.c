#include "report/tasks_json.h"

#include "base/i18n.h"
#include "base/text.h"
#include "report/run_json.h"
#include "report/tile_json.h"

#include <inttypes.h>

// A profile of tasks has none of the pipe tables that a kernel's has.
static void add_measured(const TaskModel *model, Json json) {
    const Schedule *schedule = model->measured->schedule;
    json_add_string(json, "origin", "board");
    json_add_rounded(json, "cycles", schedule->cycles, 0);
    json_add_rounded(json, "microseconds", schedule->cycles / schedule->mhz, 3);
    json_add_number(json, "mhz", schedule->mhz);
    json_add_bool(json, "is_clock_assumed", model->settings.is_chip_assumed);
    json_add_array(json, "cores");
    json_add_array(json, "tables");
}

static void add_assumptions(const TaskModel *model, Json list) {
    Arena *arena = list.arena;
    LIST_EACH (sentence, model->settings.assumptions)
        json_add_string(list, NULL, *sentence);
    if (model->guessed_cores)
        json_add_string(list, NULL,
                        say(arena, "Tasks whose kind of core no file gives are taken for vector tasks: %s.",
                            grouped(arena, model->guessed_cores)));
    if (model->source_counts[TIME_KERNEL])
        json_add_string(
            list, NULL,
            say(arena, "Each object file was run alone on the chip, with arguments that we chose."));
    if (model->graph && model->graph->origin == GRAPH_PYPTO3)
        json_add_string(
            list, NULL,
            say(arena,
                "PyPTO 3 has a scheduler of its own; the modelled time uses that of PyPTO's simulator."));
}

static bool rests_on_unknown_ops(const TaskModel *model) {
    for (size_t i = 0; model->graph && i < model->graph->tasks.count; i++) {
        const LeafTiming *timing = model->cache.leaves.items[model->tasks[i].leaf].timing;
        if (model->tasks[i].source == TIME_TILE_OPS && timing && timing->unknown_ops)
            return true;
    }
    return model->leaf_schedule && model->cache.leaves.items[model->focus].timing->unknown_ops;
}

static void add_run(const TaskModel *model, const Schedule *schedule, Json run) {
    bool hangs = model->leaf_schedule ? model->cache.leaves.items[model->focus].timing->stuck_ops
                                      : model->order.blocked;
    json_add_string(run, "outcome", hangs ? "deadlock" : "ends");
    add_assumptions(model, json_add_array(run, "assumed"));
    if (hangs)
        json_add_string(run, "stop_cause",
                        model->leaf_schedule ? say(run.arena, "Operations wait for each other's tiles.")
                                             : say(run.arena, "Tasks wait for each other in a cycle."));
    if (model->leaf_schedule)
        run_time_to_json(schedule, run);
    else // among tasks the busiest core bounds nothing; the critical path does
        run_length_to_json(schedule, run);
    if (rests_on_unknown_ops(model) || model->source_counts[TIME_UNKNOWN])
        json_add_bool(run, "is_lower_bound", true);
    json_add_string(run, "chip", model->settings.chip->name);
}

static void add_settings(const TaskSettings *settings, Json json) {
    json_add_string(json, "chip", settings->chip->name);
    json_add_integer(json, "cube_cores", settings->machine.cores[CORE_CUBE]);
    json_add_integer(json, "vector_cores", settings->machine.cores[CORE_VECTOR]);
    json_add_string(json, "time_source", time_source_name(settings->preferred));
    json_add_integer(json, "merge_threshold", settings->merge_threshold);
    const Overhead *overhead = &settings->machine.overhead;
    Json scheduler = json_add_object(json, "scheduler");
    json_add_integer(scheduler, "count", overhead->schedulers);
    json_add_number(scheduler, "setup_cycles", overhead->setup_cycles);
    json_add_number(scheduler, "poll_cycles", overhead->poll_cycles);
    json_add_number(scheduler, "edge_cycles", overhead->edge_cycles);
    json_add_number(scheduler, "dispatch_cycles", overhead->dispatch_cycles);
}

static bool offers_source(const TaskModel *model, TimeSource source) {
    if (model->source_counts[source] || (source == TIME_MEASURED && model->measured) ||
        (source == TIME_SIMULATED && model->simulated))
        return true;
    LIST_EACH (leaf, model->cache.leaves)
        if ((source == TIME_KERNEL && leaf->object) || (source == TIME_TILE_OPS && leaf->timing) ||
            (source == TIME_LEAF_MEAN && leaf->mean_cycles >= 0))
            return true;
    return source == TIME_GIVEN && model->graph->tasks.items[0].given_cycles >= 0;
}

static void add_sources(const TaskModel *model, Json list) {
    for (TimeSource source = 0; source < TIME_SOURCE_COUNT; source++) {
        if (!offers_source(model, source))
            continue;
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "name", time_source_name(source));
        json_add_string(entry, "words", time_source_text(list.arena, source));
        json_add_integer(entry, "tasks", model->source_counts[source]);
        json_add_bool(entry, "selectable", source < TIME_UNKNOWN);
    }
}

static void add_core_use(const TaskModel *model, CoreKind kind, Json json) {
    const Schedule *schedule = model->shown->schedule;
    TaskCore core = kind == CORE_CUBE ? TASK_AIC : TASK_AIV;
    uint32_t used = 0, count = model->shown == model->modelled ? model->settings.machine.cores[kind]
                                                               : model->settings.chip->cores[kind];
    double busy = 0;
    LIST_EACH (lane, schedule->lanes) {
        if (lane->pipe == task_pipe(core)) {
            used++;
            busy += lane->busy;
        }
    }
    count = MAX(count, used);
    json_add_string(json, "kind", task_core_name(core));
    json_add_integer(json, "count", count);
    json_add_integer(json, "used", used);
    json_add_rounded(json, "busy_share", count && schedule->cycles > 0 ? busy / count / schedule->cycles : 0,
                     4);
}

static void add_use(const TaskModel *model, Json json) {
    const TaskTimeline *shown = model->shown;
    json_add_string(json, "schedule", shown->schedule->id);
    json_add_string(json, "basis", basis_name(shown->schedule->basis));
    json_add_rounded(json, "cycles", shown->schedule->cycles, 0);
    double running = 0, waiting = 0, critical = 0, reached = 0;
    for (size_t i = 0; i < shown->runs.count; i++) {
        running += shown->runs.items[i].end - shown->runs.items[i].start;
        waiting += shown->runs.items[i].start - shown->waits[i].ready;
    }
    LIST_EACH (index, shown->critical_runs) {
        const TaskRun *run = &shown->runs.items[*index];
        critical += MAX(run->end - MAX(run->start, reached), 0);
        reached = MAX(reached, run->end);
    }
    json_add_rounded(json, "running_cycles", running, 0);
    if (model->modelled)
        json_add_rounded(json, "waiting_cycles", waiting, 0);
    Json path = json_add_object(json, "critical_path");
    json_add_integer(path, "tasks", (int64_t)shown->critical_runs.count);
    json_add_rounded(path, "running_cycles", critical, 0);
    json_add_rounded(path, "waiting_cycles", shown->schedule->cycles - critical, 0);
    Json cores = json_add_array(json, "cores");
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        add_core_use(model, kind, json_add_object(cores, NULL));
}

static uint32_t speed_up_event(const TaskModel *model, const SpeedUp *speed_up) {
    if (speed_up->task != NONE)
        return task_event(model, speed_up->task);
    LIST_EACH (run, model->shown->critical_runs)
        if (model->tasks[model->shown->runs.items[*run].task].leaf == speed_up->leaf)
            return model->shown->waits[*run].event;
    return NONE;
}

static void add_speed_ups(const TaskModel *model, Json list) {
    LIST_EACH (speed_up, model->speed_ups) {
        const Leaf *leaf = &model->cache.leaves.items[speed_up->leaf];
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "leaf", leaf->name);
        if (speed_up->task != NONE)
            json_add_string(entry, "task",
                            task_id_text(list.arena, &model->graph->tasks.items[speed_up->task]));
        json_add_integer(entry, "tasks", speed_up->task == NONE ? leaf->tasks : 1);
        json_add_rounded(entry, "critical_cycles", speed_up->critical_cycles, 0);
        json_add_rounded(entry, "gain_cycles", speed_up->gain_cycles, 0);
        uint32_t event = speed_up_event(model, speed_up);
        if (event != NONE)
            json_add_integer(entry, "event", event);
    }
}

// A missing object file says nothing against the graph, so only what else PyPTO would object to is given.
static void add_topo(const TaskModel *model, Json json) {
    const TopoCache *topo = model->topo;
    json_add_integer(json, "threshold", topo->threshold);
    json_add_integer(json, "pure", topo->pure_count);
    json_add_integer(json, "mixed", topo->mixed_count);
    json_add_integer(json, "lone", topo->lone_count);
    json_add_integer(json, "edges_before", (int64_t)topo->edges_before);
    json_add_integer(json, "edges_after", (int64_t)topo->edges_after);
    json_add_integer(json, "edges_saved", (int64_t)topo->edges_before - (int64_t)topo->edges_after);
    json_add_integer(json, "edges_if_sorted", (int64_t)model->edges_if_sorted);
    json_add_integer(json, "ready", (int64_t)topo_ready_count(topo->input));
    json_add_integer(json, "programs", (int64_t)topo->input->programs.count);
    TopoInput present = *topo->input;
    present.programs.items = NEW_ARRAY(json.arena, TopoProgram, present.programs.count);
    present.programs.count = 0;
    LIST_EACH (program, topo->input->programs)
        if (program->has_file || program->is_aicpu)
            present.programs.items[present.programs.count++] = *program;
    json_add_integer(json, "programs_without_file",
                     (int64_t)(topo->input->programs.count - present.programs.count));
    json_add_bool(json, "is_static",
                  model->graph->origin == GRAPH_STATIC || model->graph->origin == GRAPH_TOPO_JSON);
    json_add_string(json, "refusal", topo_refusal(&present));
    json_add_string(json, "refusal_words", topo_refusal_text(json.arena, topo_refusal(&present)));
}

static void add_cache(const FunctionCache *cache, Json json) {
    json_add_integer(json, "leaves", (int64_t)cache->leaves.count);
    json_add_integer(json, "requests", (int64_t)cache->requests);
    json_add_integer(json, "hits", (int64_t)cache->hits);
    json_add_string(json, "hit_rate",
                    format_string(json.arena, "%" PRIu64 "/%" PRIu64, cache->hits, cache->requests));
}

static void add_focus(const Leaf *leaf, Json json) {
    json_add_string(json, "id", leaf_id_text(json.arena, leaf));
    json_add_string(json, "name", leaf->name);
    json_add_integer(json, "ops", (int64_t)leaf->function->ops.count);
    json_add_integer(json, "dropped_ops", leaf->function->dropped_ops);
    json_add_integer(json, "tiles", (int64_t)leaf->function->tiles.count);
    if (!leaf->timing)
        return;
    json_add_string(json, "core", leaf->timing->uses_cube ? "AIC" : "AIV");
    json_add_integer(json, "unknown_ops", leaf->timing->unknown_ops);
    quirks_to_json(leaf->timing->quirks, json_add_array(json, "quirks"));
}

static void add_graph(const TaskModel *model, Json report, Json tasks) {
    Json graph = json_add_object(report, "graph");
    json_add_integer(graph, "tasks", (int64_t)model->graph->tasks.count);
    json_add_integer(graph, "edges", dag_link_count(&model->graph->successors));
    json_add_integer(graph, "outside_edges", model->graph->outside_edges);
    json_add_integer(graph, "batches", model->batch_count);
    json_add_integer(graph, "depth", model->order.depth);
    add_sources(model, json_add_array(tasks, "time_sources"));
    if (model->modelled) {
        json_add_rounded(tasks, "span_cycles", task_timeline_span(model->modelled), 0);
        json_add_rounded(tasks, "cycles_without_overhead", model->cycles_without_overhead, 0);
    }
    add_use(model, json_add_object(tasks, "use"));
    add_speed_ups(model, json_add_array(tasks, "speed_ups"));
    add_topo(model, json_add_object(tasks, "topo"));
}

void task_model_to_json(const TaskModel *model, Json report) {
    const TaskTimeline *predicted = model->modelled ? model->modelled : model->simulated;
    if (predicted || model->leaf_schedule)
        add_run(model, predicted ? predicted->schedule : model->leaf_schedule,
                json_add_object(report, "run"));
    if (model->measured)
        add_measured(model, json_object_member(report, "measured"));
    Json tasks = json_add_object(report, "tasks");
    json_add_string(tasks, "architecture", tile_arch_name(model->cache.arch));
    add_settings(&model->settings, json_add_object(tasks, "settings"));
    add_cache(&model->cache, json_add_object(tasks, "cache"));
    if (model->focus != NONE)
        add_focus(&model->cache.leaves.items[model->focus], json_add_object(tasks, "leaf"));
    if (model->graph)
        add_graph(model, report, tasks);
}
