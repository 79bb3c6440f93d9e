// A PyPTO run from files to schedules: leaves resolved, tasks timed and placed, caches built.
#pragma once

#include "schedule/finding.h"
#include "tasks/function_cache.h"
#include "tasks/task_timeline.h"

// Where a task's time comes from, best first.
typedef enum {
    TIME_MEASURED,
    TIME_LEAF_MEAN, // measured, but on other tasks of its leaf
    TIME_KERNEL,
    TIME_GIVEN,
    TIME_TILE_OPS,
    TIME_SIMULATED,
    TIME_UNKNOWN,
    TIME_NO_WORK,
    TIME_SOURCE_COUNT
} TimeSource;

typedef struct {
    const TaskGraph *graph;     // or NULL
    const TileProgram *program; // the one that was opened, or NULL
    LeafFiles leaves;
    const TaskProfile *measured, *simulated; // or NULL
} TaskFiles;

typedef struct {
    const Chip *chip;
    bool is_chip_assumed;
    TaskMachine machine;
    TimeSource preferred;
    double ticks_per_microsecond;
    uint32_t merge_threshold;
    const char *leaf; // the id or name of the one to look inside, or NULL
    Strings assumptions;
} TaskSettings;

typedef struct {
    uint32_t leaf; // its first
    TaskCore core;
    TimeSource source;
    double cycles; // of its longest run
    const char *label;
} TimedTask;

// What is gained if a leaf's tasks, or one task, took half as long.
typedef struct {
    uint32_t leaf, task; // `task` is NONE for a whole leaf
    double critical_cycles, gain_cycles;
} SpeedUp;

typedef struct TaskModel {
    const TaskFiles *files;
    TaskSettings settings;
    FunctionCache cache;
    uint32_t focus; // the leaf that is shown in place of the graph, or NONE
    const Schedule *leaf_schedule;
    // The rest is for a graph that is shown.
    const TaskGraph *graph;
    TimedTask *tasks;
    uint32_t *batches, batch_count;
    DagOrder order;
    uint32_t source_counts[TIME_SOURCE_COUNT];
    uint32_t guessed_cores, unmatched_runs;
    TaskTimeline *modelled, *measured, *simulated; // any may be NULL
    const TaskTimeline *shown;                     // whichever comes first
    double cycles_without_overhead;
    LIST(SpeedUp) speed_ups; // of `shown`, largest first
    const TopoCache *topo;
    uint64_t edges_if_sorted; // after merging, had each list of successors been sorted
} TaskModel;

TaskSettings task_settings(Arena *arena, const TaskFiles *files, const cJSON *setup);
TaskModel *task_model(Arena *arena, const TaskFiles *files, TaskSettings settings);
void task_findings(Arena *arena, const TaskModel *model, Findings *findings);
// What is missing, and which file would supply it.
void task_notes(Arena *arena, const TaskModel *model, Strings *notes);

// The name used in JSON, and words for people.
const char *time_source_name(TimeSource source);
const char *time_source_text(Arena *arena, TimeSource source);
// As the setup's "leaf" takes it.
const char *leaf_id_text(Arena *arena, const Leaf *leaf);
// The task's event in the schedule that is shown first, or NONE.
uint32_t task_event(const TaskModel *model, uint32_t task);
Pipe task_pipe(TaskCore core);

// The steps of task_model.
// The runs of a profile that belong to the graph, in cycles from the first start.
TaskRuns task_recorded_runs(Arena *arena, TaskModel *model, const TaskProfile *profile);
// Fills `tasks`, and gives the work to be placed.
TaskRuns task_choose_times(Arena *arena, TaskModel *model, TaskRuns measured, TaskRuns simulated);
// `cycles` is when our scheduler ends, or negative for runs that were recorded.
TaskTimeline *task_schedule(Arena *arena, const TaskModel *model, Schedule *schedule, TaskRuns runs,
                            double cycles);
void task_build_topo(Arena *arena, TaskModel *model);
