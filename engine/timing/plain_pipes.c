// Where no events are kept, most operations need only their times. This lets those leave a queue exactly as
// pipes.c would, and stops before any other.
#include "timing/state.h"

bool pipe_pass_plain_ops(TimedCore *core, PipeState *pipe) {
    const uint32_t first = pipe->left;
    uint32_t left = first;
    int64_t next_start = pipe->next_start.time, finish = pipe->last_finish;
    for (; left != pipe->entered; left++) {
        Queued *entry = queue_entry(pipe, left);
        const OpCost *cost = &core->timer->costs[entry->op];
        if (!cost->is_plain)
            break;
        int64_t start = MAX(entry->issued + 1, next_start);
        if (left >= MOST_UNFINISHED)
            start = MAX(start, queue_entry(pipe, left - MOST_UNFINISHED)->finish);
        if (cost->action == ACTION_WORK) {
            finish = MAX(start + cost->lead, finish) + cost->occupancy;
            count_work(core, cost, finish - MAX(start, pipe->busy_until));
            pipe->busy_until = finish;
            next_start = start + 1;
        } else if (cost->action == ACTION_BARRIER) {
            finish = MAX(start, finish);
            next_start = finish + core->timer->barrier_cycles;
        } else if (cost->action == ACTION_SETTING) {
            finish = MAX(start + cost->lead, finish);
            next_start = start + 1;
        } else if (cost->action == ACTION_SET) {
            if (!tokens_give_if_room(&core->flags[cost->flag], (Token){MAX(start, finish), core->summary}))
                break;
            finish = MAX(start, finish);
            next_start = start;
        } else {
            Token token;
            if (!tokens_take(&core->flags[cost->flag], &token))
                break;
            start = MAX(start, token.time + 1);
            finish = MAX(start, finish);
            next_start = start + 1;
        }
        entry->start = start;
        entry->finish = finish;
    }
    pipe->left = left;
    pipe->next_start.time = next_start;
    pipe->last_finish = finish;
    return left != first;
}
