// Sets and waits, as the pipes and the scalar unit both make them.
#pragma once

#include "base/inlining.h"
#include "timing/state.h"

ALWAYS_INLINE static void flag_give(TimedCore *core, uint32_t flag, Token token) {
    Tokens *queue = &core->flags[flag];
    if (!queue->tokens.capacity)
        LIST_ADD(core->timer->scratch, core->used_flags, flag);
    tokens_give(core->timer->scratch, queue, token);
    core->awake_pipes |= core->waiters[flag];
}

// For this core or for others. An operation that is no set does nothing.
ALWAYS_INLINE static void flag_set(TimedCore *core, uint32_t op, Token token) {
    const OpCost *cost = &core->timer->costs[op];
    if (cost->action == ACTION_SET)
        flag_give(core, cost->flag, token);
    else if (cost->action == ACTION_CROSS_SET)
        messages_set_flag(core, op, token);
}

// A wait ends a cycle after its own core's set, and as soon as another core's arrives. False if the set has
// not been made yet. An operation that is no such wait passes.
ALWAYS_INLINE static bool flag_await(TimedCore *core, uint32_t op, Bound *until) {
    const OpCost *cost = &core->timer->costs[op];
    Token token;
    if (cost->action == ACTION_WAIT) {
        if (!tokens_take(&core->flags[cost->flag], &token))
            return false;
        bound_raise(until, token.time + 1, token.event, REASON_FLAG);
    } else if (cost->action == ACTION_CROSS_WAIT) {
        if (!messages_take_flag(core, op, &token))
            return false;
        bound_raise(until, token.time, token.event, REASON_CROSS_CORE);
    }
    return true;
}
