// The state of timing. Each core goes as far as it can by itself, and stops where it needs global memory or
// another core. The scheduler then serves whichever request is earliest.
#pragma once

#include "timing/caches.h"
#include "timing/global_memory.h"
#include "timing/playback.h"
#include "timing/steps.h"
#include "trace/cross_core.h"

enum { QUEUE_RING = 256, MOST_UNFINISHED = 31, PREDICTORS = 256, MOST_STORES = 64, UNIT_FLAG_HISTORY = 8 };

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

typedef struct {
    uint32_t op, position;
    uint32_t issuer, event;
    uint32_t freed_by;             // the event that let it leave the queue
    int64_t issued, start, finish; // the last two once it has left the queue
    PipeOp after;                  // by unit flag, lock or narrowed barrier
} Queued;

typedef struct {
    Queued *ring;
    uint32_t entered, left; // operations so far
    uint32_t depth;
    Bound next_start;
    int64_t last_finish, busy_until;
    int64_t busy; // cycles in which it has worked
    uint32_t last_event; // that finishes at `last_finish`
    Bound request;       // the start of the transfer that waits for global memory
    bool is_requesting;
} PipeState;

static inline Queued *queue_entry(const PipeState *pipe, uint32_t number) {
    return &pipe->ring[number % QUEUE_RING];
}

typedef struct {
    uint64_t start, end; // in L0C
    PipeOp op;
} UnitFlagUse;

typedef struct {
    int64_t now;  // of the last issue
    int64_t hold; // nothing issues before this
    unsigned issued_now;
    uint32_t slot, code_line;
    uint64_t instructions_left;
    const uint8_t *path;
    uint32_t position;
    int64_t ready[SCOREBOARD_SIZE];
    int64_t all_ready; // none of those is later
    int64_t loads_done, stores_done;
    int64_t store_buffer[MOST_STORES];
    int64_t backlog[MOST_STORES], backlog_full_until;
    unsigned stores, backlogged;
    bool has_overflowed;
    bool is_waiting; // on the operation before `position`, which has issued
} Scalar;

static inline void set_ready(Scalar *scalar, unsigned index, int64_t time) {
    scalar->ready[index] = time;
    scalar->all_ready = MAX(scalar->all_ready, time);
}

typedef struct Timer Timer;

typedef struct {
    Timer *timer;
    CoreKind kind;
    uint32_t lanes[PIPE_COUNT]; // NONE for a pipe that it lacks
    double busy[PIPE_COUNT];    // over all its blocks
    Cache code_cache, data_cache;
    uint8_t predictors[PREDICTORS];
    bool has_run, is_runnable;

    const Trace *trace; // NULL between blocks
    uint32_t index;
    TraceTimes *times;
    Scalar scalar;
    PipeState pipes[FLAG_PIPES];
    uint32_t used_pipes; // a bit for each
    Tokens flags[FLAG_COUNT];
    Indexes used_flags;
    PipeOp releases[LOCK_COUNT];
    UnitFlagUse products[UNIT_FLAG_HISTORY], stores[UNIT_FLAG_HISTORY];
    unsigned product_count, store_count;
    bool needs_other_core;
    size_t next_answers[FLAG_PIPES]; // in a playback

    bool is_detailed;
    uint32_t summary;    // the event that stands for it when it is not
    uint32_t stretch;    // the scalar event now open, or NONE
    Bound stretch_cause; // its start
    uint32_t stretch_slot;
    Bound end;
} TimedCore;

// A transfer that waits for global memory, or a block's place that has come free.
typedef struct {
    int64_t time;
    uint32_t core;
    uint8_t pipe; // PIPE_NONE for a place
} Appointment;

