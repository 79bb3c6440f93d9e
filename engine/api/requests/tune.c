// "tune" says which points to try next, and "tune_point" tries one (docs/sweeps.md).
#include "analysis/sweep/tune.h"

#include "api/session.h"
#include "arguments/sweep_values.h"
#include "base/i18n.h"

#include <inttypes.h>

static TunePoints read_tried(Request *request, const Tuning *tuning) {
    Arena *arena = request->arena;
    TunePoints tried = {0};
    JSON_EACH (json, json_array_or_null(arena, request->name, request->json, "tried")) {
        TunePoint point = {.cycles = json_get(json, "problem")
                                         ? 0
                                         : json_number_or(arena, request->name, json, "cycles", 0)};
        for (size_t i = 0; i < tuning->axes.count; i++)
            point.values[i] =
                json_count_or(arena, request->name, json_get(json, "values"), tuning->axes.items[i].field,
                              tuning->baseline.values[i], (uint64_t)1 << 48);
        LIST_ADD(arena, tried, point);
    }
    return tried;
}

static void values_to_json(const Tuning *tuning, const TunePoint *point, Json json) {
    for (size_t i = 0; i < tuning->axes.count; i++)
        json_add_integer(json, tuning->axes.items[i].field, (int64_t)point->values[i]);
}

static void point_to_json(const Tuning *tuning, const TunePoint *point, Json json) {
    values_to_json(tuning, point, json_add_object(json, "values"));
    json_add_rounded(json, "cycles", point->cycles, 0);
}

static const char *sentence_for(Arena *arena, const Tuning *tuning, const TunePoint *best) {
    double before = tuning->baseline.cycles;
    if (best == &tuning->baseline)
        return say(arena, "No sound point is faster than the given launch, at %s cycles.",
                   grouped(arena, (uint64_t)before));
    Text changes = text_new(arena);
    for (size_t i = 0; i < tuning->axes.count; i++)
        if (best->values[i] != tuning->baseline.values[i])
            text_printf(&changes, "%s%s = %" PRIu64, changes.count ? ", " : "", tuning->axes.items[i].field,
                        best->values[i]);
    return say(arena, "Set %s in the host code: %s cycles for %s, %.1f%% less (modelled).",
               text_string(&changes), grouped(arena, (uint64_t)best->cycles),
               grouped(arena, (uint64_t)before), 100 * (1 - best->cycles / before));
}

static void plan(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    Tuning tuning = tuning_read(arena, request_analysis(request, "analysis"), request->name, request->json);
    TunePoints tried = read_tried(request, &tuning), next = tuning_next(arena, &tuning, tried);
    const TunePoint *best = tuning_best(&tuning, tried);
    point_to_json(&tuning, &tuning.baseline, json_add_object(answer, "baseline"));
    point_to_json(&tuning, best, json_add_object(answer, "best"));
    json_add_rounded(answer, "gain_cycles", tuning.baseline.cycles - best->cycles, 0);
    json_add_string(answer, "sentence", sentence_for(arena, &tuning, best));
    Json notes = json_add_array(answer, "notes"), list = json_add_array(answer, "next");
    json_add_string(notes, NULL,
                    say(arena,
                        "The values hold for these shapes. A point must write the same bytes, but what it "
                        "computes is not compared: test it before you ship it."));
    if (tuning.analysis->kernel->assumptions.count)
        json_add_string(notes, NULL,
                        say(arena, "The launch rests on assumed values, and so does this result."));
    if (tried.count >= LIMIT_SWEEP_POINTS)
        json_add_string(notes, NULL,
                        say(arena, "The search stopped at its limit of %d points.", LIMIT_SWEEP_POINTS));
    LIST_EACH (point, next)
        values_to_json(&tuning, point, json_add_object(list, NULL));
}

static void try_point(Request *request) {
    Arena *arena = request->arena;
    const Analysis *baseline = request_analysis(request, "analysis");
    const cJSON *values = json_get(request->json, "values");
    if (!cJSON_IsObject(values) || !values->child)
        fail(arena, "%s: \"values\" must give a number for each field", request->name);
    Json grid = json_new_object(arena), vary = json_add_array(grid, "vary");
    JSON_EACH (member, values) {
        Json axis = json_add_object(vary, NULL);
        uint64_t value = json_count_or(arena, request->name, values, member->string, 0, (uint64_t)1 << 48);
        json_add_string(axis, "field", member->string);
        json_add_string(axis, "values", format_string(arena, "%" PRIu64, value));
    }
    tuning_require_sound(arena, baseline);
    Sweep sweep = sweep_read(arena, baseline, request->name, grid.node);
    sweep.is_tuning = true;
    SweepPoint point = sweep_evaluate(arena, &sweep, sweep_point_values(arena, &sweep, 0));
    json_add_copy(request->answer, "values", values);
    json_add_string(request->answer, "problem", tuning_objection(arena, baseline, &point));
    if (point.timed && point.timed->outcome == OUTCOME_ENDS)
        json_add_rounded(request->answer, "cycles", point.timed->timing->schedule->cycles, 0);
}

const RequestType tune_requests[] = {{"tune", plan}, {"tune_point", try_point}, {0}};
