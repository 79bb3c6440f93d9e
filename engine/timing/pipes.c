// The pipes' queues, and the flags between them.
#include "base/inlining.h"
#include "timing/state.h"
#include "trace/footprint.h"

enum { UNIT_FLAG_WAITS = 2, UNIT_FLAG_CHANGES = 3 };

void flag_give(TimedCore *core, uint32_t flag, Token token) {
    Tokens *queue = &core->flags[flag];
    if (!queue->tokens.capacity)
        LIST_ADD(core->timer->scratch, core->used_flags, flag);
    tokens_give(core->timer->scratch, queue, token);
}

static UnitFlagUse l0c_use(const Run *run, const Op *op, PipeOp self) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++)
        if (region->space == SPACE_L0C)
            return (UnitFlagUse){region_extent(region).start, region_extent(region).end, self};
    return (UnitFlagUse){0};
}

// With the unit flag a store follows the last product into its blocks, and a product the last store from
// them.
static PipeOp follow_unit_flag(TimedCore *core, const Op *op, const OpCost *cost, PipeOp self) {
    bool is_product = cost->pipe == PIPE_CUBE;
    UnitFlagUse use = l0c_use(core->timer->run, op, self);
    if (cost->unit_flag == UNIT_FLAG_CHANGES && is_product)
        core->products[core->product_count++ % UNIT_FLAG_HISTORY] = use;
    else if (cost->unit_flag == UNIT_FLAG_CHANGES)
        core->stores[core->store_count++ % UNIT_FLAG_HISTORY] = use;
    const UnitFlagUse *others = is_product ? core->stores : core->products;
    PipeOp latest = {0};
    for (const UnitFlagUse *other = others; other < others + UNIT_FLAG_HISTORY; other++)
        if (other->start < use.end && use.start < other->end && other->op.number > latest.number)
            latest = other->op;
    return latest;
}

void pipe_enter(TimedCore *core, uint32_t op, int64_t time) {
    Timer *timer = core->timer;
    const OpCost *cost = &timer->costs[op];
    PipeState *pipe = &core->pipes[cost->pipe];
    if (!pipe->ring)
        pipe->ring = NEW_ARRAY(timer->scratch, Queued, QUEUE_RING);
    Queued *entry = queue_entry(pipe, pipe->entered++);
    *entry =
        (Queued){.op = op, .position = core->scalar.position, .issuer = events_stretch(core), .issued = time};
    core->used_pipes |= 1U << cost->pipe;
    PipeOp self = {pipe->entered, cost->pipe};
    if (cost->unit_flag >= UNIT_FLAG_WAITS)
        entry->after = follow_unit_flag(core, &timer->run->ops.items[op], cost, self);
    else if (cost->action == ACTION_LOCK)
        entry->after = core->releases[cost->flag];
    else if (cost->action == ACTION_UNLOCK)
        core->releases[cost->flag] = self;
    else if (cost->action == ACTION_NARROW_BARRIER)
        entry->after = (PipeOp){core->pipes[cost->flag].entered, (uint8_t)cost->flag};
    if (cost->action >= ACTION_WORK && cost->action <= ACTION_WRITE)
        events_close_stretch(core, time);
}

// False if that operation is still queued. A store by unit flag overlaps its product, so it also gets a least
// finish.
static bool await_other_pipe(const TimedCore *core, Queued *entry, const OpCost *cost, Bound *start) {
    const PipeState *other = &core->pipes[entry->after.pipe];
    if (other->left < entry->after.number)
        return false;
    if (other->entered - entry->after.number >= QUEUE_RING)
        return true; // long finished
    const Queued *awaited = queue_entry(other, entry->after.number - 1);
    if (cost->unit_flag && cost->pipe == PIPE_FIXP) {
        int64_t first_step = awaited->finish - core->timer->costs[awaited->op].occupancy;
        bound_raise(start, first_step, awaited->event, REASON_UNIT_FLAG);
        entry->finish = awaited->finish;
    } else {
        Reason reason = cost->unit_flag               ? REASON_UNIT_FLAG
                        : cost->action == ACTION_LOCK ? REASON_BUFFER_LOCK
                                                      : REASON_BARRIER;
        bound_raise(start, awaited->finish, awaited->event, reason);
    }
    return true;
}

