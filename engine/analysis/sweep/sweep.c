#include "analysis/sweep/sweep.h"

#include "analysis/kernel/launch.h"
#include "analysis/operator/operator.h"
#include "analysis/sweep/shapes.h"
#include "arguments/sweep_values.h"
#include "base/failure.h"
#include "base/i18n.h"

static const EditedLaunch *swept_launch(Arena *arena, const Analysis *analysis) {
    if (!analysis->kernel || !analysis->kernel->timing)
        fail(arena, "%s is no timed kernel", analysis->subject.title);
    return analysis_edited_launch(arena, analysis);
}

static Strings usual_blocks(Arena *arena, const Analysis *analysis) {
    uint32_t blocks = swept_launch(arena, analysis)->survey.launch->blocks;
    const KernelModel *model = analysis->kernel;
    bool needs_cube = model->kernel->entries[CORE_CUBE] != NONE;
    return sweep_values_of_blocks(arena, blocks, model->chip->cores[needs_cube ? CORE_CUBE : CORE_VECTOR]);
}

static Strings usual_field_values(Arena *arena, const Analysis *analysis, const char *key) {
    const EditedLaunch *edited = swept_launch(arena, analysis);
    const Launch *launch = edited->survey.launch;
    FieldPlace field = launch_find_field(arena, launch, edited->cut_off, key);
    const LaunchArea *area = &launch->areas.items[field.area];
    unsigned size = scalar_bytes(field.annotation.type);
    bool is_count =
        !scalar_is_float(field.annotation.type) && field.annotation.offset + size <= area->bytes.count;
    uint64_t most = bits(UINT64_MAX, 8 * size - 2, 0),
             value = is_count ? launch_annotation_value(area, &field.annotation) : 1;
    return sweep_values_around(arena, value <= most ? value : 1, most);
}

static Strings usual_values(Arena *arena, const Analysis *analysis, const SweepAxis *axis) {
    if (axis->kind == AXIS_BLOCKS)
        return usual_blocks(arena, analysis);
    if (axis->kind == AXIS_FIELD)
        return usual_field_values(arena, analysis, axis->field);
    double value = sweep_present_value(axis);
    if (sweep_takes_fractions(axis))
        return sweep_fractions_around(arena, value);
    return sweep_values_around(arena, value >= 0 && value <= UINT32_MAX ? (uint64_t)value : 0, UINT32_MAX);
}

static bool vary_the_same(const SweepAxis *axis, const SweepAxis *other) {
    return axis->kind == other->kind &&
           (axis->kind == AXIS_BLOCKS || text_equals(axis->field, other->field) ||
            (axis->attribute && axis->attribute == other->attribute));
}

static void add_axis(Arena *arena, Sweep *sweep, const char *where, const cJSON *json) {
    if (sweep->axes.count == MAX_SWEEP_AXES)
        fail_as(arena, FAILURE_LIMIT, "a sweep may vary at most %d things", MAX_SWEEP_AXES);
    SweepAxis axis = {text_as_plain(arena, json_required_string(arena, where, json, "field")), AXIS_BLOCKS};
    if (!same_word(axis.field, "blocks") && !sweep_find_shape_axis(arena, sweep->description, &axis))
        axis.kind = AXIS_FIELD;
    LIST_EACH (other, sweep->axes)
        if (vary_the_same(&axis, other))
            fail(arena, "%s is varied twice", axis.field);
    const char *text = json_string_or(arena, where, json, "values", NULL);
    axis.values = text ? sweep_values_read(arena, text) : usual_values(arena, sweep->analysis, &axis);
    if (axis.kind == AXIS_DIMENSION || axis.kind == AXIS_ATTRIBUTE)
        sweep_check_shape_values(arena, &axis);
    sweep->points *= axis.values.count;
    if (sweep->points > LIMIT_SWEEP_POINTS)
        fail_as(arena, FAILURE_LIMIT, "a sweep may have at most %d points, and with %s this grid has %zu",
                LIMIT_SWEEP_POINTS, axis.field, sweep->points);
    LIST_ADD(arena, sweep->axes, axis);
}

static const cJSON *describe_operator(Arena *arena, const OperatorRun *run) {
    if (!run)
        return NULL;
    Json description = json_new_object(arena);
    json_add_string(description, "name", run->definition->name);
    operator_ports_to_json(run, description);
    return json_parse(arena, "operator", json_print(arena, description.node, false));
}

static const cJSON *found_launch(Arena *arena, const Analysis *analysis) {
    const Launch *found = analysis->operator_run ? NULL : analysis_found_launch(arena, analysis);
    if (!found)
        return NULL;
    Json json = json_new_object(arena);
    launch_to_json(found, json);
    return json.node;
}

Sweep sweep_read(Arena *arena, const Analysis *analysis, const char *where, const cJSON *request) {
    Sweep sweep = {analysis, describe_operator(arena, analysis->operator_run), .points = 1};
    if (!sweep.description && (!analysis->kernel || !analysis->kernel->timing))
        fail(arena, "%s is no timed kernel", analysis->subject.title);
    JSON_EACH (axis, json_array_or_null(arena, where, request, "vary"))
        add_axis(arena, &sweep, where, axis);
    if (!sweep.axes.count)
        add_axis(arena, &sweep, where, request);
    sweep_add_followers(arena, &sweep);
    sweep.found = found_launch(arena, analysis);
    return sweep;
}

