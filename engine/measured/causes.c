#include "measured/causes.h"

#include <string.h>

// An event follows at once from one that ended this recently. Only so many can be under way in one pipe.
enum { AT_ONCE_CYCLES = 2, MOST_IN_FLIGHT = 16, MOST_LANES_OF_A_CORE = 32 };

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
        for (uint32_t i = end; i-- > lane->first && end - i <= MOST_IN_FLIGHT;)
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
    uint32_t issuer = last_issued(core, index);
    uint32_t before = last_ended(core, lane, index, issues(lane) ? LANES_ISSUING : LANES_OWN);
    double issued = issuer == NONE ? 0 : events[issuer].start,
           freed = before == NONE ? 0 : events[before].end;
    bool follows_at_once = before != NONE && event->start - freed <= AT_ONCE_CYCLES;
    // A wait whose flag was set long before was not held up by it.
    if (event->cause != NONE && event->start - events[event->cause].end <= AT_ONCE_CYCLES)
        return;
    if (issues(lane))
        set_cause(event, event->start - issued <= AT_ONCE_CYCLES || freed < issued ? issuer : before,
                  REASON_IN_ORDER);
    else
        set_cause(event, follows_at_once ? before : issuer, follows_at_once ? REASON_IN_ORDER : REASON_ISSUE);
}

void infer_causes(Schedule *schedule) {
    const Lane *end = schedule->lanes.items + schedule->lanes.count;
    for (Core core = {schedule->events.items, schedule->lanes.items}; core.first < end;
         core.first = core.end) {
        core.end = core.first;
        while (core.end < end && core.end - core.first < MOST_LANES_OF_A_CORE &&
               strcmp(core.end->group, core.first->group) == 0)
            core.end++;
        for (const Lane *lane = core.first; lane < core.end; lane++)
            for (uint32_t i = 0; lane->pipe != PIPE_NONE && i < lane->count; i++)
                infer_cause(&core, lane, lane->first + i);
    }
}
