// Runs on cores, measured or modelled, turned into a schedule that says what each waited for.
#pragma once

#include "schedule/schedule.h"
#include "tasks/scheduler.h"

typedef struct {
    double ready;   // when the last task that it needs had ended
    double delay;   // from then, or from when its core came free, to its start
    uint32_t cause; // a run, or NONE
    Reason reason;
    uint32_t event;
} RunWait;

typedef struct {
    const Dag *successors;
    const uint32_t *batches;
    TaskRuns runs;  // by start
    RunWait *waits; // for each run
    // An event's `owner` is its task and its `subject` its run; either may be NONE.
    Schedule *schedule;
    uint32_t *task_runs; // for each task, the run that stands for it, or NONE
    Indexes critical_runs;
    bool *is_critical; // for each task
} TaskTimeline;

// Finds each run's wait. Tasks with no run pass readiness on at once.
TaskTimeline *task_timeline_new(Arena *arena, const Dag *successors, const uint32_t *batches, TaskRuns runs);
// Call once the schedule is finished.
void task_timeline_find_critical_path(Arena *arena, TaskTimeline *timeline);
// The cycles saved if the tasks that are marked took half as long.
// Each run keeps its core, its place on that core, and its delay.
double task_timeline_gain(Arena *arena, const TaskTimeline *timeline, const bool *is_faster);
// From the first start to the last end.
double task_timeline_span(const TaskTimeline *timeline);
