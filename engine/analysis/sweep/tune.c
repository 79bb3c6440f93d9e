#include "analysis/sweep/tune.h"

#include "analysis/kernel/launch.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "explain/floor.h"
#include "report/values_json.h"

void tuning_require_sound(Arena *arena, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    const char *error = sweep_first_error(analysis);
    if (!error && !model && analysis->incomplete.count)
        error = analysis->incomplete.items[0];
    if (error)
        fail(arena, "only a sound launch can be tuned, and this one is not: %s", error);
    if (!model || !model->timing)
        fail(arena, "%s is no timed kernel", analysis->subject.title);
    if (model->outcome != OUTCOME_ENDS || run_written_bytes(model->run) == 0)
        fail(arena, "only a launch that ends and writes its output can be tuned");
    if (model->timing->unknown_ops || !sweep_global_check(arena, analysis)->has_coverage)
        fail(arena, "this launch cannot be tuned, because its time or the bytes that it writes are not known "
                    "in full");
}

static TuneAxis blocks_axis(const Analysis *analysis) {
    return (TuneAxis){"blocks", true, analysis->kernel->launch->blocks, UINT16_MAX};
}

// False unless it holds a whole number that is not negative.
static bool read_field(const Launch *launch, FieldPlace place, TuneAxis *axis) {
    const LaunchArea *area = &launch->areas.items[place.area];
    unsigned size = scalar_bytes(place.annotation.type);
    if (scalar_is_float(place.annotation.type) || place.annotation.offset + size > area->bytes.count)
        return false;
    axis->present = launch_annotation_value(area, &place.annotation);
    axis->most = MIN(bits(UINT64_MAX, 8 * size - 2, 0), (uint64_t)1 << 48);
    return axis->present <= axis->most;
}

static TuneAxis read_axis(Arena *arena, const Analysis *analysis, const EditedLaunch *edited,
                          const char *where, const cJSON *json) {
    const SweepAxis *swept = sweep_read(arena, analysis, where, json).axes.items;
    TuneAxis axis = swept->kind == AXIS_BLOCKS ? blocks_axis(analysis) : (TuneAxis){swept->field};
    if (swept->kind == AXIS_DIMENSION || swept->kind == AXIS_ATTRIBUTE)
        fail(arena, "%s changes the work itself, so it can be swept but not tuned", axis.field);
    const Launch *launch = edited->survey.launch;
    if (!axis.is_blocks &&
        !read_field(launch, launch_find_field(arena, launch, edited->cut_off, axis.field), &axis))
        fail(arena, "%s holds no count, so it can be swept but not tuned", axis.field);
    for (size_t i = 0; json_get(json, "values") && i < swept->values.count; i++) {
        uint64_t value;
        if (!parse_integer(swept->values.items[i], &value) || value > (uint64_t)1 << 48)
            fail(arena, "\"%s\" is no count, so %s cannot be tuned with it", swept->values.items[i],
                 axis.field);
        LIST_ADD(arena, axis.allowed, value);
    }
    return axis;
}

static bool has_word(const char *text, const char *word) {
    return word_in(text, word) != NULL;
}

static bool is_size_of_tensor(const Run *run, uint64_t value) {
    LIST_EACH (tensor, run->buffers) {
        uint64_t elements = 1;
        for (uint32_t i = 0; i < tensor->shape.rank; i++) {
            elements *= (uint64_t)tensor->shape.sizes[i];
            if (value == (uint64_t)tensor->shape.sizes[i] ||
                (value == elements && i + 1 == tensor->shape.rank))
                return true;
        }
    }
    return false;
}

// A field that describes the tensors gives other numbers when it changes, and may still fill the output.
static bool divides_work(const Run *run, const SurveyedField *field, uint64_t value) {
    const char *name = field->annotation.name;
    if (!name)
        return !is_size_of_tensor(run, value);
    return MATCHES_ANY(has_word, name, "tile", "block", "core", "base", "loop", "chunk", "split", "buffer",
                       "ubsize", "ub_size", "ubfactor", "ub_factor") &&
           !word_in(name, "total") && !same_word(name, "blocks");
}

static void choose_axes(Arena *arena, Tuning *tuning, const LaunchSurvey *survey) {
    const Run *run = tuning->analysis->kernel->run;
    if (!run->is_call)
        LIST_ADD(arena, tuning->axes, blocks_axis(tuning->analysis));
    Names taken = {0};
    LIST_EACH (field, survey->fields) {
        TuneAxis axis = {names_find(&taken, field->name) == NONE ? field->name : field->place};
        names_add(arena, &taken, field->name);
        if (field->matters && tuning->axes.count < MAX_SWEEP_AXES &&
            read_field(survey->launch, (FieldPlace){field->area, field->annotation}, &axis) &&
            axis.present > 0 && divides_work(run, field, axis.present))
            LIST_ADD(arena, tuning->axes, axis);
    }
}

