// A profile that lists the tasks of each core.
#include "base/failure.h"
#include "base/json_stream.h"
#include "base/text.h"
#include "tasks/json_fields.h"
#include "tasks/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *file;
    TaskProfile *profile;
    bool has_simulator_mark, has_numbered_cores, is_reworked;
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
    reading->has_simulator_mark |= json_get(task, "completeSeq") != NULL;
    reading->is_reworked |= *name || run.start != floor(run.start) || run.end != floor(run.end);
    profile_add_run(arena, file, profile, run);
}

static void read_core(Reading *reading, const cJSON *core) {
    RecordedRun run = {.leaf.core = core_from_json(json_get(core, "coreType"))};
    if (run.leaf.core == TASK_CORE_UNKNOWN)
        fail(reading->arena, "%s: each \"coreType\" must start with AIC, AIV or AI-CPU", reading->file);
    const char *type = cJSON_GetStringValue(json_get(core, "coreType"));
    reading->has_simulator_mark |= word_in(type, "_CoreMachine") != NULL;
    reading->has_numbered_cores |= word_in(type, "AIC_") || word_in(type, "AIV_");
    run.core = (uint32_t)json_count_or(reading->arena, reading->file, core, "blockIdx", 0, UINT32_MAX);
    JSON_EACH (task, json_array_or_null(reading->arena, reading->file, core, "tasks"))
        read_core_task(reading, task, run);
}

// No such file states its unit. A board writes ticks, and calls its cores plain AIC and AIV. The simulator
// writes cycles, and numbers its cores, as does a swimlane, whose times are microseconds.
static TimeUnit unit_of(const Reading *reading) {
    if (reading->has_simulator_mark)
        return UNIT_CYCLES;
    if (reading->is_reworked)
        return UNIT_MICROSECONDS;
    return reading->has_numbered_cores ? UNIT_CYCLES : UNIT_TICKS;
}

TaskProfile *read_core_profile(Arena *arena, const char *file, const char *text) {
    Reading reading = {arena, file, NEW(arena, TaskProfile)};
    JsonStream stream = json_stream_open(arena, file, text);
    for (const cJSON *core; (core = json_stream_next_row(&stream));)
        read_core(&reading, core);
    json_stream_close(&stream);
    reading.profile->unit = unit_of(&reading);
    reading.profile->is_simulated = reading.profile->unit == UNIT_CYCLES;
    return profile_finish(arena, file, reading.profile);
}
