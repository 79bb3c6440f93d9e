// What one timing of a launch leaves behind so that some of its blocks can be timed again by themselves.
// Blocks that send each other no flags or messages meet only in global memory, so its answers are enough.
#pragma once

#include "timing/costs.h"

// To a transfer, or to a miss of the scalar unit's cache, which has only a `lead`.
typedef struct {
    int64_t finish;
    uint32_t lead;
    uint8_t pipe;
} MemoryAnswer;

// So many trips are left out at the end of the core's `lap`-th.
typedef struct {
    uint64_t lap;
    uint32_t trips;
} Skip;

// Cores keep their own time, which leaves out the `cycles` of each leap.
typedef struct {
    int64_t sample_start, time; // by that clock
    int64_t cycles, all_cycles; // the last with those of earlier leaps
} Leap;

typedef LIST(Leap) Leaps;

// By the launch's clock.
int64_t leaps_time(Leaps leaps, int64_t time);

typedef struct {
    uint32_t core; // that ran it
    int64_t end;
    LIST(Skip) skips;
    int64_t busy_until[FLAG_PIPES];
    LIST(MemoryAnswer) answers;
} TraceRecord;

typedef struct {
    Arena *arena;
    TraceRecord *traces;
    size_t answer_count;
    Leaps leaps;
    const Timing *timing; // NULL while it is being recorded
} Playback;

// NULL if the run's blocks talk to each other.
Playback *playback_new(Arena *arena, const Run *run);
void playback_record(Playback *playback, uint32_t trace, MemoryAnswer answer);
// False if the launch hangs, or asks more than is recorded.
bool playback_finish(Playback *playback, const Timing *timing);
// `next` is that pipe's place in the trace's answers, and starts at 0.
MemoryAnswer playback_answer(const Playback *playback, uint32_t trace, Pipe pipe, size_t *next);
// Whether a block waits for another, so that none can be timed by itself.
bool blocks_talk(const Run *run);
