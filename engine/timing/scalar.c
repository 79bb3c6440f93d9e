// In-order issue. Scalar instructions run at once; the rest go to their pipe's queue.
//
// Not modelled: which pairs of instructions may share a cycle, beyond their dependences and the rule that a
// load or store is the last of its cycle.
#include "timing/flags.h"
#include "trace/path.h"

void scalar_start(TimedCore *core, int64_t time) {
    core->scalar = (Scalar){.now = time,
                            .hold = time,
                            .slot = core->trace->entry,
                            .code_line = NONE,
                            .instructions_left = core->trace->instructions,
                            .path = core->trace->path.items};
    if (!core->has_run && !core->timer->scalar_is_free)
        scalar_prefetch_code(core, time);
}

// Goes on after a pause that something else caused.
static void resume(TimedCore *core, Bound until, uint32_t position) {
    Scalar *scalar = &core->scalar;
    events_scalar_pause(core, scalar->now, until, position);
    core->timer->steps[core->timer->run->ops.items[core->trace->ops.items[position]].slot].cycles +=
        until.time - scalar->now;
    scalar->now = scalar->hold = until.time;
    scalar->issued_now = 0;
}

static bool await_pipe(const TimedCore *core, Pipe pipe, Bound *until) {
    const PipeState *state = &core->pipes[pipe];
    bound_raise(until, state->last_finish, state->last_event, REASON_BARRIER);
    return state->left == state->entered;
}

static bool await_all_pipes(TimedCore *core, Bound *until) {
    for (Pipe pipe = PIPE_VECTOR; pipe <= PIPE_FIXP; pipe++)
        if (!await_pipe(core, pipe, until))
            return false;
    if (!core->timer->scalar_is_free) {
        bound_raise(until, MAX(core->scalar.loads_done, core->scalar.stores_done), events_stretch(core),
                    REASON_CACHE_MISS);
        until->time = MAX(until->time, core->scalar.now + (int64_t)core->timer->constants->all_barrier);
    }
    return true;
}

// Carries out an operation that holds the scalar unit itself. False if it cannot end yet.
static bool hold_for(TimedCore *core, uint32_t position) {
    uint32_t index = core->trace->ops.items[position];
    const OpCost *cost = &core->timer->costs[index];
    Bound until = {core->scalar.now, events_stretch(core), REASON_IN_ORDER};
    bool ends = cost->action == ACTION_BARRIER_ALL      ? await_all_pipes(core, &until)
                : cost->action == ACTION_NARROW_BARRIER ? await_pipe(core, cost->flag, &until)
                                                        : flag_await(core, index, &until);
    if (ends)
        resume(core, until, position);
    return ends;
}

// A set by the scalar unit fires when its loads are done, and does not hold it.
static void set_from_scalar(TimedCore *core, uint32_t index, uint32_t position, int64_t time) {
    Bound fired = {MAX(time, core->scalar.loads_done), events_stretch(core), REASON_IN_ORDER};
    Token token = {fired.time, events_add(core, PIPE_SCALAR, EVENT_SYNC, position, fired, fired.time)};
    flag_set(core, index, token);
}

// False if the queue is full, and when it will have room is not yet known.
static bool await_room(TimedCore *core, const PipeState *pipe, Bound *until) {
    if (pipe->entered < pipe->depth)
        return true;
    if (pipe->entered - pipe->left >= pipe->depth &&
        (pipes_advance(core), pipe->entered - pipe->left >= pipe->depth))
        return false;
    const Queued *leaving = queue_entry(pipe, pipe->entered - pipe->depth);
    bound_raise(until, leaving->start, leaving->freed_by, REASON_QUEUE_FULL);
    return true;
}

static bool issue_op(TimedCore *core, int64_t *time) {
    Scalar *scalar = &core->scalar;
    uint32_t index = core->trace->ops.items[scalar->position];
    const OpCost *cost = &core->timer->costs[index];
    if (cost->pipe != PIPE_SCALAR) {
        const int64_t asked = *time;
        Bound until = {asked, NONE, REASON_NONE};
        if (!await_room(core, &core->pipes[cost->pipe], &until))
            return false;
        if (until.time > *time) {
            events_scalar_pause(core, *time, until, NONE);
            *time = until.time;
            scalar->now +=
                until.time - asked; // the wait is the pipe's doing, and is not charged to this instruction
        }
        pipe_enter(core, index, *time);
    } else if (cost->action == ACTION_SET || cost->action == ACTION_CROSS_SET) {
        set_from_scalar(core, index, scalar->position, *time);
    } else {
        scalar->is_waiting = cost->action != ACTION_NOTHING && cost->action != ACTION_SETTING;
    }
    scalar->position++;
    return true;
}

