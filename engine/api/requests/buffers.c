#include "analysis/kernel/zoom.h"
#include "api/session.h"
#include "explain/buffer_map.h"
#include "trace/places.h"

// `zoom` is NULL for the first schedule.
static bool has_map(const KernelModel *model, const ZoomedBlock *zoom, uint64_t core) {
    if (core >= model->run->traces.count || model->run->traces.items[core].ops.count == 0)
        return false;
    return zoom ? model->run->traces.items[core].block == zoom->block
                : model->timing->traces[core].has_events;
}

static void add_cores(const KernelModel *model, const ZoomedBlock *zoom, Json cores) {
    for (uint32_t i = 0; i < model->run->traces.count; i++) {
        const Trace *trace = &model->run->traces.items[i];
        if (!has_map(model, zoom, i))
            continue;
        Json core = json_add_object(cores, NULL);
        json_add_integer(core, "core", i);
        json_add_string(core, "name", trace_name(cores.arena, model->run, trace));
        json_add_string(core, "kind", trace->kind == CORE_CUBE ? "cube" : "vector");
    }
}

static void add_legend(Request *request) {
    static const char *const KINDS[] = {
        [PATCH_HELD] = "held", [PATCH_READ] = "read", [PATCH_WRITE] = "write"};
    Json kinds = json_add_array(request->answer, "kinds");
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++)
        json_add_string(kinds, NULL, KINDS[kind]);
    Json memories = json_add_array(request->answer, "memories");
    for (Space space = 0; space < SPACE_COUNT; space++)
        json_add_string(memories, NULL, space_name(space));
    Json pipes = json_add_array(request->answer, "pipes");
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        json_add_string(pipes, NULL, pipe_name(pipe));
}

static void add_patches(Request *request, const BufferMap *map) {
    size_t count = map->patches.count;
    uint8_t *kinds = request_add_column(request, "kind", COLUMN_U8, count);
    uint8_t *memories = request_add_column(request, "memory", COLUMN_U8, count);
    uint8_t *pipes = request_add_column(request, "pipe", COLUMN_U8, count);
    uint32_t *events = request_add_column(request, "event", COLUMN_U32, count);
    uint32_t *lows = request_add_column(request, "low", COLUMN_U32, count);
    uint32_t *highs = request_add_column(request, "high", COLUMN_U32, count);
    double *starts = request_add_column(request, "start", COLUMN_F64, count);
    double *ends = request_add_column(request, "end", COLUMN_F64, count);
    for (size_t i = 0; i < count; i++) {
        const Patch *patch = &map->patches.items[i];
        kinds[i] = patch->kind;
        memories[i] = patch->space;
        pipes[i] = patch->pipe;
        events[i] = patch->event;
        lows[i] = (uint32_t)patch->low;
        highs[i] = (uint32_t)patch->high;
        starts[i] = patch->start;
        ends[i] = patch->end;
    }
}

// The other side of each transfer to or from a tensor that is known.
static void add_tensor_places(Request *request, const Run *run, const Schedule *schedule,
                              const BufferMap *map) {
    Json places = json_add_array(request->answer, "tensor_places");
    LIST_EACH (patch, map->patches) {
        if (patch->kind == PATCH_HELD || patch->pipe == PIPE_VECTOR)
            continue;
        const Event *event = &schedule->events.items[patch->event];
        Op op = op_at(run, event_place(event));
        const char *place = op_tensor_place(request->arena, run, &op);
        if (!place)
            continue;
        Json entry = json_add_object(places, NULL);
        json_add_integer(entry, "event", patch->event);
        json_add_string(entry, "place", place);
    }
}

// A view keeps its choice of core while the launch changes, so it names another in case that one is gone.
static uint32_t requested_core(Request *request, const KernelModel *model, const ZoomedBlock *zoom) {
    Arena *arena = request->arena;
    bool falls_back =
        json_get(request->json, "fallback_core") &&
        !has_map(model, zoom, json_count_or(arena, request->name, request->json, "core", 0, UINT32_MAX));
    uint32_t core =
        (uint32_t)json_count_or(arena, request->name, request->json, falls_back ? "fallback_core" : "core", 0,
                                model->run->traces.count - 1);
    uint32_t size = run_block_cores(model->run);
    return zoom ? zoom->block * size + core % size : core;
}

static void answer_buffer_map(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = analysis->kernel;
    if (!model || !model->run || model->run->traces.count == 0)
        fail(arena, "%s has no buffer map, because it is not a kernel that ran", analysis->subject.title);
    const ZoomedBlock *zoom = analysis->zoom;
    if (zoom && request_schedule(request, analysis) != zoom->schedule)
        zoom = NULL;
    const Schedule *schedule = zoom ? zoom->schedule : model->timing->schedule;
    uint32_t trace = requested_core(request, model, zoom);
    double from = json_number_or(arena, request->name, request->json, "from", 0);
    double start = zoom ? zoom->from : model->timing->traces[trace].start;
    bool is_later = from > start && from < (zoom ? zoom->to : model->timing->traces[trace].end);
    BufferMap map = buffer_map(arena, model->run, schedule, trace, is_later ? from : start);
    json_add_integer(request->answer, "core", trace);
    json_add_bool(request->answer, "is_later", is_later);
    add_cores(model, zoom, json_add_array(request->answer, "cores"));
    json_add_rounded(request->answer, "from", map.start, 2);
    json_add_rounded(request->answer, "to", map.end, 2);
    json_add_bool(request->answer, "is_cut", map.is_cut);
    add_legend(request);
    add_patches(request, &map);
    add_tensor_places(request, model->run, schedule, &map);
}

const RequestType buffers_requests[] = {{"buffer_map", answer_buffer_map}, {0}};
