// SuperKernel options and patterns (docs/superkernel.md). None of these needs a file.
#include "analysis/fusion/scope.h"
#include "api/session.h"
#include "base/text.h"
#include "report/fusion_json.h"
#include "tiling/scratch.h"

#include <string.h>

static const char *member_or(Request *request, const char *key, const char *fallback) {
    return json_string_or(request->arena, request->name, request->json, key, fallback);
}

static Release request_release(Request *request) {
    return release_require(request->arena, request->name, member_or(request, "release", NULL));
}

static void validate_options(Request *request) {
    Arena *arena = request->arena;
    const cJSON *list = json_array_or_null(arena, request->name, request->json, "options");
    const Literal *found = literals_find(arena, "options", list ? json_print(arena, list, false) : "[]");
    const CapturedOptions *options =
        captured_options(arena, "options", options_from_list(arena, "options", found->first),
                         request_release(request), member_or(request, "soc", ""));
    captured_to_json(options, json_add_object(request->answer, "json"));
    Json warnings = json_add_array(request->answer, "warnings");
    LIST_EACH (warning, options->warnings) {
        Json pair = json_add_array(warnings, NULL);
        json_add_string(pair, NULL, warning->option);
        json_add_string(pair, NULL, warning->code);
    }
    json_add_bool(request->answer, "debug", options->values[CAPTURED_SYNC_ALL].number);
}

static void match_pattern(Request *request) {
    Arena *arena = request->arena;
    const char *pattern = json_required_string(arena, request->name, request->json, "pattern");
    const char *name = json_required_string(arena, request->name, request->json, "name");
    Release release = request_release(request);
    pattern_require_work(arena, strlen(pattern), strlen(name));
    json_add_bool(request->answer, "matches", pattern_matches(arena, release, pattern, name));
    json_add_string(request->answer, "invalid",
                    release == RELEASE_JULY ? pattern_fault(arena, pattern) : NULL);
}

static void parse_string(Request *request) {
    const char *text = json_required_string(request->arena, request->name, request->json, "text");
    option_string_to_json(option_string_read(request->arena, text, false),
                          json_add_object(request->answer, "ge"));
    option_string_to_json(option_string_read(request->arena, text, true),
                          json_add_object(request->answer, "aclgraph"));
}

// Those that the request names, the open kernels, and the sub-kernels of the open fused kernels.
static Strings kernel_names(Request *request) {
    Arena *arena = request->arena;
    Names names = {0};
    JSON_EACH (name, json_array_or_null(arena, request->name, request->json, "names")) {
        if (!cJSON_IsString(name))
            fail(arena, "%s: \"names\" must hold strings", request->name);
        names_add(arena, &names, name->valuestring);
    }
    Inputs inputs = request_inputs(request);
    Subjects kernels = open_kernels(arena, inputs);
    LIST_EACH (kernel, kernels)
        names_add(arena, &names, kernel->name);
    LIST_EACH (input, inputs)
        if (input_is(*input, "fusion"))
            LIST_EACH (scope, *(const Scopes *)(*input)->parsed)
                LIST_EACH (kernel, scope->kernels)
                    names_add(arena, &names, kernel->name);
    return names.list;
}

static void explain_options(Request *request) {
    Arena *arena = request->arena;
    const Chip *chip = tiling_chip(arena, request->name, member_or(request, "chip", NULL));
    FusionOptions *options =
        fusion_options_read(arena, written_options(arena, request->name, request->json, chip));
    Strings kernels = kernel_names(request);
    options_add_warnings(arena, options, kernels);
    fusion_options_to_json(options, kernels, request->answer);
}

const RequestType fusion_requests[] = {{"fusion_options", validate_options},
                                       {"fusion_match", match_pattern},
                                       {"fusion_string", parse_string},
                                       {"fusion_explain", explain_options},
                                       {0}};
