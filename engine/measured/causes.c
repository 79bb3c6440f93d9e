#include "measured/causes.h"

#include <string.h>

// An event follows at once from one that ended this recently. Only so many can be under way in one pipe.
enum { AT_ONCE_CYCLES = 2, MAX_IN_FLIGHT = 16, MAX_LANES_OF_A_CORE = 32 };
// A pause of the scalar unit this long, which ends as a pipe finishes something, is taken for a full queue.
enum { LONG_PAUSE_CYCLES = 32 };

typedef struct {
    Event *events;
    const Lane *first, *end;
} Core;

typedef enum { LANES_OWN, LANES_ISSUING, LANES_ALL } Among;

static bool issues(const Lane *lane) {
    return lane->pipe == PIPE_SCALAR || lane->pipe == PIPE_FLOWCTRL || lane->pipe == PIPE_ALL;
}

// One past the lane's last event that starts before this one.
static uint32_t end_of_earlier(const Core *core, const Lane *lane, uint32_t index) {
    if (index - lane->first < lane->count)
        return index;
    uint32_t low = lane->first, high = lane->first + lane->count;
    double start = core->events[index].start;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (core->events[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t last_ended(const Core *core, const Lane *own, uint32_t index, Among among) {
    const Event *events = core->events;
    uint32_t last = NONE;
    for (const Lane *lane = core->first; lane < core->end; lane++) {
        if (lane->pipe == PIPE_NONE ||
            (among == LANES_OWN ? lane != own : among == LANES_ISSUING && !issues(lane)))
            continue;
        uint32_t end = end_of_earlier(core, lane, index);
        for (uint32_t i = end; i-- > lane->first && end - i <= MAX_IN_FLIGHT;)
            if (events[i].end <= events[index].start && (last == NONE || events[i].end > events[last].end))
                last = i;
    }
    return last;
}

static uint32_t last_issued(const Core *core, uint32_t index) {
    uint32_t last = NONE;
    for (const Lane *lane = core->first; lane < core->end; lane++) {
        uint32_t end = issues(lane) ? end_of_earlier(core, lane, index) : lane->first;
        if (end > lane->first && (last == NONE || core->events[end - 1].start > core->events[last].start))
            last = end - 1;
    }
    return last;
}

static void set_cause(Event *event, uint32_t cause, Reason reason) {
    event->cause = cause;
    event->reason = cause == NONE ? REASON_NONE : reason;
}

static bool follows_at_once(const Event *events, uint32_t cause, uint32_t index) {
    return cause != NONE && events[index].start - events[cause].end <= AT_ONCE_CYCLES;
}

static void infer_issue(const Core *core, const Lane *lane, uint32_t index) {
    Event *event = &core->events[index];
    uint32_t issuer = last_issued(core, index), before = last_ended(core, lane, index, LANES_ISSUING);
    double pause = issuer == NONE ? 0 : event->start - core->events[issuer].start;
    if (issuer != NONE && pause <= AT_ONCE_CYCLES) {
        set_cause(event, issuer, REASON_IN_ORDER);
    } else if (follows_at_once(core->events, before, index)) {
        set_cause(event, before, REASON_IN_ORDER);
    } else {
        uint32_t in_pipe = last_ended(core, lane, index, LANES_ALL);
        bool was_let_go = pause > LONG_PAUSE_CYCLES && follows_at_once(core->events, in_pipe, index);
        set_cause(event, was_let_go ? in_pipe : issuer, was_let_go ? REASON_QUEUE_FULL : REASON_NONE);
    }
}

static void infer_cause(const Core *core, const Lane *lane, uint32_t index) {
    const Event *events = core->events;
    Event *event = &core->events[index];
    if (event->kind == EVENT_STALL) { // keeps its reason
        event->cause = last_ended(core, lane, index, LANES_ALL);
        return;
    }
    if (lane->pipe == PIPE_ALL) {
        set_cause(event, last_ended(core, lane, index, LANES_ALL), REASON_BARRIER);
        return;
    }
    // A wait whose flag was set long before was not held up by it.
    if (follows_at_once(events, event->cause, index))
        return;
    if (issues(lane)) {
        infer_issue(core, lane, index);
        return;
    }
    uint32_t before = last_ended(core, lane, index, LANES_OWN);
    if (follows_at_once(events, before, index))
        set_cause(event, before, REASON_IN_ORDER);
    else
        set_cause(event, last_issued(core, index), REASON_ISSUE);
}

void infer_causes(Schedule *schedule) {
    const Lane *end = schedule->lanes.items + schedule->lanes.count;
    for (Core core = {schedule->events.items, schedule->lanes.items}; core.first < end;
         core.first = core.end) {
        core.end = core.first;
        while (core.end < end && core.end - core.first < MAX_LANES_OF_A_CORE &&
               strcmp(core.end->group, core.first->group) == 0)
            core.end++;
        for (const Lane *lane = core.first; lane < core.end; lane++)
            for (uint32_t i = 0; lane->pipe != PIPE_NONE && i < lane->count; i++)
                infer_cause(&core, lane, lane->first + i);
    }
}
