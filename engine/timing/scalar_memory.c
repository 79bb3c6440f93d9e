// The instruction cache, the data cache and the store buffer. A miss holds up only what needs its result.
#include "timing/launch_overhead.h"
#include "timing/state.h"
#include "trace/path.h"

static void fetch_lines(TimedCore *core, uint32_t first, uint32_t count, int64_t ready) {
    for (uint32_t line = first; line < first + MIN(count, (uint32_t)CODE_SETS * CACHE_WAYS); line++)
        if (!code_cache_find(&core->code_cache, line))
            cache_fill(&core->code_cache, line % CODE_SETS, line + 1, ready);
}

static uint32_t batch_lines(const Constants *constants) {
    return (uint32_t)divide_up((uint64_t)constants->code_batch_bytes, CODE_LINE_BYTES);
}

// Queueing spreads the cores out, so only the first code is crowded.
static int64_t prefetch_cycles(const TimedCore *core, uint32_t lines_before) {
    const Constants *constants = core->timer->constants;
    bool is_crowded = lines_before * CODE_LINE_BYTES < constants->crowded_code_bytes;
    return (int64_t)(constants->code_miss +
                     (is_crowded ? crowded_fetch_cycles(core->timer->run, constants, core->kind) : 0));
}

void scalar_prefetch_code(TimedCore *core, int64_t time) {
    const Constants *constants = core->timer->constants;
    uint32_t first = core->trace->entry * WORD_BYTES / CODE_LINE_BYTES, batch = batch_lines(constants);
    uint32_t lines =
        MIN((uint32_t)constants->code_prefetch_bytes / CODE_LINE_BYTES, (uint32_t)CODE_SETS * CACHE_WAYS);
    for (uint32_t done = 0; done < lines; done += batch)
        fetch_lines(core, first + done, batch, time += prefetch_cycles(core, done));
}

int64_t scalar_fetch_missing(TimedCore *core, uint32_t code_line, int64_t time) {
    const Constants *constants = core->timer->constants;
    time += (int64_t)constants->code_miss;
    fetch_lines(core, code_line, batch_lines(constants), time);
    return time;
}

// In the simulator's logs the stack comes from L2, and the arguments from main memory. A caller has just had
// its callee's.
static int64_t fetch_cycles(TimedCore *core, uint64_t line, int64_t time) {
    const Constants *constants = core->timer->constants;
    PathAccess kind = path_access_kind((uint32_t)line);
    if (kind == ACCESS_OP)
        return request_scalar_line(core, (line >> 2) * CACHE_LINE_BYTES, time);
    bool is_in_l2 = kind == ACCESS_STACK || (kind == ACCESS_ARGUMENTS && core->timer->run->is_call);
    return (int64_t)(is_in_l2 ? constants->data_miss : constants->read_latency);
}

// The line that makes room is written back first, if it was changed.
static int64_t miss_cycles(TimedCore *core, uint64_t line, int64_t time) {
    bool writes_back = core->data_cache.sets[data_cache_set(line)][CACHE_WAYS - 1].dirty;
    int64_t room = writes_back ? (int64_t)core->timer->constants->cache_write_back : 0;
    return room + fetch_cycles(core, line, time + room);
}

// In the simulator's logs, stores merge freely into the buffer's lines until it has been full. From then
// until it is empty, only so many may wait for their lines.
static void join_backlog(TimedCore *core, int64_t line_arrives) {
    ScalarUnit *scalar = &core->scalar;

    unsigned entries = MIN((unsigned)core->timer->constants->store_backlog_queue, (unsigned)MAX_STORES);
    scalar->backlog[scalar->backlogged++ % entries] = line_arrives;
    scalar->backlog_full_until = scalar->backlog[scalar->backlogged % entries];
}

