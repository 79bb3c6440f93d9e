// The setup that a review carries: the members that its kind of subject reads, and no path.
#include "analysis/fusion/scope.h"
#include "analysis/kernel/launch.h"
#include "analysis/operator/operator.h"
#include "review/json_filter.h"
#include "review/options_filter.h"
#include "share/packing.h"

static const char *const CONSTANTS[] = {"constants", NULL};

static const struct {
    const char *source;
    JsonFilter filter;
} SETUPS[] = {
    {"kernel",
     {STRING_LIST("chip", "set", "instruction_limit", "folding", "what_if", "checks", "mhz"),
      .numbers = STRING_LIST("constants", "zoom")}},
    {"measured", {STRING_LIST("chip", "set", "mhz", "launch_group"), .numbers = CONSTANTS}},
    {"fusion", {STRING_LIST("chip", "set", "instruction_limit"), .numbers = CONSTANTS}},
    {"tasks",
     {STRING_LIST("chip", "leaf", "time_source", "merge_threshold", "cube_cores", "vector_cores", "scheduler",
                  "count", "setup_cycles", "poll_cycles", "edge_cycles", "dispatch_cycles",
                  "ticks_per_microsecond")}},
};

// --- Kernels

static const JsonFilter EDITS = {
    STRING_LIST("tiling", "matmul", "blocks", "blocks_assumed", "l2", "mhz", "busy_cores", "cube", "vector"),
    .tables = STRING_LIST("values", "branches")};
static const JsonFilter TENSOR_EDITS = {STRING_LIST("dtype", "shape", "role"), .is_keyed = true};

static const cJSON *edits_of(const ReviewPacking *packing) {
    return json_get(packing->analysis->setup, "edits");
}

// From the setup or from a file, before it was completed and edited; NULL if there is none.
static const Launch *given_launch(const ReviewPacking *packing) {
    const cJSON *json = json_get(packing->analysis->setup, "launch");
    if (json)
        return launch_from_json(packing->arena, "launch", json);
    const Input *file = analysis_launch_file(packing->analysis);
    return file ? file->parsed : NULL;
}

// The vendor's launch states no arguments until its tiling data is added.
bool has_given_arguments(const ReviewPacking *packing) {
    const Launch *launch = given_launch(packing);
    return launch && launch->has_arguments && (!launch->tiling_file || json_get(edits_of(packing), "tiling"));
}

bool can_carry_given_launch(const ReviewPacking *packing) {
    if (packing->analysis->operator_run || json_get(packing->analysis->setup, "shapes"))
        return carries_operator(packing);
    return !analysis_tiling_file(packing->analysis) &&
           (packing->with_source || !json_get(edits_of(packing), "struct"));
}

static void expose_arguments(ReviewPacking *packing, const Launch *launch) {
    LIST_EACH (area, launch->areas)
        expose_data_paths(packing->arena, &packing->contents.exposures, "launch",
                          (Bytes){area->bytes.items, area->bytes.count});
}

cJSON *packed_launch(ReviewPacking *packing, const Launch *launch) {
    Arena *arena = packing->arena;
    Launch *copy = launch_copy(arena, launch);
    copy->kernel = copy->kernel ? redact(packing->redactor, arena, copy->kernel) : NULL;
    LIST_EACH (area, copy->areas) {
        area->tensor.name = redact(packing->redactor, arena, area->tensor.name);
        LIST_EACH (annotation, area->annotations)
            annotation->name = annotation->name ? redact(packing->redactor, arena, annotation->name) : NULL;
    }
    expose_arguments(packing, copy);
    Json json = json_new_object(arena);
    launch_to_json(copy, json);
    if (!copy->has_arguments)
        cJSON_DetachItemFromObject(json.node, "args");
    return json.node;
}

static void add_file_name(Json packed, const cJSON *given, const char *key) {
    const char *path = cJSON_GetStringValue(json_get(given, key));
    json_add_string(packed, key, path ? base_name(path) : NULL);
}

static void add_edits(ReviewPacking *packing, Json setup) {
    const cJSON *given = edits_of(packing);
    if (!given)
        return;
    Json edits = json_add_object(setup, "edits");
    json_add_filtered(edits, packing->redactor, &EDITS, given);
    if (json_get(given, "tensors"))
        json_add_filtered(json_add_object(edits, "tensors"), packing->redactor, &TENSOR_EDITS,
                          json_get(given, "tensors"));
    add_file_name(edits, given, "tiling_name");
    if (packing->with_source) {
        json_add_copy(edits, "struct", json_get(given, "struct"));
        // A struct without this member is taken for one of version 0.1.0.
        if (json_get(given, "struct"))
            json_add_string(edits, "struct_type",
                            json_string_or(edits.arena, "edits", given, "struct_type", ""));
        add_file_name(edits, given, "struct_name");
    }
    if (packing->model)
        expose_arguments(packing, packing->model->launch);
}

