// An operator is a subject that turns into one of its kernels, with the launch that its own host code makes.
#include "analysis/operator/operator.h"

#include "analysis/kernel/kernel.h"
#include "analysis/measured/profiles.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"

#include <string.h>

// Above its bare kernels, but below one that a launch with arguments is for.
enum { PRIORITY_WITHOUT_KERNELS = 15, PRIORITY = 21, PRIORITY_WITH_LAUNCH = 23 };

bool launch_suits_operator(const Launch *launch, const Subject *subject) {
    const char *name = cJSON_GetStringValue(json_get(launch->shapes, "op"));
    return subject->source == &operator_source && launch->shapes &&
           (!name || strcmp(name, subject->name) == 0);
}

Inputs operator_launch_files(Arena *arena, Inputs inputs, const Subject *subject) {
    Inputs suited = {0};
    LIST_EACH (input, inputs)
        if (input_is(*input, "launch") && launch_suits_operator((*input)->parsed, subject))
            LIST_ADD(arena, suited, *input);
    return suited;
}

// A package holds its library twice, and may hold one for each kind of host.
static bool is_listed(const Subject *first, const Subject *end, const Input *input, const char *name) {
    for (const Subject *other = first; other < end; other++)
        if (strcmp(other->name, name) == 0 &&
            (input->container ? input->container == other->input->container
                              : bytes_equal(input->bytes, other->input->bytes)))
            return true;
    return false;
}

static bool has_earlier_copy(Inputs inputs, const Input *const *entry) {
    for (const Input *const *other = inputs.items; other < entry; other++)
        if ((*other)->parsed && (*other)->container == (*entry)->container &&
            bytes_equal((*other)->bytes, (*entry)->bytes))
            return true;
    return false;
}

static void list(Arena *arena, Inputs inputs, Subjects *subjects) {
    size_t first = subjects->count;
    LIST_EACH (entry, inputs) {
        if (!input_is(*entry, "host") || !(*entry)->parsed || has_earlier_copy(inputs, entry))
            continue;
        const HostLibrary *library = tiling_library_of(arena, *entry)->library;
        for (size_t i = 0; library && i < library->operators.count; i++) {
            const HostOperator *definition = &library->operators.items[i];
            const char *name = definition->name;
            if (!definition->tiling_function ||
                (subjects->count > first &&
                 is_listed(subjects->items + first, subjects->items + subjects->count, *entry, name)))
                continue;
            Subject subject = {
                &operator_source, *entry, name, name,
                say(arena, "operator, with its tiling function for %s", library->architecture)};
            subject.priority = operator_launch_files(arena, inputs, &subject).count ? PRIORITY_WITH_LAUNCH
                               : operator_builds(arena, inputs, *entry, name).count
                                   ? PRIORITY
                                   : PRIORITY_WITHOUT_KERNELS;
            LIST_ADD(arena, *subjects, subject);
        }
    }
}

static void read_conditions(Analysis *analysis, OperatorRun *run) {
    Arena *arena = analysis->arena;
    const cJSON *stated = json_get(analysis->setup, "launch");
    if (!stated)
        run->launch_file = inputs_nearest(operator_launch_files(arena, analysis->inputs, &analysis->subject),
                                          "launch", run->library_file);
    run->conditions =
        stated ? launch_from_json(
                     arena, json_string_or(arena, "setup", analysis->setup, "launch_name", "launch"), stated)
        : run->launch_file ? run->launch_file->parsed
                           : launch_new(arena);
    if (run->conditions->has_arguments ||
        (run->conditions->shapes && !launch_suits_operator(run->conditions, &analysis->subject)))
        fail(arena, "%s is no launch by shapes of the operator %s", run->conditions->name,
             analysis->subject.name);
    run->overrides = json_get(analysis->setup, "shapes");
    run->data = analysis->data;
    if (run->data && !run->overrides)
        run->overrides = json_new_object(arena).node;
}

static Family family_of(const OperatorBuild *build) {
    return input_kernel_file(build->kernel_file)->family;
}

// The folder of a build is called after its chips, as ascend910b is after the Ascend910B3.
static bool is_in_folder_of(const OperatorBuild *build, const Chip *chip) {
    const char *folder = word_in(build->companion->path, "/ascend");
    for (; folder; folder = word_in(folder + 1, "/ascend")) {
        size_t length = strcspn(folder + 1, "/");
        char name[32] = {0};
        memcpy(name, folder + 1, MIN(length, sizeof name - 1));
        if (length > strlen("ascend") && starts_with_word(chip->name, name))
            return true;
    }
    return false;
}

