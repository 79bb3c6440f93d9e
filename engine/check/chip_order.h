// Happens-before between any two operations of a launch. Within a block it is that of order.h. Blocks meet
// only at barriers of all blocks and at messages, so a clock as wide as the chip is kept for those alone.
#pragma once

#include "check/block_clocks.h"

typedef struct ChipOrder ChipOrder;

// When an operation starts.
typedef struct {
    Place place;                  // its position counts all trips, if the order does
    uint32_t first_trace, tracks; // of its block
    unsigned track;
    const uint32_t *clock;
    uint32_t ordinal;
    uint64_t rank; // lower than that of all that it happens before
    uint8_t marks; // what the order rests on
} Moment;

// `is_asked` names the instructions whose moments will be asked for. Blocks are walked when they are needed.
// Without `counts_trips`, each repeat is taken to go round once.
ChipOrder *chip_order_new(Arena *arena, const Run *run, const bool *is_asked, bool counts_trips);
// False if a hang keeps it from starting, or the launch is too large.
bool chip_moment(ChipOrder *order, Place place, Moment *moment);
// Whether `earlier` has surely finished by then.
bool moment_follows(const ChipOrder *order, const Moment *moment, Place earlier);
// False if the launch was too large for an answer.
bool chip_order_is_complete(const ChipOrder *order);
