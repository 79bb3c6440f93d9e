#include "analysis/kernel/launch.h"
#include "analysis/kernel/launch_files.h"
#include "base/i18n.h"
#include "report/run_json.h"

#include <string.h>

enum {
    PRIORITY_OF_IDLE = 17,
    PRIORITY_OF_HALF = 18,
    PRIORITY_OF_UNLINKED = 19,
    PRIORITY = 20,
    PRIORITY_OF_IDLE_WITH_LAUNCH = 21,
    PRIORITY_WITH_LAUNCH = 22
};

static const char *cores_of(Arena *arena, const Kernel *kernel) {
    if (kernel->lacks_partner)
        return say(arena, "half of a mixed kernel");
    if (kernel->entries[CORE_CUBE] == NONE)
        return say(arena, "vector");
    return kernel->entries[CORE_VECTOR] == NONE ? say(arena, "cube") : say(arena, "cube and vector");
}

// What the launches among the files are for: kernels by name, and files by lying closest.
typedef struct {
    Names kernels;
    Inputs files;
} Launched;

static Launched launched_kernels(Arena *arena, Inputs inputs) {
    Launched launched = {0};
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "launch"))
            continue;
        Inputs closest = launch_closest_files(arena, inputs, *input);
        const Launch *launch = (*input)->parsed;
        const Kernel *kernel = closest.count ? launch_kernel_in(arena, launch, closest.items[0]) : NULL;
        if (kernel)
            names_add(arena, &launched.kernels, kernel->name);
        else if (closest.count == 1)
            LIST_ADD(arena, launched.files, closest.items[0]);
    }
    return launched;
}

static int priority_of(const Input *input, const Kernel *kernel, const Launched *launched) {
    const KernelFile *file = input_kernel_file(input);
    bool is_named = names_find(&launched->kernels, kernel->name) != NONE;
    if (!kernel_can_work(file, kernel))
        return is_named ? PRIORITY_OF_IDLE_WITH_LAUNCH : PRIORITY_OF_IDLE;
    return kernel->lacks_partner                                  ? PRIORITY_OF_HALF
           : is_named || inputs_have_copy(launched->files, input) ? PRIORITY_WITH_LAUNCH
           : file->is_relocatable                                 ? PRIORITY_OF_UNLINKED
                                                                  : PRIORITY;
}

static bool is_partial_build(const Subject *subject) {
    return subject->priority <= PRIORITY_OF_HALF || subject->priority == PRIORITY_OF_IDLE_WITH_LAUNCH;
}

// Each source is built for both kinds of core. One of the two may be empty, or each a half that is then
// linked.
static void mark_superseded(Arena *arena, Subject *first, const Subject *end) {
    Names whole = {0};
    for (const Subject *subject = first; subject < end; subject++)
        if (!is_partial_build(subject))
            names_add(arena, &whole, subject->name);
    for (Subject *subject = first; subject < end; subject++)
        subject->is_superseded =
            is_partial_build(subject) &&
            (*subject->name ? names_find(&whole, subject->name) != NONE : whole.list.count > 0);
}

// A build folder holds each kernel file several times.
static void list(Arena *arena, Inputs inputs, Subjects *subjects) {
    Launched launched = launched_kernels(arena, inputs);
    Map seen = {0};
    size_t first = subjects->count;
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        uint64_t hash = input_is(input, "kernel") ? hash_bytes(input->bytes.data, input->bytes.size) : 0;
        if (!hash || map_get(&seen, hash) != NONE)
            continue;
        map_put(arena, &seen, hash, 0);
        const KernelFile *file = input_kernel_file(input);
        KernelChoices choices = kernel_choices(arena, file);
        if (choices.count == 0) // listed so that analysing it says that it has no code
            LIST_ADD(
                arena, *subjects,
                (Subject){.input = input, .name = "", .title = input->name, .detail = say(arena, "no code")});
        LIST_EACH (choice, choices) {
            const Kernel *kernel = *choice;
            LIST_ADD(arena, *subjects,
                     (Subject){.input = input,
                               .name = kernel->name,
                               .title = kernel_title(arena, kernel),
                               .priority = priority_of(input, kernel, &launched),
                               .detail = format_string(arena, "%s, %s", family_name(file->family),
                                                       cores_of(arena, kernel))});
        }
    }
    if (subjects->count > first)
        mark_superseded(arena, subjects->items + first, subjects->items + subjects->count);
}

static void add_notes(Analysis *analysis, const KernelModel *model) {
    Arena *arena = analysis->arena;
    size_t choices = kernel_choices(arena, model->file).count;
    if (choices > 1 && !analysis->operator_run && !model->launch->kernel &&
        !json_get(analysis->setup, "kernel") && !json_get(analysis->setup, "subject"))
        LIST_ADD(arena, analysis->notes,
                 say(arena, "%s holds %zu kernels, and this is one of them. --kernel chooses another.",
                     analysis->subject.input->name, choices));
    if (model->file->unresolved_relocations)
        analysis_note_gap(
            analysis,
            say(arena,
                "%u references to code or data outside the file are unresolved; the linked file has them.",
                model->file->unresolved_relocations));
    if (model->timing && model->timing->unknown_ops)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The time is a lower bound, because of operations of unknown length: %s.",
                     grouped(arena, model->timing->unknown_ops)));
}

static void add_assembly(Arena *arena, const Input *container, KernelModel *model) {
    if (!container || !input_is(container, "assembly"))
        return;
    model->assembly = container->parsed;
    model->line_by_index = assembly_lines_by_index(arena, model->assembly, model->program);
}

static void analyse(Analysis *analysis) {
    KernelRequest request = analysis_kernel_request(analysis);
    KernelModel *model = kernel_model(analysis->arena, input_kernel_file(analysis->subject.input), &request);
    add_assembly(analysis->arena, analysis->subject.input->container, model);
    analysis->kernel = model;
    Subject *subject = &analysis->subject;
    subject->name = model->kernel->name;
    if (!analysis->operator_run) {
        subject->title = kernel_title(analysis->arena, model->kernel);
        subject->id = subject_id(analysis->arena, subject);
    }
    if (model->timing)
        LIST_ADD(analysis->arena, analysis->schedules, model->timing->schedule);
    add_notes(analysis, model);
}

static void report(const Analysis *analysis, Json json) {
    kernel_to_json(analysis->kernel, json);
    const Input *launch = analysis_launch_file(analysis);
    if (launch && !launch_is_carried(launch))
        json_add_string(json_object_member(json, "subject"), "launch_file", launch->path);
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    const KernelModel *model = analysis->kernel;
    if (model->run && schedule->basis != BASIS_MEASURED)
        describe_run_event(arena, model->run, &schedule->events.items[event], details);
}

const Stage kernel_source = {
    .kind = "kernel", .list = list, .analyse = analyse, .report = report, .describe = describe};
