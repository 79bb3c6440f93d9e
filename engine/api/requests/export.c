#include "analysis/kernel/kernel.h"
#include "analysis/measured/profiles.h"
#include "api/session.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/schedule_export.h"

// Details would multiply the size of a larger file.
enum { MAX_DETAILED_EVENTS = 200000 };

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

static TraceCaveats caveats_of(const Exported *exported) {
    const Profile *profile = exported->analysis->profile;
    if (profile && profile->schedule == exported->schedule)
        return (TraceCaveats){profile->is_lower_bound, profile->is_clock_assumed || profile->launch.mhz == 0};
    const KernelModel *model = exported->analysis->kernel;
    return (TraceCaveats){model && model->outcome != OUTCOME_ENDS && model->outcome != OUTCOME_DEADLOCK};
}

static Strings omissions(Arena *arena, const Exported *exported, bool is_csv, bool has_details) {
    Strings notes = {0};
    if (schedule_is_partial(exported->schedule)) {
        LIST_ADD(arena, notes,
                 is_csv ? say(arena, "The CSV leaves out events, so its rows do not add up to the busy "
                                     "times. Rows of kind summary mark the gaps.")
                        : say(arena, "The trace leaves out events. Those of kind summary mark the gaps."));
        if (exported->schedule->note)
            LIST_ADD(arena, notes, exported->schedule->note);
    }
    if (caveats_of(exported).ends_early)
        LIST_ADD(arena, notes,
                 say(arena, "The timeline ends early, where its run stopped or its file was cut off."));
    if (!has_details)
        LIST_ADD(arena, notes,
                 say(arena, "Details such as sizes and operands are left out, as there are over %s events.",
                     grouped(arena, MAX_DETAILED_EVENTS)));
    return notes;
}

static void export_timeline(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    Exported exported = {analysis, request_schedule(request, analysis)};
    const char *format = json_string_or(arena, request->name, request->json, "format", "trace");
    bool is_csv = same_word(format, "csv");
    if (!is_csv && !same_word(format, "trace"))
        fail(arena, "%s: the format must be \"trace\" or \"csv\", not \"%s\"", request->name, format);
    EventDescriber describer = {exported.schedule->events.count <= MAX_DETAILED_EVENTS ? describe : NULL,
                                &exported};
    TextSink sink = request->session->text_sink;
    const char *text =
        is_csv ? schedule_to_csv(arena, exported.schedule, describer, sink)
               : schedule_to_chrome_trace(arena, exported.schedule, caveats_of(&exported), describer, sink);
    json_add_string(request->answer, "text", sink.write ? NULL : text);
    json_add_strings(request->answer, "notes",
                     omissions(arena, &exported, is_csv, describer.describe != NULL));
}

const RequestType export_requests[] = {{"export_timeline", export_timeline}, {0}};
