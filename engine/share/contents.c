#include "analysis/kernel/companions.h"
#include "base/failure.h"
#include "base/json_cursor.h"
#include "base/text.h"
#include "review/figures.h"
#include "share/packing.h"

#include <string.h>

// From the least that travels to the most. The first that gives the same figures is taken.
static const Method METHODS[] = {
    {0},
    {.has_final_launch = true},
    {.has_other_kernels = true},
    {.has_final_launch = true, .has_other_kernels = true},
    {.has_own_paths = true},
    {.has_final_launch = true, .has_own_paths = true},
};

// The parts of a report whose every number must stay.
static const char *const CHECKED_PARTS[] = {"schedules", "measured", "graph", "tasks"};

typedef struct {
    ReviewPacking packing;
    const char *fingerprint;
    bool is_faithful;
} Trial;

void analysis_figures(const Analysis *analysis, Json figures) {
    Json report = json_new_object(figures.arena);
    analysis_report(analysis, report);
    figures_of_report(report.node, figures);
}

// Strings are left out, since they hold paths.
static void add_without_strings(Text *text, const cJSON *json) {
    for (const char *at = json ? json_print(text->arena, json, false) : ""; *at; at++) {
        if (*at == '"')
            at = json_string_end(at + 1);
        else if (!strchr(":,", *at))
            text_add_char(text, *at);
        else if (text->count && LIST_LAST(*text) != ' ')
            text_add_char(text, ' ');
    }
}

// These need the tiling library, which travels only with source.
static bool is_of_host(const Finding *finding) {
    return starts_with_word(finding->rule, "host-");
}

static const char *fingerprint_of(Arena *arena, const Analysis *analysis) {
    Json report = json_new_object(arena), figures = json_new_object(arena);
    analysis_report(analysis, report);
    figures_of_report(report.node, figures);
    const KernelModel *model = analysis->kernel;
    Text text = text_new(arena);
    text_printf(&text, "%s %d ", json_print(arena, figures.node, false), model && model->assumptions.count);
    for (size_t i = 0; i < COUNT_OF(CHECKED_PARTS); i++)
        add_without_strings(&text, json_get(report.node, CHECKED_PARTS[i]));
    LIST_EACH (schedule, analysis->schedules)
        text_printf(&text, " %.17g %d", (*schedule)->cycles, (*schedule)->basis == BASIS_MEASURED);
    LIST_EACH (finding, analysis->findings)
        text_add(&text, finding->severity == SEVERITY_ERROR && !is_of_host(finding) ? finding->rule : "");
    return text_string(&text);
}

static void pack_and_check(void *argument) {
    Trial *trial = argument;
    ReviewPacking *packing = &trial->packing;
    pack_files(packing);
    packing->contents.setup = packed_setup(packing);
    Arena *scratch = arena_new(packing->arena);
    Inputs inputs = {0};
    uint32_t next_id = 0;
    LIST_EACH (file, packing->contents.files)
        inputs_read(scratch, (InputFile){file->path, file->bytes}, &next_id, &inputs);
    const Analysis *again = analysis_make(scratch, inputs, packing->contents.setup);
    trial->is_faithful = strcmp(fingerprint_of(scratch, again), trial->fingerprint) == 0;
    arena_free(scratch);
}

static bool method_applies(const ReviewPacking *packing) {
    Method method = packing->method;
    if (packing->with_source ? method.has_other_kernels : method.has_own_paths)
        return false;
    if (!packing->model && packing->analysis->operator_run)
        return carries_operator(packing);
    if (!packing->model)
        return !method.has_final_launch && !method.has_other_kernels;
    // Declarations are source text. What they told travels in the final launch.
    const Analysis *analysis = packing->analysis;
    const Companion *companion = kernel_companion(packing->arena, analysis->inputs, analysis->subject.input);
    if (companion && companion->arguments.count)
        return method.has_final_launch;
    return method.has_final_launch || can_carry_given_launch(packing);
}

const Analysis *analysis_without_values(Arena *arena, const Analysis *analysis) {
    Analysis *bare = arena_copy(arena, analysis, sizeof *analysis);
    bare->results = NULL;
    bare->findings = (Findings){0};
    LIST_EACH (finding, analysis->findings)
        if (!text_equals(finding->rule, "wrong-values"))
            LIST_ADD(arena, bare->findings, *finding);
    return bare;
}

ReviewContents review_contents(Redactor *redactor, const Analysis *analysis, bool with_source,
                               bool with_tensors) {
    Arena *arena = redactor->arena;
    with_tensors &= analysis->kernel && analysis->kernel->data;
    const char *fingerprint = fingerprint_of(arena, analysis);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        Trial trial = {{arena, analysis, analysis->kernel, redactor, with_source, METHODS[i], with_tensors,
                        .contents.has_tensors = with_tensors},
                       fingerprint};
        Failure failure;
        if (method_applies(&trial.packing) && attempt_input(arena, pack_and_check, &trial, &failure) &&
            trial.is_faithful)
            return trial.packing.contents;
    }
    if (analysis->data && !with_tensors)
        fail(arena, "%s gives other figures without its tensors. Include them, or analyse it without them.",
             analysis->subject.title);
    if (with_source)
        fail(arena, "%s gives other figures from the files that a review carries, so it cannot be shared.",
             analysis->subject.title);
    fail(arena,
         "%s gives other figures without its source text and paths, so it can be shared only with them.",
         analysis->subject.title);
}
