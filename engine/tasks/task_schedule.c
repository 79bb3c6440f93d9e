#include "base/i18n.h"
#include "base/text.h"
#include "tasks/model.h"

enum { CORELESS_LANES = TASK_HUB_MIX + 1 };

typedef struct {
    Arena *arena;
    const TaskModel *model;
    TaskTimeline *timeline;
    Schedule *schedule;
    uint16_t core_lanes[2 * MAX_CORES], coreless_lanes[CORELESS_LANES];
} Drawing;

Pipe task_pipe(TaskCore core) {
    return core == TASK_AIC || core == TASK_MIX ? PIPE_CUBE
           : core == TASK_AIV                   ? PIPE_VECTOR
           : core == TASK_AICPU                 ? PIPE_SCALAR
                                                : PIPE_NONE;
}

// A core that ran nothing has no lane.
static void add_lanes(Drawing *drawing) {
    const TaskRun **examples = NEW_ARRAY(drawing->arena, const TaskRun *, 2 * MAX_CORES + CORELESS_LANES);
    LIST_EACH (run, drawing->timeline->runs)
        examples[run->core == NONE ? 2 * MAX_CORES + run->kind : run->core] = run;
    for (uint32_t i = 0; i < 2 * MAX_CORES + CORELESS_LANES; i++) {
        if (!examples[i])
            continue;
        TaskCore kind = examples[i]->kind;
        const char *name = task_core_name(kind);
        const char *group = i < 2 * MAX_CORES ? format_string(drawing->arena, "%s %u", name, i) : name;
        uint16_t *lane = i < 2 * MAX_CORES ? &drawing->core_lanes[i] : &drawing->coreless_lanes[kind];
        *lane = schedule_add_lane(drawing->arena, drawing->schedule, group, name, task_pipe(kind));
    }
}

// Run i becomes event i.
static void add_runs(Drawing *drawing, bool is_modelled) {
    const TaskModel *model = drawing->model;
    LIST_RESERVE(drawing->arena, drawing->schedule->events, drawing->timeline->runs.count + 2);
    for (uint32_t i = 0; i < drawing->timeline->runs.count; i++) {
        const TaskRun *run = &drawing->timeline->runs.items[i];
        const TimedTask *task = &model->tasks[run->task];
        uint16_t lane =
            run->core == NONE ? drawing->coreless_lanes[run->kind] : drawing->core_lanes[run->core];
        const char *label = task->label ? task->label : model->cache.leaves.items[run->leaf].name;
        Event event = schedule_event(drawing->arena, drawing->schedule, lane, label, run->start, run->end);
        event.owner = run->task;
        event.subject = i;
        event.cause = drawing->timeline->waits[i].cause;
        event.reason =
            event.cause == NONE && run->start == 0 ? REASON_NONE : drawing->timeline->waits[i].reason;
        event.kind = task_core_is_hub(run->kind)                   ? EVENT_SYNC
                     : is_modelled && task->source == TIME_UNKNOWN ? EVENT_UNKNOWN
                                                                   : EVENT_WORK;
        schedule_add(drawing->arena, drawing->schedule, event);
    }
}

static void add_stall(Drawing *drawing, uint16_t lane, const char *label, double start, double end,
                      uint32_t cause) {
    Event event = schedule_event(drawing->arena, drawing->schedule, lane, label, start, end);
    event.kind = EVENT_STALL;
    event.reason = REASON_OVERHEAD;
    event.cause = cause;
    if (end > start)
        schedule_add(drawing->arena, drawing->schedule, event);
}

static void add_scheduler(Drawing *drawing, double cycles) {
    Arena *arena = drawing->arena;
    TaskRuns runs = drawing->timeline->runs;
    if (!runs.count || (runs.items[0].start == 0 && cycles <= task_timeline_span(drawing->timeline)))
        return;
    uint32_t last = 0;
    for (uint32_t i = 0; i < runs.count; i++)
        last = runs.items[i].end >= runs.items[last].end ? i : last;
    uint16_t lane = schedule_add_lane(arena, drawing->schedule, say(arena, "Scheduler"), "AICPU", PIPE_NONE);
    add_stall(drawing, lane, say(arena, "set-up and first poll"), 0, runs.items[0].start, NONE);
    add_stall(drawing, lane, say(arena, "last poll"), runs.items[last].end, cycles, last);
}

static void add_cycle(Drawing *drawing, double cycles) {
    const TaskModel *model = drawing->model;
    if (!model->order.cycle.count)
        return;
    uint16_t lane = schedule_add_lane(drawing->arena, drawing->schedule, say(drawing->arena, "Never ready"),
                                      say(drawing->arena, "cycle"), PIPE_NONE);
    LIST_EACH (task, model->order.cycle) {
        const char *label = model->cache.leaves.items[model->tasks[*task].leaf].name;
        Event event = schedule_event(drawing->arena, drawing->schedule, lane, label, cycles, cycles);
        event.kind = EVENT_BLOCKED;
        event.reason = REASON_DEPENDENCY;
        event.owner = *task;
        schedule_add(drawing->arena, drawing->schedule, event);
    }
}

TaskTimeline *task_schedule(Arena *arena, const TaskModel *model, Schedule *schedule, TaskRuns runs,
                            double cycles) {
    Drawing drawing = {arena, model,
                       task_timeline_new(arena, &model->graph->successors, model->batches, runs), schedule};
    add_lanes(&drawing);
    add_runs(&drawing, cycles >= 0);
    if (cycles >= 0) {
        add_scheduler(&drawing, cycles);
        add_cycle(&drawing, cycles);
    }
    schedule_finish(arena, schedule);
    drawing.timeline->schedule = schedule;
    task_timeline_find_critical_path(arena, drawing.timeline);
    return drawing.timeline;
}
