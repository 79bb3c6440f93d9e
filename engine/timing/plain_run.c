// Nine instructions in ten wait for nothing but each other. This issues those exactly as scalar_advance
// would, and stops before any other. It calls nothing and holds few values, so that all stay in registers.
#include "timing/state.h"
#include "trace/path.h"

// Whether an access finds its line of the stack in the cache, with nothing under way that could hold it up.
static inline bool is_plain_hit(TimedCore *core, uint32_t number, int64_t time) {
    if (path_access_kind(number) != ACCESS_STACK || time < core->scalar.stores_done)
        return false;
    const CacheLine *line = cache_find(&core->data_cache, (number >> 2) % CACHE_SETS, (uint64_t)number + 1);
    return line && line->ready <= time;
}

static inline bool enters_plainly(TimedCore *core, uint32_t code_line) {
    const CacheLine *line = code_cache_find(&core->code_cache, code_line);
    if (!line || line->ready > core->scalar.hold)
        return false;
    core->scalar.code_line = code_line;
    return true;
}

// When the next operation enters its queue, or -1 if that is not known yet or more is to be done.
static inline int64_t enter_plainly(TimedCore *core, int64_t time) {
    Scalar *scalar = &core->scalar;
    uint32_t op = core->trace->ops.items[scalar->position];
    const OpCost *cost = &core->timer->costs[op];
    PipeState *pipe = &core->pipes[cost->pipe];
    uint32_t number = pipe->entered;
    if (core->is_detailed || !cost->enters_plainly || !number || number - pipe->left >= pipe->depth)
        return -1;
    if (number >= pipe->depth)
        time = MAX(time, queue_entry(pipe, number - pipe->depth)->start);
    pipe->entered = number + 1;
    Queued *entry = queue_entry(pipe, number);
    entry->op = op;
    entry->position = scalar->position++;
    entry->issued = time;
    entry->finish = entry->after.number = 0;
    return time;
}

void issue_plain_run(TimedCore *core) {
    Scalar *scalar = &core->scalar;
    Step *step = &core->timer->steps[scalar->slot];
    const uint32_t width = core->timer->issue_width, most = (uint32_t)MIN(scalar->instructions_left, NONE);
    uint32_t left = most, issued_now = scalar->issued_now;
    int64_t now = scalar->now, earliest = MAX(now + (issued_now >= width), scalar->hold);
    for (; left; left--) {
        if (step->code_line != scalar->code_line && !enters_plainly(core, step->code_line))
            break;
        const int64_t *ready = scalar->ready;
        int64_t time = MAX(ready[step->sources[0]], MAX(ready[step->sources[1]], ready[step->sources[2]]));
        time = MAX(MAX(time, ready[step->sources[3]]), earliest);
        if (time - now >= SHORTEST_MISS)
            break;
        Step *next = step + step->words;
        int64_t hold = time;
        if (step->kind == STEP_SIMPLE) {
            scalar->ready[step->results[0]] = time + step->latency;
        } else if (step->kind == STEP_BRANCH) {
            uint32_t slot = (uint32_t)(step - core->timer->steps);
            next = &core->timer->steps[path_jump_target(slot, path_take(&scalar->path))];
            scalar->hold = hold = time + branch_cycles(core, step, slot, next != step + 1);
        } else if (step->kind == STEP_OP) {
            int64_t entered = enter_plainly(core, time);
            if (entered < 0)
                break;
            // The wait is the pipe's doing, and is not charged to this instruction.
            step->cycles -= entered - time;
            core->stretch_cause.time += entered - time;
            hold = time = entered;
        } else {
            const uint8_t *path = scalar->path;
            if (step->kind == STEP_OTHER_ACCESS || !is_plain_hit(core, path_take(&path), time))
                break;
            scalar->path = path;
            scalar->hold = hold = time + 1;
            scalar->ready[step->results[0]] = scalar->ready[step->results[1]] = time + step->latency;
            if (step->kind == STEP_LOAD)
                scalar->loads_done = MAX(scalar->loads_done, time + step->latency);
        }
        issued_now = time > now ? 1 : issued_now + 1;
        step->cycles += time - now;
        now = time;
        earliest = MAX(now + (issued_now >= width), hold);
        step = next;
    }
    scalar->now = now;
    scalar->instructions_left -= most - left;
    scalar->slot = (uint32_t)(step - core->timer->steps);
    scalar->issued_now = issued_now;
}
