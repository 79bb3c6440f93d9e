// Finds the conflicts among the accesses to one range of global memory.
#pragma once

#include "check/chip_order.h"
#include "check/global.h"

typedef struct {
    Covering covering;
    Moment moment;
} Party;

typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    const Touches *touches;
    GlobalCheck *check;
    ChipOrder *order; // NULL until two accesses meet
    Map conflicts_by_key;

    // Of the range in hand.
    Extent range;
    LIST(Party) parties; // by rank
    Indexes readers, adders;
    uint64_t effort;
} ConflictFinder;

// Leaves the coverings in `parties`, in an order that they may happen in. Returns its effort.
uint64_t find_conflicts(ConflictFinder *finder, Extent range, const Covering *coverings, size_t count);
// Whether the first of two parties surely comes before the other.
bool party_precedes(const ConflictFinder *finder, const Party *first, const Party *other);
