// "calibrate" fits constants to the profile among the files (docs/accuracy.md).
#include "analysis/calibration/calibration.h"
#include "analysis/setup.h"
#include "api/session.h"
#include "base/i18n.h"

#include <math.h>

static void add_launches(Calibration *calibration, Request *request) {
    Arena *arena = request->arena;
    Inputs inputs = request_inputs(request);
    Subjects subjects = subjects_list(arena, inputs);
    LIST_EACH (subject, subjects)
        if (subject->source == &operator_source && !subject->is_superseded)
            calibration_add_operator(calibration, inputs, subject, json_get(request->json, "setup"));
    Request listing = *request;
    listing.answer = json_new_object(arena);
    request_list_runs(&listing);
    JSON_EACH (run, json_get(listing.answer.node, "runs")) {
        listing.json = json_get(run, "request");
        if (text_equals(cJSON_GetStringValue(json_get(run, "kind")), kernel_source.kind) &&
            !json_get(run, "is_superseded"))
            calibration_add_kernel(calibration, request_inputs(&listing), json_get(listing.json, "setup"));
    }
}

static int compare_errors(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

// Returns the median.
static double errors_to_json(const Calibration *calibration, bool is_held_out, Json json) {
    LIST(double) errors = {0};
    LIST_EACH (launch, calibration->launches)
        LIST_ADD(json.arena, errors,
                 fabs((is_held_out ? launch->held_out : launch->before) / launch->measured - 1));
    LIST_SORT(json.arena, errors, compare_errors);
    double median = (LIST_AT(errors, errors.count / 2) + LIST_AT(errors, (errors.count - 1) / 2)) / 2;
    json_add_rounded(json, "median", median, 4);
    json_add_rounded(json, "worst", LIST_AT(errors, errors.count - 1), 4);
    return median;
}

static void launches_to_json(const Calibration *calibration, Json list) {
    LIST_EACH (launch, calibration->launches) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", launch->name);
        json_add_string(json, "detail", launch->detail);
        json_add_number(json, "measured", launch->measured);
        json_add_rounded(json, "before", launch->before, 4);
        json_add_rounded(json, "held_out", launch->held_out, 4);
    }
}

// `constants` is what the setup takes. It keeps the user's own, under which the fit was made.
static void constants_fitted_to_json(FittedConstants fitted, const cJSON *given, Json answer) {
    Json list = json_add_array(answer, "fitted"), file = json_add_object(answer, "constants");
    json_add_string(file, "set", "board");
    LIST_EACH (constant, fitted) {
        Json json = json_add_object(list, NULL);
        json_add_string(json, "name", constant->name);
        json_add_number(json, "before", constant->before);
        json_add_number(json, "after", constant->after);
        if (constant->after != constant->before)
            json_add_number(file, constant->name, constant->after);
    }
    JSON_EACH (member, given)
        if (member->string && !json_get(file.node, member->string))
            json_add_copy(file, member->string, member);
}

static void calibrate(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    const cJSON *setup = json_get(request->json, "setup");
    if (setup && !cJSON_IsObject(setup))
        fail(arena, "%s: \"setup\" must be an object", request->name);
    json_check_members(arena, "setup", setup, SETUP_MEMBERS);
    Calibration calibration = {arena};
    add_launches(&calibration, request);
    bool holds_out_kernels = calibration_settle(&calibration);
    constants_fitted_to_json(calibration_fit(&calibration), json_get(setup, "constants"), answer);
    json_add_string(answer, "chip", LIST_AT(calibration.launches, 0).analysis->kernel->chip->name);
    launches_to_json(&calibration, json_add_array(answer, "launches"));
    double before = errors_to_json(&calibration, false, json_add_object(answer, "before"));
    double after = errors_to_json(&calibration, true, json_add_object(answer, "held_out"));
    json_add_bool(answer, "is_better", after < before);
    json_add_string(
        answer, "sentence",
        after < before
            ? say(arena,
                  "On launches that the fit did not see, the median error falls from %.1f%% to %.1f%%.",
                  100 * before, 100 * after)
            : say(arena,
                  "On launches that the fit did not see, the median error goes from %.1f%% to %.1f%%, so "
                  "keep the constants that you have.",
                  100 * before, 100 * after));
    if (!holds_out_kernels)
        LIST_ADD(arena, calibration.notes,
                 say(arena,
                     "With fewer than %d kernels, single launches are held out. Other kernels may gain less.",
                     LEAST_TIMED_LAUNCHES));
    json_add_strings(answer, "notes", calibration.notes);
}

const RequestType calibrate_requests[] = {{"calibrate", calibrate}, {0}};
