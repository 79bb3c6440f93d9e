// merged_swimlane.json is a Chrome trace: named lanes, one "X" event for each task, and an "s" and an "f"
// event for each edge. Those two name no task, so they are matched to tasks by lane and time.
#include "base/failure.h"
#include "base/json_stream.h"
#include "base/text.h"
#include "tasks/json_fields.h"
#include "tasks/profile.h"

#include <stdlib.h>
#include <string.h>

static const double SAME_MICROSECOND = 0.001;

typedef struct {
    uint64_t process, thread;
} LaneId;

typedef struct {
    uint64_t process;
    TaskCore kind;
    uint32_t core;
} CoreLane;

// A task's start, or one end of an edge.
typedef struct {
    LaneId lane;
    double time;
    uint64_t id; // of the edge, or the index of the run
} Mark;

typedef LIST(Mark) Marks;

typedef struct {
    Arena *arena, *scratch;
    const char *file;
    TaskProfile *profile;
    LIST(CoreLane) lanes;
    Map lanes_by_id;
    LIST(RecordedRun) runs;
    Marks starts, sources, targets;
    Names labels;
} Reading;

static uint64_t loose_id(const cJSON *item) {
    uint64_t id = 0;
    if (!json_integer(item, &id) && cJSON_IsString(item))
        return hash_bytes(item->valuestring, strlen(item->valuestring));
    return id;
}

static const char *text_member(const cJSON *object, const char *key) {
    const char *text = label_from_json(json_get(object, key));
    return text ? text : "";
}

// The number that follows `label` in a hint.
static uint64_t hinted(const char *hint, const char *label, uint64_t fallback) {
    const char *found = strstr(hint, label);
    return found ? strtoull(found + strlen(label), NULL, 10) : fallback;
}

static void name_lane(Reading *reading, LaneId id, const char *name) {
    CoreLane lane = {id.process, task_core_named(name), (uint32_t)hinted(name, "_", 0)};
    if (lane.kind == TASK_CORE_UNKNOWN)
        return;
    map_put(reading->scratch, &reading->lanes_by_id, pair_key(id.process, id.thread),
            (uint32_t)reading->lanes.count);
    LIST_ADD(reading->scratch, reading->lanes, lane);
}

static void add_task(Reading *reading, const cJSON *event, Mark mark) {
    const cJSON *arguments = json_get(event, "args");
    const char *hint = text_member(arguments, "event-hint"), *label = text_member(arguments, "color");
    RecordedRun run = {
        .task = id_member_or(reading->arena, reading->file, arguments, "taskId",
                             hinted(hint, "TaskId:", NO_NUMBER)),
        .leaf = {.hash = hinted(hint, "leafHash:", 0), .number = hinted(hint, "FuncId:", NO_NUMBER)},
        .start = mark.time};
    if (run.task == NO_NUMBER)
        return;
    run.batch = id_member_or(reading->arena, reading->file, arguments, "seqNo", 0);
    run.end = run.start + json_number_or(reading->arena, reading->file, event, "dur", 0);
    run.label = *label ? names_keep(reading->arena, &reading->labels, label) : NULL;
    mark.id = reading->runs.count;
    LIST_ADD(reading->scratch, reading->runs, run);
    LIST_ADD(reading->scratch, reading->starts, mark);
}

static void read_event(Reading *reading, const cJSON *event) {
    const char *phase = text_member(event, "ph");
    Mark mark = {.lane = {loose_id(json_get(event, "pid")), loose_id(json_get(event, "tid"))},
                 .id = loose_id(json_get(event, "id"))};
    if (*phase == 'M' && same_word(text_member(event, "name"), "thread_name"))
        name_lane(reading, mark.lane, text_member(json_get(event, "args"), "name"));
    if (*phase != 'X' && *phase != 's' && *phase != 'f')
        return;
    mark.time = profile_time(reading->arena, reading->file, reading->profile, "ts", json_get(event, "ts"));
    if (*phase == 'X')
        add_task(reading, event, mark);
    else if (*phase == 's')
        LIST_ADD(reading->scratch, reading->sources, mark);
    else
        LIST_ADD(reading->scratch, reading->targets, mark);
}

