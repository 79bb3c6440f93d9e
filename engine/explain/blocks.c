#include "explain/order.h"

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

Blocks distinct_blocks(Arena *arena, const Run *run) {
    Blocks blocks = {0};
    Map by_behaviour = {0};
    for (uint32_t first = 0; first < run->traces.count;) {
        Block block = block_of_trace(run, first);
        uint64_t behaviour = block.count;
        for (uint32_t i = 0; i < block.count; i++)
            behaviour = hash_mix(behaviour, run->traces.items[first + i].alike);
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

unsigned track_of(uint32_t core, Pipe pipe) {
    enum { FIXP_TRACK = 6, OTHER_TRACK = 7 };
    static const uint8_t TRACKS[PIPE_COUNT] = {
        [PIPE_VECTOR] = PIPE_VECTOR,     [PIPE_CUBE] = PIPE_CUBE,   [PIPE_MTE1] = PIPE_MTE1,
        [PIPE_MTE2] = PIPE_MTE2,         [PIPE_MTE3] = PIPE_MTE3,   [PIPE_FIXP] = FIXP_TRACK,
        [PIPE_MTE4] = OTHER_TRACK,       [PIPE_MTE5] = OTHER_TRACK, [PIPE_VECTOR2] = OTHER_TRACK,
        [PIPE_UNKNOWN_MTE] = OTHER_TRACK};
    return core * CORE_TRACKS + (pipe < PIPE_COUNT ? TRACKS[pipe] : 0);
}

Pipe track_pipe(unsigned track) {
    static const uint8_t PIPES[CORE_TRACKS] = {PIPE_SCALAR, PIPE_VECTOR, PIPE_CUBE, PIPE_MTE1,
                                               PIPE_MTE2,   PIPE_MTE3,   PIPE_FIXP, PIPE_UNKNOWN_MTE};
    return (Pipe)PIPES[track % CORE_TRACKS];
}

Pipe operation_pipe(const Instruction *instruction) {
    if (instruction->operation == OP_SET_FLAG)
        return (Pipe)instruction->type;
    return (Pipe)(instruction->operation == OP_WAIT_FLAG ? instruction->variant : instruction->pipe);
}

unsigned unit_flag_of(const Instruction *instruction, const Op *op) {
    unsigned field = 0;
    if (instruction->operation == OP_MMAD)
        field = op->t >> 55 & 3;
    else if (instruction->operation == OP_FIXPIPE)
        field = op->t >> 32 & 3;
    return field >= 2 ? field : 0;
}
