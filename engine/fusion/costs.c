#include "fusion/costs.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

enum { MAX_MICROSECONDS = 10000000 };

const CostInfo COSTS[COST_COUNT] = {
    [COST_LAUNCH_GAP] = {"launch_gap", N_("Gap between separate launches"), 0.9,
                         N_("The vendor reports about 18 µs of waiting in a layer of over 20 operators.")},
    [COST_FLUSH] =
        {"flush", N_("Flush of the data cache"), 2.5,
         N_("The vendor reports 2 to 3 µs. That includes draining the pipes, so it is an upper figure.")},
    [COST_BARRIER] = {"barrier", N_("Barrier, or signal between the queues"), 0.1},
    [COST_PRELOAD] = {"preload", N_("Issuing a preload"), 0.02},
    [COST_MISS] = {"miss", N_("Fetching 2 KiB of code that was not preloaded"), 0},
    [COST_CONTENTION] = {"contention", N_("Each further core that fetches the same copy of the code"), 0},
    [COST_MARKED_OVERLAP] = {"marked_overlap", N_("The shorter of a marked tail and head, for early start"),
                             0.2},
    [COST_UNKNOWN_KERNEL] = {"unknown_kernel", N_("A sub-kernel whose code is not open"), 10},
};

double microseconds_or(Arena *arena, const char *where, const cJSON *object, const char *key,
                       double fallback) {
    double value = json_number_or(arena, where, object, key, fallback);
    if (json_get(object, key) && (value < 0 || value > MAX_MICROSECONDS))
        fail(arena, "%s: \"%s\" must be from 0 to %d microseconds", where, key, MAX_MICROSECONDS);
    return value;
}

static void require_known(Arena *arena, const char *id) {
    Text ids = text_new(arena);
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (same_word(COSTS[cost].id, id))
            return;
        text_printf(&ids, "%s%s", cost ? ", " : "", COSTS[cost].id);
    }
    fail(arena, "no cost is named \"%.80s\"; there are %s", id, text_string(&ids));
}

FusionCosts costs_from_json(Arena *arena, const cJSON *json) {
    if (json && !cJSON_IsObject(json))
        fail(arena, "%s: \"%s\" must be an object", "fusion", "costs");
    JSON_EACH (member, json)
        require_known(arena, member->string);
    FusionCosts costs;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        costs.microseconds[cost] =
            microseconds_or(arena, "costs", json, COSTS[cost].id, COSTS[cost].microseconds);
    return costs;
}
