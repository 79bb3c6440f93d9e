// Time against one field or the block count. Each point is a whole analysis, so it is checked for errors too.
#include "analysis/kernel/launch.h"
#include "api/session.h"
#include "arguments/sweep_values.h"
#include "base/i18n.h"
#include "report/run_json.h"

#include <string.h>

typedef struct {
    Request *request;
    const Analysis *analysis;
    const char *field;
    const cJSON *found; // the launch that saves each point the search, or NULL
    Arena *scratch;     // these three are of the point at hand
    const char *value;
    Json point;
} Sweep;

static bool is_blocks(const char *field) {
    return same_word(field, "blocks");
}

static const KernelModel *swept_kernel(Request *request, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (!model || !model->timing)
        fail(request->arena, "%s is no timed kernel", analysis->subject.title);
    return model;
}

static Strings usual_values(Arena *arena, const KernelModel *model, const EditedLaunch *edited,
                            const char *key) {
    const Launch *launch = edited->survey.launch;
    if (is_blocks(key)) {
        const uint32_t *cores = model->chip->cores;
        bool needs_cube = model->kernel->entries[CORE_CUBE] != NONE;
        return sweep_values_of_blocks(arena, launch->blocks, cores[needs_cube ? CORE_CUBE : CORE_VECTOR]);
    }
    FieldPlace field = launch_find_field(arena, launch, edited->cut_off, key);
    const LaunchArea *area = &launch->areas.items[field.area];
    unsigned size = scalar_bytes(field.annotation.type);
    bool is_count =
        !scalar_is_float(field.annotation.type) && field.annotation.offset + size <= area->bytes.count;
    uint64_t most = bits(UINT64_MAX, 8 * size - 2, 0),
             value = is_count ? launch_annotation_value(area, &field.annotation) : 1;
    return sweep_values_around(arena, value <= most ? value : 1, most);
}

static Strings requested_values(Request *request, const Analysis *analysis, const char *field) {
    Arena *arena = request->arena;
    const KernelModel *model = swept_kernel(request, analysis);
    const char *text = json_string_or(arena, request->name, request->json, "values", NULL);
    if (text)
        return sweep_values_read(arena, text);
    return usual_values(arena, model, analysis_edited_launch(arena, analysis), field);
}

static void plan(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const char *field = json_required_string(request->arena, request->name, request->json, "field");
    Strings values = requested_values(request, analysis, field);
    if (!is_blocks(field)) {
        const EditedLaunch *edited = analysis_edited_launch(request->arena, analysis);
        launch_find_field(request->arena, edited->survey.launch, edited->cut_off, field);
    }
    json_add_strings(request->answer, "values", values);
}

static void copy_all_but(Json to, const cJSON *from, const char *left_out) {
    JSON_EACH (member, from)
        if (!same_word(member->string, left_out))
            json_add_copy(to, member->string, member);
}

static Json setup_of_point(const Sweep *sweep) {
    const cJSON *usual = sweep->analysis->setup, *usual_edits = json_get(usual, "edits");
    Json setup = json_new_object(sweep->scratch);
    json_add_copy(setup, "launch", sweep->found);
    JSON_EACH (member, usual)
        if (!same_word(member->string, "edits") && !(sweep->found && same_word(member->string, "launch")))
            json_add_copy(setup, member->string, member);
    Json edits = json_add_object(setup, "edits");
    copy_all_but(edits, usual_edits, is_blocks(sweep->field) ? "blocks" : "values");
    if (is_blocks(sweep->field)) {
        json_add_string(edits, "blocks", sweep->value);
        return setup;
    }
    Json values = json_add_object(edits, "values");
    copy_all_but(values, json_get(usual_edits, "values"), sweep->field);
    json_add_string(values, sweep->field, sweep->value);
    return setup;
}

// A fault that rests on an assumed value is no error of the kernel's, but it still spoils the point.
static const char *problem_of(const Analysis *analysis) {
    LIST_EACH (finding, analysis->findings)
        if (finding->severity == SEVERITY_ERROR || finding->is_suspected_error ||
            strcmp(finding->rule, "buffer-overflow") == 0)
            return finding->message;
    return NULL;
}

static void time_point(void *argument) {
    Sweep *sweep = argument;
    const Analysis *analysis =
        analysis_make(sweep->scratch, sweep->analysis->inputs, setup_of_point(sweep).node);
    const KernelModel *model = swept_kernel(sweep->request, analysis);
    run_to_json(model->run, model->timing, model->outcome, sweep->point);
    json_add_integer(sweep->point, "assumptions", (int64_t)model->assumptions.count);
    json_add_string(sweep->point, "problem", problem_of(analysis));
    json_add_strings(sweep->point, "incomplete", analysis->incomplete);
}

static void sweep_field(Request *request) {
    Arena *arena = request->arena;
    Sweep sweep = {request, request_analysis(request, "analysis"),
                   json_required_string(arena, request->name, request->json, "field")};
    Strings values = requested_values(request, sweep.analysis, sweep.field);
    const Launch *found = analysis_found_launch(arena, sweep.analysis);
    if (found) {
        Json json = json_new_object(arena);
        launch_to_json(found, json);
        sweep.found = json.node;
    }
    Json points = json_add_array(request->answer, "points");
    for (size_t i = 0; i < values.count; i++) {
        report_progress(arena, translate(arena, N_("Sweeping")), (double)i, (double)values.count);
        sweep.scratch = arena_new(arena);
        sweep.value = values.items[i];
        sweep.point = json_add_object(points, NULL);
        json_add_string(sweep.point, "value", sweep.value);
        Failure failure;
        if (!attempt_input(sweep.scratch, time_point, &sweep, &failure))
            json_add_string(sweep.point, "problem", failure.message);
        arena_free(sweep.scratch);
    }
}

const RequestType sweep_requests[] = {{"sweep_values", plan}, {"sweep", sweep_field}, {0}};