struct Timer {
    Arena *arena, *scratch;
    const Run *run;
    const TimingOptions *options;
    const Constants *constants;
    Timing *timing;
    const OpCost *costs;
    Step *steps;
    uint32_t issue_width;
    int64_t barrier_cycles;
    bool scalar_is_free;
    const bool *detailed_blocks;
    Playback *playback; // to record or to play, or NULL
    bool is_cut_short;  // a detailed block ran out of events
    uint32_t next_block;
    uint32_t *slot_labels; // + 1
    uint32_t scalar_label, miss_label;
    GlobalMemory memory;
    CrossCore cross_core;
    Map messages_by_place; // (trace, position) of each write that another core reads
    LIST(Token) messages;  // with a time of -1 until it is done
    TimedCore *cores;
    uint32_t core_count;
    LIST(Appointment) agenda; // a heap
    Indexes runnable;
};

static inline bool is_playing_back(const Timer *timer) {
    return timer->playback && timer->playback->timing;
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

// requests.c
Served request_transfer(TimedCore *core, Pipe pipe, uint32_t op);
// How long a miss of the data cache takes.
int64_t request_scalar_line(TimedCore *core, uint64_t address);

// agenda.c
void agenda_add(Timer *timer, Appointment appointment);
Appointment agenda_take(Timer *timer);
void timer_wake(Timer *timer, TimedCore *core);
// After something that those cores may be waiting for.
void timer_wake_waiters(Timer *timer, uint32_t first, uint32_t count);

// scalar.c
void scalar_start(TimedCore *core, int64_t time);
// False if it could issue nothing.
bool scalar_advance(TimedCore *core);

// Until the next instruction may issue.
static inline int64_t branch_cycles(TimedCore *core, const Step *step, uint32_t slot, bool taken) {
    bool predicted = step->prediction == PREDICT_ALWAYS;
    if (step->prediction == PREDICT_BY_HISTORY) {
        uint8_t *counter = &core->predictors[slot % PREDICTORS];
        predicted = *counter >= 2;
        *counter = taken ? MIN(*counter + 1, 3) : MAX(*counter - 1, 0);
    }
    return predicted == taken ? 1 : step->latency;
}

// plain_run.c
void issue_plain_run(TimedCore *core);

// scalar_memory.c
void scalar_prefetch_code(TimedCore *core, int64_t time);
int64_t scalar_fetch(TimedCore *core, uint32_t code_line, int64_t time);
// Returns when the access issues, which a full store buffer or a flush may put off.
int64_t scalar_access(TimedCore *core, const Step *step, uint32_t number, int64_t time);

// pipes.c
void pipe_enter(TimedCore *core, uint32_t op, int64_t time);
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
uint32_t events_add_detail(TimedCore *core, Pipe pipe, EventKind kind, uint32_t position, Bound start,
                           int64_t end);
uint32_t events_open_stretch(TimedCore *core);
void events_end_detailed_stretch(TimedCore *core, int64_t time);
// Returns what the next stretch follows.
Bound events_add_pause(TimedCore *core, Bound until, uint32_t position);
// Returns the event that ends last.
uint32_t events_finish_block(TimedCore *core, Bound done, int64_t end);

// The event's index. If the core keeps no detail or lacks the pipe, one that stands in for it.
static inline uint32_t events_add(TimedCore *core, Pipe pipe, EventKind kind, uint32_t position, Bound start,
                                  int64_t end) {
    return core->is_detailed ? events_add_detail(core, pipe, kind, position, start, end) : core->summary;
}

// The scalar event now running.
static inline uint32_t events_stretch(TimedCore *core) {
    return !core->is_detailed      ? core->summary
           : core->stretch != NONE ? core->stretch
                                   : events_open_stretch(core);
}

static inline void events_close_stretch(TimedCore *core, int64_t time) {
    core->times->busy[PIPE_SCALAR] += (double)(time - core->stretch_cause.time);
    if (core->is_detailed)
        events_end_detailed_stretch(core, time);
    core->stretch_cause.time = time;
}

// The scalar unit stood still from `from` until `until`, at the operation at `position` if that is not NONE.
static inline void events_scalar_pause(TimedCore *core, int64_t from, Bound until, uint32_t position) {
    events_close_stretch(core, from);
    core->stretch_cause = core->is_detailed ? events_add_pause(core, until, position) : until;
}
