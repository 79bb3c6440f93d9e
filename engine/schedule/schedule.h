// When things happened: lanes, events, and for each event the edge that made it wait.
// Kernels, task graphs, fused kernels and vendor logs all become this one type. Times are cycles from 0.
#pragma once

#include "base/map.h"
#include "chip/pipe.h"

typedef enum { BASIS_MODELLED, BASIS_MEASURED, BASIS_ASSUMED } Basis;

typedef enum {
    EVENT_WORK,    // the only kind that counts as busy
    EVENT_SYNC,    // a set, wait or barrier; it stands where it took effect, and is often of no length
    EVENT_STALL,   // the lane was held up for this long by no other event: a cache miss, an overhead
    EVENT_SUMMARY, // stands for events whose detail was not kept
    EVENT_UNKNOWN, // work whose length is not known, so the total is a lower bound
    EVENT_BLOCKED, // a wait that never ended; it lasts to the end of the schedule
    EVENT_KIND_COUNT
} EventKind;

// Why an event did not start sooner. This also explains the idle gap before it in its lane.
typedef enum {
    REASON_NONE,     // it starts the schedule, or the source does not say
    REASON_IN_ORDER, // the event before it in the lane
    REASON_ISSUE,    // the scalar unit had not reached it
    REASON_FLAG,
    REASON_BARRIER,
    REASON_QUEUE_FULL,
    REASON_CROSS_CORE,
    REASON_UNIT_FLAG,
    REASON_POLL,        // a store by another core
    REASON_BUFFER_LOCK, // 950
    REASON_CORE_BUSY,   // an earlier block or task had the core
    REASON_DEPENDENCY,  // an earlier task's result
    REASON_CACHE_MISS,
    REASON_OVERHEAD, // of a launch or a scheduler
    REASON_COUNT
} Reason;

typedef struct {
    double start, end;
    uint32_t label;   // in Schedule.labels
    uint32_t cause;   // the event waited for, or NONE. It started no later than this one, and may still run.
    uint32_t address; // of the instruction, or NONE
    // The maker's own. For a kernel: the trace, and the position in its `ops` (NONE for scalar code).
    uint32_t owner, subject;
    uint32_t instance; // of that position
    uint16_t lane;
    uint8_t kind, reason;
} Event;

typedef struct {
    const char *group; // the core; lanes of one group are adjacent
    const char *name;
    Pipe pipe;             // gives the colour
    double busy;           // time covered by work, with that of events not kept
    uint32_t first, count; // its events
} Lane;

// Time whose events were not made, because it goes on as it did from `sample_start` to `start`.
typedef struct {
    double sample_start, start, end;
} Gap;

// From `start` on, each cycle stands for `weight` of them, and those before it for `before` in all.
typedef struct {
    double start, weight, before;
} Weighing;

typedef struct {
    const char *id, *title; // one analysis may have several schedules: "modelled", "measured", ...
    Basis basis;
    double mhz;        // 0 when unknown
    double cycles;     // the last end
    const char *note;  // what a reader must know, or NULL
    bool lacks_totals; // events were dropped, and the lanes' `busy` is only that of the rest
    LIST(Lane) lanes;
    LIST(Event) events; // once finished: by lane, then by start. Neighbours in a lane may overlap.
    Names labels;
    LIST(Gap) gaps; // in order. A summary with no owner marks each.
    LIST(Weighing) weighings;
} Schedule;

Schedule *schedule_new(Arena *arena, const char *id, const char *title, Basis basis, double mhz);
uint16_t schedule_add_lane(Arena *arena, Schedule *schedule, const char *group, const char *name, Pipe pipe);
// Work with no cause, address, owner or subject, to be filled in and added.
Event schedule_event(Arena *arena, Schedule *schedule, uint16_t lane, const char *label, double start,
                     double end);

static inline uint32_t schedule_add(Arena *arena, Schedule *schedule, Event event) {
    LIST_ADD(arena, schedule->events, event);
    return (uint32_t)schedule->events.count - 1;
}

// Sorts the events and renumbers their causes. Adds kept work to each lane's `busy`, and sets `cycles`.
void schedule_finish(Arena *arena, Schedule *schedule);

// How much of the whole time this part stands for: none of a gap, and more of its sample.
double schedule_weigh(const Schedule *schedule, double start, double end);
// Called once its gaps are known.
void schedule_weigh_gaps(Arena *arena, Schedule *schedule);

static inline bool event_marks_gap(const Event *event) {
    return event->kind == EVENT_SUMMARY && event->owner == NONE;
}

// Whether some events were not kept, and summaries stand for them.
bool schedule_is_partial(const Schedule *schedule);

// The names used in JSON.
const char *basis_name(Basis basis);
const char *event_kind_name(EventKind kind);
const char *reason_name(Reason reason);
// For people, such as "waiting for a flag".
const char *reason_text(Arena *arena, Reason reason);
