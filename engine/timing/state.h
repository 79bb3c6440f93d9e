// The state of timing. Each core goes as far as it can by itself, and stops where it needs global memory or
// another core. The scheduler then serves whichever request is earliest.
#pragma once

#include "timing/caches.h"
#include "timing/global_memory.h"
#include "timing/playback.h"
#include "timing/superblocks.h"
#include "trace/cross_core.h"

enum { QUEUE_RING = 256, MAX_UNFINISHED = 31, MAX_STORES = 64, UNIT_FLAG_HISTORY = 8 };
enum { NOT_YET = -1 }; // in place of a time

// Something that a start may be held up by.
typedef struct {
    int64_t time;
    uint32_t event;
    uint8_t reason;
} Bound;

static inline void bound_raise(Bound *bound, int64_t time, uint32_t event, Reason reason) {
    if (time > bound->time)
        *bound = (Bound){time, event, reason};
}

// An operation of some pipe, by its number in that pipe.
typedef struct {
    uint32_t number; // + 1; 0 for none
    uint8_t pipe;
} PipeOp;

// Kept small, since the rings of all cores should fit the host's cache.
typedef struct {
    uint32_t op, position, instance;
    union {
        struct { // while it is in the queue
            int64_t issued;
            uint32_t issuer;
            PipeOp after; // by unit flag, lock or narrowed barrier
        };
        struct { // once it has left
            int64_t start, finish;
            uint32_t freed_by, event; // the one that let it leave, and its own
        };
    };
} Queued;

typedef struct {
    Queued *ring;
    uint32_t entered, left; // operations so far
    uint32_t depth;
    Bound next_start;
    int64_t last_finish, busy_until;
    int64_t least_finish; // of a store by unit flag
    int64_t busy;         // cycles in which it has worked
    uint32_t last_event;  // that finishes at `last_finish`
    Bound request;        // the start of the transfer that waits for global memory
    bool is_requesting;
} PipeState;

static inline Queued *queue_entry(const PipeState *pipe, uint32_t number) {
    return &pipe->ring[number % QUEUE_RING];
}

static inline bool queue_is_empty(const PipeState *pipe) {
    return pipe->entered == pipe->left;
}

static inline bool queue_is_full(const PipeState *pipe) {
    return pipe->entered - pipe->left >= pipe->depth;
}

typedef struct {
    uint64_t start, end; // in L0C
    PipeOp op;
} UnitFlagUse;

typedef struct {
    IssueTimes times;
    int64_t paused;  // cycles in which it stood still
    IssueStep *step; // the next to issue
    uint32_t code_line;
    uint64_t instructions_left;   // until the next start or end of a repeat, or the trace's end
    uint64_t instructions_beyond; // that
    uint64_t kept_by_then;        // of the trace's instructions
    uint32_t instance;
    bool is_parked; // until all cores have reached its time
    const uint8_t *path, *path_end;
    uint32_t position;
    Bound last_set; // which may fire after the last instruction
    int64_t stores_done;
    int64_t ub_free; // when its last store to UB is done
    int64_t store_buffer[MAX_STORES];
    int64_t backlog[MAX_STORES], backlog_full_until;
    unsigned stores, backlogged;
    bool has_overflowed;
    bool is_waiting; // on the operation before `position`, which has issued
} ScalarUnit;

typedef struct Timer Timer;

// A core's totals as it began a trip.
typedef struct {
    uint32_t trip;
    int64_t time;
    int64_t busy[FLAG_PIPES];
    uint64_t filled_bytes; // that it has brought into L2
} Lap;

// A repeat that a core is in.
typedef struct {
    const Repeat *repeat;
    uint32_t trip;
    uint32_t owed; // trips that were leapt over, and are left out when this one ends
    Lap lap;
    Lap earlier[2]; // the last before each of the last checkpoints, oldest first
    unsigned earlier_count;
} OpenRepeat;

