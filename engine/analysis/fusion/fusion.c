// A SuperKernel: from the vendor's files about one, or from several open kernels.
#include "analysis/fusion/scope.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/fusion_json.h"

#include <string.h>

// A fused kernel's JSON says more than the .o beside it. Open kernels are fused only on request.
enum { PRIORITY_OF_FILE = 25, PRIORITY_OF_KERNELS = 1 };

static const char OPEN_KERNELS[] = "(fused)";

// NULL unless two kernel files differ: a build folder holds each several times.
static const Input *first_of_several_kernels(Inputs inputs) {
    const Input *first = NULL;
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "kernel"))
            continue;
        first = first ? first : *input;
        if (!bytes_equal((*input)->bytes, first->bytes))
            return first;
    }
    return NULL;
}

static void list(Arena *arena, Inputs inputs, Subjects *subjects) {
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "fusion"))
            continue;
        LIST_EACH (scope, *(const Scopes *)(*input)->parsed)
            LIST_ADD(arena, *subjects,
                     (Subject){.input = *input,
                               .name = scope->name,
                               .title = scope->name,
                               .priority = PRIORITY_OF_FILE,
                               .detail = say(arena, "SuperKernel of %zu", scope->kernels.count)});
    }
    const Input *first = first_of_several_kernels(inputs);
    if (first)
        LIST_ADD(arena, *subjects,
                 (Subject){.input = first,
                           .name = OPEN_KERNELS,
                           .title = say(arena, "The open kernels, fused"),
                           .detail = say(arena, "what-if SuperKernel"),
                           .priority = PRIORITY_OF_KERNELS});
}

static const FusionScope *stored_scope(const Subject *subject) {
    if (input_is(subject->input, "fusion"))
        LIST_EACH (scope, *(const Scopes *)subject->input->parsed)
            if (strcmp(scope->name, subject->name) == 0)
                return scope;
    return NULL;
}

// A compiled file records no options, but its streams and copies show two of them.
static void take_options_from_file(const FusionScope *scope, CompiledOptions *options) {
    if (!options->texts[COMPILED_STREAM_FUSION])
        options->numbers[COMPILED_STREAM_FUSION] = scope_has_streams(scope);
    if (!options->texts[COMPILED_SPLIT] && scope->kernels.items[0].copies)
        options->numbers[COMPILED_SPLIT] = scope->kernels.items[0].copies;
}

static void read_options(Analysis *analysis, Fusion *fusion) {
    Arena *arena = analysis->arena;
    const cJSON *setup = json_get(analysis->setup, "fusion");
    WrittenOptions written = written_options(arena, "fusion", setup, fusion->chip);
    fusion->keeps_dumped_queues = fusion->scope.origin == SCOPE_DUMPED &&
                                  !written.text[strspn(written.text, " \t\r\n")] &&
                                  written.path != PATH_COMPILED;
    const Input *file = inputs_nearest(analysis->inputs, "fusion-options", analysis->subject.input);
    if (fusion->scope.origin == SCOPE_COMPILED) {
        written.fallback = PATH_COMPILED;
    } else if (file && !json_get(setup, "options") && written.path != PATH_COMPILED) {
        written.where = file->path;
        written.text = file->text;
    }
    fusion->options = fusion_options_read(arena, written);
    if (fusion->scope.origin == SCOPE_COMPILED && fusion->options->compiled)
        take_options_from_file(&fusion->scope, fusion->options->compiled);
    options_add_warnings(arena, fusion->options, scope_names(arena, &fusion->scope));
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    Fusion *fusion = analysis->fusion = NEW(arena, Fusion);
    fusion->costs = costs_from_json(arena, json_get(json_get(analysis->setup, "fusion"), "costs"));
    fusion_gather(analysis, stored_scope(&analysis->subject), fusion);
    read_options(analysis, fusion);
    fusion_model(arena, fusion);
    LIST_ADD(arena, analysis->schedules, fusion->fused);
    LIST_ADD(arena, analysis->schedules, fusion->separate);
    fusion_findings(arena, fusion, &analysis->findings);
    strings_add_all(arena, &analysis->notes, fusion_notes(arena, fusion));
}

static void report(const Analysis *analysis, Json json) {
    fusion_to_json(analysis->fusion, json);
    report_offer_graph(json, "sub-kernels", say(json.arena, "Sub-kernels"));
    report_offer_graph(json, "queues", say(json.arena, "Task queues"));
}

static const char *origin_of_time(Arena *arena, const SubKernel *kernel) {
    if (kernel->time_origin == KERNEL_TIME_MODELLED)
        return say(arena, "modelled from its code");
    return kernel->time_origin == KERNEL_TIME_GIVEN ? say(arena, "given") : say(arena, "assumed");
}

static void describe_kernel(Arena *arena, const SubKernel *kernel, EventDetails *details) {
    details_add(arena, details, say(arena, "Blocks"), grouped(arena, kernel->blocks));
    details_add(arena, details, say(arena, "Stream"), grouped(arena, kernel->stream));
    details_add(arena, details, say(arena, "Its time is"), origin_of_time(arena, kernel));
    if (kernel->subject) {
        Json opens = json_new_object(arena);
        json_add_string(opens, "subject", kernel->subject);
        details->opens = json_print(arena, opens.node, false);
    }
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t index,
                     EventDetails *details) {
    const Fusion *fusion = analysis->fusion;
    if (schedule != fusion->fused && schedule != fusion->separate)
        return;
    const Event *event = &schedule->events.items[index];
    QueueTask task = event->owner == OWNER_SEPARATE ? (QueueTask){TASK_KERNEL, event->subject}
                                                    : fusion->queues.of[event->owner].items[event->subject];
    const SubKernel *kernel = task.kernel == NONE ? NULL : &fusion->scope.kernels.items[task.kernel];
    if (kernel && task.kind == TASK_KERNEL && event->kind == EVENT_WORK) {
        describe_kernel(arena, kernel, details);
        return;
    }
    if (kernel)
        details_add(arena, details, say(arena, "Sub-kernel"), kernel->title);
    details_add(arena, details, say(arena, "Its time is"), say(arena, "assumed"));
}

static const Graph *graph(Arena *arena, Analysis *analysis, const char *name, Strings open) {
    if (strcmp(name, "sub-kernels") == 0)
        return fusion_kernel_graph(arena, analysis->fusion, open);
    return strcmp(name, "queues") == 0 ? fusion_queue_graph(arena, analysis->fusion, open) : NULL;
}

const Stage fusion_source = {.kind = "fusion",
                             .list = list,
                             .analyse = analyse,
                             .report = report,
                             .describe = describe,
                             .graph = graph};