static bool issue_access(TimedCore *core, const Step *step, int64_t *time) {
    Scalar *scalar = &core->scalar;
    const uint8_t *path = scalar->path;
    uint32_t number = path_take(&path);
    if (path_access_kind(number) == ACCESS_OP) {
        Bound until = {*time, NONE, REASON_NONE};
        if (!messages_await(core, scalar->position, &until))
            return false;
        if (until.time > *time) {
            events_scalar_pause(core, *time, until, scalar->position);
            *time = until.time;
        }
    }
    scalar->path = path;
    int64_t asked = *time;
    *time = scalar_access(core, step, number, asked);
    if (*time - asked >= SHORTEST_MISS)
        events_scalar_pause(core, asked, (Bound){*time, NONE, REASON_CACHE_MISS}, NONE);
    return true;
}

static inline int64_t earliest_issue(TimedCore *core, const Step *step, unsigned width) {
    Scalar *scalar = &core->scalar;
    if (step->code_line != scalar->code_line) {
        scalar->code_line = step->code_line;
        int64_t fetched = scalar_fetch(core, scalar->code_line, scalar->hold);
        scalar->hold = MAX(scalar->hold, fetched);
    }
    int64_t time = MAX(scalar->now + (scalar->issued_now >= width), scalar->hold);
    for (unsigned i = 0; i < COUNT_OF(step->sources); i++)
        time = MAX(time, scalar->ready[step->sources[i]]);
    if (time - scalar->now >= SHORTEST_MISS) {
        events_scalar_pause(core, scalar->now, (Bound){time, NONE, REASON_CACHE_MISS}, NONE);
        core->timer->steps[scalar->slot].cycles += time - scalar->now;
        scalar->now = time;
        scalar->issued_now = 0;
    }
    return time;
}

bool scalar_advance(TimedCore *core) {
    Timer *timer = core->timer;
    Scalar *scalar = &core->scalar;
    const uint64_t before = scalar->instructions_left + scalar->is_waiting;
    const unsigned width = timer->issue_width;
    const bool is_free = timer->scalar_is_free;
    const IssueListener *listener = &timer->options->on_issue;
    const bool is_heard = listener->call && listener->trace == core->index;
    const bool may_run_plainly = !is_free && !is_heard && width == TURNS_PER_CYCLE;
    for (;;) {
        if (scalar->is_waiting) {
            pipes_advance(core);
            if (!hold_for(core, scalar->position - 1))
                break;
            scalar->is_waiting = false;
        }
        if (may_run_plainly && (!core->is_detailed || timer->steps[scalar->slot].kind < STEP_OTHER_ACCESS))
            issue_plain_run(core);
        if (!scalar->instructions_left)
            break;
        const uint32_t slot = scalar->slot;
        const Step *step = &timer->steps[slot];
        int64_t time = is_free ? scalar->now : earliest_issue(core, step, width);
        const int64_t last = scalar->now;
        uint32_t next = slot + step->words;
        if (step->kind == STEP_SIMPLE) {
            set_ready(scalar, step->results[0], time + step->latency);
        } else if (step->kind == STEP_BRANCH) {
            next = path_jump_target(slot, path_take(&scalar->path));
            scalar->hold = time + branch_cycles(core, step, slot, next != slot + 1);
        } else if (step->kind != STEP_OP) {
            if (!issue_access(core, step, &time))
                break;
            scalar->hold = time + 1;
        } else if (!issue_op(core, &time)) {
            break;
        }
        if (is_heard)
            listener->call(listener->user, slot, time);
        scalar->issued_now = time > last ? 1 : scalar->issued_now + 1;
        timer->steps[slot].cycles += time - scalar->now;
        scalar->now = time;
        scalar->slot = next;
        scalar->instructions_left--;
    }
    return scalar->instructions_left + scalar->is_waiting != before;
}
