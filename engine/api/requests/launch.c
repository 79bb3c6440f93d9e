// The launch as its editor shows it (docs/launch.md).
#include "analysis/kernel/launch.h"
#include "api/session.h"
#include "arguments/tiling_struct.h"

static void fields_to_json(const LaunchSurvey *survey, Json fields) {
    LIST_EACH (field, survey->fields) {
        Json entry = json_add_object(fields, NULL);
        json_add_string(entry, "place", field->place);
        json_add_string(entry, "name", field->name);
        json_add_string(entry, "type", scalar_name(field->annotation.type));
        json_add_bool(entry, "type_guessed", field->is_type_guessed);
        json_add_string(entry, "value", field->value);
        json_add_string(entry, "decides", survey_decision_text(fields.arena, survey, field));
        json_add_bool(entry, "assumed", field->is_assumed);
        json_add_bool(entry, "used", field->decides != NULL);
        json_add_bool(entry, "matters", field->matters);
    }
}

static void buffers_to_json(const LaunchSurvey *survey, Json buffers) {
    uint32_t tiling = launch_tiling_place(survey->launch).area;
    for (size_t area = ARGUMENT_BLOCK + 1; area < survey->launch->areas.count; area++) {
        Json entry = json_add_object(buffers, NULL);
        json_add_string(entry, "name", survey->launch->areas.items[area].tensor.name);
        tensor_write_members(&survey->launch->areas.items[area].tensor, entry);
        json_add_bool(entry, "is_tiling", area == tiling);
        json_add_bool(entry, "read", survey->areas[area].is_read);
        json_add_bool(entry, "written", survey->areas[area].is_written);
    }
}

static void types_to_json(Json names) {
    for (DataType type = TYPE_NONE + 1; type < TYPE_COUNT; type++)
        json_add_string(names, NULL, type_numpy_name(type));
}

static void kernels_to_json(const Analysis *analysis, const KernelModel *model, Json kernels) {
    KernelChoices choices = kernel_choices(kernels.arena, model->file);
    LIST_EACH (choice, choices) {
        Subject subject = {.input = analysis->subject.input, .name = (*choice)->name};
        Json entry = json_add_object(kernels, NULL);
        json_add_string(entry, "subject", subject_id(kernels.arena, &subject));
        json_add_string(entry, "title", kernel_title(kernels.arena, *choice));
        if ((*choice)->has_tiling_key)
            json_add_string(entry, "tiling_key",
                            scalar_text(kernels.arena, (*choice)->tiling_key, SCALAR_U64));
    }
}

// M, N and K are the three words after the first.
static void matmul_to_json(const LaunchArea *area, uint32_t cube_offset, Json shape) {
    for (uint32_t i = 1; i <= 3; i++) {
        FieldAnnotation size = {cube_offset + 4 * i, SCALAR_I32};
        bool is_there = size.offset + 4 <= area->bytes.count;
        Json entry = json_add_object(shape, NULL);
        json_add_string(entry, "value",
                        is_there ? scalar_text(shape.arena, launch_annotation_value(area, &size), size.type)
                                 : "");
        json_add_bool(entry, "assumed", !is_there || launch_any_assumed(area, size.offset, 4));
    }
}

// A chip that we chose is left out, so that it is still called assumed when the file is opened again.
static void saved_to_json(const Analysis *analysis, const Launch *edited, Json json) {
    const KernelModel *model = analysis->kernel;
    Launch launch = *edited;
    launch.kernel = model->kernel->name;
    launch.chip = json_get(analysis->setup, "chip")
                      ? chip_find(json_get(analysis->setup, "chip")->valuestring)
                      : launch.chip;
    launch_to_json(&launch, json);
}

static void describe_launch(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const EditedLaunch *edited = analysis_edited_launch(request->arena, analysis);
    if (!edited)
        fail(request->arena, "%s is no kernel that can be run, so it has no launch", analysis->subject.title);
    const Launch *launch = edited->survey.launch, *found = analysis_found_launch(request->arena, analysis);
    Json answer = request->answer;
    kernels_to_json(analysis, analysis->kernel, json_add_array(answer, "kernels"));
    fields_to_json(&edited->survey, json_add_array(answer, "fields"));
    buffers_to_json(&edited->survey, json_add_array(answer, "buffers"));
    types_to_json(json_add_array(answer, "dtypes"));
    uint32_t tiling = launch_tiling_place(launch).area;
    json_add_bool(answer, "takes_tiling", tiling != NONE);
    if (edited->cube_offset != NONE && tiling != NONE)
        matmul_to_json(&launch->areas.items[tiling], edited->cube_offset, json_add_array(answer, "matmul"));
    saved_to_json(analysis, launch, json_add_object(answer, "launch"));
    if (found)
        launch_to_json(found, json_add_object(answer, "found"));
}

static const char *string_member(Request *request, const char *key, const char *fallback) {
    return json_string_or(request->arena, request->name, request->json, key, fallback);
}

// The kernel is that of an analysis, or is described by its name and its tiling key.
static StructQuery query_of(Request *request) {
    const KernelModel *model =
        json_get(request->json, "analysis") ? request_analysis(request, "analysis")->kernel : NULL;
    StructQuery query = struct_query(string_member(request, "type", NULL), model ? model->kernel : NULL);
    query.kernel = string_member(request, "kernel", query.kernel);
    query.has_tiling_key |= json_get(request->json, "tiling_key") != NULL;
    query.tiling_key = json_count_or(request->arena, request->name, request->json, "tiling_key",
                                     query.tiling_key, UINT64_MAX);
    return query;
}

static const char *header_text(Request *request) {
    return json_required_string(request->arena, request->name, request->json, "text");
}

static void list_structs(Request *request) {
    json_add_strings(
        request->answer, "structs",
        tiling_struct_names(request->arena, string_member(request, "name", "struct"), header_text(request)));
}

static void read_struct(Request *request) {
    TilingStruct type = tiling_struct_read(request->arena, string_member(request, "name", "struct"),
                                           header_text(request), query_of(request));
    json_add_string(request->answer, "type", type.name);
    json_add_string(request->answer, "note", type.note);
    json_add_integer(request->answer, "bytes", type.size);
    Json fields = json_add_array(request->answer, "fields");
    LIST_EACH (member, type.members) {
        Json entry = json_add_object(fields, NULL);
        json_add_string(entry, "name", member->name);
        json_add_string(entry, "type", scalar_name(member->type));
        json_add_integer(entry, "offset", member->offset);
    }
}

const RequestType launch_requests[] = {
    {"launch", describe_launch}, {"tiling_struct", read_struct}, {"tiling_structs", list_structs}, {0}};
