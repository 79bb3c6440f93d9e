// Sets less waits for each flag of a core, in program order.
#pragma once

#include "findings/rule.h"

enum { BALANCE_COUNT = CORE_TRACKS * CORE_TRACKS * FLAG_NUMBERS };

typedef struct {
    int32_t pending;
    uint32_t last_set; // its position
    uint8_t marks;     // of the numbers of all its sets and waits
} FlagBalance;

// Below BALANCE_COUNT, for a set or a wait.
static inline unsigned balance_index(const Instruction *instruction, const Op *op) {
    unsigned pipes =
        track_of(0, (Pipe)instruction->type) * CORE_TRACKS + track_of(0, (Pipe)instruction->variant);
    return pipes * FLAG_NUMBERS + sync_decode(instruction, op).number;
}

// Called for each set, with its flag's balance before it.
typedef void (*SetVisitor)(Checks *checks, void *state, Place set, const FlagBalance *before);

// Fills BALANCE_COUNT balances, from the trace's operations before `end`. `visit` may be NULL.
void balance_flags(Checks *checks, Place end, FlagBalance *balances, SetVisitor visit, void *state);
// "event 0 from MTE2 to VECTOR"
const char *flag_text(Checks *checks, const Op *op);