static bool find_start(TimedCore *core, const PipeState *pipe, Queued *entry, const OpCost *cost,
                       Bound *start) {
    *start = (Bound){entry->issued + 1, entry->issuer, REASON_ISSUE};
    bound_raise(start, pipe->next_start.time, pipe->next_start.event, pipe->next_start.reason);
    if (pipe->left >= MOST_UNFINISHED) {
        const Queued *oldest = queue_entry(pipe, pipe->left - MOST_UNFINISHED);
        bound_raise(start, oldest->finish, oldest->event, REASON_IN_ORDER);
    }
    if (entry->after.number && !await_other_pipe(core, entry, cost, start))
        return false;
    return cost->action != ACTION_READ || messages_await(core, entry->position, start);
}

// Operations finish in order, so one that ends early is recorded with the pipe's last finish.
static inline void leave(TimedCore *core, Pipe index, Bound start, Bound next_start) {
    PipeState *pipe = &core->pipes[index];
    Queued *entry = queue_entry(pipe, pipe->left++);
    entry->start = start.time;
    entry->freed_by = start.event;
    entry->finish = pipe->last_finish;
    entry->event = pipe->last_event;
    pipe->next_start = next_start;
}

// Inlined, since WebAssembly would pass the bounds through memory.
ALWAYS_INLINE static void finish_work(TimedCore *core, Pipe index, Bound start, int64_t lead,
                                      int64_t finish) {
    Timer *timer = core->timer;
    PipeState *pipe = &core->pipes[index];
    const Queued *entry = queue_entry(pipe, pipe->left);
    const OpCost *cost = &timer->costs[entry->op];
    finish = MAX(finish, entry->finish);
    // It is shown from when it had the pipe to itself, unless its own lead time is what held it.
    Bound shown = start;
    if (pipe->last_finish >= start.time + lead)
        shown = (Bound){pipe->last_finish, pipe->last_event, REASON_IN_ORDER};
    count_work(core, cost, finish - MAX(start.time, pipe->busy_until));
    timer->timing->unknown_ops += cost->is_unknown;
    pipe->last_event = events_add(core, index, cost->is_unknown ? EVENT_UNKNOWN : EVENT_WORK, entry->position,
                                  shown, finish);
    pipe->last_finish = pipe->busy_until = finish;
    if (cost->action == ACTION_WRITE)
        messages_sent(core, entry->position, (Token){finish, pipe->last_event});
    leave(core, index, start, (Bound){start.time + 1, start.event, start.reason});
}

void pipe_serve_request(TimedCore *core, Pipe index) {
    PipeState *pipe = &core->pipes[index];
    Served served = request_transfer(core, index, queue_entry(pipe, pipe->left)->op);
    pipe->is_requesting = false;
    finish_work(core, index, pipe->request, served.lead, served.finish);
}

static void request_memory(TimedCore *core, Pipe index, Bound start) {
    Timer *timer = core->timer;
    PipeState *pipe = &core->pipes[index];
    pipe->request = start;
    pipe->is_requesting = true;
    int64_t time = MAX(start.time, pipe->last_finish - (int64_t)timer->constants->l2_read_latency);
    agenda_add(timer, (Appointment){time, (uint32_t)(core - timer->cores), index});
}

// Sets, releases and barriers take effect when the pipe's earlier work is done. Only a barrier holds later
// work.
static void after_earlier_work(TimedCore *core, Pipe index, const Queued *entry, const OpCost *cost,
                               Bound start) {
    Timer *timer = core->timer;
    PipeState *pipe = &core->pipes[index];
    bool is_barrier = cost->action == ACTION_BARRIER;
    Bound done = start;
    bound_raise(&done, pipe->last_finish, pipe->last_event, is_barrier ? REASON_BARRIER : REASON_IN_ORDER);
    Token token = {done.time, events_add(core, index, EVENT_SYNC, entry->position, done, done.time)};
    pipe->last_finish = token.time;
    pipe->last_event = token.event;
    if (cost->action == ACTION_SET)
        flag_give(core, cost->flag, token);
    if (cost->action == ACTION_CROSS_SET)
        messages_set_flag(core, entry->op, token);
    leave(core, index, start,
          is_barrier ? (Bound){done.time + timer->barrier_cycles, token.event, REASON_BARRIER} : start);
}

