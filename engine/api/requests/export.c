#include "api/session.h"
#include "base/text.h"
#include "report/schedule_export.h"

// Details would multiply the size of a larger file.
enum { MOST_DETAILED_EVENTS = 200000 };

typedef struct {
    const Analysis *analysis;
    const Schedule *schedule;
} Exported;

static const char *describe(Arena *scratch, const void *user, uint32_t event) {
    const Exported *exported = user;
    EventDetails details = analysis_describe(scratch, exported->analysis, exported->schedule, event);
    Text text = text_new(scratch);
    LIST_EACH (detail, details.details)
        text_printf(&text, "%s%s: %s", text.count ? " | " : "", detail->name, detail->value);
    return text.count ? text_string(&text) : NULL;
}

static void export_timeline(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    Exported exported = {analysis, request_schedule(request, analysis)};
    const char *format = json_string_or(arena, request->name, request->json, "format", "trace");
    bool is_csv = same_word(format, "csv");
    if (!is_csv && !same_word(format, "trace"))
        fail(arena, "%s: the format must be \"trace\" or \"csv\", not \"%s\"", request->name, format);
    EventDescriber describer = {exported.schedule->events.count <= MOST_DETAILED_EVENTS ? describe : NULL,
                                &exported};
    json_add_string(request->answer, "text",
                    is_csv ? schedule_to_csv(arena, exported.schedule, describer)
                           : schedule_to_chrome_trace(arena, exported.schedule, describer));
}

const RequestType export_requests[] = {{"export_timeline", export_timeline}, {0}};
