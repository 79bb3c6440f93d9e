// The rules by which operations leave the pipes' queues. They are inlined into one loop, since a call would
// pass their structures through memory in WebAssembly.
#include "base/inlining.h"
#include "timing/flags.h"
#include "trace/footprint.h"

enum { UNIT_FLAG_WAITS = 2, UNIT_FLAG_CHANGES = 3 };

void pipe_open(TimedCore *core, Pipe pipe) {
    if (!core->pipes[pipe].ring)
        core->pipes[pipe].ring = NEW_ARRAY(core->timer->scratch, Queued, QUEUE_RING);
    core->awake_pipes |= 1U << pipe;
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

PipeOp pipe_tie(TimedCore *core, uint32_t op) {
    const OpCost *cost = &core->timer->costs[op];
    PipeOp self = {core->pipes[cost->pipe].entered, cost->pipe};
    if (cost->unit_flag >= UNIT_FLAG_WAITS)
        return follow_unit_flag(core, &core->timer->run->ops.items[op], cost, self);
    if (cost->action == ACTION_LOCK)
        return core->releases[cost->flag];
    if (cost->action == ACTION_NARROW_BARRIER)
        return (PipeOp){core->pipes[cost->flag].entered, (uint8_t)cost->flag};
    if (cost->action == ACTION_UNLOCK)
        core->releases[cost->flag] = self;
    return (PipeOp){0};
}

// False if that operation is still queued. A store by unit flag overlaps its product, so it also gets a least
// finish.
ALWAYS_INLINE static bool await_other_pipe(TimedCore *core, const Queued *entry, const OpCost *cost,
                                           Bound *start) {
    const PipeState *other = &core->pipes[entry->after.pipe];
    if (other->left < entry->after.number)
        return false;
    if (other->entered - entry->after.number >= QUEUE_RING)
        return true; // long finished
    const Queued *awaited = queue_entry(other, entry->after.number - 1);
    if (cost->unit_flag && cost->pipe == PIPE_FIXP) {
        int64_t first_step = awaited->finish - core->timer->costs[awaited->op].occupancy;
        bound_raise(start, first_step, awaited->event, REASON_UNIT_FLAG);
        core->pipes[PIPE_FIXP].least_finish = awaited->finish;
    } else {
        Reason reason = cost->unit_flag               ? REASON_UNIT_FLAG
                        : cost->action == ACTION_LOCK ? REASON_BUFFER_LOCK
                                                      : REASON_BARRIER;
        bound_raise(start, awaited->finish, awaited->event, reason);
    }
    return true;
}

// The operation at the head of a queue.
typedef struct {
    TimedCore *core;
    PipeState *pipe;
    Queued *entry;
    const OpCost *cost;
} Head;

ALWAYS_INLINE static Head head_of(TimedCore *core, PipeState *pipe) {
    Queued *entry = queue_entry(pipe, pipe->left);
    return (Head){core, pipe, entry, &core->timer->costs[entry->op]};
}

// A cycle after its issue, in order, and once few enough of those before it are unfinished.
ALWAYS_INLINE static Bound earliest_start(Head head) {
    const PipeState *pipe = head.pipe;
    Bound start = {head.entry->issued + 1, head.entry->issuer, REASON_ISSUE};
    bound_raise(&start, pipe->next_start.time, pipe->next_start.event, pipe->next_start.reason);
    if (pipe->left >= MAX_UNFINISHED) {
        const Queued *oldest = queue_entry(pipe, pipe->left - MAX_UNFINISHED);
        bound_raise(&start, oldest->finish, oldest->event, REASON_IN_ORDER);
    }
    return start;
}

ALWAYS_INLINE static Bound cycle_after(Bound bound) {
    return (Bound){bound.time + 1, bound.event, bound.reason};
}

ALWAYS_INLINE static uint32_t add_event(Head head, EventKind kind, Bound start, int64_t end) {
    return events_add(head.core, head.cost->pipe, kind, queued_place(head.core, head.entry), start, end);
}

// Operations finish in order, so one that ends early is recorded with the pipe's last finish.
ALWAYS_INLINE static void leave(Head head, Bound start, Bound next_start) {
    head.entry->start = start.time;
    head.entry->freed_by = start.event;
    head.entry->finish = head.pipe->last_finish;
    head.entry->event = head.pipe->last_event;
    head.pipe->next_start = next_start;
    head.pipe->left++;
}

ALWAYS_INLINE static void finish_work(Head head, Bound start, int64_t lead, int64_t finish) {
    PipeState *pipe = head.pipe;
    finish = MAX(finish, pipe->least_finish);
    int64_t held = finish - MAX(start.time, pipe->busy_until);
    pipe->busy += held;
    head.core->timer->steps[head.cost->code_index].cycles += held;
    // It is shown from when it had the pipe to itself, unless its own lead time is what held it.
    Bound shown = start;
    if (pipe->last_finish >= start.time + lead)
        shown = (Bound){pipe->last_finish, pipe->last_event, REASON_IN_ORDER};
    pipe->last_event = add_event(head, head.cost->is_unknown ? EVENT_UNKNOWN : EVENT_WORK, shown, finish);
    pipe->last_finish = pipe->busy_until = finish;
    leave(head, start, cycle_after(start));
}

// Its lead overlaps earlier work, and its occupancy does not.
ALWAYS_INLINE static void pass_work(Head head, Bound start) {
    const OpCost *cost = head.cost;
    Timing *timing = head.core->timer->timing;
    timing->work.macs += cost->amount;
    timing->unknown_ops += cost->is_unknown;
    timing->instruction_conflict_cycles[cost->code_index] += (double)cost->conflict_cycles;
    finish_work(head, start, cost->lead,
                MAX(start.time + cost->lead, head.pipe->last_finish) + cost->occupancy);
}

// A transfer stays at the head until global memory serves it, which it does for all cores in order of time.
ALWAYS_INLINE static void request_memory(Head head, Bound start) {
    Timer *timer = head.core->timer;
    PipeState *pipe = head.pipe;
    pipe->request = start;
    if (head.cost->action == ACTION_READ && !messages_await(head.core, head.entry->position, &pipe->request))
        return;
    pipe->is_requesting = true;
    int64_t time = MAX(pipe->request.time, pipe->last_finish - (int64_t)timer->constants->l2_read_latency);
    event_queue_add(timer, (PendingEvent){time, (uint32_t)(head.core - timer->cores), head.cost->pipe});
}

void pipe_serve_request(TimedCore *core, Pipe index) {
    PipeState *pipe = &core->pipes[index];
    Head head = head_of(core, pipe);
    Served served = request_transfer(core, index, head.entry);
    pipe->is_requesting = false;
    core->awake_pipes |= 1U << index;
    finish_work(head, pipe->request, served.lead, served.finish);
    Work *work = &core->timer->timing->work;
    if (head.cost->action == ACTION_READ) {
        work->gm_read_bytes += head.cost->amount;
    } else {
        work->gm_write_bytes += head.cost->amount;
        messages_sent(core, head.entry->position, (Token){pipe->last_finish, pipe->last_event});
    }
}

// Sets, releases and barriers take effect when the pipe's earlier work is done.
ALWAYS_INLINE static Token after_earlier_work(Head head, Bound start, Reason reason) {
    PipeState *pipe = head.pipe;
    bound_raise(&start, pipe->last_finish, pipe->last_event, reason);
    pipe->last_event = add_event(head, EVENT_SYNC, start, start.time);
    pipe->last_finish = start.time;
    return (Token){pipe->last_finish, pipe->last_event};
}

// A set or a release holds no later work, not even for a cycle.
ALWAYS_INLINE static void pass_set(Head head, Bound start) {
    flag_set(head.core, head.entry->op, after_earlier_work(head, start, REASON_IN_ORDER));
    leave(head, start, start);
}

// Its delay runs from the end of the last work, so a second barrier takes only its turn.
ALWAYS_INLINE static void pass_barrier(Head head, Bound start) {
    Token done = after_earlier_work(head, start, REASON_BARRIER);
    int64_t delay = head.core->timer->barrier_cycles;
    int64_t next = MAX(done.time + MIN(delay, 1), head.pipe->busy_until + delay);
    leave(head, start, (Bound){next, done.event, REASON_BARRIER});
}

// `start` is when the wait ends. It holds later work, and does not wait for earlier work.
ALWAYS_INLINE static void pass_wait(Head head, Bound start) {
    PipeState *pipe = head.pipe;
    uint32_t event = add_event(head, EVENT_SYNC, start, start.time);
    if (start.time > pipe->last_finish) {
        pipe->last_finish = start.time;
        pipe->last_event = event;
    }
    leave(head, start,
          (Bound){start.time + 1, event, start.reason == REASON_ISSUE ? REASON_IN_ORDER : start.reason});
}

// A setting has a lead and no occupancy.
ALWAYS_INLINE static void pass_setting(Head head, Bound start) {
    PipeState *pipe = head.pipe;
    if (start.time > pipe->last_finish)
        pipe->last_event = start.event;
    pipe->last_finish = MAX(pipe->last_finish, start.time + head.cost->lead);
    leave(head, start, cycle_after(start));
}

// False if it cannot leave the queue yet.
ALWAYS_INLINE static bool pass(Head head) {
    Bound start = earliest_start(head);
    if (head.entry->after.number && !await_other_pipe(head.core, head.entry, head.cost, &start))
        return false;
    switch (head.cost->action) {
    case ACTION_WORK: pass_work(head, start); return true;
    case ACTION_READ:
    case ACTION_WRITE: request_memory(head, start); return false;
    case ACTION_SET:
    case ACTION_CROSS_SET:
    case ACTION_UNLOCK: pass_set(head, start); return true;
    case ACTION_BARRIER: pass_barrier(head, start); return true;
    case ACTION_SETTING: pass_setting(head, start); return true;
    default:
        if (!flag_await(head.core, head.entry->op, &start))
            return false;
        pass_wait(head, start);
        return true;
    }
}

// A pipe that has nothing to do sleeps until an operation enters it, its flag is set or memory answers. One
// that waits for another pipe or core stays awake, and tries again. False if nothing left the queue.
static bool advance_pipe(TimedCore *core, Pipe index) {
    PipeState *pipe = &core->pipes[index];
    const uint32_t first = pipe->left;
    if (!pipe->is_requesting)
        while (!queue_is_empty(pipe) && pass(head_of(core, pipe)))
            continue;
    if (queue_is_empty(pipe) || pipe->is_requesting) {
        core->awake_pipes &= ~(1U << index);
    } else if (head_of(core, pipe).cost->action == ACTION_WAIT) {
        core->waiters[head_of(core, pipe).cost->flag] |= 1U << index;
        core->awake_pipes &= ~(1U << index);
    }
    return pipe->left != first;
}

bool pipes_advance(TimedCore *core) {
    bool advanced = false;
    for (bool again = true; again; advanced |= again) {
        again = false;
        for (Pipe pipe = PIPE_VECTOR; core->awake_pipes >> pipe; pipe++) {
            pipe += (unsigned)__builtin_ctz(core->awake_pipes >> pipe);
            again |= advance_pipe(core, pipe);
        }
    }
    return advanced;
}

bool pipes_are_empty(const TimedCore *core) {
    for (Pipe index = 0; index <= PIPE_FIXP; index++)
        if (!queue_is_empty(&core->pipes[index]))
            return false;
    return true;
}
