// Puts a schedule's events in order of lane and start. In place, since they may be most of the memory in use.
// Every pass goes by stretches: one fits the processor's cache, and a browser can optimise between two.
#include "base/inlining.h"
#include "schedule/schedule.h"

#include <string.h>

enum { STRETCH = 4096 };

typedef struct {
    double start;
    uint32_t event;
} Place;

typedef struct {
    double last_start;
    bool is_out_of_order;
    Place *places; // only then
    uint32_t placed;
    double covered_until;
} LaneProgress;

typedef struct {
    Schedule *schedule;
    Event *events;
    LaneProgress *lanes;
    bool needs_moving;
    uint32_t *indexes; // for each event, the one that it will have
    uint32_t *filled;  // for each stretch, how many of its first events belong to it
    Event *spare;      // a stretch's worth
} Sorting;

typedef void Pass(Sorting *sorting, uint32_t first, uint32_t end);

static void by_stretches(Sorting *sorting, Pass *pass) {
    uint32_t count = (uint32_t)sorting->schedule->events.count;
    for (uint32_t first = 0; first < count; first += STRETCH)
        pass(sorting, first, MIN(first + STRETCH, count));
}

STAYS_A_CALL static void survey(Sorting *sorting, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const Event *event = &sorting->events[i];
        LaneProgress *lane = &sorting->lanes[event->lane];
        bool is_early =
            sorting->schedule->lanes.items[event->lane].count++ && event->start < lane->last_start;
        if (is_early)
            lane->is_out_of_order = true;
        if (is_early || (i && event->lane < event[-1].lane))
            sorting->needs_moving = true;
        lane->last_start = event->start;
    }
}

STAYS_A_CALL static void place_in_lanes(Sorting *sorting, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const Event *event = &sorting->events[i];
        LaneProgress *lane = &sorting->lanes[event->lane];
        if (lane->places)
            lane->places[lane->placed] = (Place){event->start, i};
        sorting->indexes[i] = sorting->schedule->lanes.items[event->lane].first + lane->placed++;
    }
}

static int compare_places(const void *a, const void *b) {
    return COMPARE(((const Place *)a)->start, ((const Place *)b)->start);
}

static void find_indexes(Arena *scratch, Sorting *sorting) {
    const Schedule *schedule = sorting->schedule;
    const Lane *lanes = schedule->lanes.items;
    sorting->indexes = NEW_ARRAY(scratch, uint32_t, schedule->events.count);
    for (size_t i = 0; i < schedule->lanes.count; i++)
        if (sorting->lanes[i].is_out_of_order)
            sorting->lanes[i].places = NEW_ARRAY(scratch, Place, lanes[i].count);
    by_stretches(sorting, place_in_lanes);
    for (size_t i = 0; i < schedule->lanes.count; i++) {
        Place *places = sorting->lanes[i].places;
        if (!places)
            continue;
        sort_stable(scratch, places, lanes[i].count, sizeof(Place), compare_places);
        for (uint32_t rank = 0; rank < lanes[i].count; rank++)
            sorting->indexes[places[rank].event] = lanes[i].first + rank;
    }
}

STAYS_A_CALL static void renumber_causes(Sorting *sorting, uint32_t first, uint32_t end) {
    for (Event *event = sorting->events + first; event < sorting->events + end; event++)
        if (event->cause != NONE)
            event->cause = sorting->indexes[event->cause];
}

// Sends an event to its stretch, and the one that it displaces to its own, until one belongs where it began.
STAYS_A_CALL static void follow_chain(Sorting *sorting, uint32_t from) {
    Event *events = sorting->events, held = events[from];
    uint32_t *indexes = sorting->indexes, index = indexes[from];
    for (uint32_t stretch; (stretch = index / STRETCH) != from / STRETCH;) {
        uint32_t to = stretch * STRETCH + sorting->filled[stretch]++, displaced_index = indexes[to];
        Event displaced = events[to];
        events[to] = held;
        indexes[to] = index;
        held = displaced;
        index = displaced_index;
    }
    sorting->spare[index % STRETCH] = held;
}

STAYS_A_CALL static void fill_stretch(Sorting *sorting, uint32_t first, uint32_t end) {
    uint32_t filled_end = first + sorting->filled[first / STRETCH];
    for (uint32_t i = first; i < filled_end; i++)
        sorting->spare[sorting->indexes[i] % STRETCH] = sorting->events[i];
    for (uint32_t i = filled_end; i < end; i++)
        follow_chain(sorting, i);
    memcpy(sorting->events + first, sorting->spare, (end - first) * sizeof(Event));
}

STAYS_A_CALL static void add_up(Sorting *sorting, uint32_t first, uint32_t end) {
    Schedule *schedule = sorting->schedule;
    for (const Event *event = sorting->events + first; event < sorting->events + end; event++) {
        double *covered = &sorting->lanes[event->lane].covered_until;
        schedule->cycles = MAX(schedule->cycles, event->end);
        if (event->kind == EVENT_WORK && event->end > *covered) {
            schedule->lanes.items[event->lane].busy += event->end - MAX(event->start, *covered);
            *covered = event->end;
        }
    }
}

void schedule_finish(Arena *arena, Schedule *schedule) {
    Arena *scratch = arena_new(arena);
    Sorting sorting = {schedule, schedule->events.items,
                       NEW_ARRAY(scratch, LaneProgress, schedule->lanes.count)};
    LIST_EACH (lane, schedule->lanes)
        lane->count = 0;
    by_stretches(&sorting, survey);
    uint32_t total = 0;
    LIST_EACH (lane, schedule->lanes) {
        lane->first = total;
        total += lane->count;
    }
    if (sorting.needs_moving) {
        find_indexes(scratch, &sorting);
        sorting.filled = NEW_ARRAY(scratch, uint32_t, total / STRETCH + 1);
        sorting.spare = NEW_ARRAY(scratch, Event, MIN(total, (uint32_t)STRETCH));
        by_stretches(&sorting, renumber_causes);
        by_stretches(&sorting, fill_stretch);
    }
    by_stretches(&sorting, add_up);
    arena_free(scratch);
}
