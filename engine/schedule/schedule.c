#include "schedule/schedule.h"

#include "base/failure.h"
#include "base/limits.h"
#include "base/words.h"

static const struct {
    const char *name, *words;
} REASONS[REASON_COUNT] = {
    [REASON_NONE] = {"none", WORDS("no known cause")},
    [REASON_IN_ORDER] = {"in-order", WORDS("earlier work of the same lane")},
    [REASON_ISSUE] = {"issue", WORDS("scalar work before its issue")},
    [REASON_FLAG] = {"flag", WORDS("a flag")},
    [REASON_BARRIER] = {"barrier", WORDS("a barrier")},
    [REASON_QUEUE_FULL] = {"queue-full", WORDS("a full queue")},
    [REASON_CROSS_CORE] = {"cross-core", WORDS("a flag from another core")},
    [REASON_UNIT_FLAG] = {"unit-flag", WORDS("the cube's unit flag")},
    [REASON_POLL] = {"poll", WORDS("a message from another core")},
    [REASON_BUFFER_LOCK] = {"buffer-lock", WORDS("a buffer lock")},
    [REASON_CORE_BUSY] = {"core-busy", WORDS("a free core")},
    [REASON_DEPENDENCY] = {"dependency", WORDS("an earlier result")},
    [REASON_CACHE_MISS] = {"cache-miss", WORDS("a cache miss")},
    [REASON_OVERHEAD] = {"overhead", WORDS("launch or scheduler overhead")},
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

uint32_t schedule_add(Arena *arena, Schedule *schedule, Event event) {
    LIST_ADD(arena, schedule->events, event);
    return (uint32_t)schedule->events.count - 1;
}

typedef struct {
    double start;
    uint32_t event;
} Place;

static int compare_places(const void *a, const void *b) {
    return COMPARE(((const Place *)a)->start, ((const Place *)b)->start);
}

// False if the events are not yet in their order.
static bool place_lanes(Schedule *schedule) {
    bool is_sorted = true;
    LIST_EACH (lane, schedule->lanes)
        lane->count = 0;
    const Event *last = schedule->events.items;
    LIST_EACH (event, schedule->events) {
        schedule->lanes.items[event->lane].count++;
        is_sorted &= event->lane == last->lane ? event->start >= last->start : event->lane > last->lane;
        last = event;
    }
    uint32_t total = 0;
    LIST_EACH (lane, schedule->lanes) {
        lane->first = total;
        total += lane->count;
    }
    return is_sorted;
}

// For each event, the index that it will have.
static uint32_t *sorted_indexes(Arena *scratch, Schedule *schedule) {
    size_t total = schedule->events.count;
    LIST_EACH (lane, schedule->lanes)
        lane->count = 0;
    Place *places = NEW_ARRAY(scratch, Place, total);
    for (uint32_t i = 0; i < total; i++) {
        Lane *lane = &schedule->lanes.items[schedule->events.items[i].lane];
        places[lane->first + lane->count++] = (Place){schedule->events.items[i].start, i};
    }
    LIST_EACH (lane, schedule->lanes)
        sort_stable(scratch, places + lane->first, lane->count, sizeof(Place), compare_places);
    uint32_t *indexes = NEW_ARRAY(scratch, uint32_t, total);
    for (uint32_t i = 0; i < total; i++)
        indexes[places[i].event] = i;
    return indexes;
}

static void swap_events(Event *events, uint32_t *indexes, size_t a, size_t b) {
    Event event = events[a];
    uint32_t index = indexes[a];
    events[a] = events[b];
    indexes[a] = indexes[b];
    events[b] = event;
    indexes[b] = index;
}

// In place, since the events may be most of the memory in use. Each goes first to the right stretch of the
// list and then to its place there: going straight would miss the processor's cache every time.
static void move_events(Arena *scratch, Event *events, uint32_t *indexes, size_t count) {
    enum { STRETCH = 8192 };
    for (size_t i = 0; i < count; i++)
        if (events[i].cause != NONE)
            events[i].cause = indexes[events[i].cause];
    uint32_t *filled = NEW_ARRAY(scratch, uint32_t, count / STRETCH + 1);
    for (size_t first = 0; first < count; first += STRETCH) {
        size_t end = MIN(first + STRETCH, count);
        for (size_t i = first + filled[first / STRETCH]; i < end; i++)
            for (size_t stretch; (stretch = indexes[i] / STRETCH) != first / STRETCH;)
                swap_events(events, indexes, i, stretch * STRETCH + filled[stretch]++);
        for (size_t i = first; i < end; i++)
            while (indexes[i] != i)
                swap_events(events, indexes, i, indexes[i]);
    }
}

void schedule_finish(Arena *arena, Schedule *schedule) {
    if (!place_lanes(schedule)) {
        Arena *scratch = arena_new(arena);
        move_events(scratch, schedule->events.items, sorted_indexes(scratch, schedule),
                    schedule->events.count);
        arena_free(scratch);
    }
    LIST_EACH (lane, schedule->lanes) {
        double covered = 0;
        for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
            const Event *event = &schedule->events.items[i];
            schedule->cycles = MAX(schedule->cycles, event->end);
            if (event->kind == EVENT_WORK && event->end > covered) {
                lane->busy += event->end - MAX(event->start, covered);
                covered = event->end;
            }
        }
    }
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

const char *reason_words(Arena *arena, Reason reason) {
    return translate(arena, REASONS[reason].words);
}