typedef struct {
    Timer *timer;
    CoreKind kind;
    uint32_t lanes[PIPE_COUNT]; // NONE for a pipe that it lacks
    double busy[PIPE_COUNT];    // over all its blocks
    ScalarCache code_cache, data_cache;
    uint8_t predictors[PREDICTORS];
    bool has_run, is_runnable;

    const Trace *trace; // NULL between blocks
    uint32_t index;
    TraceTimes *times;
    int64_t start;
    const IssueListener *listener; // NULL unless it hears this trace
    ScalarUnit scalar;
    OpenRepeat repeats[REPEAT_DEPTH];
    uint32_t repeat_depth, next_repeat;
    uint64_t laps, filled_bytes;
    size_t next_skip;     // in a playback
    int64_t leapt_blocks; // the time of those that were leapt over while it ran
    PipeState pipes[FLAG_PIPES];
    uint32_t awake_pipes; // a bit for each. The rest are empty, or wait for a flag or for global memory.
    Tokens flags[FLAG_COUNT];
    uint16_t waiters[FLAG_COUNT];  // a bit for each pipe that has had to wait for that flag
    bool is_abandoned[FLAG_COUNT]; // it is known that no wait for it follows
    Indexes used_flags;
    PipeOp releases[BUFFER_LOCKS];
    UnitFlagUse products[UNIT_FLAG_HISTORY], stores[UNIT_FLAG_HISTORY];
    unsigned product_count, store_count;
    bool needs_other_core;
    size_t next_answers[FLAG_PIPES]; // in a playback

    bool is_detailed;
    bool awaits_zoom;
    uint32_t summary;    // the event that stands for it when it is not
    uint32_t stretch;    // the scalar event now open, or NONE
    Bound stretch_cause; // its start
    uint32_t stretch_code_index;
    Bound end;
} TimedCore;

// A transfer that waits for global memory, or a block's place that has come free.
typedef struct {
    int64_t time;
    uint32_t core;
    uint8_t pipe; // PIPE_NONE for a place, and PIPE_SCALAR for a core that is parked
} PendingEvent;

struct Timer {
    Arena *arena, *scratch;
    const Run *run;
    const TimingOptions *options;
    const Constants *constants;
    Timing *timing;
    const OpCost *costs;
    IssueStep *steps;
    Superblocks superblocks;
    bool uses_superblocks;
    uint32_t issue_width;
    int64_t barrier_cycles;
    bool scalar_is_free;
    const bool *detailed_blocks;
    Playback *playback; // to record or to play, or NULL
    bool is_cut_short;  // a detailed block ran out of events
    uint32_t next_block;
    uint32_t *instruction_labels; // + 1
    uint32_t scalar_label, miss_label;
    GlobalMemory memory;
    CrossCore cross_core;
    Map messages_by_place; // (trace, position) of each write that another core reads
    LIST(Token) messages;  // with a time of NOT_YET until it is done
    TimedCore *cores;
    uint32_t core_count;
    LIST(PendingEvent) event_queue; // a heap
    Indexes runnable;
    int64_t checkpoint;    // at which a leap is next considered; INT64_MAX if never
    int64_t last_change;   // when a block last began or ended
    uint64_t instructions; // that have been timed, or are about to be
    struct Leaper *leaper; // NULL unless it may leap
    Leaps leaps;
};

static inline bool is_playing_back(const Timer *timer) {
    return timer->playback && timer->playback->timing;
}

static inline uint32_t scalar_code_index(const TimedCore *core) {
    return (uint32_t)(core->scalar.step - core->timer->steps);
}

// Of an operation in the trip that the scalar unit is in.
static inline Place scalar_place(const TimedCore *core, uint32_t position) {
    return (Place){core->index, position, core->scalar.instance};
}

static inline Place queued_place(const TimedCore *core, const Queued *entry) {
    return (Place){core->index, entry->position, entry->instance};
}

// timer.c
Timing *timing_of_blocks(Arena *arena, const Run *run, const TimingOptions *options, const OpCost *costs,
                         const bool *detailed_blocks, Playback *playback);
// About how many events a block has in detail.
uint64_t expected_events(const Run *run, uint32_t block);

