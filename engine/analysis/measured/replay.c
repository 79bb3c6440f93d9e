// Times the cores of a simulator's logs with our own model, which needs no kernel file for that.
#include "analysis/kernel/kernel.h"
#include "analysis/measured/profiles.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "measured/comparison.h"
#include "measured/log_model.h"
#include "report/run_json.h"

#include <string.h>

typedef struct Replays {
    const Chip *chip;
    bool is_chip_assumed;
    TimingOptions options;
    const LogModel *only; // kept when the profile is of one core
    uint64_t compared, mismatches;
    const char *first_mismatch;
    uint32_t cores;
} Replays;

typedef struct {
    Arena *arena;
    const Replays *replays;
    const CoreLogs *logs;
    CoreKind kind;
    LogModel model;
} Modelling;

static void run_model(void *argument) {
    Modelling *work = argument;
    work->model = log_model(work->arena, work->logs, work->kind, work->replays->chip, work->replays->options);
}

static void count_replay(Arena *arena, Replays *replays, const Replay *replay) {
    replays->cores++;
    replays->compared += replay->compared;
    replays->mismatches += replay->mismatches;
    if (!replays->first_mismatch && replay->first_mismatch)
        replays->first_mismatch = arena_string(arena, replay->first_mismatch);
}

static void model_core(Analysis *analysis, Replays *replays, const CoreLogs *logs, CoreTimes *core) {
    Arena *arena = analysis->arena;
    Modelling work = {arena_new(arena), replays, logs, core->kind};
    Failure failure;
    if (!attempt_input(arena, run_model, &work, &failure)) {
        LIST_ADD(arena, analysis->notes, say(arena, "%s is not modelled: %s.", core->name, failure.message));
        arena_free(work.arena);
        return;
    }
    count_replay(arena, replays, &work.model.replay);
    if (work.model.replay.run->outcome == OUTCOME_ENDS && !work.model.timing->stuck.count)
        core->modelled = times_of_trace(&work.model.timing->traces[0]);
    if (replays->options.event_budget)
        replays->only = arena_copy(arena, &work.model, sizeof work.model);
    else
        arena_free(work.arena);
}

static void choose_chip(const Analysis *analysis, const Profile *profile, Replays *replays) {
    replays->chip = profile_choice(analysis->arena, analysis->setup).chip;
    if (!replays->chip && profile->launch.chip)
        replays->chip = chip_find(profile->launch.chip);
    replays->is_chip_assumed = !replays->chip;
    // Only the 950's logs number their instructions.
    const CoreLogs *logs = profile->logs.items;
    if (!replays->chip)
        replays->chip =
            chip_default((logs->starts ? logs->starts : logs->finishes)->has_ids ? FAMILY_A5 : FAMILY_A2);
}

static const Constants *simulator_constants(const Analysis *analysis, const Chip *chip) {
    Arena *arena = analysis->arena;
    const Constants *simulator = constants_for(arena, chip, json_parse(arena, "constants", "\"simulator\""));
    return constants_over(arena, simulator, json_get(analysis->setup, "constants"));
}

static void analyse(Analysis *analysis) {
    Arena *arena = analysis->arena;
    Profile *profile = analysis->profile;
    if (analysis->subject.source != &measured_source || !profile->logs.count)
        return;
    Replays *replays = NEW(arena, Replays);
    choose_chip(analysis, profile, replays);
    if (replays->chip->family != FAMILY_A2) {
        LIST_ADD(arena, analysis->notes,
                 say(arena, "Logs of the %s are shown as measured, and not modelled.",
                     family_name(replays->chip->family)));
        return;
    }
    replays->options = (TimingOptions){.constants = simulator_constants(analysis, replays->chip),
                                       .mhz = profile->launch.mhz,
                                       .event_budget = profile->cores.count == 1 ? LIMIT_DETAILED_EVENTS : 0};
    LIST_EACH (core, profile->cores) {
        const CoreLogs *logs = profile_logs_of(profile, core->name);
        if (logs && logs->finishes && !logs->finishes->is_cut_off && logs->finishes->closings == 1)
            model_core(analysis, replays, logs, core);
    }
    if (replays->only) {
        profile_set_load_address(profile, replays->only->replay.load_address);
        LIST_ADD(arena, analysis->schedules, replays->only->timing->schedule);
    }
    if (replays->cores)
        analysis->replays = replays;
}

static void report_run(const Replays *replays, Json json) {
    const Run *run = replays->only->replay.run;
    const Timing *timing = replays->only->timing;
    run_to_json(run, timing,
                run->outcome == OUTCOME_ENDS && timing->stuck.count ? OUTCOME_DEADLOCK : run->outcome, json);
    json_add_string(json, "constants", constant_set_name(replays->options.constants->set));
    Json assumed = json_add_array(json, "assumed");
    if (replays->is_chip_assumed)
        json_add_string(assumed, NULL,
                        say(json.arena, "the chip is an %s, since the logs name none", replays->chip->name));
    json_add_string(
        assumed, NULL,
        say(json.arena, "the core is timed alone, so any flag from another core arrives at once"));
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t event,
                     EventDetails *details) {
    const Replays *replays = analysis->replays;
    if (replays && replays->only && schedule == replays->only->timing->schedule)
        describe_run_event(arena, replays->only->replay.run, &schedule->events.items[event], details);
}

static void report(const Analysis *analysis, Json json) {
    const Replays *replays = analysis->replays;
    if (!replays)
        return;
    Json replay = json_add_object(json_object_member(json, "measured"), "replay");
    json_add_integer(replay, "cores", replays->cores);
    json_add_integer(replay, "compared", (int64_t)replays->compared);
    json_add_integer(replay, "mismatches", (int64_t)replays->mismatches);
    json_add_string(replay, "first_mismatch", replays->first_mismatch);
    if (replays->only)
        report_run(replays, json_add_object(json, "run"));
}

const Stage replay_stage = {.analyse = analyse, .report = report, .describe = describe};
