// Pairs each launch that a profile timed with its model.
#include "analysis/calibration/calibration.h"
#include "analysis/kernel/launch_files.h"
#include "analysis/measured/profiles.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <math.h>

enum { MAX_NOTES = 40, MOST_GROUPS_OF_OPERATOR = 16 };
static const double CLOCK_TOLERANCE = 0.03;

static void note(Calibration *calibration, const char *sentence) {
    LIST_EACH (known, calibration->notes)
        if (text_equals(*known, sentence))
            return;
    if (calibration->notes.count < MAX_NOTES)
        LIST_ADD(calibration->arena, calibration->notes, sentence);
}

static void leave_out(Calibration *calibration, const char *name, const char *why) {
    note(calibration, say(calibration->arena, "%s is left out: %s", name, why));
}

// NULL if the model is of the work that was timed.
static const char *objection(Arena *arena, const Calibration *calibration, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    const Profile *profile = analysis->profile;
    if (!model || !model->timing || model->outcome != OUTCOME_ENDS || model->timing->unknown_ops ||
        model->run->is_call || model->run->is_one_core_of_many)
        return say(arena, "it is not timed as a whole launch.");
    if (!profile || profile->origin != ORIGIN_BOARD || !(profile->launch.task_microseconds > 0))
        return say(arena, "no board's profile gives its Task Duration.");
    if (!analysis->operator_run && model->launch->assumptions.count)
        return say(arena, "its arguments are assumed.");
    if (profile->launch.blocks && profile->launch.blocks != model->run->blocks)
        return say(arena, "the board ran %u blocks, and the model %u.", profile->launch.blocks,
                   model->run->blocks);
    if (model->options.constants->set == SET_SIMULATOR)
        return say(arena, "it has the simulator's constants.");
    if (calibration->launches.count && calibration->launches.items[0].analysis->kernel->chip != model->chip)
        return say(arena, "it runs on another chip than the others.");
    return NULL;
}

// A table of launches states no clock, but one wave's cycles and time give it. No constant stands in for it.
static void note_other_clock(Calibration *calibration, const KernelModel *model, const Profile *profile) {
    if (profile->cores.count != 1 || profile->cores.items[0].extent != EXTENT_MEAN ||
        !(profile->microseconds > 0) || model->run->blocks > run_resident_blocks(model->run))
        return;
    double mhz = round(profile->cycles / profile->microseconds / 50) * 50;
    if (fabs(mhz / model->options.mhz - 1) > CLOCK_TOLERANCE)
        note(calibration, say(calibration->arena,
                              "The board ran at about %.0f MHz, and the model at %.0f. Set the clock first.",
                              mhz, model->options.mhz));
}

typedef struct {
    Arena *arena;
    Inputs inputs;
    const cJSON *setup;
    Analysis *analysis;
} Attempt;

static void analyse(void *argument) {
    Attempt *tried = argument;
    tried->analysis = analysis_make(tried->arena, tried->inputs, tried->setup);
}

static void add_launch(Calibration *calibration, Inputs inputs, Json setup, const char *name,
                       const char *detail) {
    Arena *arena = calibration->arena;
    const char *title = detail ? format_string(arena, "%s (%s)", name, detail) : name;
    if (calibration->launches.count == MOST_TIMED_LAUNCHES) {
        note(calibration, say(arena, "Only the first %d launches are used.", MOST_TIMED_LAUNCHES));
        return;
    }
    report_progress(arena, translate(arena, N_("Modelling the profiled launches")),
                    (double)calibration->launches.count, MOST_TIMED_LAUNCHES);
    json_add_string(setup, "checks", "off");
    Attempt tried = {arena_new(arena), inputs, setup.node};
    Failure failure;
    const char *why = attempt_input(tried.arena, analyse, &tried, &failure)
                          ? objection(arena, calibration, tried.analysis)
                          : failure.message;
    if (why) {
        leave_out(calibration, title, why);
        arena_free(tried.arena);
        return;
    }
    const Analysis *analysis = tried.analysis;
    LIST_EACH (assumption, analysis->kernel->assumptions)
        note(calibration, say(arena, "Assumed for %s: %s", name, *assumption));
    note_other_clock(calibration, analysis->kernel, analysis->profile);
    LIST_ADD(arena, calibration->launches,
             (TimedLaunch){analysis, name, detail, analysis->profile->launch.task_microseconds});
}

// Of the user's setup, what holds for every launch on the board.
static Json setup_of_board(Arena *arena, const cJSON *given) {
    Json setup = json_new_object(arena), edits = json_add_object(setup, "edits");
    JSON_EACH (member, given)
        if (MATCHES_ANY(text_equals, member->string, "chip", "constants", "instruction_limit", "mhz"))
            json_add_copy(setup, member->string, member);
    JSON_EACH (member, json_get(given, "edits"))
        if (MATCHES_ANY(text_equals, member->string, "mhz", "l2", "busy_cores"))
            json_add_copy(edits, member->string, member);
    return setup;
}

