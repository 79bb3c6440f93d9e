// Reads the setup's `data` before the kernel runs, and afterwards holds its results against those expected.
#include "analysis/kernel/values.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "report/values_json.h"

#include <math.h>

enum { REPORTED_STEPS = 12, ORIGIN_STEPS = 6, FOLLOWED_TENSORS = 4 };

// Why one tensor is wrong. Only the first few have a trail, since each repeats the run.
typedef struct {
    WrongValues wrong;
    Strings pattern;
    bool is_followed;
    Trail trail; // of its first wrong element
} Explanation;

typedef struct {
    const char *sentence;
    Trail trail;
} NonFinite;

typedef struct CheckedResults {
    ResultChecks checks;
    LIST(Explanation) explanations;
    LIST(NonFinite) non_finite;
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

bool analysis_reads_array(const Analysis *analysis, const Input *input) {
    for (size_t i = 0; analysis->data && i < analysis->data->tensors.count; i++) {
        const Array *array = analysis->data->tensors.items[i].array;
        if (array && text_equals(array->tensor.name, input->path))
            return true;
    }
    return false;
}

static const Explanation *explanation_of(const CheckedResults *results, uint32_t area) {
    LIST_EACH (explanation, results->explanations)
        if (explanation->wrong.check->area == area)
            return explanation;
    return NULL;
}

const WrongValues *analysis_wrong_values(const Analysis *analysis, size_t buffer) {
    const Explanation *explanation =
        analysis->results ? explanation_of(analysis->results, (uint32_t)buffer + 1) : NULL;
    return explanation ? &explanation->wrong : NULL;
}

static void add_finding(Analysis *analysis, const Explanation *explanation) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    const ResultCheck *check = explanation->wrong.check;
    const Mismatch *mismatch = &check->mismatch;
    const uint32_t width = type_bits(check->tensor.type);
    Finding finding = {
        .rule = "wrong-values",
        .severity = SEVERITY_ERROR,
        .message = say(arena, "%s of the %s elements of %s are not as expected. At worst, %s.",
                       grouped(arena, mismatch->wrong), grouped(arena, mismatch->elements),
                       check->tensor.name, result_worst_text(arena, check)),
        .count = mismatch->wrong,
        .tensor = {check->tensor.name, (int64_t)(explanation->wrong.first * width / 8), divide_up(width, 8)}};
    if (explanation->trail.steps.count) {
        const TrailStep *step = explanation->trail.steps.items;
        uint32_t event = kernel_event_at(model, (Place){step->place.trace, step->place.position});
        LIST_ADD(arena, finding.addresses,
                 (uint32_t)program_address(model->program, place_op(model->run, step->place)->code_index));
        if (event != NONE)
            LIST_ADD(arena, finding.events, event);
        finding.source = step_source(arena, analysis, step);
    }
    LIST_ADD(arena, analysis->findings, finding);
}

// A sweep needs only the verdict, and each trail repeats the run.
static bool wants_trails(const Analysis *analysis) {
    return !text_equals(cJSON_GetStringValue(json_get(analysis->setup, "checks")), "faults");
}

static void explain(Analysis *analysis, CheckedResults *results, const ResultCheck *check) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    Explanation explanation = {wrong_values_find(arena, model, check),
                               .is_followed =
                                   results->explanations.count < FOLLOWED_TENSORS && wants_trails(analysis)};
    explanation.pattern = wrong_values_pattern(arena, model, &explanation.wrong);
    if (explanation.is_followed)
        explanation.trail = trail_follow(
            arena, model, element_trail_start(model, check->area, explanation.wrong.first), REPORTED_STEPS);
    LIST_ADD(arena, results->explanations, explanation);
    add_finding(analysis, &explanation);
}

