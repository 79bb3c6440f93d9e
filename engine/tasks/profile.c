#include "tasks/profile.h"

#include "base/failure.h"
#include "tasks/json_fields.h"
#include "tasks/scheduler.h"

#include <inttypes.h>
#include <math.h>

double profile_time(Arena *arena, const char *file, TaskProfile *profile, const char *key,
                    const cJSON *time) {
    bool is_first = !profile->has_origin;
    profile->has_origin = true;
    if (time && cJSON_IsNumber(time) && fabs(time->valuedouble) < 0x1p63)
        return time->valuedouble - (double)profile->origin;
    uint64_t ticks = id_from_json(arena, file, key, time);
    if (is_first)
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
    if (run.core >= 2 * MAX_CORES)
        fail_as(arena, FAILURE_LIMIT, "%s: a core's number is past the limit of %d", file, 2 * MAX_CORES);
    LIST_ADD(arena, profile->runs, run);
}

TaskProfile *profile_finish(Arena *arena, const char *file, TaskProfile *profile) {
    GraphBuilder builder = graph_begin(arena, file, GRAPH_FROM_PROFILE);
    Map seen = {0};
    LIST_EACH (run, profile->runs) {
        if (!map_add_key(builder.scratch, &seen, pair_key(run->batch, run->task)))
            continue;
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

bool task_profiles_are_alike(const TaskProfile *a, const TaskProfile *b) {
    if (a->runs.count != b->runs.count)
        return false;
    for (size_t i = 0; i < a->runs.count; i++)
        if (a->runs.items[i].start != b->runs.items[i].start || a->runs.items[i].end != b->runs.items[i].end)
            return false;
    return true;
}
