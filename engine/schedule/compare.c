#include "schedule/compare.h"

#include "base/text.h"
#include "schedule/pipe_use.h"

#include <math.h>
#include <string.h>

typedef struct {
    Names keys;
    Differences rows;
} Table;

static void add_cycles(Arena *arena, Table *table, Difference row, int version, double cycles) {
    uint32_t index = names_add(arena, &table->keys, row.words);
    if (index == table->rows.count)
        LIST_ADD(arena, table->rows, row);
    table->rows.items[index].cycles[version] += cycles;
}

double schedule_clock_ratio(const Schedule *a, const Schedule *b) {
    return a->mhz > 0 && b->mhz > 0 ? a->mhz / b->mhz : 1;
}

// Times may have been rounded to whole cycles.
static bool is_same_time(double a, double b_at_clock_of_a, double clocks) {
    return fabs(a - b_at_clock_of_a) <= (clocks == 1 ? 0 : 1 + clocks);
}

bool schedules_are_alike(const Schedule *a, const Schedule *b, double clocks) {
    if (a->events.count != b->events.count || !is_same_time(a->cycles, b->cycles * clocks, clocks))
        return false;
    for (size_t i = 0; i < a->events.count; i++)
        if (!is_same_time(a->events.items[i].start, b->events.items[i].start * clocks, clocks) ||
            !is_same_time(a->events.items[i].end, b->events.items[i].end * clocks, clocks))
            return false;
    return true;
}

Differences compare_pipes(Arena *arena, const Schedule *const schedules[VERSION_COUNT]) {
    Table table = {0};
    for (int version = 0; version < VERSION_COUNT; version++) {
        PipeUses uses = schedule_pipe_uses(arena, schedules[version]);
        LIST_EACH (use, uses)
            add_cycles(arena, &table, (Difference){use->name, use->name, use->pipe}, version, use->busy_most);
    }
    return table.rows;
}

static int by_change(const void *a, const void *b) {
    const double *left = ((const Difference *)a)->cycles, *right = ((const Difference *)b)->cycles;
    return COMPARE(fabs(right[AFTER] - right[BEFORE]), fabs(left[AFTER] - left[BEFORE]));
}

Differences compare_causes(Arena *arena, const Schedule *const schedules[VERSION_COUNT]) {
    Table table = {0};
    for (int version = 0; version < VERSION_COUNT; version++) {
        CriticalPath path = critical_path(arena, schedules[version]);
        LIST_EACH (share, path.shares)
            if (share->cycles >= 0.5)
                add_cycles(arena, &table, (Difference){share->name, share_text(arena, share), share->pipe},
                           version, share->cycles);
    }
    LIST_SORT(arena, table.rows, by_change);
    return table.rows;
}

typedef struct {
    double time;
    int step; // in the number of pipes at work
} Edge;

typedef LIST(Edge) Edges;

static int by_time(const void *a, const void *b) {
    return COMPARE(((const Edge *)a)->time, ((const Edge *)b)->time);
}

// Events of one lane may overlap each other, and must count once.
static void add_edges(Arena *arena, const Schedule *schedule, const Lane *lane, Edges *edges) {
    double covered = 0;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const Event *event = &schedule->events.items[i];
        if (event->kind != EVENT_WORK || event->end <= covered)
            continue;
        LIST_ADD(arena, *edges, (Edge){MAX(covered, event->start), 1});
        LIST_ADD(arena, *edges, (Edge){event->end, -1});
        covered = event->end;
    }
}

double schedule_overlap(Arena *arena, const Schedule *schedule) {
    const Lane *busiest = busiest_lane(schedule);
    Edges edges = {0};
    LIST_EACH (lane, schedule->lanes)
        if (busiest && lane->pipe != PIPE_SCALAR && strcmp(lane->group, busiest->group) == 0)
            add_edges(arena, schedule, lane, &edges);
    LIST_SORT(arena, edges, by_time);
    double overlap = 0;
    int working = 0;
    LIST_EACH (edge, edges) {
        overlap += working > 1 ? edge->time - edge[-1].time : 0;
        working += edge->step;
    }
    return schedule->cycles > 0 ? overlap / schedule->cycles : 0;
}

static const char *key_of(Arena *arena, const Finding *finding, bool by_wording) {
    // A race's remedy names its two pipes, and holds no address.
    bool is_fault = finding->severity == SEVERITY_ERROR || finding->is_suspected_error;
    const char *likeness = by_wording ? finding->message : is_fault && finding->remedy ? finding->remedy : "";
    return format_string(arena, "%s %d %s", finding->rule, finding->severity, likeness);
}

static Findings unmatched(Arena *arena, Findings findings, Findings others, bool by_wording) {
    Names keys = {0};
    uint32_t *counts = NEW_ARRAY(arena, uint32_t, others.count);
    LIST_EACH (other, others)
        counts[names_add(arena, &keys, key_of(arena, other, by_wording))]++;
    Findings left = {0};
    LIST_EACH (finding, findings) {
        uint32_t key = names_find(&keys, key_of(arena, finding, by_wording));
        if (key != NONE && counts[key])
            counts[key]--;
        else
            LIST_ADD(arena, left, *finding);
    }
    return left;
}

Findings findings_missing_from(Arena *arena, Findings findings, Findings others) {
    Findings own = unmatched(arena, findings, others, true);
    // NOLINTNEXTLINE(readability-suspicious-call-argument): the other way round, on purpose
    return unmatched(arena, own, unmatched(arena, others, findings, true), false);
}
