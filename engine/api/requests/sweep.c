// Time and bandwidth over a grid of values. Each point is a whole analysis, so it is checked for errors too.
#include "analysis/sweep/sweep.h"
#include "analysis/kernel/launch.h"
#include "analysis/sweep/shapes.h"
#include "api/session.h"
#include "base/i18n.h"
#include "report/run_json.h"

#include <string.h>

typedef struct {
    const Sweep *sweep;
    Arena *scratch;
    const cJSON *setup;
    Json json;
} SweepPoint;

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

// A fault that rests on an assumed value is no error of the kernel's, but it still spoils the point.
static const char *problem_of(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error ||
            strcmp(finding->rule, "buffer-overflow") == 0)
            return finding->message;
    return NULL;
}

static void bandwidth_to_json(const KernelModel *model, Json json) {
    const Work *work = &model->timing->work;
    Constants constants = constants_at_clock(model->options.constants, model->options.mhz);
    double bytes = (double)(work->gm_read_bytes + work->gm_write_bytes + model->run->work.gm_scalar_write_bytes);
    double ghz = model->options.mhz / 1000, cores = model->chip->cores[CORE_CUBE];
    json_add_rounded(json, "achieved", bytes / model->timing->schedule->cycles * ghz, 3);
    json_add_rounded(json, "memory_limit", constants.memory_rate_per_core * cores * ghz, 3);
    json_add_rounded(json, "l2_limit", constants.l2_rate_per_core * cores * ghz, 3);
}

static void time_point(void *argument) {
    const SweepPoint *point = argument;
    Json json = point->json;
    const Analysis *analysis = analysis_make(point->scratch, point->sweep->analysis->inputs, point->setup);
    const KernelModel *model = analysis->kernel;
    const char *problem = problem_of(analysis);
    if (!model || !model->timing) {
        json_add_string(json, "problem",
                        problem ? problem : say(json.arena, "%s is no timed kernel", analysis->subject.title));
        return;
    }
    json_add_integer(json, "blocks", model->launch->blocks);
    run_to_json(model->run, model->timing, model->outcome, json);
    if (!problem && model->outcome == OUTCOME_ENDS && model->timing->schedule->cycles > 0)
        bandwidth_to_json(model, json_add_object(json, "gb_per_second"));
    json_add_integer(json, "assumptions",
                     (int64_t)(model->assumptions.count + sweep_assumed_tensors(point->sweep)));
    json_add_string(json, "problem", problem);
    json_add_strings(json, "incomplete", analysis->incomplete);
}

// The launch that saves each point the search, or NULL.
static const cJSON *found_launch(Arena *arena, const Sweep *sweep) {
    const Launch *found = sweep->description ? NULL : analysis_found_launch(arena, sweep->analysis);
    if (!found)
        return NULL;
    Json json = json_new_object(arena);
    launch_to_json(found, json);
    return json.node;
}

static void run_sweep(Request *request) {
    Arena *arena = request->arena;
    Sweep sweep = requested_sweep(request);
    if (sweep.axes.count > 1)
        sweep_check_fields(arena, &sweep);
    const cJSON *launch = found_launch(arena, &sweep);
    Json points = json_add_array(request->answer, "points");
    for (size_t i = 0; i < sweep.points; i++) {
        report_progress(arena, translate(arena, N_("Sweeping")), (double)i, (double)sweep.points);
        Arena *scratch = arena_new(arena);
        Strings values = sweep_point_values(scratch, &sweep, i);
        SweepPoint point = {&sweep, scratch, sweep_point_setup(scratch, &sweep, values, launch),
                            json_add_object(points, NULL)};
        json_add_string(point.json, "value", LIST_AT(values, 0));
        json_add_strings(point.json, "values", values);
        if (sweep_changes_shapes(&sweep))
            sweep_shapes_to_json(&sweep, values, false, json_add_object(point.json, "shapes"));
        Failure failure;
        if (!attempt_input(scratch, time_point, &point, &failure))
            json_add_string(point.json, "problem", failure.message);
        arena_free(scratch);
    }
}

const RequestType sweep_requests[] = {{"sweep_values", plan}, {"sweep", run_sweep}, {0}};
