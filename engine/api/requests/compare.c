#include "analysis/kernel/kernel.h"
#include "api/session.h"
#include "report/comparison_json.h"

static const Schedule *first_schedule(const Analysis *analysis, bool is_measured) {
    LIST_EACH (schedule, analysis->schedules)
        if (((*schedule)->basis == BASIS_MEASURED) == is_measured)
            return *schedule;
    return NULL;
}

static Compared side_of(Request *request, const char *key) {
    const Analysis *analysis = request_analysis(request, key);
    const Input *input = analysis->subject.input;
    Json report = json_new_object(request->arena);
    analysis_report(analysis, report);
    return (Compared){.title = analysis->subject.title,
                      .file = (input->container ? input->container : input)->name,
                      .report = report.node,
                      .measured = first_schedule(analysis, true),
                      .modelled = first_schedule(analysis, false),
                      .schedule = analysis->schedules.count ? analysis->schedules.items[0] : NULL,
                      .tasks = analysis->tasks,
                      .kernel = analysis->kernel,
                      .findings = analysis->findings,
                      .incomplete = analysis->incomplete};
}

static void compare(Request *request) {
    Arena *arena = request->arena;
    const char *format = json_string_or(arena, request->name, request->json, "format", NULL);
    if (format && !same_word(format, "text") && !same_word(format, "markdown"))
        fail(arena, "%s: the format must be \"text\" or \"markdown\", not \"%s\"", request->name, format);
    Compared sides[] = {side_of(request, "old"), side_of(request, "new")};
    comparison_to_json(sides, request->answer);
    if (format)
        json_add_string(request->answer, "text",
                        comparison_to_text(arena, request->answer.node, same_word(format, "markdown")));
}

const RequestType compare_requests[] = {{"compare", compare}, {0}};
