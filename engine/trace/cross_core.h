// Flags between cores. Execution and timing both use this, so they agree on who releases whom.
// Cores are named by their trace's index.
#pragma once

#include "base/bytes.h"
#include "base/map.h"
#include "trace/tokens.h"
#include "trace/trace.h"

typedef struct {
    Arena *arena;
    const Run *run;
    Map sets_made; // by core, mode and flag
    Map rounds_by_key;
    LIST(struct Round) rounds;
    Map queues_by_key; // by core and flag
    LIST(Tokens) queues;
} CrossCore;

typedef enum {
    CROSS_ALL_BLOCKS, // every core of the setter's kind sets; all of them are released
    CROSS_OWN_KIND,   // both vector cores of a block set; both are released
    CROSS_OTHER_KIND, // the cube core sets and its vector cores are released; or all of them set, and it is
} CrossCoreMode;

// `value` is the `t` of a SET_CROSS_CORE.
static inline CrossCoreMode cross_core_mode(uint64_t value) {
    return (CrossCoreMode)bits(value, 5, 4);
}

static inline bool is_cross_core_set(Operation operation) {
    return operation == OP_SET_CROSS_CORE || operation == OP_SET_IN_GROUP;
}

static inline bool is_cross_core_wait(Operation operation) {
    return operation == OP_WAIT_CROSS_CORE || operation == OP_WAIT_IN_GROUP;
}

// `value` is the operation's `t`.
void cross_core_set(CrossCore *flags, uint32_t core, Operation operation, uint64_t value, Token token);
bool cross_core_wait(CrossCore *flags, uint32_t core, Operation operation, uint64_t value, Token *token);