// blocks.c
void blocks_run(Timer *timer);
// Times only the detailed blocks, and those that warm their cores' caches.
void blocks_play_back(Timer *timer);

// laps.c: at the start or end of a repeat, sets how far the scalar unit may go on. False if not at all.
bool laps_go_on(TimedCore *core);

// requests.c
Served request_transfer(TimedCore *core, Pipe pipe, const Queued *entry);
// How long a miss of the data cache takes.
int64_t request_scalar_line(TimedCore *core, uint64_t address, int64_t time);

// event_queue.c
void event_queue_add(Timer *timer, PendingEvent event);
PendingEvent event_queue_take(Timer *timer);
void timer_wake(Timer *timer, TimedCore *core);
// After something that those cores may be waiting for.
void timer_wake_waiters(Timer *timer, uint32_t first, uint32_t count);

// scalar.c
void scalar_start(TimedCore *core, int64_t time);
void scalar_advance(TimedCore *core);

// scalar_sync.c. The operations of the scalar unit itself.
void scalar_begin_op(TimedCore *core, uint32_t op, int64_t time);
// False if the operation that holds it cannot end yet.
bool scalar_end_wait(TimedCore *core);

// scalar_memory.c
void scalar_prefetch_code(TimedCore *core, int64_t time);
// Returns when the line arrives.
int64_t scalar_fetch_missing(TimedCore *core, uint32_t code_line, int64_t time);
// Returns when the access issues, or NOT_YET if it reads another core's write that is not yet done.
int64_t scalar_access(TimedCore *core, const IssueStep *step, int64_t time);

// pipes.c
// Wakes it, before an operation enters its empty queue.
void pipe_open(TimedCore *core, Pipe pipe);
// What an operation that has just entered its queue must follow in another.
PipeOp pipe_tie(TimedCore *core, uint32_t op);
// False if nothing left any queue.
bool pipes_advance(TimedCore *core);
bool pipes_are_empty(const TimedCore *core);
void pipe_serve_request(TimedCore *core, Pipe pipe);

// messages.c
void messages_list(Timer *timer);
void messages_set_flag(TimedCore *core, uint32_t index, Token token);
// False if the other cores have not set it yet.
bool messages_take_flag(TimedCore *core, uint32_t index, Token *token);
void messages_sent(TimedCore *core, uint32_t position, Token token);
// False if a write that the operation at `position` reads is not yet done.
bool messages_await(TimedCore *core, uint32_t position, Bound *bound);

// events.c
void events_add_lanes(Timer *timer);
void events_open_summary(TimedCore *core, Bound start);
uint32_t events_add_detail(TimedCore *core, Pipe pipe, EventKind kind, Place place, Bound start, int64_t end);
// Once the time of the zoom has come.
void events_consider_zoom(TimedCore *core);
// Moves events past the leaps before them, and marks those.
void events_add_gaps(Timer *timer);
uint32_t events_open_stretch(TimedCore *core);
void events_close_stretch(TimedCore *core, int64_t time);
void events_add_pause(TimedCore *core, int64_t from, Bound until, uint32_t position);
// Returns the event that ends last.
uint32_t events_finish_block(TimedCore *core, Bound done, int64_t end);

// The event's index. If the core keeps no detail or lacks the pipe, one that stands in for it.
static inline uint32_t events_add(TimedCore *core, Pipe pipe, EventKind kind, Place place, Bound start,
                                  int64_t end) {
    return core->is_detailed ? events_add_detail(core, pipe, kind, place, start, end) : core->summary;
}

// The scalar event now running.
static inline uint32_t events_stretch(TimedCore *core) {
    return !core->is_detailed      ? core->summary
           : core->stretch != NONE ? core->stretch
                                   : events_open_stretch(core);
}

// The scalar unit stood still from `from` until `until`, at the operation at `position` if that is not NONE.
static inline void scalar_pause(TimedCore *core, int64_t from, Bound until, uint32_t position) {
    core->scalar.paused += until.time - from;
    if (core->is_detailed)
        events_add_pause(core, from, until, position);
}
