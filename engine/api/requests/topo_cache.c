// The topo, bin and ready images: of a graph given in the request, or of an analysis.
#include "analysis/tasks/tasks.h"
#include "api/session.h"
#include "base/text.h"
#include "tasks/json_fields.h"

enum { DEFAULT_WINDOW_BYTES = 512, MAX_WINDOW_BYTES = 1 << 20, MAX_FIELD_HEX_BYTES = 16 };

static const char *const IMAGE_NAMES[IMAGE_COUNT] = {"topo", "bin", "ready"};

static TopoRecord read_record(Arena *arena, const char *where, const cJSON *task) {
    return (TopoRecord){.core = id_member(arena, where, task, "core"),
                        .program = id_member_or(arena, where, task, "psg", 0),
                        .ready = (int64_t)id_member_or(arena, where, task, "ready", 0),
                        .successors = numbers_member(arena, where, task, "succ"),
                        .ext_type = (uint32_t)id_member_or(arena, where, task, "ext_type", 0),
                        .ext_params = numbers_member(arena, where, task, "ext_params")};
}

static TopoProgram read_program(Arena *arena, const char *where, const cJSON *json) {
    const char *hex = json_string_or(arena, where, json, "file_hex", NULL);
    TopoProgram program = {.id = id_member(arena, where, json, "psg"),
                           .is_aicpu = core_from_json(json_get(json, "core")) == TASK_AICPU,
                           .has_file = hex != NULL};
    if (hex && !bytes_from_hex(arena, hex, &program.file))
        fail(arena, "%s: \"file_hex\" must be pairs of hexadecimal digits", where);
    return program;
}

static TopoInput read_input(Request *request) {
    static const char *const LISTS[READY_LIST_COUNT] = {"aic", "aiv", "aicpu"};
    Arena *arena = request->arena;
    TopoInput input = {0};
    JSON_EACH (task, json_array_or_null(arena, request->name, request->json, "tasks"))
        LIST_ADD(arena, input.tasks, read_record(arena, request->name, task));
    JSON_EACH (program, json_array_or_null(arena, request->name, request->json, "programs"))
        LIST_ADD(arena, input.programs, read_program(arena, request->name, program));
    for (ReadyList list = 0; list < READY_LIST_COUNT; list++)
        input.ready[list] =
            numbers_member(arena, request->name, json_get(request->json, "ready_ids"), LISTS[list]);
    return input;
}

static void add_numbers(Json parent, const char *key, Numbers numbers) {
    Json list = json_add_array(parent, key);
    LIST_EACH (word, numbers)
        json_add_integer(list, NULL, (int64_t)*word);
}

static void add_record(const TopoRecord *record, Json json) {
    json_add_integer(json, "core", (int64_t)record->core);
    json_add_integer(json, "psg", (int64_t)record->program);
    json_add_integer(json, "ready", record->ready);
    add_numbers(json, "succ", record->successors);
    if (record->ext_type || record->ext_params.count) {
        json_add_integer(json, "ext_type", record->ext_type);
        add_numbers(json, "ext_params", record->ext_params);
    }
}

static void topo_cache(Request *request) {
    Arena *arena = request->arena;
    TopoInput input = read_input(request);
    const char *refusal = topo_refusal(&input);
    if (refusal) {
        json_add_string(request->answer, "error", refusal);
        json_add_string(request->answer, "message", topo_refusal_text(arena, refusal));
        return;
    }
    uint64_t threshold =
        json_count_or(arena, request->name, request->json, "threshold", VENDOR_MERGE_THRESHOLD, LIMIT_TASKS);
    const TopoCache *cache = topo_merge(arena, &input, (uint32_t)threshold);
    Json header = json_add_object(request->answer, "header"),
         merged = json_add_array(request->answer, "merged");
    json_add_integer(header, "tasks", (int64_t)input.tasks.count);
    json_add_integer(header, "virtual", cache->pure_count + cache->mixed_count);
    json_add_integer(header, "ready", (int64_t)topo_ready_count(&input));
    json_add_integer(header, "programs", (int64_t)input.programs.count);
    LIST_EACH (record, cache->merged)
        add_record(record, json_add_object(merged, NULL));
    json_add_integer(request->answer, "topo_used", (int64_t)cache->used_bytes);
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++)
        json_add_string(request->answer, format_string(arena, "%s_hex", IMAGE_NAMES[kind]),
                        bytes_to_hex(arena, topo_image(arena, cache, kind, 0, 0).bytes));
}

static ImageKind request_image(Request *request) {
    const char *name =
        json_string_or(request->arena, request->name, request->json, "image", IMAGE_NAMES[IMAGE_TOPO]);
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++)
        if (same_word(name, IMAGE_NAMES[kind]))
            return kind;
    fail(request->arena, "%s: \"image\" must be topo, bin or ready", request->name);
}

static void add_field(const Image *image, const ImageField *field, Json json) {
    json_add_integer(json, "offset", (int64_t)field->offset);
    json_add_integer(json, "size", (int64_t)field->size);
    json_add_string(json, "hex",
                    bytes_to_hex(json.arena, (Bytes){image->bytes.data + field->offset,
                                                     (size_t)MIN(field->size, MAX_FIELD_HEX_BYTES)}));
    json_add_string(json, "part", field->part);
    json_add_string(json, "name", field->name);
    json_add_string(json, "value", field->value);
    if (field->is_virtual)
        json_add_bool(json, "is_virtual", true);
}

static void explain_image(Request *request) {
    Arena *arena = request->arena;
    const TaskModel *model = request_analysis(request, "analysis")->tasks;
    if (!model || !model->topo)
        fail(arena, "%s: the analysis is not of a task graph", request->name);
    uint64_t from = json_count_or(arena, request->name, request->json, "offset", 0, UINT32_MAX);
    uint64_t to = from + json_count_or(arena, request->name, request->json, "bytes", DEFAULT_WINDOW_BYTES,
                                       MAX_WINDOW_BYTES);
    Image image = topo_image(arena, model->topo, request_image(request), from, to);
    json_add_integer(request->answer, "size", (int64_t)image.bytes.size);
    if (image.first_virtual_offset)
        json_add_integer(request->answer, "first_virtual_offset", (int64_t)image.first_virtual_offset);
    Json fields = json_add_array(request->answer, "fields");
    LIST_EACH (field, image.fields)
        add_field(&image, field, json_add_object(fields, NULL));
    if (json_bool_or(arena, request->name, request->json, "whole", false))
        json_add_string(request->answer, "hex", bytes_to_hex(arena, image.bytes));
}

const RequestType topo_cache_requests[] = {{"topo_cache", topo_cache}, {"topo_image", explain_image}, {0}};
