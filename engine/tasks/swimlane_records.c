// PyPTO 3's profile: rows of numbers, and the kind of each core.
#include "base/failure.h"
#include "base/json_stream.h"
#include "base/text.h"
#include "tasks/json_fields.h"
#include "tasks/profile.h"

typedef struct {
    Arena *arena;
    const char *file;
    TaskProfile *profile;
    LIST(TaskCore) core_kinds;
} Reading;

// A row is: core, task id, register task id, start, end, and more.
static void read_record(Reading *reading, const cJSON *row) {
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

TaskProfile *read_swimlane_records(Arena *arena, const char *file, const char *text) {
    Reading reading = {arena, file, NEW(arena, TaskProfile)};
    JsonStream stream = json_stream_open(arena, file, text);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream)) {
        if (same_word(stream.key, "metadata"))
            read_metadata(&reading, json_stream_part(&stream));
        else if (same_word(stream.key, "aicore_tasks"))
            for (const cJSON *row; (row = json_stream_next_row(&stream));)
                read_record(&reading, row);
    }
    json_stream_close(&stream);
    LIST_EACH (run, reading.profile->runs) {
        if (run->core >= reading.core_kinds.count)
            fail(arena, "%s: core %u is not among the metadata's \"core_types\"", file, run->core);
        run->leaf.core = reading.core_kinds.items[run->core];
    }
    return profile_finish(arena, file, reading.profile);
}
