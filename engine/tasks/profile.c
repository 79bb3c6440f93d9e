#include "tasks/profile.h"

#include "base/failure.h"
#include "base/text.h"
#include "tasks/json_cursor.h"
#include "tasks/json_fields.h"
#include "tasks/scheduler.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

double profile_time(Arena *arena, const char *file, TaskProfile *profile, const char *key,
                    const cJSON *time) {
    if (time && cJSON_IsNumber(time) && fabs(time->valuedouble) < 0x1p63)
        return time->valuedouble - (double)profile->origin;
    uint64_t ticks = id_from_json(arena, file, key, time);
    if (!profile->origin && !profile->runs.count)
        profile->origin = ticks;
    return (double)(int64_t)(ticks - profile->origin);
}

void profile_add_run(Arena *arena, const char *file, TaskProfile *profile, RecordedRun run) {
    if (profile->runs.count == LIMIT_TASK_RUNS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d records", file, LIMIT_TASK_RUNS);
    if (run.end < run.start)
        fail(arena, "%s: task %" PRIu64 " ends before it starts", file, run.task);
    if (run.end - run.start > LIMIT_TASK_CYCLES)
        fail_as(arena, FAILURE_LIMIT, "%s: task %" PRIu64 " lasts longer than the limit of 10^12 ticks", file,
                run.task);
    if (run.core >= 2 * MOST_CORES)
        fail_as(arena, FAILURE_LIMIT, "%s: a core's number is past the limit of %d", file, 2 * MOST_CORES);
    LIST_ADD(arena, profile->runs, run);
}

TaskProfile *profile_finish(Arena *arena, const char *file, TaskProfile *profile) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_FROM_PROFILE);
    Map seen = {0};
    LIST_EACH (run, profile->runs) {
        if (map_get(&seen, pair_key(run->batch, run->task)) != NONE)
            continue;
        map_put(builder.scratch, &seen, pair_key(run->batch, run->task), 0);
        graph_add_task(&builder, run->batch, run->task)->label = run->label;
        LeafUse use = run->leaf;
        use.name = run->label;
        graph_add_use(&builder, use);
    }
    LIST_EACH (flow, profile->flows) {
        const RecordedRun *from = &profile->runs.items[flow->from], *to = &profile->runs.items[flow->to];
        if (from->batch == to->batch && from->task != to->task)
            graph_add_edge(&builder, (StatedEdge){from->batch, from->task, to->task});
    }
    profile->graph = graph_finish(&builder);
    return profile;
}

typedef struct {
    Arena *arena;
    const char *file;
    TaskProfile *profile;
    LIST(TaskCore) core_kinds;
} Reading;

// A file reworked from a swimlane has no "seqNo", but starts each task's name with "[Stitch N]".
static uint64_t batch_of(const Reading *reading, const cJSON *task, const char *name) {
    uint64_t stitch = starts_with_word(name, "[Stitch ") ? strtoull(name + strlen("[Stitch "), NULL, 10) : 0;
    return id_member_or(reading->arena, reading->file, task, "seqNo", stitch);
}

static void read_core_task(Reading *reading, const cJSON *task, RecordedRun run) {
    Arena *arena = reading->arena;
    const char *file = reading->file, *name = json_string_or(arena, file, task, "taskName", "");
    TaskProfile *profile = reading->profile;
    const char *label = label_from_json(json_get(task, "semanticLabel"));
    run.task = id_member(arena, file, task, "taskId");
    run.batch = batch_of(reading, task, name);
    run.label = label ? arena_string(arena, label) : NULL;
    run.leaf.number =
        id_member_or(arena, file, task, json_get(task, "leafIndex") ? "leafIndex" : "subGraphId", NO_NUMBER);
    run.start = profile_time(arena, file, profile, "execStart", json_get(task, "execStart"));
    run.end = profile_time(arena, file, profile, "execEnd", json_get(task, "execEnd"));
    if (json_get(task, "completeSeq"))
        profile->unit = UNIT_CYCLES;
    else if (*name || run.start != floor(run.start))
        profile->unit = UNIT_MICROSECONDS;
    profile->is_simulated = profile->unit == UNIT_CYCLES;
    profile_add_run(arena, file, profile, run);
}

