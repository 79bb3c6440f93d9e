// When tasks ran, as PyPTO's profiler or simulator recorded it, and the small files that name or time leaves.
#pragma once

#include "base/json.h"
#include "chip/pipe.h"
#include "tasks/task_graph.h"

typedef struct {
    uint64_t batch, task;
    LeafUse leaf; // its `core` is the kind that ran it. A HUB's times are invented.
    uint32_t core;
    const char *label;
    double start, end;
} RecordedRun;

typedef enum { UNIT_TICKS, UNIT_MICROSECONDS, UNIT_CYCLES } TimeUnit;

typedef struct {
    LIST(RecordedRun) runs;
    TimeUnit unit;
    double ticks_per_microsecond; // 0 if the file does not say
    bool is_simulated;
    uint32_t cores[CORE_KIND_COUNT]; // all 0 if the file does not say
    DagLinks flows;                  // between runs
    uint64_t origin;                 // taken off every time, so that doubles hold them exactly
    bool has_origin;                 // the first time has been read
    const TaskGraph *graph;          // what the profile alone tells of it
} TaskProfile;

// tilefwk_L1_prof_data.json and the simulator's swim.json.
TaskProfile *read_core_profile(Arena *arena, const char *file, const char *text);
// merged_swimlane.json.
TaskProfile *read_swimlane(Arena *arena, const char *file, const char *text);
// PyPTO 3's l2_swimlane_records.json or chip_swimlane_records.json.
TaskProfile *read_swimlane_records(Arena *arena, const char *file, const char *text);

bool task_profiles_are_alike(const TaskProfile *a, const TaskProfile *b);

// For the readers.
double profile_time(Arena *arena, const char *file, TaskProfile *profile, const char *key, const cJSON *time);
void profile_add_run(Arena *arena, const char *file, TaskProfile *profile, RecordedRun run);
TaskProfile *profile_finish(Arena *arena, const char *file, TaskProfile *profile);

typedef struct {
    LeafUse leaf;
    double mean_microseconds; // negative if it only has a name
} LeafFact;

typedef LIST(LeafFact) LeafFacts;

// PyPTO 3's name_map.json.
LeafFacts *read_kernel_names(Arena *arena, const char *file, const char *text);
// A table with the columns leaf_hash and mean_us.
LeafFacts *read_leaf_times(Arena *arena, const char *file, const char *text);
// The "funcHash" in the source that PyPTO generates for a leaf, or 0.
uint64_t leaf_source_hash(const char *text);
