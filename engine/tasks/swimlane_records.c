// PyPTO 3's profile: rows of numbers, and the kind of each core.
#include "base/failure.h"
#include "tasks/json_cursor.h"
#include "tasks/json_fields.h"
#include "tasks/profile.h"

typedef struct {
    Arena *arena;
    const char *file;
    TaskProfile *profile;
    LIST(TaskCore) core_kinds;
} Reading;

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