static bool pass_wait(TimedCore *core, Pipe index, const Queued *entry, const OpCost *cost, Bound start) {
    Timer *timer = core->timer;
    PipeState *pipe = &core->pipes[index];
    Token token;
    if (cost->action == ACTION_WAIT) {
        if (!tokens_take(&core->flags[cost->flag], &token))
            return false;
        bound_raise(&start, token.time + 1, token.event, REASON_FLAG);
    } else if (cost->action == ACTION_CROSS_WAIT) {
        const Op *op = &timer->run->ops.items[entry->op];
        if (!cross_core_wait(&timer->cross_core, core->index, op, &token)) {
            core->needs_other_core = true;
            return false;
        }
        bound_raise(&start, token.time, token.event, REASON_CROSS_CORE);
    }
    uint32_t event = events_add(core, index, EVENT_SYNC, entry->position, start, start.time);
    if (start.time > pipe->last_finish) {
        pipe->last_finish = start.time;
        pipe->last_event = event;
    }
    leave(core, index, start,
          (Bound){start.time + 1, event, start.reason == REASON_ISSUE ? REASON_IN_ORDER : start.reason});
    return true;
}

static void pass_setting(TimedCore *core, Pipe index, const OpCost *cost, Bound start) {
    PipeState *pipe = &core->pipes[index];
    if (start.time + cost->lead > pipe->last_finish) {
        if (start.time > pipe->last_finish)
            pipe->last_event = start.event;
        pipe->last_finish = start.time + cost->lead;
    }
    leave(core, index, start, (Bound){start.time + 1, start.event, start.reason});
}

// False if the first operation in the queue cannot leave it yet.
static bool advance_one(TimedCore *core, Pipe index) {
    PipeState *pipe = &core->pipes[index];
    Queued *entry = queue_entry(pipe, pipe->left);
    const OpCost *cost = &core->timer->costs[entry->op];
    Bound start;
    if (!find_start(core, pipe, entry, cost, &start))
        return false;
    switch (cost->action) {
    case ACTION_WORK:
        finish_work(core, index, start, cost->lead,
                    MAX(start.time + cost->lead, pipe->last_finish) + cost->occupancy);
        return true;
    case ACTION_READ:
    case ACTION_WRITE: request_memory(core, index, start); return false;
    case ACTION_SET:
    case ACTION_CROSS_SET:
    case ACTION_UNLOCK:
    case ACTION_BARRIER: after_earlier_work(core, index, entry, cost, start); return true;
    case ACTION_SETTING: pass_setting(core, index, cost, start); return true;
    default: return pass_wait(core, index, entry, cost, start);
    }
}

// False if nothing left the queue.
static bool advance_pipe(TimedCore *core, Pipe index) {
    PipeState *pipe = &core->pipes[index];
    const uint32_t first = pipe->left;
    while (pipe->left != pipe->entered && !pipe->is_requesting) {
        const OpCost *cost = &core->timer->costs[queue_entry(pipe, pipe->left)->op];
        if (cost->action == ACTION_WAIT && !core->flags[cost->flag].tokens.count)
            break;
        bool has_passed = cost->is_plain && !core->is_detailed && pipe_pass_plain_ops(core, pipe);
        if (!has_passed && !advance_one(core, index))
            break;
    }
    return pipe->left != first;
}

bool pipes_advance(TimedCore *core) {
    bool advanced = false;
    for (bool again = true; again; advanced |= again) {
        again = false;
        for (uint32_t pipes = core->used_pipes; pipes; pipes &= pipes - 1)
            again |= advance_pipe(core, (Pipe)__builtin_ctz(pipes));
    }
    return advanced;
}

bool pipes_are_empty(const TimedCore *core) {
    for (Pipe index = 0; index <= PIPE_FIXP; index++)
        if (core->pipes[index].left != core->pipes[index].entered)
            return false;
    return true;
}
