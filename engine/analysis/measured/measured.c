// A profile by itself. Later stages report it, and model it where that can be done.
#include "analysis/measured/profiles.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { PRIORITY = 10 };

static const char WHOLE_PROFILE[] = "profile";

static Names cores_with_timelines(Arena *arena, const ProfileGroup *group) {
    Names cores = {0};
    for (size_t i = 0; group->folder && i < group->files.count; i++) {
        const ProfileFile *file = &group->files.items[i];
        const char *named = core_name_in(arena, group->inputs.items[i]->path);
        if (file->log && named)
            names_add(arena, &cores, named);
        if (file->trace)
            LIST_EACH (track, file->trace->tracks)
                if (track->core || named)
                    names_add(arena, &cores, track->core ? track->core : named);
    }
    return cores;
}

static const char *title_of(const ProfileGroup *group, const Names *cores) {
    if (group->inputs.count > 1 && cores->list.count == 1)
        return cores->list.items[0];
    const char *kernel = profile_group_launch(group, NULL).kernel;
    if (kernel)
        return kernel;
    if (group->inputs.count > 1 && *base_name(group->folder) && strcmp(group->folder, ".") != 0)
        return base_name(group->folder);
    return group->inputs.items[0]->name;
}

static const char *detail_of(Arena *arena, const ProfileGroup *group, const Names *cores) {
    if (cores->list.count > 1)
        return say(arena, "profile of %zu cores", cores->list.count);
    return group->folder && *group->folder ? say(arena, "profile in %s", base_name(group->folder))
                                           : say(arena, "profile");
}

static void list_operators(Arena *arena, const Input *input, LaunchRows launches, OperatorKey key,
                           Subjects *subjects) {
    ProfiledOperators operators = launches_rank(arena, launches, key);
    LIST_EACH (entry, operators) {
        const char *name = format_string(arena, "%s%s", operator_subject_prefix(key), entry->key);
        const char *detail =
            key == OPERATOR_NAME
                ? say(arena, "operator of %s, %.2f us in all", input->name, entry->microseconds)
                : say(arena, "operator type of %s, %.2f us in all", input->name, entry->microseconds);
        LIST_ADD(arena, *subjects, (Subject){NULL, input, name, entry->key, detail, PRIORITY - 1});
    }
}

// Of a name and a type that are spelt alike, the name comes first, and so is chosen.
static void list_launched(Arena *arena, const ProfileGroup *group, Subjects *subjects) {
    const Table *table = profile_group_launches(group);
    if (!table)
        return;
    LaunchRows launches = launches_read(arena, table);
    list_operators(arena, group->inputs.items[0], launches, OPERATOR_NAME, subjects);
    if (launches_have_own_types(launches))
        list_operators(arena, group->inputs.items[0], launches, OPERATOR_TYPE, subjects);
}

static void list(Arena *arena, Inputs inputs, Subjects *subjects) {
    ProfileGroups groups = profile_groups(arena, inputs);
    LIST_EACH (group, groups) {
        const Input *first = group->inputs.items[0];
        Names cores = cores_with_timelines(arena, group);
        const char *detail = detail_of(arena, group, &cores);
        LIST_ADD(arena, *subjects,
                 (Subject){NULL, first, WHOLE_PROFILE, title_of(group, &cores), detail, PRIORITY});
        for (size_t i = 0; cores.list.count > 1 && i < cores.list.count; i++)
            LIST_ADD(arena, *subjects,
                     (Subject){NULL, first, cores.list.items[i], cores.list.items[i],
                               say(arena, "one core of a profile"), PRIORITY - 1});
    }
    // After all whole profiles, since there may be thousands.
    LIST_EACH (group, groups)
        list_launched(arena, group, subjects);
}

static void choose_part(const char *subject, ProfileChoice *choice) {
    for (OperatorKey key = OPERATOR_NAME; key <= OPERATOR_TYPE; key++) {
        if (starts_with_word(subject, operator_subject_prefix(key))) {
            choice->operator_key = key;
            choice->operator_name = subject + strlen(operator_subject_prefix(key));
            return;
        }
    }
    choice->core = strcmp(subject, WHOLE_PROFILE) == 0 ? NULL : subject;
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    ProfileChoice choice = profile_choice(arena, analysis->setup);
    choose_part(analysis->subject.name, &choice);
    ProfileGroups groups = profile_groups(arena, analysis->inputs);
    LIST_EACH (group, groups)
        if (group->inputs.items[0] == analysis->subject.input)
            analysis_add_profile(analysis, group, profile_make(arena, group->files, &choice));
    if (groups.count > 1)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The files hold %zu profiles, each of which is a subject of its own. This is %s.",
                     groups.count,
                     choice.operator_name ? analysis->subject.input->path : analysis->subject.title));
}

const Stage measured_source = {"measured", list, analyse};
