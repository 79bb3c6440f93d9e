#include "trace/cross_core.h"

enum { IN_GROUP_FLAGS = CROSS_CORE_FLAGS }; // the 950's flags inside a group are numbered after the others

// The n-th sets of one flag by all who take part.
typedef struct Round {
    uint32_t arrived;
    Token latest;
} Round;

// Cores are not followed in order of time, so a set is compared with the wait that must have made room for it
// whenever the later of the two is heard of.
typedef struct FlagCounter {
    Tokens queue;
    uint64_t sets, waits;
    int64_t wait_times[CROSS_CORE_COUNTER_LIMIT]; // of the last ones
    bool has_overflowed;
} FlagCounter;

static uint64_t counter_key(uint32_t core, uint64_t flag) {
    return (uint64_t)core << 8 | flag;
}

static FlagCounter *counter_of(CrossCore *flags, uint32_t core, uint64_t flag) {
    uint32_t index = map_number(flags->arena, &flags->counters_by_key, counter_key(core, flag));
    if (index == flags->counters.count)
        LIST_ADD(flags->arena, flags->counters, (FlagCounter){0});
    return &LIST_AT(flags->counters, index);
}

static void count_set(CrossCore *flags, uint32_t core, uint64_t flag, Token token) {
    FlagCounter *counter = counter_of(flags, core, flag);
    if (counter->sets >= CROSS_CORE_COUNTER_LIMIT &&
        counter->sets - counter->waits < CROSS_CORE_COUNTER_LIMIT)
        counter->has_overflowed |= token.time < counter->wait_times[counter->sets % CROSS_CORE_COUNTER_LIMIT];
    counter->sets++;
    tokens_give(flags->arena, &counter->queue, token);
}

static bool count_wait(FlagCounter *counter, int64_t time, Token *token) {
    const Tokens *queue = &counter->queue;
    if (counter->sets - counter->waits > CROSS_CORE_COUNTER_LIMIT)
        counter->has_overflowed |= queue->tokens.items[queue->next + CROSS_CORE_COUNTER_LIMIT].time < time;
    if (!tokens_take(&counter->queue, token))
        return false;
    counter->wait_times[counter->waits++ % CROSS_CORE_COUNTER_LIMIT] = time;
    return true;
}

uint16_t cross_core_overflows(const CrossCore *flags, uint32_t core) {
    uint16_t overflows = 0;
    for (unsigned flag = 0; flag < CROSS_CORE_FLAGS && flags->counters.count; flag++) {
        uint32_t index = map_get(&flags->counters_by_key, counter_key(core, flag));
        const FlagCounter *counter = index == NONE ? NULL : &LIST_AT(flags->counters, index);
        if (counter && (counter->has_overflowed || counter->sets - counter->waits > CROSS_CORE_COUNTER_LIMIT))
            overflows |= 1U << flag;
    }
    return overflows;
}

static void release(CrossCore *flags, uint32_t block, CoreKind kind, uint64_t flag, Token token) {
    const Run *run = flags->run;
    uint32_t first =
        block * run_block_cores(run) + (kind == CORE_VECTOR ? run->cores_per_block[CORE_CUBE] : 0);
    for (uint32_t i = 0; i < run->cores_per_block[kind]; i++)
        count_set(flags, first + i, flag, token);
}

static Round *join_round(CrossCore *flags, uint32_t core, uint64_t mode, uint64_t flag) {
    const Trace *trace = &flags->run->traces.items[core];
    uint64_t setter = (uint64_t)core << 8 | mode << 4 | flag;
    uint32_t number = map_get(&flags->sets_made, setter) + 1; // NONE wraps to the first
    map_put(flags->arena, &flags->sets_made, setter, number);
    uint64_t scope = mode == CROSS_ALL_BLOCKS ? 0 : trace->block;
    uint64_t key = (uint64_t)number << 32 | scope << 8 | (uint64_t)trace->kind << 6 | mode << 4 | flag;
    uint32_t index = map_get(&flags->rounds_by_key, key);
    if (index == NONE) {
        index = (uint32_t)flags->rounds.count;
        LIST_ADD(flags->arena, flags->rounds, (Round){.latest.time = -1});
        map_put(flags->arena, &flags->rounds_by_key, key, index);
    }
    return &flags->rounds.items[index];
}

static uint64_t group_flag(uint32_t partner, SyncOp sync) {
    return IN_GROUP_FLAGS + partner * CROSS_CORE_FLAGS + sync.number;
}

static void set_in_group(CrossCore *flags, uint32_t core, SyncOp sync, Token token) {
    const Run *run = flags->run;
    const Trace *trace = &run->traces.items[core];
    if (trace->kind == CORE_VECTOR)
        release(flags, trace->block, CORE_CUBE, group_flag(trace->sub_block, sync), token);
    else if (sync.partner < run->cores_per_block[CORE_VECTOR])
        count_set(flags, core + 1 + sync.partner, group_flag(0, sync), token);
}

void cross_core_set(CrossCore *flags, uint32_t core, const Op *op, Token token) {
    SyncOp sync = run_sync(flags->run, op);
    if (sync.operation == OP_SET_IN_GROUP) {
        set_in_group(flags, core, sync, token);
        return;
    }
    const Run *run = flags->run;
    const Trace *trace = &run->traces.items[core];
    uint64_t mode = sync.mode, flag = sync.number;
    Round *round = join_round(flags, core, mode, flag);
    if (token.time > round->latest.time)
        round->latest = token;
    if (++round->arrived < run->cores_per_block[trace->kind] * (mode == CROSS_ALL_BLOCKS ? run->blocks : 1))
        return;
    if (mode == CROSS_ALL_BLOCKS)
        for (uint32_t block = 0; block < run->blocks; block++)
            release(flags, block, trace->kind, flag, round->latest);
    else if (mode == CROSS_OWN_KIND)
        release(flags, trace->block, trace->kind, flag, round->latest);
    else
        release(flags, trace->block, trace->kind == CORE_CUBE ? CORE_VECTOR : CORE_CUBE, flag, round->latest);
}

bool cross_core_wait(CrossCore *flags, uint32_t core, const Op *op, int64_t time, Token *token) {
    SyncOp sync = run_sync(flags->run, op);
    uint64_t flag = sync.operation == OP_WAIT_IN_GROUP ? group_flag(sync.partner, sync) : sync.number;
    *token = (Token){0, NONE};
    return count_wait(counter_of(flags, core, flag), time, token) || flags->run->is_one_core_of_many;
}

bool run_syncs_all_blocks(const Run *run) {
    LIST_EACH (op, run->ops)
        if (sync_is_for_all_blocks(run_sync(run, op)))
            return true;
    return false;
}
