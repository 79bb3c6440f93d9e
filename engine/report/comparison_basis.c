// A side may have both a measured and a modelled time. This chooses which are compared.
#include "base/i18n.h"
#include "report/comparison_json.h"
#include "tasks/model.h"

static void choose_measured(Compared sides[VERSION_COUNT], bool is_measured) {
    for (int version = 0; version < VERSION_COUNT; version++)
        sides[version].schedule = is_measured ? sides[version].measured : sides[version].modelled;
}

static bool take_same_time(const Schedule *old, const Schedule *new) {
    return schedules_are_alike(old, new, schedule_clock_ratio(old, new));
}

// Files count in ticks, cycles or microseconds, so the chip that is chosen may stretch what they recorded.
static bool hold_same_measurement(const Compared *old, const Compared *new) {
    if (old->tasks && new->tasks)
        return task_profiles_are_alike(old->tasks->files->measured, new->tasks->files->measured);
    return schedules_are_alike(old->measured, new->measured, 1) ||
           take_same_time(old->measured, new->measured);
}

// Where only one basis shows a change, that is the one. Otherwise it is the one that either side shows.
static const char *choose_among_both(Arena *arena, Compared sides[VERSION_COUNT]) {
    const Compared *old = &sides[BEFORE], *new = &sides[AFTER];
    bool same_measurement = hold_same_measurement(old, new);
    bool same_model = take_same_time(old->modelled, new->modelled);
    if (same_measurement != same_model) {
        choose_measured(sides, same_model);
        return same_model
                   ? say(arena, "Both are modelled alike, so their measured times are compared.")
                   : say(arena, "Both hold the same measurement, so their modelled times are compared.");
    }
    choose_measured(sides, old->schedule == old->measured || new->schedule == new->measured);
    return NULL;
}

const char *comparison_choose_basis(Arena *arena, Compared sides[VERSION_COUNT]) {
    const Compared *old = &sides[BEFORE], *new = &sides[AFTER];
    bool both_measured = old->measured && new->measured, both_modelled = old->modelled &&new->modelled;
    if (!old->measured && !new->measured)
        return NULL;
    if (both_measured && both_modelled) {
        const char *reason = choose_among_both(arena, sides);
        if (reason)
            return reason;
    } else if (both_measured || both_modelled) {
        choose_measured(sides, both_measured);
    } else {
        return NULL;
    }
    return old->schedule == old->measured ? say(arena, "The measured times are compared.")
                                          : say(arena, "The modelled times are compared.");
}
