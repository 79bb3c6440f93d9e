#include "schedule/schedule.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"

static const struct {
    const char *name, *words;
} REASONS[REASON_COUNT] = {
    [REASON_NONE] = {"none", N_("no known cause")},
    [REASON_IN_ORDER] = {"in-order", N_("earlier work of the same lane")},
    [REASON_ISSUE] = {"issue", N_("scalar work before its issue")},
    [REASON_FLAG] = {"flag", N_("a flag")},
    [REASON_BARRIER] = {"barrier", N_("a barrier")},
    [REASON_QUEUE_FULL] = {"queue-full", N_("a full queue")},
    [REASON_CROSS_CORE] = {"cross-core", N_("a flag from another core")},
    [REASON_UNIT_FLAG] = {"unit-flag", N_("the cube's unit flag")},
    [REASON_POLL] = {"poll", N_("a message from another core")},
    [REASON_BUFFER_LOCK] = {"buffer-lock", N_("a buffer lock")},
    [REASON_CORE_BUSY] = {"core-busy", N_("a free core")},
    [REASON_DEPENDENCY] = {"dependency", N_("an earlier result")},
    [REASON_CACHE_MISS] = {"cache-miss", N_("a cache miss")},
    [REASON_OVERHEAD] = {"overhead", N_("launch or scheduler overhead")},
};

Schedule *schedule_new(Arena *arena, const char *id, const char *title, Basis basis, double mhz) {
    Schedule *schedule = NEW(arena, Schedule);
    *schedule = (Schedule){.id = id, .title = title, .basis = basis, .mhz = mhz};
    return schedule;
}

uint16_t schedule_add_lane(Arena *arena, Schedule *schedule, const char *group, const char *name, Pipe pipe) {
    if (schedule->lanes.count == LIMIT_LANES)
        fail_as(arena, FAILURE_LIMIT, "the timeline has more than the limit of %d lanes", LIMIT_LANES);
    LIST_ADD(arena, schedule->lanes, (Lane){.group = group, .name = name, .pipe = pipe});
    return (uint16_t)(schedule->lanes.count - 1);
}

Event schedule_event(Arena *arena, Schedule *schedule, uint16_t lane, const char *label, double start,
                     double end) {
    return (Event){.start = start,
                   .end = end,
                   .label = names_add(arena, &schedule->labels, label),
                   .cause = NONE,
                   .address = NONE,
                   .owner = NONE,
                   .subject = NONE,
                   .lane = lane};
}

bool schedule_is_partial(const Schedule *schedule) {
    LIST_EACH (event, schedule->events)
        if (event->kind == EVENT_SUMMARY)
            return true;
    return false;
}

const char *basis_name(Basis basis) {
    static const char *const NAMES[] = {"modelled", "measured", "assumed"};
    return NAMES[basis];
}

const char *event_kind_name(EventKind kind) {
    static const char *const NAMES[EVENT_KIND_COUNT] = {"work",    "sync",    "stall",
                                                        "summary", "unknown", "blocked"};
    return NAMES[kind];
}

const char *reason_name(Reason reason) {
    return REASONS[reason].name;
}

const char *reason_text(Arena *arena, Reason reason) {
    return translate(arena, REASONS[reason].words);
}
