// The scalar unit follows its trace by the rules of issue.h. It carries scalar instructions out itself, and
// hands the rest to their pipes' queues.
#include "base/inlining.h"
#include "timing/state.h"
#include "trace/path.h"

#include <string.h>

void scalar_start(TimedCore *core, int64_t time) {
    core->scalar = (ScalarUnit){.times = {.now = time, .hold = time, .width = core->timer->issue_width},
                                .step = &core->timer->steps[core->trace->entry],
                                .code_line = NONE,
                                .instructions_beyond = core->trace->instructions,
                                .path = core->trace->path.items};
    core->scalar.path_end = core->scalar.path ? core->scalar.path + core->trace->path.count : NULL;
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
        core->listener->call(core->listener->user, scalar_code_index(core),
                             leaps_time(core->timer->leaps, time));
    scalar->step = next;
    scalar->instructions_left--;
    return true;
}

// A word at a time, but for the end of the trace's path.
ALWAYS_INLINE static bool starts_with_path(const uint8_t *path, size_t bytes, const Superblock *superblock) {
    if (bytes < MAX_SUPERBLOCK_PATH)
        return !superblock->path_bytes || memcmp(path, superblock->path, superblock->path_bytes) == 0;
    for (unsigned at = 0; at < superblock->path_bytes; at += sizeof(uint64_t)) {
        uint64_t own, its, left = superblock->path_bytes - at;
        memcpy(&own, path + at, sizeof own), memcpy(&its, superblock->path + at, sizeof its);
        if ((own ^ its) << 8 * (sizeof own - MIN(left, sizeof own)))
            return false;
    }
    return true;
}

ALWAYS_INLINE static bool goes_its_way(const TimedCore *core, const Superblock *superblock, uint32_t slot) {
    const ScalarUnit *scalar = &core->scalar;
    if (superblock->slot != slot || superblock->length > scalar->instructions_left ||
        superblock->path_bytes > scalar->path_end - scalar->path)
        return false;
    if (!starts_with_path(scalar->path, (size_t)(scalar->path_end - scalar->path), superblock))
        return false;
    for (const PredictedBranch *branch = superblock->branches;
         branch < superblock->branches + superblock->branch_count; branch++)
        if (predicts_taken(core->predictors[branch->predictor]) != branch->is_predicted)
            return false;
    return true;
}

// No store may be under way either, since that could hold an access up.
ALWAYS_INLINE static bool finds_its_lines(TimedCore *core, const Superblock *superblock, int64_t time) {
    for (unsigned i = 0; i < superblock->code_line_count; i++) {
        const CacheLine *line = code_cache_find(&core->code_cache, superblock->code_lines[i]);
        if (!line || line->ready > core->scalar.times.hold)
            return false;
    }
    for (unsigned i = 0; i < superblock->data_line_count; i++) {
        const CacheLine *line = data_cache_find(&core->data_cache, superblock->data_lines[i]);
        if (!line || line->ready > time || time < core->scalar.stores_done)
            return false;
    }
    return true;
}

// False if none holds this time.
ALWAYS_INLINE static bool issue_superblock(TimedCore *core, IssueStep *first, int64_t time) {
    enum { SINGLES_THAT_REPAY = 6 };
    ScalarUnit *scalar = &core->scalar;
    uint32_t slot = issue_slot_at(&scalar->times, time);
    Superblock **link = &first->superblocks;
    while (*link && !goes_its_way(core, *link, slot))
        link = &(*link)->other;
    Superblock *superblock = *link;
    if (superblock && link != &first->superblocks) {
        *link = superblock->other;
        superblock->other = first->superblocks;
        first->superblocks = superblock;
    }
    if (!superblock && ++first->singles == SINGLES_THAT_REPAY)
        superblock_add(&core->timer->superblocks, (SuperblockStart){first, scalar->path, core->predictors,
                                                                    scalar->instructions_left, slot});
    if (!superblock || !superblock_has_operands(superblock, &scalar->times, time) ||
        !finds_its_lines(core, superblock, time))
        return false;
    first->cycles += time - scalar->times.now;
    superblock_apply(superblock, &scalar->times, time);
    for (const PredictedBranch *branch = superblock->branches;
         branch < superblock->branches + superblock->branch_count; branch++)
        train_predictor(&core->predictors[branch->predictor], branch->is_taken);
    scalar->path = superblock->path_bytes ? scalar->path + superblock->path_bytes : scalar->path;
    scalar->step = superblock->next;
    scalar->code_line = superblock->last_code_line;
    scalar->instructions_left -= superblock->length;
    return true;
}

void scalar_advance(TimedCore *core) {
    ScalarUnit *scalar = &core->scalar;
    const bool is_free = core->timer->scalar_is_free, is_quick = core->timer->uses_superblocks;
    if (scalar->is_parked)
        return;
    while ((!scalar->is_waiting || scalar_end_wait(core)) &&
           (scalar->instructions_left || laps_go_on(core))) {
        IssueStep *step = scalar->step;
        int64_t time = is_free ? scalar->times.now : await_inputs(core, step);
        if (!(is_quick && fits_a_superblock(step) && issue_superblock(core, step, time)) &&
            !issue_step(core, step, time))
            return;
    }
}
