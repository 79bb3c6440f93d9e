// Time and bandwidth over a grid of values. Each point is a whole analysis, so it is checked for errors too.
#include "analysis/operator/operator.h"
#include "analysis/sweep/point.h"
#include "analysis/sweep/shapes.h"
#include "api/session.h"
#include "base/i18n.h"
#include "report/run_json.h"

#include <inttypes.h>

static Sweep requested_sweep(Request *request) {
    return sweep_read(request->arena, request_analysis(request, "analysis"), request->name, request->json);
}

static void axis_to_json(const SweepAxis *axis, Json json) {
    static const char *const KINDS[] = {[AXIS_BLOCKS] = "blocks",
                                        [AXIS_FIELD] = "field",
                                        [AXIS_DIMENSION] = "dimension",
                                        [AXIS_ATTRIBUTE] = "attribute"};
    json_add_string(json, "field", axis->field);
    json_add_string(json, "kind", KINDS[axis->kind]);
    json_add_strings(json, "values", axis->values);
}

static void plan(Request *request) {
    Arena *arena = request->arena;
    Sweep sweep = requested_sweep(request);
    sweep_check_fields(arena, &sweep);
    json_add_strings(request->answer, "values", LIST_AT(sweep.axes, 0).values);
    Json axes = json_add_array(request->answer, "axes"), grid = json_add_array(request->answer, "grid");
    LIST_EACH (axis, sweep.axes)
        axis_to_json(axis, json_add_object(axes, NULL));
    for (size_t i = 0; i < sweep.points; i++)
        json_add_strings(grid, NULL, sweep_point_values(arena, &sweep, i));
    json_add_strings(request->answer, "notes", sweep_notes(arena, &sweep));
}

static void point_to_json(const SweepPoint *point, Json json) {
    const OperatorRun *operator_run = point->analysis ? point->analysis->operator_run : NULL;
    const KernelModel *model = point->timed;
    if (operator_run && tiling_has_answer(&operator_run->tiling))
        json_add_string(json, "tiling_key", format_string(json.arena, "%" PRIu64, operator_run->tiling.key));
    json_add_string(json, "problem", point->problem);
    if (!point->analysis || !model)
        return;
    json_add_integer(json, "blocks", model->launch->blocks);
    run_to_json(model->run, model->timing, model->outcome, json);
    if (point->writes_other_bytes)
        json_add_bool(json, "writes_other_bytes", true);
    if (sweep_point_is_sound(point) || point->writes_other_bytes) {
        SweepBandwidth bandwidth = sweep_point_bandwidth(point);
        Json rates = json_add_object(json, "gb_per_second");
        json_add_rounded(rates, "achieved", bandwidth.achieved, 3);
        json_add_rounded(rates, "memory_limit", bandwidth.memory_limit, 3);
        json_add_rounded(rates, "l2_limit", bandwidth.l2_limit, 3);
    }
    json_add_integer(json, "assumptions", (int64_t)point->assumptions);
    json_add_strings(json, "incomplete", point->analysis->incomplete);
}

static void run_sweep(Request *request) {
    Arena *arena = request->arena;
    Sweep sweep = requested_sweep(request);
    if (sweep.axes.count > 1)
        sweep_check_fields(arena, &sweep);
    Json points = json_add_array(request->answer, "points");
    for (size_t i = 0; i < sweep.points; i++) {
        report_progress(arena, translate(arena, N_("Sweeping")), (double)i, (double)sweep.points);
        Arena *scratch = arena_new(arena);
        Strings values = sweep_point_values(scratch, &sweep, i);
        SweepPoint point = sweep_evaluate(scratch, &sweep, values);
        Json json = json_add_object(points, NULL);
        json_add_string(json, "value", LIST_AT(values, 0));
        json_add_strings(json, "values", values);
        if (sweep_changes_shapes(&sweep))
            sweep_shapes_to_json(&sweep, values, json_add_object(json, "shapes"));
        point_to_json(&point, json);
        arena_free(scratch);
    }
}

const RequestType sweep_requests[] = {{"sweep_values", plan}, {"sweep", run_sweep}, {0}};