// The worst of the floats in the buffers that were written, but for scratch space.
static NumberClass worst_result(const KernelModel *model, uint32_t *worst_area, uint64_t *element) {
    NumberClass worst = NUMBER_FINITE;
    for (uint32_t area = ARGUMENT_BLOCK + 1; area < model->launch->areas.count; area++) {
        const GlobalBuffer *buffer = &model->run->values->global.buffers.items[area - 1];
        const Tensor *tensor = &model->launch->areas.items[area].tensor;
        uint64_t index;
        if (!buffer->bytes || !type_bytes(tensor->type) || tensor_is_workspace(tensor))
            continue;
        NumberClass found =
            worst_number(buffer->bytes, tensor->type,
                         MIN(buffer->written_end, buffer->size) / type_bytes(tensor->type), &index);
        if (found > worst)
            worst = found, *worst_area = area, *element = index;
    }
    return worst;
}

// An infinity may vanish again, as in 1 / inf, so wrong values are reason enough to look.
static void find_origins(Analysis *analysis, CheckedResults *results) {
    Arena *arena = analysis->arena;
    const KernelModel *model = analysis->kernel;
    uint32_t area = 0;
    uint64_t element = 0;
    NumberClass worst = worst_result(model, &area, &element);
    if (!worst && !results->explanations.count)
        return;
    TrailStart origins[NUMBER_CLASSES];
    find_non_finite(arena, model, origins);
    for (NumberClass kind = NUMBER_INFINITE; kind < NUMBER_CLASSES; kind++) {
        if (origins[kind].space) {
            const char *sentence =
                kind == NUMBER_NAN
                    ? say(arena, "This is the first instruction that makes NaN from operands with none.")
                    : say(arena, "This is the first instruction that makes infinity from finite operands.");
            LIST_ADD(arena, results->non_finite,
                     (NonFinite){sentence, trail_follow(arena, model, origins[kind], ORIGIN_STEPS)});
        } else if (kind == worst) {
            Tensor tensor = kernel_result_tensor(model, area);
            const char *sentence =
                say(arena, "%s is not finite, and no vector or cube instruction was seen to make it so.",
                    tensor_element_name(arena, &tensor, element));
            LIST_ADD(
                arena, results->non_finite,
                (NonFinite){sentence, trail_follow(arena, model, element_trail_start(model, area, element),
                                                   REPORTED_STEPS)});
        }
    }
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
            explain(analysis, results, check);
    if (model->outcome == OUTCOME_ENDS && wants_trails(analysis))
        find_origins(analysis, results);
    analysis->results = results;
}

static void report_check(const Analysis *analysis, const ResultCheck *check, Json json) {
    result_check_to_json(check, json);
    json_add_string(json, "file", analysis->kernel->data->areas[check->area].expected->array->tensor.name);
    const Explanation *explanation = explanation_of(analysis->results, check->area);
    if (!explanation)
        return;
    const WrongValues *wrong = &explanation->wrong;
    json_add_strings(json, "pattern", explanation->pattern);
    json_add_strings(json, "sketch", wrong_values_sketch(json.arena, wrong));
    if (!explanation->is_followed)
        return;
    Json first = json_add_object(json, "first");
    json_add_string(
        first, "sentence",
        say(json.arena, "%s is %s, and not %s", tensor_element_name(json.arena, &check->tensor, wrong->first),
            element_text(json.arena, array_element(wrong->got, check->tensor.type, wrong->first),
                         check->tensor.type),
            element_text(json.arena, array_element(wrong->expected, wrong->expected_type, wrong->first),
                         wrong->expected_type)));
    trail_to_json(analysis, &explanation->trail, first);
}

static void report(const Analysis *analysis, Json json) {
    if (!analysis->results)
        return;
    Json values = json_add_object(json, "values");
    values_to_json(analysis->kernel, values);
    Json expected = json_add_array(values, "expected"), origins = json_add_array(values, "non_finite");
    LIST_EACH (check, analysis->results->checks)
        report_check(analysis, check, json_add_object(expected, NULL));
    LIST_EACH (origin, analysis->results->non_finite) {
        Json entry = json_add_object(origins, NULL);
        json_add_string(entry, "sentence", origin->sentence);
        trail_to_json(analysis, &origin->trail, entry);
    }
}

const Stage values_stage = {.analyse = check_results, .report = report};
