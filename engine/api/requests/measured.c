#include "analysis/measured/profiles.h"
#include "api/session.h"
#include "report/profile_json.h"

enum { USUAL_ROWS = 100, MAX_ROWS = 10000 };

static const char *subject_prefix(Arena *arena, const Analysis *analysis, const Table *table) {
    if (table->kind != TABLE_OPERATORS && table->kind != TABLE_OPERATOR_TYPES)
        return NULL;
    OperatorKey key = table->kind == TABLE_OPERATORS ? OPERATOR_NAME : OPERATOR_TYPE;
    return subject_id(arena,
                      &(Subject){.input = analysis->subject.input, .name = operator_subject_prefix(key)});
}

static void measured_table(Request *request) {
    Arena *arena = request->arena;
    const char *name = request->name;
    const Analysis *analysis = request_analysis(request, "analysis");
    const Profile *profile = analysis->profile;
    if (!profile)
        fail(arena, "%s: no profile is open with %s", name, analysis->subject.title);
    size_t index = (size_t)json_count_or(arena, name, request->json, "table", 0, NONE);
    if (index >= profile->tables.count)
        fail(arena, "%s: \"table\" must be below %zu", name, profile->tables.count);
    TableWindow window = {
        .first = (size_t)json_count_or(arena, name, request->json, "first", 0, NONE),
        .count = (size_t)json_count_or(arena, name, request->json, "count", USUAL_ROWS, MAX_ROWS),
        .sort = json_string_or(arena, name, request->json, "sort", NULL),
        .descending = json_bool_or(arena, name, request->json, "descending", false),
        .filter = json_string_or(arena, name, request->json, "filter", NULL),
        .subject_prefix = subject_prefix(arena, analysis, profile->tables.items[index])};
    table_to_json(profile, profile->tables.items[index], &window, request->answer);
}

const RequestType measured_requests[] = {{"measured_table", measured_table}, {0}};
