#include "report/profile_json.h"

#include "measured/comparison.h"

enum { MAX_LISTED_CORES = 1024, MAX_LISTED_OPERATORS = 100, MAX_LISTED_GROUPS = 500 };

static void add_known(Json parent, const char *key, double cycles) {
    if (cycles >= 0)
        json_add_rounded(parent, key, cycles, 0);
}

static void add_positive(Json parent, const char *key, double number, int decimals) {
    if (number > 0)
        json_add_rounded(parent, key, number, decimals);
}

static void add_both(Json parent, double measured, double modelled) {
    add_known(parent, "measured", measured);
    add_known(parent, "modelled", modelled);
    if (measured > 0 && modelled >= 0)
        json_add_rounded(parent, "difference_percent", 100 * (modelled - measured) / measured, 1);
}

static void add_core(const CoreTimes *core, Json entry) {
    json_add_string(entry, "name", core->name);
    json_add_string(entry, "kind", core->kind == CORE_CUBE ? "cube" : "vector");
    if (core->extent != EXTENT_CORE)
        json_add_string(entry, "extent", core->extent == EXTENT_MEAN ? "mean" : "sum");
    add_both(json_add_object(entry, "cycles"), core->measured.cycles, core->modelled.cycles);
    Json pipes = json_add_array(entry, "pipes");
    for (const Pipe *pipe = COMPARED_PIPES; *pipe != PIPE_NONE; pipe++) {
        double measured = core->measured.busy[*pipe], modelled = core->modelled.busy[*pipe];
        if (measured <= 0 && modelled <= 0)
            continue;
        Json row = json_add_object(pipes, NULL);
        json_add_string(row, "pipe", pipe_name(*pipe));
        add_both(row, measured, modelled);
    }
}

static bool is_slower(const CoreTimes *core, const CoreTimes *other) {
    if (core->microseconds > 0 && other->microseconds > 0)
        return core->microseconds > other->microseconds;
    return core->measured.cycles > other->measured.cycles;
}

static void add_cores(const Profile *profile, Json measured) {
    PipeDifference largest = comparison_largest(profile);
    const CoreTimes *slowest = profile->cores.items;
    LIST_EACH (core, profile->cores)
        slowest = is_slower(core, slowest) ? core : slowest;
    Json cores = json_add_array(measured, "cores");
    LIST_EACH (core, profile->cores)
        if (core - profile->cores.items < MAX_LISTED_CORES || core == slowest || core == largest.core)
            add_core(core, json_add_object(cores, NULL));
    json_add_string(measured, "slowest_core", slowest ? slowest->name : NULL);
    if (!largest.core)
        return;
    Json entry = json_add_object(measured, "largest_difference");
    json_add_string(entry, "core", largest.core->name);
    json_add_string(entry, "pipe", pipe_name(largest.pipe));
    add_both(entry, largest.core->measured.busy[largest.pipe], largest.core->modelled.busy[largest.pipe]);
    json_add_string(entry, "sentence", difference_sentence(measured.arena, largest));
}

static void add_operators(const Profile *profile, Json measured) {
    json_add_integer(measured, "operator_count", (int64_t)profile->operators.count);
    Json list = json_add_array(measured, "operators");
    for (size_t i = 0; i < MIN(profile->operators.count, MAX_LISTED_OPERATORS); i++) {
        const ProfiledOperator *listed = &profile->operators.items[i];
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "name", listed->key);
        json_add_string(entry, "type", listed->type);
        json_add_string(entry, "core", listed->core);
        json_add_integer(entry, "launches", listed->launches);
        json_add_rounded(entry, "total_microseconds", listed->microseconds, 3);
    }
}

static void add_launch_group(const LaunchGroup *group, int64_t number, Json entry) {
    json_add_integer(entry, "number", number);
    json_add_string(entry, "name", group->median.name);
    json_add_string(entry, "type", group->median.type);
    json_add_string(entry, "core", group->median.core);
    json_add_string(entry, "inputs", group->inputs);
    json_add_string(entry, "outputs", group->outputs);
    json_add_copy(entry, "shapes", group->shapes);
    add_positive(entry, "blocks", group->median.blocks, 0);
    json_add_integer(entry, "launches", group->launches);
    json_add_rounded(entry, "total_microseconds", group->microseconds, 3);
    json_add_rounded(entry, "min_microseconds", group->min_microseconds, 3);
    json_add_rounded(entry, "median_microseconds", group->median.microseconds, 3);
    json_add_rounded(entry, "max_microseconds", group->max_microseconds, 3);
}

static void add_launch_groups(const Profile *profile, Json measured) {
    json_add_integer(measured, "launch_group_count", (int64_t)profile->launch_groups.count);
    Json list = json_add_array(measured, "launch_groups");
    LIST_EACH (group, profile->launch_groups) {
        int64_t number = group - profile->launch_groups.items + 1;
        if (number <= MAX_LISTED_GROUPS || group == profile->shown_group)
            add_launch_group(group, number, json_add_object(list, NULL));
        if (group == profile->shown_group)
            json_add_integer(measured, "launch_group", number);
    }
}

void profile_to_json(const Profile *profile, Json measured) {
    json_add_string(measured, "origin", origin_name(profile->origin));
    add_positive(measured, "cycles", profile->cycles, 0);
    add_positive(measured, "microseconds", profile->microseconds, 3);
    if (profile->is_lower_bound)
        json_add_bool(measured, "is_lower_bound", true);
    add_positive(measured, "task_microseconds", profile->launch.task_microseconds, 3);
    add_positive(measured, "mhz", profile->launch.mhz, 3);
    if (profile->is_clock_assumed)
        json_add_bool(measured, "is_clock_assumed", true);
    json_add_string(measured, "kernel", profile->launch.kernel);
    json_add_string(measured, "chip", profile->launch.chip);
    add_positive(measured, "blocks", profile->launch.blocks, 0);
    add_positive(measured, "launches", profile->launches, 0);
    add_positive(measured, "total_microseconds", profile->launches_microseconds, 3);
    if (profile->operators.count)
        add_operators(profile, measured);
    if (profile->launch_groups.count)
        add_launch_groups(profile, measured);
    add_cores(profile, measured);
    Json tables = json_add_array(measured, "tables");
    LIST_EACH (table, profile->tables) {
        Json entry = json_add_object(tables, NULL);
        json_add_string(entry, "title", (*table)->title);
        json_add_string(entry, "file", (*table)->path);
        json_add_integer(entry, "rows", (int64_t)table_rows(*table));
        if ((*table)->kind == TABLE_OPERATORS || (*table)->kind == TABLE_OPERATOR_TYPES)
            json_add_bool(entry, "is_ranking", true);
    }
}
