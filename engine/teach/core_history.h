// All that one core did in one block, indexed so that its state at any moment is a few binary searches away.
#pragma once

#include "teach/issue_log.h"
#include "timing/costs.h"

#define NEVER INT64_MAX

typedef LIST(int64_t) StayTimes; // ascending

// An operation's stay in its pipe.
typedef struct {
    Place place;
    uint32_t event;     // NONE for one that never got to the head of its queue
    uint64_t step;      // of its instruction
    int64_t start, end; // NEVER in a hang
    int64_t cleared;    // when it and all before it have ended
    bool waits, works;
} Stay;

typedef LIST(Stay) Stays;

typedef struct {
    Pipe producer, consumer;
    uint32_t number;
    StayTimes sets, waits;
} FlagHistory;

typedef struct {
    const KernelModel *model;
    uint32_t trace;
    int64_t start, end;
    int64_t detail_end; // from here on, the schedule has no events for it; NEVER if it has all
    IssueLog issues;
    Stays pipes[FLAG_PIPES];
    LIST(FlagHistory) flags;
    StayTimes moments; // at which an operation starts or ends
} CoreHistory;

CoreHistory core_history_make(Arena *arena, const KernelModel *model, uint32_t trace);

// `step` instructions have issued, and the pipes are as they are at the end of the cycle `time`.
typedef struct {
    uint64_t step;
    int64_t time;
} CoreMoment;

CoreMoment moment_at_time(const CoreHistory *history, int64_t time);
CoreMoment moment_at_step(const CoreHistory *history, uint64_t step);
// Whether it lies past a leap, where the timing does not say which instructions have issued.
bool moment_is_leapt_over(const CoreHistory *history, CoreMoment moment);
// What has issued to the pipe and not ended, oldest first.
Stays core_history_queue(Arena *arena, const CoreHistory *history, Pipe pipe, CoreMoment moment);
// The sets that no wait has taken.
size_t flag_level(const FlagHistory *flag, int64_t time);
// How many are at or before `time`.
size_t times_up_to(StayTimes times, int64_t time);
