// A hunt, whole or a few shapes at a time: each answer may be handed back to go on from it.
// "hunt_trial" tries one shape, so that several sessions can share a hunt.
#include "analysis/hunt/hunt.h"
#include "api/session.h"
#include "base/i18n.h"
#include "base/text.h"

enum { MAX_KINDS = 256, MAX_CAUSES_OF_RULE = 4 };

static const char *const VERDICTS[HUNT_VERDICTS] = {"passed",  "failed",   "suspected",
                                                    "refused", "too_long", "unchecked"};

// The shapes that share a verdict, and for a fault its rule and cause, with the smallest of them.
typedef struct {
    const char *verdict, *rule, *message, *remedy;
    uint64_t trial, count;
} Kind;

typedef struct {
    uint64_t done, counts[HUNT_VERDICTS];
    LIST(Kind) kinds;
} Progress;

static Progress progress_so_far(Request *request, const Hunt *hunt) {
    Arena *arena = request->arena;
    const char *where = request->name;
    const cJSON *after = json_get(request->json, "after");
    uint64_t total = hunt->trials.count;
    Progress progress = {json_count_or(arena, where, after, "done", 0, total)};
    for (size_t i = 0; i < HUNT_VERDICTS; i++)
        progress.counts[i] = json_count_or(arena, where, json_get(after, "counts"), VERDICTS[i], 0, total);
    JSON_EACH (kind, json_array_or_null(arena, where, after, "smallest"))
        if (progress.kinds.count < MAX_KINDS)
            LIST_ADD(arena, progress.kinds,
                     (Kind){json_required_string(arena, where, kind, "verdict"),
                            json_string_or(arena, where, kind, "rule", NULL),
                            json_string_or(arena, where, kind, "message", NULL),
                            json_string_or(arena, where, kind, "remedy", NULL),
                            json_count_or(arena, where, kind, "trial", 0, total - 1),
                            json_count_or(arena, where, kind, "count", 0, total)});
    return progress;
}

static const char *kept(Arena *arena, const char *text) {
    return text ? arena_string(arena, text) : NULL;
}

// A remedy stands for its cause. Some name a number, so past a few a fault joins the last of its rule.
static void count_kind(Arena *arena, Progress *progress, Kind found) {
    size_t causes = 0;
    LIST_EACH (kind, progress->kinds) {
        if (!text_equals(kind->verdict, found.verdict) ||
            (found.rule && !text_equals(kind->rule, found.rule)))
            continue;
        if (!found.remedy || text_equals(kind->remedy, found.remedy) || ++causes == MAX_CAUSES_OF_RULE) {
            kind->count++;
            return;
        }
    }
    LIST_ADD(arena, progress->kinds,
             (Kind){found.verdict, kept(arena, found.rule), kept(arena, found.message),
                    kept(arena, found.remedy), progress->done, 1});
}

static bool repeats_earlier(Findings faults, const Finding *fault) {
    for (const Finding *other = faults.items; other < fault; other++)
        if (text_equals(other->rule, fault->rule) && other->severity == fault->severity)
            return true;
    return false;
}

static void count_result(Arena *arena, Progress *progress, const HuntResult *result) {
    progress->counts[result->verdict]++;
    LIST_EACH (fault, result->faults)
        if (!repeats_earlier(result->faults, fault))
            count_kind(arena, progress,
                       (Kind){VERDICTS[fault->severity == SEVERITY_ERROR ? HUNT_FAILED : HUNT_SUSPECTED],
                              fault->rule, fault->message, fault->remedy});
    if (!result->faults.count && result->verdict != HUNT_PASSED)
        count_kind(arena, progress, (Kind){VERDICTS[result->verdict], NULL, result->cause});
    progress->done++;
}

// A shape that runs into the limit costs most and tells least, so after a few the larger ones are passed
// over.
static bool is_likely_too_long(const Hunt *hunt, const Progress *progress, uint64_t trial) {
    enum { FEW = 2, MANY = 8 };
    uint64_t count = progress->counts[HUNT_TOO_LONG];
    const HuntTrial *next = &hunt->trials.items[trial];
    LIST_EACH (kind, progress->kinds) {
        if (count < FEW || !text_equals(kind->verdict, VERDICTS[HUNT_TOO_LONG]))
            continue;
        for (uint32_t group = 0; count < MANY && group < hunt->group_count; group++)
            if (next->sizes[group] < LIST_AT(hunt->trials, kind->trial).sizes[group])
                return false;
        return true;
    }
    return false;
}

static void add_kind(const Hunt *hunt, const Kind *kind, Json json) {
    const HuntTrial *trial = &LIST_AT(hunt->trials, kind->trial);
    json_add_string(json, "verdict", kind->verdict);
    json_add_string(json, "rule", kind->rule);
    json_add_string(json, "message", kind->message);
    json_add_string(json, "remedy", kind->remedy);
    json_add_integer(json, "count", (int64_t)kind->count);
    json_add_integer(json, "trial", (int64_t)kind->trial);
    json_add_strings(json, "options", hunt_options(json.arena, hunt, trial));
    hunt_shapes_to_json(hunt, trial, json_add_object(json, "shapes"));
}

