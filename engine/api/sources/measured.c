// A profile by itself. The extensions named measured_* report it, and model it where that can be done.
#include "api/profiles.h"
#include "base/text.h"
#include "base/words.h"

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
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    ProfileChoice choice = profile_choice(arena, analysis->setup);
    choice.core = strcmp(analysis->subject.name, WHOLE_PROFILE) == 0 ? NULL : analysis->subject.name;
    ProfileGroups groups = profile_groups(arena, analysis->inputs);
    LIST_EACH (group, groups)
        if (group->inputs.items[0] == analysis->subject.input)
            analysis_add_profile(analysis, profile_make(arena, group->files, &choice));
    if (groups.count > 1)
        LIST_ADD(arena, analysis->notes,
                 say(arena, "The files hold %zu profiles, each of which is a subject of its own. This is %s.",
                     groups.count, analysis->subject.title));
}

static void report(const Analysis *analysis, Json json) {
    (void)analysis;
    (void)json;
}

const Source measured_source = {"measured", list, analyse, report};
