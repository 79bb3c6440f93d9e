// The sets, waits and barriers that the scalar unit carries out itself.
#include "timing/flags.h"

// A set fires when the scalar unit's loads are done, and does not hold it.
void scalar_begin_op(TimedCore *core, uint32_t op, int64_t time) {
    Action action = core->timer->costs[op].action;
    if (action == ACTION_SET || action == ACTION_CROSS_SET) {
        Bound fired = {MAX(time, core->scalar.times.loads_done), events_stretch(core), REASON_IN_ORDER};
        uint32_t event = events_add(core, PIPE_SCALAR, EVENT_SYNC, scalar_place(core, core->scalar.position),
                                    fired, fired.time);
        bound_raise(&core->scalar.last_set, fired.time, event, REASON_IN_ORDER);
        flag_set(core, op, (Token){fired.time, event});
    } else {
        core->scalar.is_waiting = action != ACTION_NOTHING && action != ACTION_SETTING;
    }
}

static bool await_pipe(const TimedCore *core, Pipe pipe, Bound *until) {
    const PipeState *state = &core->pipes[pipe];
    bound_raise(until, state->last_finish, state->last_event, REASON_BARRIER);
    return queue_is_empty(state);
}

static bool is_awaited_later(const TimedCore *core, uint32_t flag) {
    for (size_t position = core->scalar.position; position < core->trace->ops.count; position++) {
        const OpCost *cost = &core->timer->costs[core->trace->ops.items[position]];
        if (cost->action == ACTION_WAIT && cost->flag == flag)
            return true;
    }
    return false;
}

// Whether the pipe's last set of the flag comes right after another, with neither a set of another flag nor a
// barrier of all pipes between.
static bool was_set_in_a_row(const TimedCore *core, uint32_t flag) {
    const OpCost *last = NULL;
    for (size_t position = core->scalar.position - 1; position-- > 0;) {
        const OpCost *cost = &core->timer->costs[core->trace->ops.items[position]];
        if (cost->action == ACTION_BARRIER_ALL)
            break;
        if (cost->action == ACTION_SET && last && cost->pipe == last->pipe)
            return cost->flag == flag;
        last = cost->action == ACTION_SET && cost->flag == flag ? cost : last;
    }
    return false;
}

// By the vendor's manual, a barrier of all pipes hangs between two such sets and their waits. A kernel that
// sets other flags between the two ends on a board. A what-if's extra sets are not the kernel's.
static bool has_flag_set_twice(TimedCore *core) {
    LIST_EACH (flag, core->used_flags) {
        const Tokens *sets = &core->flags[*flag];
        if (sets->tokens.count - sets->next < 2 || core->is_abandoned[*flag] ||
            core->timer->options->edits.count || !was_set_in_a_row(core, *flag))
            continue;
        if (is_awaited_later(core, *flag))
            return true;
        core->is_abandoned[*flag] = true;
    }
    return false;
}

static bool await_all_pipes(TimedCore *core, Bound *until) {
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        if (!await_pipe(core, pipe, until))
            return false;
    if (has_flag_set_twice(core))
        return false;
    if (!core->timer->scalar_is_free) {
        bound_raise(until, MAX(core->scalar.times.loads_done, core->scalar.stores_done), events_stretch(core),
                    REASON_CACHE_MISS);
        until->time = MAX(until->time, core->scalar.times.now + (int64_t)core->timer->constants->all_barrier);
    }
    return true;
}

bool scalar_end_wait(TimedCore *core) {
    IssueTimes *times = &core->scalar.times;
    uint32_t position = core->scalar.position - 1, op = core->trace->ops.items[position];
    const OpCost *cost = &core->timer->costs[op];
    pipes_advance(core);
    Bound until = {times->now, events_stretch(core), REASON_IN_ORDER};
    bool ends = cost->action == ACTION_BARRIER_ALL      ? await_all_pipes(core, &until)
                : cost->action == ACTION_NARROW_BARRIER ? await_pipe(core, cost->flag, &until)
                                                        : flag_await(core, op, &until);
    if (!ends)
        return false;
    scalar_pause(core, times->now, until, position);
    core->timer->steps[cost->code_index].cycles += until.time - times->now;
    after_stall(times, until.time);
    times->hold = until.time;
    core->scalar.is_waiting = false;
    return true;
}