static void read_core(const cJSON *core, void *state) {
    Reading *reading = state;
    RecordedRun run = {.leaf.core = core_from_json(json_get(core, "coreType"))};
    if (run.leaf.core == TASK_CORE_UNKNOWN)
        fail(reading->arena, "%s: each \"coreType\" must start with AIC, AIV or AI-CPU", reading->file);
    run.core = (uint32_t)json_count_or(reading->arena, reading->file, core, "blockIdx", 0, UINT32_MAX);
    JSON_EACH (task, json_array_or_null(reading->arena, reading->file, core, "tasks"))
        read_core_task(reading, task, run);
}

static void walk_cores(JsonCursor *cursor, void *reading) {
    cursor_each(cursor, read_core, reading);
}

TaskProfile *read_core_profile(Arena *arena, const char *file, const char *text) {
    Reading reading = {arena, file, NEW(arena, TaskProfile)};
    json_walk(arena, file, text, walk_cores, &reading);
    return profile_finish(arena, file, reading.profile);
}

// A row is: core, task id, register task id, start, end, and more.
static void read_record(const cJSON *row, void *state) {
    Reading *reading = state;
    Arena *arena = reading->arena;
    const char *file = reading->file, *key = "aicore_tasks";
    if (!cJSON_IsArray(row) || cJSON_GetArraySize(row) < 5)
        fail(arena, "%s: each row of \"aicore_tasks\" must have a core, two ids, a start and an end", file);
    uint64_t core = id_from_json(arena, file, key, cJSON_GetArrayItem(row, 0));
    RecordedRun run = {.core = (uint32_t)MIN(core, UINT32_MAX), .leaf.number = NO_NUMBER};
    run.task = id_from_json(arena, file, key, cJSON_GetArrayItem(row, 1));
    run.start = profile_time(arena, file, reading->profile, key, cJSON_GetArrayItem(row, 3));
    run.end = profile_time(arena, file, reading->profile, key, cJSON_GetArrayItem(row, 4));
    profile_add_run(arena, file, reading->profile, run);
}

static void read_metadata(Reading *reading, const cJSON *metadata) {
    TaskProfile *profile = reading->profile;
    profile->ticks_per_microsecond =
        (double)json_count_or(reading->arena, reading->file, metadata, "clock_freq_hz", 0, UINT64_MAX) / 1e6;
    JSON_EACH (type, json_array_or_null(reading->arena, reading->file, metadata, "core_types")) {
        TaskCore kind = core_from_json(type) == TASK_AIC ? TASK_AIC : TASK_AIV;
        LIST_ADD(reading->arena, reading->core_kinds, kind);
        profile->cores[kind == TASK_AIC ? CORE_CUBE : CORE_VECTOR]++;
    }
}

static void walk_records(JsonCursor *cursor, void *reading) {
    cursor_enter(cursor, '{');
    while (cursor_next_member(cursor)) {
        if (cursor_key_is(cursor, "metadata"))
            read_metadata(reading, cursor_parse(cursor));
        else if (cursor_key_is(cursor, "aicore_tasks"))
            cursor_each(cursor, read_record, reading);
        else
            cursor_skip(cursor);
    }
}

TaskProfile *read_swimlane_records(Arena *arena, const char *file, const char *text) {
    Reading reading = {arena, file, NEW(arena, TaskProfile)};
    json_walk(arena, file, text, walk_records, &reading);
    LIST_EACH (run, reading.profile->runs) {
        if (run->core >= reading.core_kinds.count)
            fail(arena, "%s: core %u is not among the metadata's \"core_types\"", file, run->core);
        run->leaf.core = reading.core_kinds.items[run->core];
    }
    return profile_finish(arena, file, reading.profile);
}
