// One sweep over the runs in order of their starts serves twice: first to learn each run's delay, and then,
// with those delays and shorter runs, to replay the whole.
#include "tasks/task_timeline.h"

#include "base/lists.h"
#include "schedule/critical_path.h"

typedef struct {
    double time;
    uint32_t run; // or NONE at the start
} Moment;

typedef struct {
    const TaskTimeline *timeline;
    Moment *ready, *done; // for each task
    uint32_t *unfinished; // for each task: its runs, or if it has none, its predecessors
    bool *has_run;
    Moment *batch_done, *core_free;
    uint32_t *stack;
    double end;
} Sweep;

static Moment later(Moment a, Moment b) {
    return b.run != NONE && (a.run == NONE || b.time >= a.time) ? b : a;
}

static Moment *new_moments(Arena *arena, size_t count) {
    Moment *moments = NEW_ARRAY(arena, Moment, count);
    for (size_t i = 0; i < count; i++)
        moments[i].run = NONE;
    return moments;
}

static void finish_task(Sweep *sweep, uint32_t finished) {
    size_t depth = 0;
    sweep->stack[depth++] = finished;
    while (depth) {
        uint32_t task = sweep->stack[--depth];
        Moment done = sweep->has_run[task] ? sweep->done[task] : sweep->ready[task];
        DAG_EACH (successor, sweep->timeline->successors, task) {
            sweep->ready[*successor] = later(sweep->ready[*successor], done);
            if (!sweep->has_run[*successor] && --sweep->unfinished[*successor] == 0)
                sweep->stack[depth++] = *successor;
        }
    }
}

static Sweep begin_sweep(Arena *scratch, const TaskTimeline *timeline) {
    uint32_t tasks = timeline->successors->count;
    Sweep sweep = {.timeline = timeline,
                   .ready = new_moments(scratch, tasks),
                   .done = new_moments(scratch, tasks),
                   .unfinished = dag_in_degrees(scratch, timeline->successors),
                   .has_run = NEW_ARRAY(scratch, bool, tasks),
                   .batch_done = new_moments(scratch, (size_t)tasks + 1),
                   .core_free = new_moments(scratch, 2 * MAX_CORES),
                   .stack = NEW_ARRAY(scratch, uint32_t, tasks)};
    LIST_EACH (run, timeline->runs) {
        sweep.unfinished[run->task] = sweep.has_run[run->task] ? sweep.unfinished[run->task] + 1 : 1;
        sweep.has_run[run->task] = true;
    }
    Indexes sources = {0};
    for (uint32_t task = 0; task < tasks; task++)
        if (!sweep.unfinished[task])
            LIST_ADD(scratch, sources, task);
    LIST_EACH (task, sources)
        finish_task(&sweep, *task);
    return sweep;
}

static Moment inputs_ready(const Sweep *sweep, const TaskRun *run) {
    return later(sweep->batch_done[sweep->timeline->batches[run->task]], sweep->ready[run->task]);
}

static Moment may_start(const Sweep *sweep, const TaskRun *run) {
    return run->core == NONE ? inputs_ready(sweep, run)
                             : later(sweep->core_free[run->core], inputs_ready(sweep, run));
}

static void end_run(Sweep *sweep, uint32_t index, double time) {
    const TaskRun *run = &sweep->timeline->runs.items[index];
    Moment end = {time, index}, *batch = &sweep->batch_done[sweep->timeline->batches[run->task] + 1];
    *batch = later(*batch, end);
    sweep->done[run->task] = later(sweep->done[run->task], end);
    sweep->end = MAX(sweep->end, time);
    if (run->core != NONE)
        sweep->core_free[run->core] = end;
    if (--sweep->unfinished[run->task] == 0)
        finish_task(sweep, run->task);
}

TaskTimeline *task_timeline_new(Arena *arena, const Dag *successors, const uint32_t *batches, TaskRuns runs) {
    TaskTimeline *timeline = NEW(arena, TaskTimeline);
    *timeline = (TaskTimeline){.successors = successors,
                               .batches = batches,
                               .runs = runs,
                               .waits = NEW_ARRAY(arena, RunWait, runs.count)};
    Arena *scratch = arena_new(arena);
    Sweep sweep = begin_sweep(scratch, timeline);
    for (uint32_t i = 0; i < runs.count; i++) {
        const TaskRun *run = &runs.items[i];
        Moment ready = inputs_ready(&sweep, run), cause = may_start(&sweep, run);
        Reason reason = cause.run == NONE        ? REASON_OVERHEAD
                        : cause.run == ready.run ? REASON_DEPENDENCY
                                                 : REASON_CORE_BUSY;
        timeline->waits[i] =
            (RunWait){MIN(ready.time, run->start), run->start - cause.time, cause.run, reason, NONE};
        end_run(&sweep, i, run->end);
    }
    arena_free(scratch);
    return timeline;
}

void task_timeline_find_critical_path(Arena *arena, TaskTimeline *timeline) {
    const Schedule *schedule = timeline->schedule;
    timeline->task_runs = new_unset_indexes(arena, timeline->successors->count);
    timeline->is_critical = NEW_ARRAY(arena, bool, timeline->successors->count);

    for (uint32_t run = (uint32_t)timeline->runs.count; run-- > 0;)
        timeline->task_runs[timeline->runs.items[run].task] = run;
    for (uint32_t i = 0; i < schedule->events.count; i++)
        if (schedule->events.items[i].subject != NONE)
            timeline->waits[schedule->events.items[i].subject].event = i;
    Arena *scratch = arena_new(arena);
    CriticalPath path = critical_path(scratch, schedule);
    LIST_EACH (step, path.steps) {
        const Event *event = &schedule->events.items[step->event];
        if (event->subject == NONE)
            continue;
        LIST_ADD(arena, timeline->critical_runs, event->subject);
        timeline->is_critical[event->owner] = true;
        timeline->task_runs[event->owner] = event->subject;
    }
    arena_free(scratch);
}

double task_timeline_gain(Arena *arena, const TaskTimeline *timeline, const bool *is_faster) {
    Arena *scratch = arena_new(arena);
    Sweep sweep = begin_sweep(scratch, timeline);
    double end = 0;
    for (uint32_t i = 0; i < timeline->runs.count; i++) {
        const TaskRun *run = &timeline->runs.items[i];
        double length = (run->end - run->start) * (is_faster[run->task] ? 0.5 : 1);
        end_run(&sweep, i, may_start(&sweep, run).time + timeline->waits[i].delay + length);
        end = MAX(end, run->end);
    }
    arena_free(scratch);
    return end - sweep.end;
}

double task_timeline_span(const TaskTimeline *timeline) {
    double end = 0;
    LIST_EACH (run, timeline->runs)
        end = MAX(end, run->end);
    return timeline->runs.count ? end - timeline->runs.items[0].start : 0;
}
