#include "api/analysis.h"

#include "api/registry.h"
#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"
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

const char *subject_id(Arena *arena, const Subject *subject) {
    return format_string(arena, "%s#%s", subject->input->path, subject->name);
}

Subjects subjects_list(Arena *arena, Inputs inputs) {
    Subjects subjects = {0};
    for (const Source *const *source = SOURCES; *source; source++) {
        size_t first = subjects.count;
        (*source)->list(arena, inputs, &subjects);
        for (size_t i = first; i < subjects.count; i++) {
            Subject *subject = &subjects.items[i];
            subject->source = *source;
            subject->id = subject_id(arena, subject);
        }
    }
    return subjects;
}

static _Noreturn void fail_for_lack_of_subject(Arena *arena, Inputs inputs) {
    if (inputs.count == 0)
        fail(arena, "no file was given");
    LIST_EACH (input, inputs)
        if ((*input)->problem)
            fail(arena, "%s", (*input)->problem);
    const Input *first = inputs.items[0];
    if (inputs.count > 1)
        fail(arena, "%s and the %zu other files hold no kernel, task graph or profile", first->path,
             inputs.count - 1);
    if (first->bytes.size == 0)
        fail(arena, "%s is empty", first->path);
    if (input_is(first, "unknown"))
        fail(arena, "%s is not a kind of file that Pipescope reads: it is no kernel, task graph or profile",
             first->path);
    fail(arena,
         "%s is a file of kind \"%s\", which cannot be analysed alone: add the file that it belongs to",
         first->path, first->kind);
}

static const char *kernel_named_by(Arena *arena, const cJSON *setup) {
    const cJSON *in_launch = json_get(json_get(setup, "launch"), "kernel");
    return json_string_or(arena, "setup", setup, "kernel", cJSON_GetStringValue(in_launch));
}

static Subject choose_subject(Arena *arena, Inputs inputs, const cJSON *setup) {
    Subjects subjects = subjects_list(arena, inputs);
    if (subjects.count == 0)
        fail_for_lack_of_subject(arena, inputs);
    const char *id = json_string_or(arena, "setup", setup, "subject", NULL);
    const char *kernel = id ? NULL : kernel_named_by(arena, setup);
    const Subject *best = NULL;
    for (int pass = 0; pass < 2 && !best; pass++) {
        LIST_EACH (subject, subjects) {
            // With no exact match for a kernel's name, the kernel source looks for it, or says what there is.
            bool named = !kernel || (pass == 0 ? strcmp(subject->name, kernel) == 0
                                               : strcmp(subject->source->name, "kernel") == 0);
            if (named && (!id || strcmp(subject->id, id) == 0) &&
                (!best || subject->priority > best->priority))
                best = subject;
        }
    }
    if (!best)
        fail(arena, "the open files hold nothing named \"%s\"", id ? id : kernel);
    return *best;
}

Analysis *analysis_make(Arena *arena, Inputs inputs, const cJSON *setup) {
    arena = arena_new(arena);
    Analysis *analysis = NEW(arena, Analysis);
    analysis->arena = arena;
    analysis->setup = json_parse(arena, "setup", setup ? json_print(arena, setup, false) : "{}");
    LIST_EACH (input, inputs)
        LIST_ADD(arena, analysis->inputs, *input);
    analysis->subject = choose_subject(arena, inputs, analysis->setup);
    analysis->subject.source->analyse(analysis);
    Extensions extensions = ordered_extensions(arena);
    LIST_EACH (extension, extensions)
        if ((*extension)->analyse)
            (*extension)->analyse(analysis);
    return analysis;
}

static void report_notes(const Analysis *analysis, Json report) {
    Json notes = json_add_array(report, "notes");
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
