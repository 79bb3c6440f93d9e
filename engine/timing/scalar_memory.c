// The instruction cache, the data cache and the store buffer. A miss holds up only what needs its result.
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

void scalar_prefetch_code(TimedCore *core, int64_t time) {
    const Constants *constants = core->timer->constants;
    uint32_t first = core->trace->entry * WORD_BYTES / CODE_LINE_BYTES, batch = batch_lines(constants);
    uint32_t lines =
        MIN((uint32_t)constants->code_prefetch_bytes / CODE_LINE_BYTES, (uint32_t)CODE_SETS * CACHE_WAYS);
    for (uint32_t done = 0; done < lines; done += batch)
        fetch_lines(core, first + done, batch, time += (int64_t)constants->code_miss);
}

int64_t scalar_fetch(TimedCore *core, uint32_t code_line, int64_t time) {
    const CacheLine *line = code_cache_find(&core->code_cache, code_line);
    if (line)
        return line->ready;
    const Constants *constants = core->timer->constants;
    time += (int64_t)constants->code_miss;
    fetch_lines(core, code_line, batch_lines(constants), time);
    return time;
}

typedef struct {
    uint64_t tag, number;
    unsigned set;
    PathAccess kind;
} DataLine;

static DataLine data_line(PathAccess kind, uint64_t number) {
    return (DataLine){(number << 2 | kind) + 1, number, (unsigned)(number % CACHE_SETS), kind};
}

// In the simulator's logs the stack comes from L2, and the arguments from main memory.
static int64_t miss_cycles(TimedCore *core, DataLine line) {
    const Timer *timer = core->timer;
    if (line.kind == ACCESS_OP)
        return request_scalar_line(core, line.number * CACHE_LINE_BYTES);
    return (int64_t)(line.kind == ACCESS_STACK ? timer->constants->data_miss
                                               : timer->constants->read_latency);
}

// In the simulator's logs, stores merge freely into the buffer's lines until it has been full. From then
// until it is empty, only so many may wait for their lines.
static void join_backlog(TimedCore *core, int64_t line_arrives) {
    Scalar *scalar = &core->scalar;

    unsigned entries = MIN((unsigned)core->timer->constants->store_backlog_queue, (unsigned)MOST_STORES);
    scalar->backlog[scalar->backlogged++ % entries] = line_arrives;
    scalar->backlog_full_until = scalar->backlog[scalar->backlogged % entries];
}

static int64_t store(TimedCore *core, DataLine wanted, int64_t time) {
    Scalar *scalar = &core->scalar;
    CacheLine *line = cache_find(&core->data_cache, wanted.set, wanted.tag);
    scalar->has_overflowed &= time < scalar->stores_done;
    if (!line) {
        unsigned entries = MIN((unsigned)core->timer->constants->store_buffer_lines, (unsigned)MOST_STORES);
        int64_t *entry = &scalar->store_buffer[scalar->stores++ % entries];
        scalar->has_overflowed |= *entry > time;
        time = MAX(time, *entry);
        *entry = time + miss_cycles(core, wanted);
        scalar->stores_done = MAX(scalar->stores_done, *entry);
        // The buffer hands its bytes to later loads, so they need not wait for the line.
        line = cache_fill(&core->data_cache, wanted.set, wanted.tag, time);
        line->arrives = *entry;
    }
    line->dirty = wanted.kind == ACCESS_OP;
    if (scalar->has_overflowed && line->arrives > time)
        join_backlog(core, line->arrives);
    return time;
}

static int64_t load(TimedCore *core, DataLine wanted, int64_t time) {
    const CacheLine *line = cache_find(&core->data_cache, wanted.set, wanted.tag);
    if (!line)
        line = cache_fill(&core->data_cache, wanted.set, wanted.tag, time + miss_cycles(core, wanted));
    return MAX(line->ready, time + (int64_t)core->timer->constants->load_latency);
}

// A flush of the whole cache writes its changed lines back together.
static int64_t flush(TimedCore *core, DataLine wanted, bool whole_cache, int64_t time) {
    const Constants *constants = core->timer->constants;
    bool writes_back = false;
    if (whole_cache) {
        writes_back = cache_empty(&core->data_cache);
    } else {
        CacheLine *line = cache_find(&core->data_cache, wanted.set, wanted.tag);
        writes_back = line && line->dirty;
        if (line)
            *line = (CacheLine){0};
    }
    if (writes_back)
        time = MAX(time, core->scalar.stores_done) + (int64_t)constants->cache_write_back;
    return time + (int64_t)constants->cache_flush;
}

int64_t scalar_access(TimedCore *core, const Step *step, uint32_t number, int64_t time) {
    Timer *timer = core->timer;
    Scalar *scalar = &core->scalar;
    const Instruction *instruction = &timer->run->program->code[step - timer->steps];
    PathAccess kind = path_access_kind(number);
    const Op *op =
        kind == ACCESS_OP ? &timer->run->ops.items[core->trace->ops.items[scalar->position++]] : NULL;
    bool in_ub = op && op->t == SPACE_UB,
         is_store = instruction->operation == OP_STORE || instruction->operation == OP_STORE_PAIR;
    DataLine line = data_line(kind, op ? op->n / CACHE_LINE_BYTES : number >> 2);
    time = MAX(time, scalar->backlog_full_until);
    if (timer->scalar_is_free) {
        // nothing takes time, but a message is still sent
    } else if (instruction->operation == OP_DCCI) {
        time = flush(core, line, instruction->variant, time);
    } else if (is_store) {
        time = in_ub ? time : store(core, line, time);
        set_ready(scalar, step->results[0], time + 1);
    } else {
        int64_t ready = in_ub ? time + (int64_t)timer->constants->ub_load_latency : load(core, line, time);
        set_ready(scalar, step->results[0], ready);
        set_ready(scalar, step->results[1], ready);
        if (instruction->flags & IS_POST_INDEXED)
            set_ready(scalar, instruction->n, time + 1);
        scalar->loads_done = MAX(scalar->loads_done, ready);
    }
    if (is_store && op && !in_ub)
        messages_sent(core, scalar->position - 1,
                      (Token){MAX(time, scalar->stores_done), events_stretch(core)});
    return time;
}
