// A group of a profile's launches gives an operator its tensors.
#include "analysis/measured/profiles.h"
#include "analysis/operator/operator.h"
#include "base/failure.h"

// Of the latest table that has the operator, which is the one that is laid beside it.
static const LaunchGroup *chosen_group(const Analysis *analysis, const OperatorRun *run, uint32_t number) {
    ProfileChoice choice = {.kernel = run->definition->name, .call = &run->call, .launch_group = number};
    ProfileGroups groups = profile_groups(analysis->arena, analysis->inputs);
    for (size_t i = groups.count; i-- > 0;) {
        if (!profile_group_launches(&groups.items[i]))
            continue;
        const Profile *profile = profile_make(analysis->arena, groups.items[i].files, &choice);
        if (profile->launches)
            return &LIST_AT(profile->launch_groups, number - 1);
    }
    return NULL;
}

void operator_take_profiled_shapes(const Analysis *analysis, OperatorRun *run) {
    Arena *arena = analysis->arena;
    uint32_t number = profile_launch_group(arena, analysis->setup);
    bool has_inputs = (run->data && run->data->tensors.count) ||
                      json_first_child(json_get(run->overrides, "inputs")) ||
                      json_get(run->conditions->shapes, "inputs");
    const LaunchGroup *group = number && !has_inputs ? chosen_group(analysis, run, number) : NULL;
    if (!group || !group->inputs)
        return;
    if (!group->shapes)
        fail(arena, "the tensors of group %u, %s, do not fit the inputs of %s; give its shapes", number,
             group->inputs, run->definition->name);
    Json shapes = json_new_object(arena);
    JSON_EACH (member, run->overrides)
        if (json_first_child(member))
            json_add_copy(shapes, member->string, member);
    JSON_EACH (member, group->shapes)
        if (!json_get(shapes.node, member->string))
            json_add_copy(shapes, member->string, member);
    run->overrides = json_parse(arena, "shapes", json_print(arena, shapes.node, false));
}
