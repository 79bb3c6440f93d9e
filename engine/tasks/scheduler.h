// Tasks on cores, after PyPTO's simulator. Scheduler CPUs share the cores out, and each alternates between
// polling its cores and dispatching to them from one first-in first-out queue for each kind of core.
#pragma once

#include "chip/pipe.h"
#include "tasks/dag.h"
#include "tasks/task_core.h"

enum { MAX_CORES = 1024, MAX_SCHEDULERS = 64 };

typedef struct {
    uint32_t schedulers;
    double setup_cycles;
    double poll_cycles;     // for each core, in every round
    double edge_cycles;     // for each successor of a finished task
    double dispatch_cycles; // for each task
} Overhead;

extern const Overhead VENDOR_OVERHEAD;

typedef struct {
    uint32_t cores[CORE_KIND_COUNT];
    Overhead overhead;
} TaskMachine;

// A task's stay on one core. Most tasks have one run; one that is spread over cores has several.
typedef struct {
    uint32_t task, leaf;
    TaskCore kind; // a run of any kind but TASK_AIC and TASK_AIV waits for no core
    uint32_t core; // cube cores are numbered first
    double start, end;
} TaskRun;

typedef LIST(TaskRun) TaskRuns;

typedef struct {
    TaskRuns runs; // by start. Tasks that a cycle blocks have none.
    double cycles; // until a scheduler has seen the last task end
    uint32_t finished_tasks;
} Placement;

// `work` is sorted by task and gives each at least one run, whose length is its `end`. `batches` gives each
// task's batch, numbered from 0 without gaps; a batch starts once the one before it has finished.
Placement place_tasks(Arena *arena, const TaskMachine *machine, const Dag *successors,
                      const uint32_t *batches, TaskRuns work);

int task_runs_by_start(const void *a, const void *b);