// Only the builds for that chip are kept.
static void choose_chip(Analysis *analysis, OperatorRun *run) {
    Arena *arena = analysis->arena;
    const char *named = json_string_or(arena, "setup", analysis->setup, "chip", NULL);
    const char *profiled =
        profiled_launch(arena, analysis->inputs, run->library_file, analysis->subject.name, NULL).chip;
    const Chip *chip = named ? chip_require(arena, "chip", named) : run->conditions->chip;
    chip = chip || !profiled ? chip : chip_find(profiled);
    run->has_assumed_chip = !chip;
    LIST_EACH (build, run->builds)
        if (run->has_assumed_chip && (!chip || !family_support(chip->family)->is_timed))
            chip = chip_default(family_of(build));
    run->call.chip = chip = chip ? chip : chip_default(FAMILY_A2);
    OperatorBuilds kept = {0};
    for (int wants_folder = 1; wants_folder >= 0; wants_folder--)
        LIST_EACH (build, run->builds)
            if (family_of(build) == chip->family && is_in_folder_of(build, chip) == wants_folder)
                LIST_ADD(arena, kept, *build);
    run->builds = kept;
}

static const HostOperator *registered(const HostLibrary *library, const char *name) {
    const HostOperator *found = library->operators.items;
    while (strcmp(found->name, name) != 0 || !found->tiling_function)
        found++;
    return found;
}

// Where our own shapes give no launch, a kernel with found arguments still says something.
static void become_kernel(Analysis *analysis, OperatorRun *run) {
    Arena *arena = analysis->arena;
    bool can_launch = run->has_kernel && (run->conditions->blocks || run->tiling.blocks - 1 < LIMIT_BLOCKS);
    bool falls_back = run->build && !can_launch && !run->conditions->shapes && !run->overrides;
    KernelChoices choices =
        falls_back ? kernel_choices(arena, input_kernel_file(run->build->kernel_file)) : (KernelChoices){0};
    if (!can_launch && choices.count == 0) {
        LIST_ADD(arena, analysis->incomplete, say(arena, "No kernel was launched, so none was checked."));
        return;
    }
    run->launch = can_launch ? operator_launch(arena, run) : run->conditions;
    analysis->subject.source = &kernel_source;
    analysis->subject.input = run->build->kernel_file;
    analysis->subject.name = can_launch ? run->kernel : choices.items[0]->name;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const char *name = analysis->subject.name;
    OperatorRun *run = NEW(arena, OperatorRun);
    run->library_file = analysis->subject.input;
    run->library = tiling_library_of(arena, run->library_file)->library;
    run->builds = operator_builds(arena, analysis->inputs, run->library_file, name);
    read_conditions(analysis, run);
    choose_chip(analysis, run);
    run->call.definition = run->definition =
        operator_completed(arena, registered(run->library, name), run->builds);
    operator_take_profiled_shapes(analysis, run);
    operator_read_shapes(arena, run);
    operator_tile(arena, run);
    operator_check(analysis, run);
    become_kernel(analysis, run);
    analysis->operator_run = run;
}

const Stage operator_source = {.kind = "kernel", .list = list, .analyse = analyse};

// A library that cannot be loaded gives no subject, so the kernel that is shown instead says why. Shapes were
// meant for the library, and fail with it.
static void note_unloaded(Analysis *analysis) {
    LIST_EACH (input, analysis->inputs) {
        const TilingLibrary *kept = input_is(*input, "host") ? (*input)->parsed : NULL;
        if (!kept || !kept->problem || analysis->subject.source != &kernel_source ||
            (*input)->container != analysis->subject.input->container)
            continue;
        if (json_get(analysis->setup, "shapes") && !analysis->operator_run)
            fail(analysis->arena, "%s", kept->problem);
        LIST_ADD(analysis->arena, analysis->notes, kept->problem);
        return;
    }
}

static void report(const Analysis *analysis, Json json) {
    const OperatorRun *run = analysis->operator_run;
    if (!run)
        return;
    operator_to_json(run, json_add_object(json, "host"));
    if (run->launch_file)
        json_add_string(json_object_member(json, "subject"), "launch_file", run->launch_file->path);
}

const Stage unloaded_library_stage = {.analyse = note_unloaded};
const Stage host_stage = {.report = report};
