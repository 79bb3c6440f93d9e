// Reads the setup's `data` before the kernel runs, and afterwards holds its results against those expected.
#include "analysis/analysis.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "report/values_json.h"

#include <math.h>

typedef struct CheckedResults {
    ResultChecks checks;
} CheckedResults;

static const JsonMember GIVEN_MEMBERS[] = {{"file", "path array"}, {"dtype", "type data_type"},
                                           {"shape", "dims size"}, {"low", "min"},
                                           {"high", "max"},        {0}};

// The latest of that path. A file that was not added as an array is read as one now.
static const Array *array_named(Analysis *analysis, const char *path) {
    for (size_t i = analysis->inputs.count; i-- > 0;) {
        const Input *input = analysis->inputs.items[i];
        if (text_equals(input->path, path))
            return input_is(input, "array") ? input->parsed
                                            : array_of_file(analysis->arena, input->path, input->bytes);
    }
    fail(analysis->arena, "data: there is no array or file named \"%.200s\"", path);
}

static GivenTensor read_given(Analysis *analysis, DataUse use, const char *port, uint32_t place,
                              const cJSON *json) {
    Arena *arena = analysis->arena;
    GivenTensor given = {use, port, place};
    const char *file = cJSON_GetStringValue(json);
    if (!file && !cJSON_IsObject(json))
        fail(arena, "data: %s must be the name of an array, or an object", port);
    if (!file) {
        json_check_members(arena, port, json, GIVEN_MEMBERS);
        tensor_read_edit(arena, port, json, &given.stated);
        file = json_string_or(arena, port, json, "file", NULL);
        given.range = (DrawnRange){json_number_or(arena, port, json, "low", NAN),
                                   json_number_or(arena, port, json, "high", NAN)};
        given.has_range = json_get(json, "low") || json_get(json, "high");
    }
    if (given.has_range && (file || use != DATA_INPUT))
        fail(arena, "%s is not drawn at random, so it takes no range", port);
    if (given.has_range &&
        !(given.range.low < given.range.high && isfinite(given.range.high - given.range.low)))
        fail(arena, "%s: a range needs a low end, and a high one above it", port);
    if (use != DATA_INPUT && (use == DATA_EXPECTED) != (file != NULL))
        fail(arena, "data: %s: what is expected needs a file, and an output takes none", port);
    given.array = file ? array_named(analysis, file) : NULL;
    return given;
}

static void read_tensors(Analysis *analysis, const cJSON *json, const char *key, DataUse use,
                         KernelData *data) {
    Arena *arena = analysis->arena;
    const cJSON *tensors = json_get(json, key);
    if (tensors && !cJSON_IsObject(tensors))
        fail(arena, "data: \"%s\" must be an object with a member for each tensor", key);
    JSON_EACH (member, tensors) {
        uint32_t place = 0;
        for (const cJSON *item = cJSON_IsArray(member) ? member->child : member; item;
             item = item == member ? NULL : item->next) {
            if (data->tensors.count == 3 * (size_t)LIMIT_BUFFERS)
                fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d buffers", "data",
                        LIMIT_BUFFERS);
            LIST_ADD(arena, data->tensors, read_given(analysis, use, member->string, place++, item));
        }
    }
}

static double read_tolerance(Arena *arena, const cJSON *json, const char *key) {
    double tolerance = json_number_or(arena, "data", json, key, -1);
    if (json_get(json, key) && !(tolerance >= 0 && isfinite(tolerance)))
        fail(arena, "data: \"%s\" cannot be negative", key);
    return tolerance;
}

static void read_data(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const cJSON *json = json_get(analysis->setup, "data");
    if (!json)
        return;
    if (!cJSON_IsObject(json))
        fail(arena, "setup: \"data\" must be an object");
    if (!same_word(analysis->subject.source->kind, "kernel"))
        fail(arena, "%s is no kernel, so it cannot run on tensors", analysis->subject.title);
    KernelData *data = NEW(arena, KernelData);
    read_tensors(analysis, json, "inputs", DATA_INPUT, data);
    read_tensors(analysis, json, "outputs", DATA_OUTPUT, data);
    read_tensors(analysis, json, "expect", DATA_EXPECTED, data);
    data->draws_all = json_get(json, "seed");
    data->seed = json_count_or(arena, "data", json, "seed", 0, UINT32_MAX);
    data->saturates = json_bool_or(arena, "data", json, "saturate", false);
    data->tolerance = (Tolerance){read_tolerance(arena, json, "rtol"), read_tolerance(arena, json, "atol")};
    analysis->data = data;
}

const Stage data_stage = {.analyse = read_data};

static void note_short_array(Analysis *analysis, uint32_t area, const GivenTensor *given) {
    Arena *arena = analysis->arena;
    Tensor tensor = analysis->kernel->launch->areas.items[area].tensor;
    if (!given || !given->array || !tensor.type)
        return;
    tensor.type = data_array_type(given, tensor.type);
    if (given->array->bytes.size >= tensor_byte_count(&tensor))
        return;
    if (given->use == DATA_INPUT)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "%s fills only the start of %s. The rest is zeros.", given->array->tensor.name,
                     tensor.name));
    else
        analysis_note_gap(analysis, say(arena, "%s covers only the start of %s. The rest was not compared.",
                                        given->array->tensor.name, tensor.name));
}

static void add_finding(Analysis *analysis, const ResultCheck *check) {
    Arena *arena = analysis->arena;
    const Mismatch *mismatch = &check->mismatch;
    LIST_ADD(arena, analysis->findings,
             (Finding){.rule = "wrong-values",
                       .severity = SEVERITY_ERROR,
                       .message = say(arena, "%s of the %s elements of %s are not as expected. At worst, %s.",
                                      grouped(arena, mismatch->wrong), grouped(arena, mismatch->elements),
                                      check->tensor.name, result_worst_text(arena, check)),
                       .count = mismatch->wrong});
}

static void check_results(Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (analysis->data && !kernel_values(model))
        analysis_note_gap(analysis, say(analysis->arena, "No values were computed."));
    if (!kernel_values(model))
        return;
    CheckedResults *results = NEW(analysis->arena, CheckedResults);
    if (model->outcome == OUTCOME_ENDS)
        results->checks = results_against_expected(analysis->arena, model);
    for (uint32_t area = ARGUMENT_BLOCK + 1; area < model->launch->areas.count; area++) {
        note_short_array(analysis, area, model->data->areas[area].input);
        note_short_array(analysis, area, model->data->areas[area].expected);
    }
    LIST_EACH (check, results->checks)
        if (check->mismatch.wrong)
            add_finding(analysis, check);
    analysis->results = results;
}

static void report(const Analysis *analysis, Json json) {
    if (analysis->results)
        values_to_json(analysis->kernel, analysis->results->checks, json_add_object(json, "values"));
}

const Stage values_stage = {.analyse = check_results, .report = report};
