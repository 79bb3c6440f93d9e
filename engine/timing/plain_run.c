// Most instructions wait for nothing but each other. This issues those exactly as scalar_advance would, and
// stops before any other. It calls nothing and holds few values, so that all stay in registers.
#include "base/inlining.h"
#include "timing/phrases.h"
#include "timing/state.h"
#include "trace/path.h"

// Takes that many accesses from the path, if all find their lines in the cache and nothing is under way that
// could hold them up.
ALWAYS_INLINE static bool take_plain_hits(TimedCore *core, unsigned count, int64_t time) {
    const uint8_t *path = core->scalar.path;
    if (time < core->scalar.stores_done)
        return false;
    for (; count; count--) {
        uint32_t number = path_take(&path);
        const CacheLine *line =
            cache_find(&core->data_cache, (number >> 2) % CACHE_SETS, (uint64_t)number + 1);
        if (!line || line->ready > time)
            return false;
    }
    core->scalar.path = path;
    return true;
}

ALWAYS_INLINE static bool play_phrase(TimedCore *core, Phrase *phrase, int64_t start) {
    Scalar *scalar = &core->scalar;
    for (const RegisterTime *need = phrase->needs; start + need->time < scalar->all_ready; need++)
        if (need->index == NO_SOURCE || scalar->ready[need->index] > start + need->time)
            return false;
    if (phrase->accesses) {
        if (!take_plain_hits(core, phrase->accesses, start))
            return false;
        scalar->hold = start + phrase->hold;
        scalar->loads_done = MAX(scalar->loads_done, start + phrase->loads_done);
    }
    for (const RegisterTime *result = phrase->results; result < phrase->results + phrase->result_count;
         result++)
        scalar->ready[result->index] = start + result->time;
    scalar->all_ready = MAX(scalar->all_ready, start + phrase->all_ready);
    phrase->uses++;
    return true;
}

static inline bool fetches_plainly(TimedCore *core, uint32_t code_line) {
    const CacheLine *line = code_cache_find(&core->code_cache, code_line);
    if (!line || line->ready > core->scalar.hold)
        return false;
    core->scalar.code_line = code_line;
    return true;
}

// When the next operation enters its queue, or -1 if that is not known yet or more is to be done.
static inline int64_t enter_plainly(TimedCore *core, const Step *step, int64_t time) {
    Scalar *scalar = &core->scalar;
    PipeState *pipe = &core->pipes[step->plain_pipe];
    uint32_t number = pipe->entered;
    // Nothing ever enters PIPE_SCALAR, and the first to enter any other makes its ring.
    if (core->is_detailed || !number || number - pipe->left >= pipe->depth)
        return -1;
    if (number >= pipe->depth)
        time = MAX(time, queue_entry(pipe, number - pipe->depth)->start);
    pipe->entered = number + 1;
    Queued *entry = queue_entry(pipe, number);
    entry->op = core->trace->ops.items[scalar->position];
    entry->position = scalar->position++;
    entry->issued = time;
    entry->finish = entry->after.number = 0;
    return time;
}

void issue_plain_run(TimedCore *core) {
    Scalar *scalar = &core->scalar;
    Step *step = &core->timer->steps[scalar->slot];
    const uint32_t most = (uint32_t)MIN(scalar->instructions_left, NONE);
    uint32_t left = most;
    int64_t now = scalar->now, after_last = first_turn(now) + scalar->issued_now;
    int64_t earliest = MAX(after_last, first_turn(scalar->hold));
    while (left) {
        if (step->code_line != scalar->code_line && !fetches_plainly(core, step->code_line))
            break;
        const int64_t *ready = scalar->ready;
        int64_t turn = earliest;
        if (first_turn(scalar->all_ready) > turn) {
            int64_t operands =
                MAX(ready[step->sources[0]], MAX(ready[step->sources[1]], ready[step->sources[2]]));
            turn = MAX(turn, first_turn(operands));
        }
        int64_t time = cycle_of(turn);
        if (time - now >= SHORTEST_MISS)
            break;
        Phrase *phrase = step_phrases(step) ? &step->phrases[turn - first_turn(time)] : NULL;
        if (phrase && phrase->length <= left && play_phrase(core, phrase, time)) {
            step->cycles += time - now;
            after_last = first_turn(time) + phrase->last_turn + 1;
            earliest = first_turn(time) + phrase->next_turn;
            now = cycle_of(after_last - 1);
            step += phrase->length;
            left -= phrase->length;
            continue;
        }
        Step *next = step + step->words;
        if (step->kind == STEP_SIMPLE) {
            set_ready(scalar, step->results[0], time + step->latency);
            earliest = turn + 1;
        } else if (step->kind == STEP_LOAD || step->kind == STEP_STORE) {
            if (!take_plain_hits(core, 1, time))
                break;
            set_ready(scalar, step->results[0], time + step->latency);
            scalar->ready[step->results[1]] = time + step->latency;
            if (step->kind == STEP_LOAD)
                scalar->loads_done = MAX(scalar->loads_done, time + step->latency);
            scalar->hold = time + 1;
            earliest = first_turn(time + 1);
        } else if (step->kind == STEP_OP) {
            int64_t entered = ready[step->sources[3]] > time ? -1 : enter_plainly(core, step, time);
            if (entered < 0)
                break;
            // The wait is the pipe's doing, and is not charged to this instruction.
            step->cycles -= entered - time;
            core->stretch_cause.time += entered - time;
            turn = MAX(turn, first_turn(entered));
            time = entered;
            earliest = turn + 1;
        } else if (step->kind == STEP_BRANCH) {
            uint32_t slot = (uint32_t)(step - core->timer->steps);
            next = &core->timer->steps[path_jump_target(slot, path_take(&scalar->path))];
            scalar->hold = time + branch_cycles(core, step, slot, next != step + 1);
            earliest = MAX(turn + 1, first_turn(scalar->hold));
        } else {
            break;
        }
        step->cycles += time - now;
        now = time;
        after_last = turn + 1;
        step = next;
        left--;
    }
    scalar->now = now;
    scalar->instructions_left -= most - left;
    scalar->slot = (uint32_t)(step - core->timer->steps);
    scalar->issued_now = (unsigned)(after_last - first_turn(now));
}
