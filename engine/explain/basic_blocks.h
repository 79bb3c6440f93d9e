// The basic blocks of a function, and how often a run took each way between them.
#pragma once

#include "trace/trace.h"

typedef struct {
    uint32_t first, end; // code indexes
    uint32_t instructions;
} BasicBlock;

typedef struct {
    uint32_t from, to; // blocks
    uint64_t taken;
} Transfer;

typedef struct {
    LIST(BasicBlock) blocks; // by address
    LIST(Transfer) transfers;
    uint32_t unknown_jumps; // through a register, and never executed
} BasicBlocks;

// `run` may be NULL. A jump through a register leads wherever the run took it.
BasicBlocks basic_blocks(Arena *arena, const Program *program, const Function *function, const Run *run);
// Where a jump or call leads, or NONE if only a run can tell.
uint32_t branch_target(const Program *program, uint32_t code_index);