void sweep_check_fields(Arena *arena, const Sweep *sweep) {
    const EditedLaunch *edited = NULL;
    LIST(FieldPlace) places = {0};
    LIST_EACH (axis, sweep->axes) {
        if (axis->kind != AXIS_FIELD)
            continue;
        edited = edited ? edited : swept_launch(arena, sweep->analysis);
        FieldPlace place = launch_find_field(arena, edited->survey.launch, edited->cut_off, axis->field);
        LIST_EACH (other, places)
            if (other->area == place.area && other->annotation.offset == place.annotation.offset)
                fail(arena, "%s is varied twice", axis->field);
        LIST_ADD(arena, places, place);
    }
}

Strings sweep_point_values(Arena *arena, const Sweep *sweep, size_t point) {
    Strings values = {0};
    size_t stride = sweep->points;
    LIST_EACH (axis, sweep->axes) {
        stride /= axis->values.count;
        LIST_ADD(arena, values, axis->values.items[point / stride % axis->values.count]);
    }
    return values;
}

static bool varies(const Sweep *sweep, SweepAxisKind kind, const char *field) {
    LIST_EACH (axis, sweep->axes)
        if (axis->kind == kind && same_word(axis->field, field))
            return true;
    return false;
}

// The swept fields come last, so that they win over the same field under another name.
static void add_edits(const Sweep *sweep, Strings values, Json edits) {
    const cJSON *usual = json_get(sweep->analysis->setup, "edits");
    JSON_EACH (member, usual)
        if (!same_word(member->string, "values") && !varies(sweep, AXIS_BLOCKS, member->string))
            json_add_copy(edits, member->string, member);
    JSON_EACH (member, json_get(usual, "values"))
        if (!varies(sweep, AXIS_FIELD, member->string))
            json_add_copy(json_object_member(edits, "values"), member->string, member);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const SweepAxis *axis = &sweep->axes.items[i];
        if (axis->kind == AXIS_BLOCKS)
            json_add_string(edits, "blocks", LIST_AT(values, i));
        else if (axis->kind == AXIS_FIELD)
            json_add_string(json_object_member(edits, "values"), axis->field, LIST_AT(values, i));
    }
}

// No point needs advice.
static void add_limits(const Sweep *sweep, Json setup) {
    enum { LONGEST_FACTOR = 8, LEAST_LIMIT = 1000000 };
    const cJSON *usual = sweep->analysis->setup;
    if (sweep->is_tuning || sweep->analysis->checks || !json_get(usual, "checks"))
        json_add_string(setup, "checks", "faults");
    if (sweep->is_tuning && !json_get(usual, "instruction_limit"))
        json_add_integer(
            setup, "instruction_limit",
            (int64_t)(LEAST_LIMIT + LONGEST_FACTOR * sweep->analysis->kernel->run->instructions));
}

const cJSON *sweep_point_setup(Arena *arena, const Sweep *sweep, Strings values) {
    LIST_EACH (axis, sweep->axes)
        if (axis->kind == AXIS_DIMENSION && sweep->analysis->data)
            fail(arena, "inputs with values keep their shapes. To vary a dimension, give only shapes");
    Json setup = json_new_object(arena), edits = json_new_object(arena);
    json_add_copy(setup, "launch", sweep->found);
    if (sweep_changes_shapes(sweep))
        sweep_shapes_to_json(sweep, values, json_add_object(setup, "shapes"));
    add_edits(sweep, values, edits);
    add_limits(sweep, setup);
    json_add_copy(setup, "edits", json_first_child(edits.node) ? edits.node : NULL);
    JSON_EACH (member, sweep->analysis->setup)
        if (!json_get(setup.node, member->string) && !same_word(member->string, "zoom"))
            json_add_copy(setup, member->string, member);
    return json_parse(arena, "setup", json_print(arena, setup.node, false));
}

static void note_fixed_edits(Arena *arena, const Sweep *sweep, Strings *notes) {
    const cJSON *edits = json_get(sweep->analysis->setup, "edits");
    Text fixed = text_new(arena);
    JSON_EACH (member, edits)
        if (MATCHES_ANY(same_word, member->string, "blocks", "tiling", "matmul") &&
            !varies(sweep, AXIS_BLOCKS, member->string))
            text_printf(&fixed, "%s%s", fixed.count ? ", " : "", member->string);
    JSON_EACH (member, json_get(edits, "values"))
        if (!varies(sweep, AXIS_FIELD, member->string))
            text_printf(&fixed, "%s%s", fixed.count ? ", " : "", member->string);
    if (fixed.count)
        LIST_ADD(arena, *notes,
                 say(arena, "What you set goes over the tiling function's answer at every point: %s.",
                     text_string(&fixed)));
}

Strings sweep_notes(Arena *arena, const Sweep *sweep) {
    Strings notes = {0};
    if (sweep_changes_shapes(sweep)) {
        sweep_add_shape_notes(arena, sweep, &notes);
        note_fixed_edits(arena, sweep, &notes);
    }
    LIST_EACH (axis, sweep->axes)
        if (sweep->description && (axis->kind == AXIS_BLOCKS || axis->kind == AXIS_FIELD))
            LIST_ADD(arena, notes,
                     say(arena, "%s is set after the tiling function has run, so no other field follows it.",
                         axis->field));
    return notes;
}
