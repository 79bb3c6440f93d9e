#include "schedule/critical_path.h"

#include "base/i18n.h"

// A wait that never ended reaches the end too, but it did not set it.
static bool ends_later(const Event *event, const Event *other) {
    if (event->end != other->end)
        return event->end > other->end;
    return other->kind == EVENT_BLOCKED && event->kind != EVENT_BLOCKED;
}

static uint32_t last_event(const Schedule *schedule) {
    const Event *events = schedule->events.items;
    uint32_t last = NONE;
    for (uint32_t i = 0; i < schedule->events.count; i++)
        if (last == NONE || ends_later(&events[i], &events[last]))
            last = i;
    return last;
}

static void walk_back(Arena *arena, const Schedule *schedule, CriticalPath *path) {
    Arena *scratch = arena_new(arena);
    // Events that start together may name each other in a vendor's log.
    bool *visited = NEW_ARRAY(scratch, bool, schedule->events.count);
    double limit = schedule->cycles;
    for (uint32_t index = last_event(schedule); index != NONE && !visited[index];) {
        const Event *event = &schedule->events.items[index];
        visited[index] = true;
        CriticalStep step = {index, 0, MIN(event->start, limit), MIN(MAX(event->end, event->start), limit)};
        LIST_ADD(arena, path->steps, step);
        limit = step.start;
        index = event->cause;
    }
    arena_free(scratch);

    CriticalStep *steps = path->steps.items;
    for (size_t low = 0, high = path->steps.count; low + 1 < high; low++, high--) {
        CriticalStep swapped = steps[low];
        steps[low] = steps[high - 1];
        steps[high - 1] = swapped;
    }
    for (size_t i = 0; i < path->steps.count; i++) {
        steps[i].gap = schedule_weigh(schedule, i ? steps[i - 1].end : 0, steps[i].start);
        steps[i].cycles = schedule_weigh(schedule, steps[i].start, steps[i].end);
    }
}

static void add_work_shares(Arena *arena, const Schedule *schedule, const double *by_lane,
                            CriticalPath *path) {
    Names names = {0};
    for (size_t i = 0; i < schedule->lanes.count; i++) {
        const Lane *lane = &schedule->lanes.items[i];
        if (by_lane[i] <= 0)
            continue;
        uint32_t share = names_add(arena, &names, lane->name);
        if (share == path->shares.count)
            LIST_ADD(arena, path->shares, (Share){SHARE_WORK, lane->name, lane->pipe, REASON_NONE, 0});
        LIST_AT(path->shares, share).cycles += by_lane[i];
    }
}

static int compare_shares(const void *a, const void *b) {
    return COMPARE(((const Share *)b)->cycles, ((const Share *)a)->cycles);
}

static void share_out(Arena *arena, const Schedule *schedule, CriticalPath *path) {
    double *by_lane = NEW_ARRAY(arena, double, schedule->lanes.count);
    double by_reason[REASON_COUNT] = {0}, sync = 0, summary = 0;
    LIST_EACH (step, path->steps) {
        const Event *event = &schedule->events.items[step->event];
        by_reason[event->reason] += step->gap;
        if (event->kind == EVENT_STALL || event->kind == EVENT_BLOCKED)
            by_reason[event->reason] += step->cycles;
        else if (event->kind == EVENT_SYNC)
            sync += step->cycles;
        else if (event->kind == EVENT_SUMMARY)
            summary += step->cycles;
        else
            by_lane[event->lane] += step->cycles;
    }
    // A maker may state a total beyond its last event.
    by_reason[REASON_NONE] += schedule->cycles - (path->steps.count ? LIST_LAST(path->steps).end : 0);

    add_work_shares(arena, schedule, by_lane, path);
    if (summary > 0)
        LIST_ADD(arena, path->shares,
                 (Share){SHARE_WORK, "summary", PIPE_NONE, REASON_NONE, summary, .is_summary = true});
    if (sync > 0)
        LIST_ADD(arena, path->shares, (Share){SHARE_SYNC, "sync", PIPE_NONE, REASON_NONE, sync});
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (by_reason[reason] > 0)
            LIST_ADD(arena, path->shares,
                     (Share){SHARE_WAIT, reason_name(reason), PIPE_NONE, reason, by_reason[reason]});
    LIST_EACH (share, path->shares)
        share->is_on_path = true;
    LIST_SORT(arena, path->shares, compare_shares);
}

CriticalPath critical_path(Arena *arena, const Schedule *schedule) {
    CriticalPath path = {0};
    walk_back(arena, schedule, &path);
    share_out(arena, schedule, &path);
    return path;
}

const char *share_text(Arena *arena, const Share *share) {
    if (share->is_summary)
        return say(arena, "work whose events were not kept");
    if (share->kind == SHARE_WORK)
        return say(arena, "%s work", share->name);
    if (share->kind == SHARE_SYNC)
        return say(arena, "flags and barriers taking effect");
    if (share->kind == SHARE_DONE)
        return say(arena, "nothing left to do");
    if (share->reason == REASON_NONE)
        return reason_text(arena, REASON_NONE);
    // On the path, what was waited for has its own share, and only the delay after it is left.
    if (share->is_on_path && share->reason == REASON_DEPENDENCY)
        return say(arena, "delay from a result to the work that needs it");
    if (share->is_on_path && share->reason == REASON_IN_ORDER)
        return say(arena, "delay between neighbours in a lane");
    return say(arena, "waiting for %s", reason_text(arena, share->reason));
}

const char *share_kind_name(ShareKind kind) {
    static const char *const NAMES[] = {"work", "sync", "wait", "done"};
    return NAMES[kind];
}

const Lane *busiest_lane(const Schedule *schedule) {
    const Lane *busiest = NULL;
    LIST_EACH (lane, schedule->lanes)
        if (!schedule->lacks_totals && lane->busy > (busiest ? busiest->busy : 0))
            busiest = lane;
    return busiest;
}
