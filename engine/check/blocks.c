#include "check/order.h"

Block block_of_trace(const Run *run, uint32_t trace) {
    const Trace *traces = run->traces.items;
    Block block = {trace, 0, 1};
    while (block.first > 0 && traces[block.first - 1].block == traces[trace].block)
        block.first--;
    while (block.count < BLOCK_CORES && block.first + block.count < run->traces.count &&
           traces[block.first + block.count].block == traces[trace].block)
        block.count++;
    return block;
}

uint64_t block_behaviour(const Run *run, Block block) {
    uint64_t behaviour = block.count;
    for (uint32_t i = 0; i < block.count; i++)
        behaviour = hash_mix(behaviour, run->traces.items[block.first + i].alike);
    return behaviour;
}

Blocks distinct_blocks(Arena *arena, const Run *run) {
    Blocks blocks = {0};
    Map by_behaviour = {0};
    for (uint32_t first = 0; first < run->traces.count;) {
        Block block = block_of_trace(run, first);
        uint64_t behaviour = block_behaviour(run, block);
        uint32_t known = map_get(&by_behaviour, behaviour);
        if (known >= blocks.count) {
            map_put(arena, &by_behaviour, behaviour, (uint32_t)blocks.count);
            LIST_ADD(arena, blocks, block);
        } else {
            blocks.items[known].copies++;
        }
        first += block.count;
    }
    return blocks;
}
