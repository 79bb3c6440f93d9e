// What cores tell each other: flags, and writes to global memory. A poll is a wait for the write that ends
// it.
#include "timing/state.h"

void messages_list(Timer *timer) {
    LIST_EACH (trace, timer->run->traces) {
        LIST_EACH (handover, trace->handovers) {
            uint64_t key = position_key(handover->writer, handover->writer_position);
            if (map_get(&timer->messages_by_place, key) == NONE) {
                map_put(timer->scratch, &timer->messages_by_place, key, (uint32_t)timer->messages.count);
                LIST_ADD(timer->scratch, timer->messages, (Token){NOT_YET, NONE});
            }
        }
    }
}

void messages_set_flag(TimedCore *core, uint32_t index, Token token) {
    Timer *timer = core->timer;
    const Op *op = &timer->run->ops.items[index];
    token.time += (int64_t)timer->constants->cross_core_delay;
    cross_core_set(&timer->cross_core, core->index, op, token);
    bool is_for_all = sync_is_for_all_blocks(run_sync(timer->run, op));
    uint32_t reached = is_for_all ? timer->core_count : run_block_cores(timer->run);
    timer_wake_waiters(timer, (uint32_t)(core - timer->cores) / reached * reached, reached);
}

bool messages_take_flag(TimedCore *core, uint32_t index, Token *token) {
    Timer *timer = core->timer;
    const Op *op = &timer->run->ops.items[index];
    bool is_set = cross_core_wait(&timer->cross_core, core->index, op, core->scalar.times.now, token);
    core->needs_other_core |= !is_set;
    return is_set;
}

void messages_sent(TimedCore *core, uint32_t position, Token token) {
    Timer *timer = core->timer;
    uint32_t index = map_get(&timer->messages_by_place, position_key(core->index, position));
    if (index != NONE) {
        timer->messages.items[index] = token;
        timer_wake_waiters(timer, 0, timer->core_count);
    }
}

static const Handover *first_handover_from(const Trace *trace, uint32_t position) {
    size_t low = 0, high = trace->handovers.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (trace->handovers.items[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    return trace->handovers.items + low;
}

bool messages_await(TimedCore *core, uint32_t position, Bound *bound) {
    const Trace *trace = core->trace;
    const Timer *timer = core->timer;
    if (trace->handovers.count == 0)
        return true;
    const Handover *end = trace->handovers.items + trace->handovers.count;
    for (const Handover *handover = first_handover_from(trace, position);
         handover < end && handover->position == position; handover++) {
        Token token = timer->messages.items[map_get(
            &timer->messages_by_place, position_key(handover->writer, handover->writer_position))];
        if (token.time == NOT_YET) {
            core->needs_other_core = true;
            return false;
        }
        bound_raise(bound, token.time, token.event, REASON_POLL);
    }
    return true;
}
