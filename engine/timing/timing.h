// Traces, constants and edits in; a schedule out. Nothing is executed again.
#pragma once

#include "chip/constants.h"
#include "schedule/schedule.h"
#include "trace/repeats.h"

typedef enum {
    EDIT_DROP,           // the instruction at `code_index` is not there
    EDIT_NARROW_BARRIER, // the BAR.ALL at `code_index` only makes `consumer` wait for `producer`
    EDIT_PRESET_FLAG,    // the flag is set once at the start, so each wait pairs with the set before its own
    EDIT_IDEAL_TRANSFER, // the transfer at `code_index` pays for its bytes only, as if merged and aligned
    EDIT_NO_BANK_CONFLICTS, // at `code_index`, or everywhere if that is NONE
    EDIT_FREE_SCALAR,       // scalar work and its cache misses take no time
    EDIT_SCALE,        // the transfer or vector instruction at `code_index` costs only `amount` times as much
    EDIT_LOCAL_ACCESS, // the scalar access at `code_index` goes to UB, and a transfer takes `amount` cycles
                       // for it
    EDIT_KIND_COUNT
} EditKind;

typedef struct {
    EditKind kind;
    uint32_t code_index;
    CoreKind core; // for EDIT_PRESET_FLAG
    Pipe producer, consumer;
    uint32_t flag;
    double amount;
} Edit;

typedef LIST(Edit) Edits;

// Called for each instruction of one trace, in order, with the cycle in which it issues.
typedef struct {
    void (*call)(void *user, uint32_t code_index, int64_t time);
    void *user;
    uint32_t trace;
} IssueListener;

// The events of one block, from some time on.
typedef struct {
    uint32_t block;
    double start;
} Zoom;

typedef struct {
    const Constants *constants; // at the chip's own clock
    double mhz;
    bool l2_warm;
    double busy_cores[CORE_KIND_COUNT];
    Edits edits;
    IssueListener on_issue; // optional
    uint32_t spare_events; // blocks that do not set the launch's time keep theirs within this, unless it is 0
    uint32_t event_budget; // 0 keeps no events, which is the quickest way to a total
    bool leaps;            // over time in which all cores go on at a steady rate (timing/leaps.h)
    const Zoom *zoom;      // NULL, or the only events to keep
} TimingOptions;

// An operation that could never go on.
typedef struct {
    uint32_t trace, position;
    Pipe pipe;
    uint32_t event; // NONE if its detail was not kept
} Stuck;

typedef struct {
    double start, end;
    double busy[PIPE_COUNT];
    uint32_t first_lane; // of its core
    bool has_events;
    bool is_leapt_over;        // so its times are those of an earlier block, moved on
    uint16_t overflowed_flags; // a bit for each cross-core flag whose counter here passes its limit
} TraceTimes;

typedef struct {
    // One group of lanes for each core that ran. The timeline has an event for every operation of a detailed
    // trace, but for mask and register writes and scalar accesses, which show only where they stall.
    Schedule *schedule;
    TraceTimes *traces;         // by trace
    double *instruction_cycles; // for each instruction, over all cores: the time it held its pipe or the
                                // scalar unit
    LIST(Stuck) stuck;          // empty unless it hangs
    Work work;                  // of the operations that finished
    uint64_t unknown_ops;       // of unknown length, which make the total a lower bound
    double
        *instruction_conflict_cycles; // for each instruction: the part of its time lost to UB bank conflicts
} Timing;

// At least 1.
static inline uint64_t block_instructions(const Run *run, uint32_t block) {
    uint64_t instructions = 1;
    for (uint32_t i = 0; i < run_block_cores(run); i++)
        instructions += run->traces.items[block * run_block_cores(run) + i].instructions;
    return instructions;
}

static inline Place event_place(const Event *event) {
    return (Place){event->owner, event->subject, event->instance};
}

Timing *timing_run(Arena *arena, const Run *run, const TimingOptions *given);
// The one that hangs, or else the one that ends last.
uint32_t timing_deciding_trace(const Run *run, const Timing *timing);
