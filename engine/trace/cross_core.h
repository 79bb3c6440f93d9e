// Flags between cores. Execution and timing both use this, so they agree on who releases whom.
// Cores are named by their trace's index.
#pragma once

#include "base/map.h"
#include "trace/decoded_op.h"
#include "trace/tokens.h"

enum { CROSS_CORE_COUNTER_LIMIT = 15 };

typedef struct {
    Arena *arena;
    const Run *run;
    Map sets_made; // by core, mode and flag
    Map rounds_by_key;
    LIST(struct Round) rounds;
    Map counters_by_key; // by core and flag
    LIST(struct FlagCounter) counters;
} CrossCore;

static inline bool is_cross_core_set(Operation operation) {
    return operation == OP_SET_CROSS_CORE || operation == OP_SET_IN_GROUP;
}

static inline bool is_cross_core_wait(Operation operation) {
    return operation == OP_WAIT_CROSS_CORE || operation == OP_WAIT_IN_GROUP;
}

void cross_core_set(CrossCore *flags, uint32_t core, const Op *op, Token token);
// `time` is when the wait is reached.
bool cross_core_wait(CrossCore *flags, uint32_t core, const Op *op, int64_t time, Token *token);
// A bit for each of the core's flags whose counter has passed its limit, by the times given.
uint16_t cross_core_overflows(const CrossCore *flags, uint32_t core);
// Whether any core sets a flag that waits for every block.
bool run_syncs_all_blocks(const Run *run);
