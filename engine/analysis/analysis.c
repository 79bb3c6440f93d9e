#include "analysis/analysis.h"

#include "analysis/file_use.h"
#include "analysis/setup.h"
#include "base/encoding.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/findings_json.h"
#include "report/schedule_json.h"

#include <string.h>

enum { REPORT_VERSION = 1 };

static bool takes_part(const Analysis *analysis, const Stage *stage) {
    return !stage->list || stage == analysis->subject.source;
}

static int compare_severities(const void *a, const void *b) {
    return COMPARE(((const Finding *)a)->severity, ((const Finding *)b)->severity);
}

Analysis *analysis_make(Arena *arena, Inputs inputs, const cJSON *setup) {
    arena = arena_new(arena);
    Analysis *analysis = NEW(arena, Analysis);
    analysis->arena = arena;
    analysis->setup = json_parse(arena, "setup", setup ? json_print(arena, setup, false) : "{}");
    json_check_members(arena, "setup", analysis->setup, SETUP_MEMBERS);
    LIST_EACH (input, inputs)
        LIST_ADD(arena, analysis->inputs, *input);
    analysis->subject = subject_choose(arena, inputs, analysis->setup);
    for (const Stage *const *stage = STAGES; *stage; stage++)
        if ((*stage)->analyse && takes_part(analysis, *stage))
            (*stage)->analyse(analysis);
    LIST_SORT(arena, analysis->findings, compare_severities);
    if ((analysis->tasks || analysis->fusion) &&
        (json_get(analysis->setup, "mhz") || json_get(analysis->setup, "edits")))
        analysis_note_gap(
            analysis,
            say(arena, "A clock and edits of the launch apply to one kernel, and were not used here."));
    return analysis;
}

static bool shows_undecoded_text(Json report) {
    Arena *scratch = arena_new(report.arena);
    bool shows = strstr(json_print(scratch, report.node, false), REPLACEMENT_CHARACTER);
    arena_free(scratch);
    return shows;
}

// Bytes in a comment of assembly are never shown. Source text is, by the page if not by the report.
static const Input *undecoded_input(const Analysis *analysis, Json report) {
    for (const Input *input = analysis->subject.input; input; input = input->container)
        if (input->has_undecoded_name)
            return input;
    const Input *first = NULL;
    LIST_EACH (input, analysis->inputs) {
        if (!(*input)->has_undecoded_text)
            continue;
        if (source_is_shown(analysis, *input))
            return *input;
        first = first || input_is(*input, "unknown") ? first : *input;
    }
    return first && shows_undecoded_text(report) ? first : NULL;
}

static void report_notes(const Analysis *analysis, Json report) {
    const Input *undecoded = undecoded_input(analysis, report);
    Json notes = json_add_array(report, "notes");
    json_add_string(notes, NULL, undecoded ? encoding_advice(report.arena, undecoded->path) : NULL);
    LIST_EACH (note, analysis->notes)
        json_add_string(notes, NULL, *note);
    LIST_EACH (input, analysis->inputs)
        json_add_string(notes, NULL, (*input)->problem);
}

void analysis_report(const Analysis *analysis, Json report) {
    json_add_integer(report, "version", REPORT_VERSION);
    Json subject = json_add_object(report, "subject");
    json_add_string(subject, "id", analysis->subject.id);
    json_add_string(subject, "kind", analysis->subject.source->kind);
    json_add_string(subject, "title", analysis->subject.title);
    json_add_string(subject, "file", analysis->subject.input->path);
    for (const Stage *const *stage = STAGES; *stage; stage++)
        if ((*stage)->report && takes_part(analysis, *stage))
            (*stage)->report(analysis, report);
    findings_to_json(analysis->findings, json_add_array(report, "findings"));
    json_add_strings(report, "incomplete", analysis->incomplete);
    Json schedules = json_add_array(report, "schedules");
    LIST_EACH (schedule, analysis->schedules)
        schedule_summary_to_json(*schedule, json_add_object(schedules, NULL));
    report_notes(analysis, report);
}

EventDetails analysis_describe(Arena *arena, const Analysis *analysis, const Schedule *schedule,
                               uint32_t event) {
    EventDetails details = {.title = schedule->labels.list.items[schedule->events.items[event].label]};
    for (const Stage *const *stage = STAGES; *stage; stage++)
        if ((*stage)->describe && takes_part(analysis, *stage))
            (*stage)->describe(arena, analysis, schedule, event, &details);
    return details;
}

const Graph *analysis_graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    const Graph *graph = NULL;
    for (const Stage *const *stage = STAGES; *stage && !graph; stage++)
        if ((*stage)->graph && takes_part(analysis, *stage))
            graph = (*stage)->graph(arena, analysis, name, open);
    if (!graph)
        fail(arena, "%s has no graph named \"%s\"", analysis->subject.title, name);
    return graph;
}

void analysis_note_gap(Analysis *analysis, const char *sentence) {
    LIST_ADD(analysis->arena, analysis->notes, sentence);
    LIST_ADD(analysis->arena, analysis->incomplete, sentence);
}

void details_add(Arena *arena, EventDetails *details, const char *name, const char *value) {
    LIST_ADD(arena, details->details, (Detail){name, value});
}

void report_offer_graph(Json report, const char *id, const char *title) {
    cJSON *offered = cJSON_GetObjectItemCaseSensitive(report.node, "graphs");
    Json graphs = offered ? (Json){report.arena, offered} : json_add_array(report, "graphs");
    Json graph = json_add_object(graphs, NULL);
    json_add_string(graph, "id", id);
    json_add_string(graph, "title", title);
}