// The final launch has the struct's names and types as its annotations, so the header need not travel.
static void add_launch(ReviewPacking *packing, Json setup) {
    bool is_final = packing->method.has_final_launch;
    const Launch *source = is_final ? packing->model->launch : given_launch(packing);
    if (source) {
        Launch launch = *source;
        launch.kernel = launch.kernel ? packing->model->kernel->name : NULL;
        launch.has_arguments = is_final ? launch.has_arguments : has_given_arguments(packing);
        json_add_copy(setup, "launch", packed_launch(packing, &launch));
    }
    if (!is_final)
        add_edits(packing, setup);
}

static const cJSON *with_operator(ReviewPacking *packing, Json setup) {
    const OperatorRun *run = packing->analysis->operator_run;
    json_add_copy(setup, "launch", run->conditions->shapes);
    json_add_copy(setup, "shapes", run->overrides);
    add_edits(packing, setup);
    Subject subject = {.input = run->library_file, .name = run->definition->name};
    json_add_string(setup, "subject", carried_subject_id(packing, &subject));
    return setup.node;
}

// --- SuperKernels

static const JsonFilter SCOPE = {STRING_LIST("path", "release", "stream", "microseconds"),
                                 .numbers = STRING_LIST("costs")};

const Input *options_file(const ReviewPacking *packing) {
    const Analysis *analysis = packing->analysis;
    const Fusion *fusion = packing->analysis->fusion;
    if (!fusion || fusion->options->compiled || json_get(json_get(analysis->setup, "fusion"), "options"))
        return NULL;
    return inputs_nearest(analysis->inputs, "fusion-options", analysis->subject.input);
}

const char *packed_options(ReviewPacking *packing, const char *text) {
    if (packing->with_source)
        return text;
    const char *options = options_filter(packing->redactor, packing->analysis->fusion->options, text);
    expose_paths(packing->arena, &packing->contents.exposures, "options", options);
    return options;
}

static const char *carried_kernel_id(const ReviewPacking *packing, Subjects open, const char *id) {
    LIST_EACH (subject, open)
        if (text_equals(subject->id, id))
            return carried_subject_id(packing, subject);
    return NULL;
}

// An entry may name its kernel by a path.
static void add_sub_kernels(ReviewPacking *packing, const cJSON *entries, Json kernels) {
    Subjects open = open_kernels(packing->arena, packing->analysis->inputs);
    const SubKernel *kernel = packing->analysis->fusion->scope.kernels.items;
    JSON_EACH (entry, entries) {
        Json packed = json_add_object(kernels, NULL);
        json_add_filtered(packed, packing->redactor, &SCOPE, entry);
        if (cJSON_IsString(entry) || json_get(entry, "kernel"))
            json_add_string(packed, "kernel", carried_kernel_id(packing, open, kernel->subject));
        kernel++;
    }
}

static void add_fusion(ReviewPacking *packing, const cJSON *given, Json fusion) {
    json_add_filtered(fusion, packing->redactor, &SCOPE, given);
    if (json_get(given, "options")) {
        WrittenOptions written = written_options(packing->arena, "fusion", given, NULL);
        json_add_string(fusion, "options", packed_options(packing, written.text));
    }
    if (json_get(given, "kernels"))
        add_sub_kernels(packing, json_get(given, "kernels"), json_add_array(fusion, "kernels"));
}

const cJSON *packed_setup(ReviewPacking *packing) {
    const Analysis *analysis = packing->analysis;
    Json setup = json_new_object(packing->arena);
    for (size_t i = 0; i < COUNT_OF(SETUPS); i++)
        if (same_word(SETUPS[i].source, analysis->subject.source->kind))
            json_add_filtered(setup, packing->redactor, &SETUPS[i].filter, analysis->setup);
    if (packing->with_tensors)
        pack_tensors(packing, setup);
    if (carries_operator(packing))
        return with_operator(packing, setup);
    if (packing->model)
        add_launch(packing, setup);
    if (packing->analysis->fusion && json_get(analysis->setup, "fusion"))
        add_fusion(packing, json_get(analysis->setup, "fusion"), json_add_object(setup, "fusion"));
    json_add_string(setup, "subject", carried_subject_id(packing, &analysis->subject));
    return setup.node;
}
