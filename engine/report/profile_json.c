#include "report/profile_json.h"

#include "measured/comparison.h"

enum { MOST_LISTED_CORES = 1024 };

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

static void add_cores(const Profile *profile, Json measured) {
    Difference largest = comparison_largest(profile);
    const CoreTimes *slowest = profile->cores.items;
    LIST_EACH (core, profile->cores)
        slowest = core->measured.cycles > slowest->measured.cycles ? core : slowest;
    Json cores = json_add_array(measured, "cores");
    LIST_EACH (core, profile->cores)
        if (core - profile->cores.items < MOST_LISTED_CORES || core == slowest || core == largest.core)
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
    add_cores(profile, measured);
    Json tables = json_add_array(measured, "tables");
    LIST_EACH (table, profile->tables) {
        Json entry = json_add_object(tables, NULL);
        json_add_string(entry, "title", (*table)->title);
        json_add_string(entry, "file", (*table)->path);
        json_add_integer(entry, "rows", (int64_t)table_rows(*table));
    }
}