static void answer_trial(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    Hunt hunt = hunt_plan(arena, request_analysis(request, "analysis"));
    uint64_t trial = json_count_or(arena, request->name, request->json, "trial", UINT32_MAX, UINT32_MAX);
    if (trial >= hunt.trials.count)
        fail(arena, "%s: \"trial\" must be below %zu", request->name, hunt.trials.count);
    HuntResult result = hunt_try(arena, &hunt, &hunt.trials.items[trial]);
    json_add_integer(answer, "trial", (int64_t)trial);
    json_add_string(answer, "verdict", VERDICTS[result.verdict]);
    json_add_string(answer, "cause", result.cause);
    Json faults = json_add_array(answer, "faults");
    LIST_EACH (fault, result.faults) {
        Json json = json_add_object(faults, NULL);
        json_add_string(json, "rule", fault->rule);
        json_add_string(json, "message", fault->message);
        json_add_string(json, "remedy", fault->remedy);
        json_add_bool(json, "is_error", fault->severity == SEVERITY_ERROR);
    }
}

static HuntResult result_from_json(Arena *arena, const char *where, const cJSON *json) {
    HuntResult result = {0, .cause = json_string_or(arena, where, json, "cause", NULL)};
    const char *verdict = json_required_string(arena, where, json, "verdict");
    while (!text_equals(VERDICTS[result.verdict], verdict))
        if (++result.verdict == HUNT_VERDICTS)
            fail(arena, "%s: there is no verdict \"%.80s\"", where, verdict);
    JSON_EACH (fault, json_array_or_null(arena, where, json, "faults")) {
        bool is_error = json_bool_or(arena, where, fault, "is_error", false);
        if (result.faults.count < MAX_KINDS)
            LIST_ADD(arena, result.faults,
                     (Finding){.rule = json_required_string(arena, where, fault, "rule"),
                               .severity = is_error ? SEVERITY_ERROR : SEVERITY_WARNING,
                               .message = json_string_or(arena, where, fault, "message", NULL),
                               .remedy = json_string_or(arena, where, fault, "remedy", NULL)});
    }
    return result;
}

// Counts the shapes in order, as far as the request has their results, and lists those to try next.
static void go_on_from_tried(Request *request, const Hunt *hunt, Progress *progress, uint64_t count) {
    Arena *arena = request->arena;
    uint64_t total = hunt->trials.count;
    const cJSON **tried = NEW_ARRAY(arena, const cJSON *, total + 1);
    JSON_EACH (json, json_array_or_null(arena, request->name, request->json, "tried"))
        tried[json_count_or(arena, request->name, json, "trial", total, total)] = json;
    while (progress->done < total) {
        HuntResult result = {HUNT_TOO_LONG};
        if (!is_likely_too_long(hunt, progress, progress->done)) {
            if (!tried[progress->done])
                break;
            result = result_from_json(arena, request->name, tried[progress->done]);
        }
        count_result(arena, progress, &result);
    }
    Json next = json_add_array(request->answer, "next");
    for (uint64_t trial = progress->done; trial < total && count; trial++) {
        if (is_likely_too_long(hunt, progress, trial))
            continue;
        json_add_integer(next, NULL, (int64_t)trial);
        count--;
    }
}

static void try_in_turn(Arena *arena, const Hunt *hunt, Progress *progress, uint64_t count) {
    uint64_t total = hunt->trials.count, end = MIN(progress->done + count, total);
    while (progress->done < end) {
        report_progress(arena, translate(arena, N_("Trying shapes")), (double)progress->done, (double)total);
        Arena *scratch = arena_new(arena);
        HuntResult result = is_likely_too_long(hunt, progress, progress->done)
                                ? (HuntResult){HUNT_TOO_LONG}
                                : hunt_try(scratch, hunt, &hunt->trials.items[progress->done]);
        count_result(arena, progress, &result);
        arena_free(scratch);
    }
}

static void answer_hunt(Request *request) {
    Arena *arena = request->arena;
    Json answer = request->answer;
    Hunt hunt = hunt_plan(arena, request_analysis(request, "analysis"));
    Progress progress = progress_so_far(request, &hunt);
    uint64_t total = hunt.trials.count;
    uint64_t count = json_count_or(arena, request->name, request->json, "count", total, UINT32_MAX);
    if (json_get(request->json, "tried"))
        go_on_from_tried(request, &hunt, &progress, count);
    else
        try_in_turn(arena, &hunt, &progress, count);
    json_add_string(answer, "op", hunt.analysis->operator_run->definition->name);
    json_add_integer(answer, "done", (int64_t)progress.done);
    json_add_integer(answer, "total", (int64_t)total);
    Json counts = json_add_object(answer, "counts"), smallest = json_add_array(answer, "smallest");
    for (size_t i = 0; i < HUNT_VERDICTS; i++) {
        json_add_integer(counts, VERDICTS[i], (int64_t)progress.counts[i]);
        LIST_EACH (kind, progress.kinds)
            if (text_equals(kind->verdict, VERDICTS[i]))
                add_kind(&hunt, kind, json_add_object(smallest, NULL));
    }
    json_add_strings(answer, "notes", hunt.notes);
}

const RequestType hunt_requests[] = {{"hunt", answer_hunt}, {"hunt_trial", answer_trial}, {0}};
