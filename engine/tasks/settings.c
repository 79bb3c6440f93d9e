#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "tasks/model.h"

enum { A2_TICKS_PER_MICROSECOND = 50, A5_TICKS_PER_MICROSECOND = 1000, MAX_OVERHEAD_CYCLES = 1000000000 };

static const char SETUP[] = "setup";

// A profile numbers the cube cores first, and leaves idle cores out.
static bool chip_fits(const Chip *chip, const TaskProfile *profile) {
    uint32_t cubes = chip->cores[CORE_CUBE], all = cubes + chip->cores[CORE_VECTOR];
    if (profile->cores[CORE_CUBE])
        return cubes == profile->cores[CORE_CUBE];
    LIST_EACH (run, profile->runs)
        if ((run->leaf.core == TASK_AIC && run->core >= cubes) ||
            (run->leaf.core == TASK_AIV && (run->core < cubes || run->core >= all)))
            return false;
    return true;
}

static const Chip *likely_chip(const TaskFiles *files) {
    bool has_950_code =
        files->leaves.objects.count && files->leaves.objects.items[0].file->family == FAMILY_A5;
    const Chip *usual = chip_default(has_950_code ? FAMILY_A5 : FAMILY_A2), *other = NULL;
    const TaskProfile *profile = files->measured ? files->measured : files->simulated;
    if (!profile || chip_fits(usual, profile))
        return usual;
    for (const Chip *chip = CHIPS; chip < CHIPS + CHIP_COUNT; chip++) {
        bool is_better =
            !other || (other->mhz != usual->mhz && chip->mhz == usual->mhz && chip->family == other->family);
        if ((chip->family == FAMILY_A2 || chip->family == FAMILY_A5) && is_better && chip_fits(chip, profile))
            other = chip;
    }
    return other ? other : usual;
}

static double overhead_cycles(Arena *arena, const cJSON *scheduler, const char *key, double fallback) {
    return (double)json_count_or(arena, SETUP, scheduler, key, (uint64_t)fallback, MAX_OVERHEAD_CYCLES);
}

static Overhead read_overhead(Arena *arena, const cJSON *scheduler) {
    if (cJSON_IsString(scheduler) && same_word(scheduler->valuestring, "none"))
        return (Overhead){.schedulers = VENDOR_OVERHEAD.schedulers};
    if (scheduler && !cJSON_IsObject(scheduler))
        fail(arena, "%s: \"scheduler\" must be an object, or \"none\"", SETUP);
    return (Overhead){
        json_positive_or(arena, SETUP, scheduler, "count", VENDOR_OVERHEAD.schedulers, MAX_SCHEDULERS),
        overhead_cycles(arena, scheduler, "setup_cycles", VENDOR_OVERHEAD.setup_cycles),
        overhead_cycles(arena, scheduler, "poll_cycles", VENDOR_OVERHEAD.poll_cycles),
        overhead_cycles(arena, scheduler, "edge_cycles", VENDOR_OVERHEAD.edge_cycles),
        overhead_cycles(arena, scheduler, "dispatch_cycles", VENDOR_OVERHEAD.dispatch_cycles)};
}

static TimeSource read_preference(Arena *arena, const cJSON *setup) {
    const char *name = json_string_or(arena, SETUP, setup, "time_source", time_source_name(TIME_MEASURED));
    for (TimeSource source = 0; source < TIME_UNKNOWN; source++)
        if (same_word(name, time_source_name(source)))
            return source;
    fail(arena, "%s: \"time_source\" must be measured, leaf-mean, kernel, given, tile-ops or simulated",
         SETUP);
}

static void read_tick_rate(Arena *arena, const TaskProfile *profile, const cJSON *setup,
                           TaskSettings *settings) {
    uint32_t usual =
        settings->chip->family == FAMILY_A5 ? A5_TICKS_PER_MICROSECOND : A2_TICKS_PER_MICROSECOND;
    settings->ticks_per_microsecond =
        json_positive_or(arena, SETUP, setup, "ticks_per_microsecond", usual, 1000000);
    if (!profile || profile->unit != UNIT_TICKS || json_get(setup, "ticks_per_microsecond"))
        return;
    if (profile->ticks_per_microsecond > 0)
        settings->ticks_per_microsecond = profile->ticks_per_microsecond;
    else
        LIST_ADD(arena, settings->assumptions,
                 say(arena, "The profile does not state its unit; %u ticks make a microsecond on this chip.",
                     usual));
}

TaskSettings task_settings(Arena *arena, const TaskFiles *files, const cJSON *setup) {
    const char *name = json_string_or(arena, SETUP, setup, "chip", NULL);
    const Chip *chip = name ? chip_require(arena, SETUP, name) : likely_chip(files);
    TaskSettings settings = {.chip = chip,
                             .is_chip_assumed = !name,
                             .machine.overhead = read_overhead(arena, json_get(setup, "scheduler")),
                             .preferred = read_preference(arena, setup),
                             .merge_threshold = json_positive_or(arena, SETUP, setup, "merge_threshold",
                                                                 VENDOR_MERGE_THRESHOLD, LIMIT_TASKS),
                             .leaf = json_string_or(arena, SETUP, setup, "leaf", NULL)};
    // An older chip has one kind of core, which does the work of both.
    uint32_t cubes = MAX(chip->cores[CORE_CUBE], 1), vectors = chip->cores[CORE_VECTOR];
    settings.machine.cores[CORE_CUBE] = json_positive_or(arena, SETUP, setup, "cube_cores", cubes, MAX_CORES);
    settings.machine.cores[CORE_VECTOR] =
        json_positive_or(arena, SETUP, setup, "vector_cores", vectors ? vectors : cubes, MAX_CORES);
    if (!name)
        LIST_ADD(
            arena, settings.assumptions,
            say(arena, "The files name no chip; it is taken to be an %s at %u MHz.", chip->name, chip->mhz));
    if (chip->family != FAMILY_A2 && chip->family != FAMILY_A5)
        LIST_ADD(arena, settings.assumptions,
                 say(arena, "PyPTO has no tile-op model for the %s, so that of A2A3 is used.", chip->name));
    read_tick_rate(arena, files->measured, setup, &settings);
    return settings;
}