static int64_t store(TimedCore *core, uint64_t wanted, int64_t time) {
    ScalarUnit *scalar = &core->scalar;
    CacheLine *line = data_cache_find(&core->data_cache, wanted);
    scalar->has_overflowed &= time < scalar->stores_done;
    if (!line) {
        unsigned entries = MIN((unsigned)core->timer->constants->store_buffer_lines, (unsigned)MAX_STORES);
        int64_t *entry = &scalar->store_buffer[scalar->stores++ % entries];
        scalar->has_overflowed |= *entry > time;
        time = MAX(time, *entry);
        *entry = time + miss_cycles(core, wanted, time);
        scalar->stores_done = MAX(scalar->stores_done, *entry);
        // The buffer hands its bytes to later loads, so they need not wait for the line.
        line = cache_fill(&core->data_cache, data_cache_set(wanted), wanted + 1, time);
        line->arrives = *entry;
    }
    line->dirty = path_access_kind((uint32_t)wanted) == ACCESS_OP;
    if (scalar->has_overflowed && line->arrives > time)
        join_backlog(core, line->arrives);
    return time;
}

// Returns when its bytes are in their registers.
static int64_t load(TimedCore *core, const IssueStep *step, uint64_t wanted, int64_t time) {
    const CacheLine *line = data_cache_find(&core->data_cache, wanted);
    if (!line)
        line = cache_fill(&core->data_cache, data_cache_set(wanted), wanted + 1,
                          time + miss_cycles(core, wanted, time));
    return MAX(line->ready, cached_load_ready(step, time));
}

// A flush of the whole cache writes its changed lines back together.
static int64_t flush(TimedCore *core, uint64_t wanted, bool whole_cache, int64_t time) {
    const Constants *constants = core->timer->constants;
    bool writes_back = false;
    if (whole_cache) {
        writes_back = cache_empty(&core->data_cache);
    } else {
        CacheLine *line = data_cache_find(&core->data_cache, wanted);
        writes_back = line && line->dirty;
        if (line)
            *line = (CacheLine){0};
    }
    if (writes_back)
        time = MAX(time, core->scalar.stores_done) + (int64_t)constants->cache_write_back;
    return time + (int64_t)constants->cache_flush;
}

// `access` has no space unless it reaches UB or global memory. Returns when it issues.
static int64_t carry_out(TimedCore *core, const IssueStep *step, uint32_t number, const AccessOp *access,
                         int64_t time) {
    const Timer *timer = core->timer;
    bool in_ub = access->space == SPACE_UB;
    if (step->made_local && access->space == SPACE_GM) {
        in_ub = true;
        time += step->made_local - 1;
    }
    uint64_t line = access->space ? access->address / CACHE_LINE_BYTES << 2 | ACCESS_OP : number;
    time = MAX(time, core->scalar.backlog_full_until);
    if (step->kind == STEP_FLUSH)
        return flush(core, line, timer->run->program->code[scalar_code_index(core)].variant, time);
    if (in_ub)
        time = MAX(time, core->scalar.ub_free);
    if (in_ub && step->kind == STEP_STORE)
        core->scalar.ub_free = time + (int64_t)timer->constants->ub_store_latency;
    if (step->kind == STEP_STORE)
        return in_ub ? time : store(core, line, time);
    after_load(&core->scalar.times, step,
               in_ub ? time + (int64_t)timer->constants->ub_load_latency : load(core, step, line, time));
    return time;
}

int64_t scalar_access(TimedCore *core, const IssueStep *step, int64_t time) {
    ScalarUnit *scalar = &core->scalar;
    const uint8_t *path = scalar->path;
    uint32_t number = path_take(&path);
    AccessOp access = {SPACE_NONE};
    Bound asked = {time, NONE, REASON_NONE};
    if (path_access_kind(number) == ACCESS_OP) {
        if (!messages_await(core, scalar->position, &asked))
            return NOT_YET;
        if (asked.time > time)
            scalar_pause(core, time, asked, scalar->position);
        const Run *run = core->timer->run;
        Place place = scalar_place(core, scalar->position++);
        const Op *op = &run->ops.items[core->trace->ops.items[place.position]];
        access = access_decode(run_instruction(run, op), op);
        access.address += run->left_out ? place_shift(run, place) : 0;
    }
    scalar->path = path;
    time = core->timer->scalar_is_free ? asked.time : carry_out(core, step, number, &access, asked.time);
    after_access(&scalar->times, step, time);
    if (step->kind == STEP_STORE && access.space == SPACE_GM)
        messages_sent(core, scalar->position - 1,
                      (Token){MAX(time, scalar->stores_done), events_stretch(core)});
    if (time - asked.time >= SHORTEST_MISS)
        scalar_pause(core, asked.time, (Bound){time, NONE, REASON_CACHE_MISS}, NONE);
    return time;
}
