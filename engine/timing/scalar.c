// The scalar unit follows its trace by the rules of issue.h. It carries scalar instructions out itself, and
// hands the rest to their pipes' queues.
#include "base/inlining.h"
#include "timing/basic_blocks.h"
#include "timing/state.h"
#include "trace/path.h"

void scalar_start(TimedCore *core, int64_t time) {
    core->scalar = (ScalarUnit){.times = {.now = time, .hold = time, .width = core->timer->issue_width},
                                .step = &core->timer->steps[core->trace->entry],
                                .code_line = NONE,
                                .instructions_beyond = core->trace->instructions,
                                .path = core->trace->path.items};
    core->repeat_depth = core->next_repeat = 0;
    core->laps = core->next_skip = 0;
    laps_go_on(core);
    if (!core->has_run && !core->timer->scalar_is_free)
        scalar_prefetch_code(core, time);
}

ALWAYS_INLINE static void fetch(TimedCore *core, uint32_t code_line) {
    ScalarUnit *scalar = &core->scalar;
    if (code_line == scalar->code_line)
        return;
    const CacheLine *line = code_cache_find(&core->code_cache, code_line);
    int64_t arrives = line ? line->ready : scalar_fetch_missing(core, code_line, scalar->times.hold);
    scalar->times.hold = MAX(scalar->times.hold, arrives);
    scalar->code_line = code_line;
}

// Returns when the instruction has its code and its operands. A long wait for those is a cache miss.
ALWAYS_INLINE static int64_t await_inputs(TimedCore *core, IssueStep *step) {
    IssueTimes *times = &core->scalar.times;
    fetch(core, step->code_line);
    int64_t time = earliest_issue(times, step);
    if (time - times->now >= SHORTEST_MISS) {
        scalar_pause(core, times->now, (Bound){time, NONE, REASON_CACHE_MISS}, NONE);
        step->cycles += time - times->now;
        after_stall(times, time);
    }
    return time;
}

// An operation enters a full queue when the oldest leaves it. False if that time is not yet known.
ALWAYS_INLINE static bool await_room(TimedCore *core, const PipeState *pipe, IssueStep *step, int64_t *time) {
    if (pipe->entered < pipe->depth)
        return true;
    if (queue_is_full(pipe))
        pipes_advance(core);
    if (queue_is_full(pipe))
        return false;
    const Queued *leaving = queue_entry(pipe, pipe->entered - pipe->depth);
    if (leaving->start > *time) {
        scalar_pause(core, *time, (Bound){leaving->start, leaving->freed_by, REASON_QUEUE_FULL}, NONE);
        step->cycles -= leaving->start - *time; // the wait is the pipe's doing
        *time = leaving->start;
    }
    return true;
}

ALWAYS_INLINE static void enter_queue(TimedCore *core, PipeState *pipe, const IssueStep *step, uint32_t op,
                                      int64_t time) {
    const OpCost *cost = &core->timer->costs[op];
    if (queue_is_empty(pipe))
        pipe_open(core, step->pipe);
    Queued *entry = queue_entry(pipe, pipe->entered++);
    entry->op = op;
    entry->position = core->scalar.position;
    entry->instance = core->scalar.instance;
    entry->issued = time;
    entry->after = step->is_ever_tied ? pipe_tie(core, op) : (PipeOp){0};
    entry->issuer = events_stretch(core);
    if (core->is_detailed && cost->action >= ACTION_WORK && cost->action <= ACTION_WRITE)
        events_close_stretch(core, time);
}

ALWAYS_INLINE static bool issue_op(TimedCore *core, IssueStep *step, int64_t *time) {
    uint32_t op = core->trace->ops.items[core->scalar.position];
    PipeState *pipe = &core->pipes[step->pipe];
    if (step->pipe == PIPE_SCALAR)
        scalar_begin_op(core, op, *time);
    else if (await_room(core, pipe, step, time))
        enter_queue(core, pipe, step, op, *time);
    else
        return false;
    core->scalar.position++;
    return true;
}

// Returns where it goes.
ALWAYS_INLINE static IssueStep *issue_branch(TimedCore *core, const IssueStep *step, int64_t time) {
    uint32_t from = scalar_code_index(core), to = path_jump_target(from, path_take(&core->scalar.path));
    after_branch(&core->scalar.times, step, time, to != from + 1, &core->predictors[from % PREDICTORS]);
    return &core->timer->steps[to];
}

// False if it cannot issue yet.
ALWAYS_INLINE static bool issue_step(TimedCore *core, IssueStep *step, int64_t time) {
    ScalarUnit *scalar = &core->scalar;
    IssueStep *next = step + step->words;
    if (step->kind == STEP_OP) {
        if (!issue_op(core, step, &time))
            return false;
    } else if (step->kind == STEP_SIMPLE) {
        after_arithmetic(&scalar->times, step, time);
    } else if (step->kind == STEP_BRANCH) {
        next = issue_branch(core, step, time);
    } else {
        time = scalar_access(core, step, time);
        if (time == NOT_YET)
            return false;
    }
    step->cycles += time - scalar->times.now;
    step->issues++;
    take_issue_slot(&scalar->times, time);
    if (core->listener)
        core->listener->call(core->listener->user, scalar_code_index(core), leaps_time(core->timer->leaps, time));
    scalar->step = next;
    scalar->instructions_left--;
    return true;
}

// Takes that many accesses from the path, if all find their lines in the cache and no store is under way that
// could hold them up.
ALWAYS_INLINE static bool take_cache_hits(TimedCore *core, unsigned count, int64_t time) {
    const uint8_t *path = core->scalar.path;
    if (time < core->scalar.stores_done)
        return false;
    for (; count; count--) {
        const CacheLine *line = data_cache_find(&core->data_cache, path_take(&path));
        if (!line || line->ready > time)
            return false;
    }
    core->scalar.path = path;
    return true;
}

// False if the basic block does not hold this time.
ALWAYS_INLINE static bool issue_basic_block(TimedCore *core, IssueStep *first, int64_t time) {
    ScalarUnit *scalar = &core->scalar;
    BasicBlockTiming *timing = &first->timings[issue_slot_at(&scalar->times, time)];
    if (timing->length > scalar->instructions_left ||
        !basic_block_has_operands(timing, &scalar->times, time) ||
        (timing->accesses && !take_cache_hits(core, timing->accesses, time)))
        return false;
    first->cycles += time - scalar->times.now;
    basic_block_apply(timing, &scalar->times, time);
    scalar->step = first + timing->length;
    scalar->instructions_left -= timing->length;
    return true;
}

void scalar_advance(TimedCore *core) {
    ScalarUnit *scalar = &core->scalar;
    const bool is_free = core->timer->scalar_is_free;
    if (scalar->is_parked)
        return;
    while ((!scalar->is_waiting || scalar_end_wait(core)) && (scalar->instructions_left || laps_go_on(core))) {
        IssueStep *step = scalar->step;
        int64_t time = is_free ? scalar->times.now : await_inputs(core, step);
        if (!(step->timings && issue_basic_block(core, step, time)) && !issue_step(core, step, time))
            return;
    }
}
