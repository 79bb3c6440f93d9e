#include "api/analysis.h"

#include "api/file_use.h"
#include "api/registry.h"
#include "api/setup.h"
#include "base/encoding.h"
#include "base/failure.h"
#include "base/text.h"
#include "report/findings_json.h"
#include "report/schedule_json.h"

#include <string.h>

enum { REPORT_VERSION = 1 };

typedef struct Attachment {
    struct Attachment *next;
    const void *key;
    void *state;
} Attachment;

typedef LIST(const Extension *) Extensions;

static int compare_order(const void *a, const void *b) {
    return COMPARE((*(const Extension *const *)a)->order, (*(const Extension *const *)b)->order);
}

static Extensions ordered_extensions(Arena *arena) {
    Extensions extensions = {0};
    for (const Extension *const *extension = EXTENSIONS; *extension; extension++)
        LIST_ADD(arena, extensions, *extension);
    LIST_SORT(arena, extensions, compare_order);
    return extensions;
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
    analysis->subject.source->analyse(analysis);
    Extensions extensions = ordered_extensions(arena);
    LIST_EACH (extension, extensions)
        if ((*extension)->analyse)
            (*extension)->analyse(analysis);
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
    json_add_string(subject, "kind", analysis->subject.source->name);
    json_add_string(subject, "title", analysis->subject.title);
    json_add_string(subject, "file", analysis->subject.input->path);
    analysis->subject.source->report(analysis, report);
    Extensions extensions = ordered_extensions(report.arena);
    LIST_EACH (extension, extensions)
        if ((*extension)->report)
            (*extension)->report(analysis, report);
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
    if (analysis->subject.source->describe)
        analysis->subject.source->describe(arena, analysis, schedule, event, &details);
    Extensions extensions = ordered_extensions(arena);
    LIST_EACH (extension, extensions)
        if ((*extension)->describe)
            (*extension)->describe(arena, analysis, schedule, event, &details);
    return details;
}

const Graph *analysis_graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    const Graph *graph = NULL;
    for (const Extension *const *extension = EXTENSIONS; *extension && !graph; extension++)
        if ((*extension)->graph)
            graph = (*extension)->graph(arena, analysis, name, open);
    if (!graph && analysis->subject.source->graph)
        graph = analysis->subject.source->graph(arena, analysis, name, open);
    if (!graph)
        fail(arena, "%s has no graph named \"%s\"", analysis->subject.title, name);
    return graph;
}

void analysis_attach(Analysis *analysis, const void *key, void *state) {
    Attachment *attachment = NEW(analysis->arena, Attachment);
    *attachment = (Attachment){analysis->attachments, key, state};
    analysis->attachments = attachment;
}

void *analysis_attached(const Analysis *analysis, const void *key) {
    for (const Attachment *attachment = analysis->attachments; attachment; attachment = attachment->next)
        if (attachment->key == key)
            return attachment->state;
    return NULL;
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
