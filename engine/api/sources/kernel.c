#include "api/kernel_launch.h"
#include "arguments/score.h"
#include "base/words.h"
#include "report/run_json.h"

#include <string.h>

enum { PRIORITY_OF_HALF = 18, PRIORITY_OF_UNLINKED = 19, PRIORITY = 20, PRIORITY_WITH_LAUNCH = 22 };

extern const Source kernel_source;

const KernelModel *analysis_kernel(const Analysis *analysis) {
    return analysis->subject.source == &kernel_source ? analysis->state : NULL;
}

static const char *cores_of(Arena *arena, const Kernel *kernel) {
    if (kernel->lacks_partner)
        return say(arena, "half of a mixed kernel");
    if (kernel->entries[CORE_CUBE] == NONE)
        return say(arena, "vector");
    return kernel->entries[CORE_VECTOR] == NONE ? say(arena, "cube") : say(arena, "cube and vector");
}

static Names launched_kernels(Arena *arena, Inputs inputs) {
    Names names = {0};
    LIST_EACH (input, inputs)
        if (input_is(*input, "launch") && ((const Launch *)(*input)->parsed)->kernel)
            names_add(arena, &names, ((const Launch *)(*input)->parsed)->kernel);
    return names;
}

// A build folder holds each kernel file several times.
static void list(Arena *arena, Inputs inputs, Subjects *subjects) {
    Names launched = launched_kernels(arena, inputs);
    Map seen = {0};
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
            int priority = kernel->lacks_partner                         ? PRIORITY_OF_HALF
                           : names_find(&launched, kernel->name) != NONE ? PRIORITY_WITH_LAUNCH
                           : file->is_relocatable                        ? PRIORITY_OF_UNLINKED
                                                                         : PRIORITY;
            LIST_ADD(arena, *subjects,
                     (Subject){.input = input,
                               .name = kernel->name,
                               .title = kernel_title(arena, kernel),
                               .priority = priority,
                               .detail = format_string(arena, "%s, %s", family_name(file->family),
                                                       cores_of(arena, kernel))});
        }
    }
}

static void add_notes(Analysis *analysis, const KernelModel *model) {
    Arena *arena = analysis->arena;
    size_t choices = kernel_choices(arena, model->file).count;
    if (choices > 1 && !model->launch->kernel && !json_get(analysis->setup, "kernel") &&
        !json_get(analysis->setup, "subject"))
        LIST_ADD(arena, analysis->notes,
                 say(arena, "%s holds %zu kernels, and this is the first.", analysis->subject.input->name,
                     choices));
    if (model->file->unresolved_relocations)
        LIST_ADD(
            arena, analysis->notes,
            say(arena,
                "%u references to code or data outside the file are unresolved; the linked file has them.",
                model->file->unresolved_relocations));
    if (model->timing && model->launch->allows_missing_bytes && !run_writes_output(model->run) &&
        !model->timing->unknown_ops)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "With the arguments that were found, no transfer writes global memory, so this "
                            "may not be the kernel's real work. Give it a launch."));
    if (model->timing && model->timing->unknown_ops)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The time is a lower bound, because of operations of unknown length: %s.",
                     grouped(arena, model->timing->unknown_ops)));
}

static void analyse(Analysis *analysis) {
    KernelRequest request = analysis_kernel_request(analysis);
    KernelModel *model = kernel_model(analysis->arena, input_kernel_file(analysis->subject.input), &request);
    analysis->state = model;
    Subject *subject = &analysis->subject;
    subject->name = model->kernel->name;
    subject->title = kernel_title(analysis->arena, model->kernel);
    subject->id = subject_id(analysis->arena, subject);
    if (model->timing)
        LIST_ADD(analysis->arena, analysis->schedules, model->timing->schedule);
    add_notes(analysis, model);
}

static void report(const Analysis *analysis, Json json) {
    kernel_to_json(analysis->state, json);
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    const KernelModel *model = analysis->state;
    if (model->run && schedule->basis != BASIS_MEASURED)
        describe_run_event(arena, model->run, &schedule->events.items[event], details);
}

const Source kernel_source = {
    .name = "kernel", .list = list, .analyse = analyse, .report = report, .describe = describe};