// The thread after a core's is its overflow lane. NULL for a lane that is no core's.
static const CoreLane *core_lane(const Reading *reading, LaneId id) {
    uint32_t index = map_get(&reading->lanes_by_id, pair_key(id.process, id.thread));
    if (index == NONE)
        index = map_get(&reading->lanes_by_id, pair_key(id.process, id.thread - 1));
    return index == NONE ? NULL : &reading->lanes.items[index];
}

// PyPTO 3 shows each task in several processes, of which the first is the cores' own view.
// PyPTO numbers its cores from 1, after a fake one, and PyPTO 3 from 0.
static void keep_runs_on_cores(Reading *reading) {
    uint64_t process = UINT64_MAX;
    uint32_t first_core = 1;
    LIST_EACH (lane, reading->lanes) {
        if (lane->kind == TASK_AIC || lane->kind == TASK_AIV) {
            process = MIN(process, lane->process);
            first_core = MIN(first_core, lane->core);
        }
    }
    size_t kept = 0;
    LIST_EACH (start, reading->starts) {
        const CoreLane *lane = core_lane(reading, start->lane);
        if (!lane || lane->process != process)
            continue;
        RecordedRun run = reading->runs.items[start->id];
        run.leaf.core = lane->kind;
        run.core = lane->core - MIN(lane->core, first_core);
        reading->starts.items[kept] = (Mark){start->lane, start->time, kept};
        kept++;
        profile_add_run(reading->arena, reading->file, reading->profile, run);
    }
    reading->starts.count = kept;
}

static int compare_marks(const void *a, const void *b) {
    const Mark *left = a, *right = b;
    int by_lane = left->lane.process != right->lane.process ? COMPARE(left->lane.process, right->lane.process)
                                                            : COMPARE(left->lane.thread, right->lane.thread);
    return by_lane ? by_lane : COMPARE(left->time, right->time);
}

// The last run of the mark's lane to start before it, or NONE.
static uint32_t run_at(const Reading *reading, Mark mark) {
    size_t low = 0, high = reading->starts.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_marks(&reading->starts.items[middle], &mark) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const Mark *found = low ? &reading->starts.items[low - 1] : NULL;
    return found && found->lane.process == mark.lane.process && found->lane.thread == mark.lane.thread
               ? (uint32_t)found->id
               : NONE;
}

static void join_flows(Reading *reading) {
    LIST_SORT(reading->scratch, reading->starts, compare_marks);
    Map sources = {0};
    LIST_EACH (source, reading->sources)
        map_put(reading->scratch, &sources, source->id, run_at(reading, *source));
    LIST_EACH (target, reading->targets) {
        target->time += SAME_MICROSECOND;
        DagLink flow = {map_get(&sources, target->id), run_at(reading, *target)};
        if (flow.from != NONE && flow.to != NONE)
            LIST_ADD(reading->arena, reading->profile->flows, flow);
    }
}

TaskProfile *read_swimlane(Arena *arena, const char *file, const char *text) {
    Reading reading = {arena, arena_new(arena), file, NEW(arena, TaskProfile)};
    reading.profile->unit = UNIT_MICROSECONDS;
    // Only its folder tells the simulator's swimlane from a measured one.
    reading.profile->is_simulated = strstr(file, "CostModelSimulationOutput") != NULL;
    JsonStream stream = json_stream_open(arena, file, text);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream))
        if (same_word(stream.key, "traceEvents"))
            for (const cJSON *event; (event = json_stream_next_row(&stream));)
                read_event(&reading, event);
    json_stream_close(&stream);
    keep_runs_on_cores(&reading);
    join_flows(&reading);
    arena_free(reading.scratch);
    return profile_finish(arena, file, reading.profile);
}
