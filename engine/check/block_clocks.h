// The vector clocks of some of a block's operations, kept from one walk for all blocks that are like it.
#pragma once

#include "check/order.h"

typedef struct {
    uint32_t position;
    uint32_t step;    // its turn in the walk
    uint32_t ordinal; // among the work of its pipe
    uint32_t clock;   // where its clock starts in BlockClocks.words
} Stamp;

// A core's part in a barrier of all blocks.
typedef struct {
    uint32_t core, position;
    uint64_t round; // the same for all who meet there
    bool waits;
} BarrierPart;

typedef struct {
    LIST(Stamp) stamps[BLOCK_CORES]; // by position
    // Each clock has a word for each track of the block. That of the operation's own scalar unit is 0 unless
    // it is past the operation's position, so that neighbours can share a clock.
    Indexes words;
    LIST(BarrierPart) barriers;
    uint8_t marks; // what the order rests on
} BlockClocks;

// Keeps the operations of the instructions that `is_kept` names, and barriers of all blocks. NULL if they
// need more than `room`, which counts words and is used up.
const BlockClocks *block_clocks(Arena *arena, const Run *run, Block block, const bool *is_kept,
                                uint64_t *room);
// NULL if the walk never got there.
const Stamp *block_stamp(const BlockClocks *clocks, uint32_t core, uint32_t position);