// One kernel file may have been profiled with several launches, each in a folder with its profile.
static Inputs with_own_profile(Arena *arena, Inputs inputs, const char *folder) {
    ProfileGroups groups = profile_groups(arena, inputs);
    Map strangers = {0};
    bool has_own = false;
    LIST_EACH (group, groups) {
        bool is_own = text_equals(profile_folder(arena, group->inputs.items[0]), folder);
        has_own |= is_own;
        LIST_EACH (input, group->inputs)
            if (!is_own)
                map_put(arena, &strangers, (*input)->id, 0);
    }
    Inputs kept = {0};
    LIST_EACH (input, inputs)
        if (!has_own || map_get(&strangers, (*input)->id) == NONE)
            LIST_ADD(arena, kept, *input);
    return kept;
}

void calibration_add_kernel(Calibration *calibration, Inputs inputs, const cJSON *given) {
    Arena *arena = calibration->arena;
    const char *folder = NULL, *path = NULL; // of the launch file
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "launch") || (path && launch_is_carried(*input)))
            continue;
        folder = profile_folder(arena, *input);
        path = (*input)->path;
    }
    if (!path && !json_get(given, "launch"))
        return;
    Json setup = setup_of_board(arena, given);
    JSON_EACH (member, given)
        if (MATCHES_ANY(text_equals, member->string, "subject", "launch", "launch_name"))
            json_add_copy(setup, member->string, member);
    add_launch(calibration, path ? with_own_profile(arena, inputs, folder) : inputs, setup,
               subject_choose(arena, inputs, setup.node).title, path);
}

// Of the latest table that has the operator, which is the one that gives it its shapes.
static LaunchGroups groups_of(Arena *arena, Inputs inputs, const Subject *subject) {
    ProfileGroups tables = profile_groups(arena, inputs);
    for (size_t i = tables.count; i-- > 0;) {
        if (!profile_group_launches(&tables.items[i]))
            continue;
        const Profile *profile =
            profile_make(arena, tables.items[i].files, &(ProfileChoice){.kernel = subject->name});
        if (profile->launches)
            return profile->launch_groups;
    }
    return (LaunchGroups){0};
}

void calibration_add_operator(Calibration *calibration, Inputs inputs, const Subject *subject,
                              const cJSON *given) {
    Arena *arena = calibration->arena;
    Inputs unlaunched = {0};
    LIST_EACH (input, inputs)
        if (!input_is(*input, "launch"))
            LIST_ADD(arena, unlaunched, *input);
    LaunchGroups groups = groups_of(arena, unlaunched, subject);
    if (groups.count > MOST_GROUPS_OF_OPERATOR)
        note(calibration, say(arena, "Of %s, only the %d groups of launches with the most time are used.",
                              subject->title, MOST_GROUPS_OF_OPERATOR));
    for (size_t i = 0; i < MIN(groups.count, (size_t)MOST_GROUPS_OF_OPERATOR); i++) {
        if (!groups.items[i].inputs) {
            leave_out(calibration, subject->title, say(arena, "the profile has no shapes."));
            continue;
        }
        Json setup = setup_of_board(arena, given);
        json_add_string(setup, "subject", subject->id);
        json_add_integer(setup, "launch_group", (int64_t)i + 1);
        const cJSON *attributes = json_get(json_get(given, "shapes"), "attrs");
        if (attributes)
            json_add_copy(json_add_object(setup, "shapes"), "attrs", attributes);
        add_launch(calibration, unlaunched, setup, subject->title, groups.items[i].inputs);
    }
}

static bool have_one_measurement(const Analysis *a, const Analysis *b) {
    const LaunchGroup *first = a->profile->shown_group, *second = b->profile->shown_group;
    return a->profile_inputs.items[0] == b->profile_inputs.items[0] &&
           (first && second ? first->median.row == second->median.row : first == second);
}

static void leave_out_rivals(Calibration *calibration) {
    Arena *arena = calibration->arena;
    Calibration sole = {0};
    LIST_EACH (launch, calibration->launches) {
        size_t claims = 0;
        LIST_EACH (other, calibration->launches)
            claims += have_one_measurement(launch->analysis, other->analysis);
        if (claims == 1)
            LIST_ADD(arena, sole.launches, *launch);
        else
            leave_out(
                calibration, launch->name,
                say(arena, "several of its launches fit one measurement. Put each beside its own profile."));
    }
    calibration->launches = sole.launches;
}

bool calibration_settle(Calibration *calibration) {
    Arena *arena = calibration->arena;
    leave_out_rivals(calibration);
    if (calibration->launches.count < LEAST_TIMED_LAUNCHES) {
        Text notes = text_new(arena);
        for (size_t i = 0; i < MIN(calibration->notes.count, (size_t)LEAST_TIMED_LAUNCHES); i++)
            text_printf(&notes, " %s", calibration->notes.items[i]);
        fail(arena,
             "calibrating needs at least %d launches that a board's profile timed, and the files give %zu. "
             "Give the profile with its operators' packages, or with kernels and their launch files.%s",
             LEAST_TIMED_LAUNCHES, calibration->launches.count, text_string(&notes));
    }
    Names kernels = {0};
    LIST_EACH (launch, calibration->launches)
        launch->group = names_add(arena, &kernels, launch->name);
    if (kernels.list.count >= LEAST_TIMED_LAUNCHES)
        return true;
    LIST_EACH (launch, calibration->launches)
        launch->group = (uint32_t)(launch - calibration->launches.items);
    return false;
}
