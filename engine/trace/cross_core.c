#include "trace/cross_core.h"

enum { IN_GROUP_FLAGS = CROSS_CORE_FLAGS }; // the 950's flags inside a group are numbered after the others

// The n-th sets of one flag by all who take part.
typedef struct Round {
    uint32_t arrived;
    Token latest;
} Round;

static Tokens *queue_of(CrossCore *flags, uint32_t core, uint64_t flag) {
    uint64_t key = (uint64_t)core << 8 | flag;
    uint32_t index = map_get(&flags->queues_by_key, key);
    if (index == NONE) {
        index = (uint32_t)flags->queues.count;
        LIST_ADD(flags->arena, flags->queues, (Tokens){0});
        map_put(flags->arena, &flags->queues_by_key, key, index);
    }
    return &flags->queues.items[index];
}

static void release(CrossCore *flags, uint32_t block, CoreKind kind, uint64_t flag, Token token) {
    const Run *run = flags->run;
    uint32_t first =
        block * run_block_cores(run) + (kind == CORE_VECTOR ? run->cores_per_block[CORE_CUBE] : 0);
    for (uint32_t i = 0; i < run->cores_per_block[kind]; i++)
        tokens_give(flags->arena, queue_of(flags, first + i, flag), token);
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
        tokens_give(flags->arena, queue_of(flags, core + 1 + sync.partner, group_flag(0, sync)), token);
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

bool cross_core_wait(CrossCore *flags, uint32_t core, const Op *op, Token *token) {
    SyncOp sync = run_sync(flags->run, op);
    uint64_t flag = sync.operation == OP_WAIT_IN_GROUP ? group_flag(sync.partner, sync) : sync.number;
    *token = (Token){0, NONE};
    return tokens_take(queue_of(flags, core, flag), token) || flags->run->is_one_core_of_many;
}

bool run_syncs_all_blocks(const Run *run) {
    LIST_EACH (op, run->ops)
        if (sync_is_for_all_blocks(run_sync(run, op)))
            return true;
    return false;
}
