#include "analysis/measured/profiles.h"

#include "base/lists.h"
#include "base/text.h"
#include "measured/board.h"

static bool is_inner_folder(const char *name) {
    uint32_t number, sub_block;
    CoreKind kind;
    return same_word(name, "dump") || same_word(name, "simulator") ||
           core_name_parts(name, &number, &kind, &sub_block);
}

const char *profile_folder(Arena *arena, const Input *input) {
    if (input->container && input_is(input->container, KIND_VIEWER_DATA))
        input = input->container;
    char *folder = arena_string(arena, input->path);
    do {
        size_t length = (size_t)(base_name(folder) - folder);
        folder[length ? length - 1 : 0] = 0;
    } while (is_inner_folder(base_name(folder)));
    return folder;
}

static ProfileFile file_of(const Input *input) {
    return (ProfileFile){.log = input_is(input, KIND_SIMULATOR_LOG) ? input->parsed : NULL,
                         .trace = input_is(input, KIND_CHROME_TRACE) ? input->parsed : NULL,
                         .table = input_is(input, KIND_PROFILE_TABLE) ? input->parsed : NULL,
                         .viewer = input_is(input, KIND_VIEWER_DATA) ? input->parsed : NULL};
}

ProfileGroups profile_groups(Arena *arena, Inputs inputs) {
    ProfileGroups groups = {0};
    Names folders = {0};
    Indexes group_of_folder = {0};
    LIST_EACH (input, inputs) {
        ProfileFile file = file_of(*input);
        if (!file.log && !file.trace && !file.table && !file.viewer)
            continue;
        bool stands_alone =
            (file.trace && !file.trace->is_simulated) || (file.table && file.table->kind == TABLE_LAUNCHES);
        const char *folder = stands_alone ? NULL : profile_folder(arena, *input);
        uint32_t index = (uint32_t)groups.count;
        if (folder) {
            uint32_t known = names_add(arena, &folders, folder);
            if (known == group_of_folder.count)
                LIST_ADD(arena, group_of_folder, index);
            index = LIST_AT(group_of_folder, known);
        }
        if (index == groups.count)
            LIST_ADD(arena, groups, (ProfileGroup){folder});
        ProfileGroup *group = &LIST_AT(groups, index);
        LIST_ADD(arena, group->inputs, *input);
        LIST_ADD(arena, group->files, file);
    }
    return groups;
}

uint32_t profile_launch_group(Arena *arena, const cJSON *setup) {
    return json_positive_or(arena, "setup", setup, "launch_group", 0, UINT32_MAX);
}

const char *operator_subject_prefix(OperatorKey key) {
    return key == OPERATOR_NAME ? "operator:" : "type:";
}

ProfileChoice profile_choice(Arena *arena, const cJSON *setup) {
    const char *chip = json_string_or(arena, "setup", setup, "chip", NULL);
    return (ProfileChoice){.chip = chip ? chip_require(arena, "setup", chip) : NULL,
                           .mhz = (double)json_count_or(arena, "setup", setup, "mhz", 0, UINT16_MAX),
                           .launch_group = profile_launch_group(arena, setup)};
}

LaunchFacts profile_group_launch(const ProfileGroup *group, const char **path) {
    LaunchFacts facts = {0};
    for (size_t i = 0; i < group->files.count; i++) {
        const ProfileFile *file = &group->files.items[i];
        if (file->table)
            board_read_launch(file->table, &facts);
        if (file->viewer)
            LIST_EACH (table, file->viewer->tables)
                board_read_launch(*table, &facts);
        if (facts.kernel && path && !*path)
            *path = group->inputs.items[i]->path;
    }
    return facts;
}

const Table *profile_group_launches(const ProfileGroup *group) {
    const Table *table = group->files.items[0].table;
    return table && table->kind == TABLE_LAUNCHES ? table : NULL;
}

LaunchFacts profiled_launch(Arena *arena, Inputs inputs, const Input *kernel_file, const char *kernel,
                            const char **path) {
    ProfileGroups groups = profile_groups(arena, inputs);
    const char *own_folder = profile_folder(arena, kernel_file);
    LaunchFacts found = {0};
    LIST_EACH (group, groups) {
        const char *source = NULL;
        LaunchFacts facts = profile_group_launch(group, &source);
        if (!facts.kernel || !names_kernel(facts.kernel, kernel))
            continue;
        found = facts;
        if (path)
            *path = source;
        if (text_equals(group->folder, own_folder))
            break;
    }
    return found;
}

void analysis_add_profile(Analysis *analysis, const ProfileGroup *group, Profile *profile) {
    analysis->profile_inputs = group->inputs;
    analysis->profile = profile;
    if (profile->schedule)
        LIST_ADD(analysis->arena, analysis->schedules, profile->schedule);
    strings_add_all(analysis->arena, &analysis->notes, profile->notes);
}
