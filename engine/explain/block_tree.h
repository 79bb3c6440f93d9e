// Nests a function's basic blocks, so that one of thousands can be drawn folded.
#pragma once

#include "explain/basic_blocks.h"

typedef enum {
    PART_BLOCK,
    PART_LOOP,
    PART_IDLE,  // neighbours that the run never reached
    PART_RANGE, // neighbours that are merely too many
} TreePartKind;

typedef struct {
    TreePartKind kind;
    uint32_t parent;      // or NONE
    uint32_t first_block; // its lowest
    Indexes children;     // by address
} Part;

// The blocks come first, under their own numbers.
typedef LIST(Part) Parts;

// `executions` is by instruction, or NULL.
Parts block_tree(Arena *arena, const BasicBlocks *flow, const uint64_t *executions);
