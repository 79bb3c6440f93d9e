// Global memory as all cores share it: an L2 cache in front of main memory, each with one bandwidth.
// Requests are served first come, first served, so they must be made in order of time.
//
// Not modelled: cores that queue for one address.
#pragma once

#include "timing/costs.h"
#include "timing/l2.h"

// A part of the two bandwidths.
typedef struct {
    double memory_rate, l2_rate; // in bytes a cycle
    double memory_free, l2_free; // when each has served all that was asked of it
} Bandwidth;

typedef struct {
    L2 l2;
    const Run *run;
    const Constants *constants;
    bool starts_warm;
    double memory_latency;
    double write_weight; // in the launch's part of L2's bandwidth; other work is taken to read
    Bandwidth of_launch;
    Bandwidth *of_blocks; // for each block that runs at once
} GlobalMemory;

GlobalMemory global_memory_new(Arena *arena, const Run *run, const TimingOptions *options);

typedef struct {
    int64_t lead, finish;
} Served;

// `core` counts the launch's cores. `pipe_free` is when the pipe's earlier work finishes.
Served global_memory_serve(GlobalMemory *memory, uint32_t core, const Op *op, const OpCost *cost,
                           int64_t start, int64_t pipe_free);
// Brings an access that is leapt over into L2.
void global_memory_touch(GlobalMemory *memory, const Op *op, const OpCost *cost);
// How long a miss of the scalar unit's data cache takes. Its few bytes are not charged to the bandwidth.
int64_t global_memory_scalar_miss(GlobalMemory *memory, uint64_t address, int64_t time);
