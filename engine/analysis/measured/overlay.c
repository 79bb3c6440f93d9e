// Lays a profile beside the model of a kernel, if it is a profile of that kernel.
#include "analysis/kernel/kernel.h"
#include "analysis/measured/profiles.h"
#include "analysis/operator/operator.h"
#include "base/i18n.h"
#include "base/lists.h"
#include "base/text.h"
#include "measured/board.h"
#include "measured/code_match.h"
#include "measured/comparison.h"

#include <string.h>

enum { MAX_NAMED_STRANGERS = 5 };

static uint64_t code_bytes(const KernelFile *file, const Kernel *kernel) {
    uint64_t bytes = 0;
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        bytes += kernel->entries[kind] == NONE ? 0 : file->functions.items[kernel->entries[kind]].size;
    return bytes;
}

// A profile's folder has the kernel that ran. A name such as add_custom_0 outlives many edits.
static bool is_of_another_build(const Analysis *analysis, const KernelModel *model,
                                const ProfileGroup *group) {
    LIST_EACH (input, analysis->inputs) {
        if (!group->folder || !input_is(*input, "kernel") || strcmp((*input)->name, "aicore_binary.o") != 0 ||
            strcmp(profile_folder(analysis->arena, *input), group->folder) != 0)
            continue;
        const KernelFile *file = input_kernel_file(*input);
        LIST_EACH (kernel, file->kernels)
            if (strcmp(kernel->name, model->kernel->name) == 0)
                return code_bytes(file, kernel) != code_bytes(model->file, model->kernel);
    }
    return false;
}

// Why the profile is not laid beside the kernel; NULL if it is. Takes the load address from the code.
static const char *objection(Analysis *analysis, const KernelModel *model, const ProfileGroup *group,
                             Profile *profile) {
    Arena *arena = analysis->arena;
    const char *path =
        group->inputs.count > 1 && *group->folder ? group->folder : group->inputs.items[0]->path;
    const char *name = model->kernel->name;
    if (profile->origin == ORIGIN_TRACE)
        return say(arena, "%s is a trace of no known kernel, so it is not laid beside %s.", path, name);
    if (profile_group_launches(group) && !profile->launches)
        return say(arena, "%s has no launch of %s, so it is not laid beside it.", path, name);
    if (profile->launch.kernel && !profile->launches && !names_kernel(profile->launch.kernel, name))
        return say(arena, "%s is a profile of another kernel, %s, so it is not laid beside %s.", path,
                   profile->launch.kernel, name);
    if (is_of_another_build(analysis, model, group))
        return say(arena, "%s is a profile of another build of %s, so it is not laid beside this one.", path,
                   name);
    CodeMatch match = code_match(arena, profile, model->program, model->kernel);
    if (!match.matches)
        return say(arena,
                   "%s is a profile of another kernel, so it is not laid beside %s: %u of its %u "
                   "instructions differ.",
                   path, name, match.differing, match.compared);
    if (match.compared)
        profile_set_load_address(profile, match.load_address);
    else if (!profile->launch.kernel)
        LIST_ADD(arena, analysis->notes,
                 say(arena,
                     "%s names no kernel, and is assumed to be a profile of %s. Add its OpBasicInfo.csv to "
                     "make sure.",
                     path, name));
    return NULL;
}

static void note_other_conditions(Analysis *analysis, const KernelModel *model, const Profile *profile) {
    Arena *arena = analysis->arena;
    const Chip *chip = profile->launch.chip ? chip_find(profile->launch.chip) : NULL;
    if (profile->launch.blocks && profile->launch.blocks != model->run->blocks)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The profile's block count is %u, but the model's is %u.", profile->launch.blocks,
                     model->run->blocks));
    if (chip && chip != model->chip)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The profile is from an %s, but the model is of an %s.", chip->name,
                     model->chip->name));
    if (model->assumptions.count)
        LIST_ADD(
            arena, analysis->notes,
            say(arena,
                "The model's launch is partly assumed, so it may do other work than the profiled one did."));
    if (profile->origin == ORIGIN_SIMULATOR && !json_get(analysis->setup, "constants"))
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The model has a board's constants. Choose the set \"simulator\" to compare like "
                            "with like."));
}

static void overlay(Analysis *analysis, const KernelModel *model, const ProfileGroup *group,
                    Profile *profile) {
    if (model->timing) {
        comparison_add_model(analysis->arena, profile, model->run, model->timing);
        note_other_conditions(analysis, model, profile);
    }
    analysis_add_profile(analysis, group, profile);
}

// The profile in the kernel's own folder first, then the latest.
static ProfileGroups candidates(const Analysis *analysis) {
    ProfileGroups groups = profile_groups(analysis->arena, analysis->inputs), ordered = {0};
    const char *folder = profile_folder(analysis->arena, analysis->subject.input);
    for (int wants_own = 1; wants_own >= 0; wants_own--)
        for (size_t i = groups.count; i-- > 0;)
            if (text_equals(groups.items[i].folder, folder) == wants_own)
                LIST_ADD(analysis->arena, ordered, groups.items[i]);
    return ordered;
}

static void analyse(Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (!model || !model->kernel)
        return;
    ProfileChoice choice = {.chip = model->chip,
                            .mhz = model->options.mhz,
                            .blocks = model->timing ? model->run->blocks : 0,
                            .launch_group = profile_launch_group(analysis->arena, analysis->setup)};
    ProfileGroups groups = candidates(analysis);
    Strings objections = {0};
    LIST_EACH (group, groups) {
        Arena *arena = arena_new(analysis->arena);
        // A table of launches has the operator's other kernels too, which other shapes would choose.
        const OperatorRun *run = profile_group_launches(group) ? analysis->operator_run : NULL;
        choice.kernel = run ? run->definition->name : model->kernel->name;
        choice.call = run ? &run->call : NULL;
        Profile *profile = profile_make(arena, group->files, &choice);
        const char *why_not = objection(analysis, model, group, profile);
        if (!why_not) {
            overlay(analysis, model, group, profile);
            break;
        }
        arena_free(arena);
        if (objections.count < MAX_NAMED_STRANGERS)
            LIST_ADD(analysis->arena, objections, why_not);
    }
    strings_add_all(analysis->arena, &analysis->notes, objections);
}

const Stage overlay_stage = {.analyse = analyse};