Tuning tuning_read(Arena *arena, const Analysis *analysis, const char *where, const cJSON *request) {
    tuning_require_sound(arena, analysis);
    Tuning tuning = {analysis, .baseline.cycles = analysis->kernel->timing->schedule->cycles};
    const EditedLaunch *edited = analysis_edited_launch(arena, analysis);
    JSON_EACH (json, json_array_or_null(arena, where, request, "vary")) {
        if (tuning.axes.count == MAX_SWEEP_AXES)
            fail_as(arena, FAILURE_LIMIT, "a sweep may vary at most %d things", MAX_SWEEP_AXES);
        TuneAxis axis = read_axis(arena, analysis, edited, where, json);
        LIST_EACH (other, tuning.axes)
            if (text_equals(other->field, axis.field))
                fail(arena, "%s is varied twice", axis.field);
        LIST_ADD(arena, tuning.axes, axis);
    }
    if (tuning.axes.count == 0)
        choose_axes(arena, &tuning, &edited->survey);
    if (tuning.axes.count == 0)
        fail(arena, "this launch has no block count and no field to tune");
    for (size_t i = 0; i < tuning.axes.count; i++)
        tuning.baseline.values[i] = tuning.axes.items[i].present;
    return tuning;
}

static const char *new_warning(const Analysis *baseline, const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings) {
        bool is_new = finding->severity == SEVERITY_WARNING;
        LIST_EACH (old, baseline->findings)
            is_new = is_new && !text_equals(old->rule, finding->rule);
        if (is_new)
            return finding->message;
    }
    return NULL;
}

static bool repeats_work(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (text_equals(finding->rule, "duplicate-work"))
            return true;
    return false;
}

// A shorter sum fills the same output with other numbers. Without inputs, what was read and how much was
// computed stand in for them.
static const char *other_result(Arena *arena, const Analysis *baseline, const Analysis *analysis) {
    const double least_read = 0.99, least_work = 0.75; // a tail's padding and each tile's set-up may go
    const Run *run = baseline->kernel->run;
    const Floor *was = baseline->floor, *is = analysis->floor;
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Tensor *tensor = &run->buffers.items[i];
        uint64_t size;
        double needed =
            tensor_size(tensor, &size) ? MIN((double)size, was->read_bytes[i]) : was->read_bytes[i];
        if (is->read_bytes[i] < least_read * needed && !launch_gives_bytes(baseline->kernel->launch, tensor))
            return say(arena, "It reads less of %s than the given launch.", tensor->name);
    }
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (is->work_cycles[kind] < least_work * was->work_cycles[kind] && !repeats_work(baseline))
            return say(arena, "It computes less than the given launch.");
    return NULL;
}

static bool has_inputs(const KernelModel *model) {
    for (size_t area = 0; kernel_values(model) && area < model->launch->areas.count; area++)
        if (model->data->options.contents[area].size)
            return true;
    return false;
}

static const char *other_values(Arena *arena, const KernelModel *baseline, const KernelModel *model) {
    const char *unmatched;
    ResultChecks checks = results_against_run(arena, model, baseline, &unmatched);
    LIST_EACH (check, checks)
        if (check->mismatch.wrong)
            return say(arena, "It computes other values than the given launch: %s.",
                       result_worst_text(arena, check));
    return unmatched ? say(arena, "Its %s has another type or size than that of the given launch.", unmatched)
                     : NULL;
}

const char *tuning_objection(Arena *arena, const Analysis *baseline, const SweepPoint *point) {
    if (point->problem)
        return point->problem;
    const Analysis *analysis = point->analysis;
    if (point->timed->outcome != OUTCOME_ENDS)
        return say(arena, "It does not end, or runs many times as long as the given launch.");
    if (analysis->incomplete.count > (baseline->checks ? baseline->incomplete.count : 0))
        return LIST_LAST(analysis->incomplete);
    if (point->timed->timing->unknown_ops || !sweep_global_check(arena, analysis)->has_coverage ||
        point->timed->run->buffers.count != baseline->kernel->run->buffers.count)
        return say(arena, "Its time or the bytes that it writes are not known in full.");
    const char *warning = new_warning(baseline, analysis);
    if (warning)
        return warning;
    return has_inputs(baseline->kernel) ? other_values(arena, baseline->kernel, analysis->kernel)
                                        : other_result(arena, baseline, analysis);
}
