// Vector work goes a batch of repeats at a time. The lanes that the mask enables are packed into an array,
// computed there, and put back. So a batch reads all its operands before it writes.
#pragma once

#include "values/parts.h"

enum { MAX_LANES = 128, BATCH_REPEATS = 256 };

// Lane i of repeat r is at bit r * repeat_bits + i / per_block * block_bits + i % per_block * element_bits
// from `address` in UB.
typedef struct {
    uint64_t address, block_bits, repeat_bits;
    uint32_t element_bits, per_block;
} LaneView;

LaneView view_strided(VectorOperand operand);
// With no gap between lanes or repeats.
LaneView view_dense(uint64_t address, uint32_t element_bits, uint32_t per_repeat);

typedef struct {
    const Lanes *lanes;
    uint32_t most_repeats;
    uint32_t first, repeats;
    size_t count;     // of packed lanes
    uint32_t enabled; // in each repeat
    uint32_t stretch_count;
    struct {
        uint8_t first, count;
    } stretches[MAX_LANES / 2];
} Batch;

// Before the first.
Batch batch_start(const Lanes *lanes, uint32_t most_repeats);
bool batch_next(Batch *batch);

// In `room`, or in place where they lie packed already. An element of less than a byte takes one.
const void *batch_read(Computation *computation, const Batch *batch, LaneView view, void *room);
// `packed` must not lie in UB.
void batch_write(Computation *computation, const Batch *batch, LaneView view, const void *packed);
// The number in its repeat of each enabled lane.
void batch_lane_numbers(const Batch *batch, uint8_t numbers[MAX_LANES]);
