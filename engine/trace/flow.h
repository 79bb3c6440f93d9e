// Which bytes of its sources a byte of an operation's result is made from, where that is one for one.
#pragma once

#include "chip/units.h"
#include "trace/decoded_op.h"

// Bytes that a transfer moves unchanged. The rest of what it writes is padding.
typedef struct {
    uint64_t from, to, length;
} CopiedPiece;

// False for a transfer that converts, transposes or fills, or whose layout is inferred.
bool copy_keeps_bytes(const Instruction *instruction, const DecodedOp *decoded);
// `index` counts the pieces of the destination.
CopiedPiece copied_piece(const Instruction *instruction, const CopyOp *copy, uint64_t index);

// Whether it loads an operand for the cube, with each element in a new place.
bool copy_rearranges(const Instruction *instruction, const DecodedOp *decoded);
// Where that puts the element at `offset` in a piece of its source.
Extent rearranged_element(const Instruction *instruction, const CopyOp *copy, uint64_t piece,
                          uint64_t offset);

enum { MAX_LANE_SOURCES = 3 };

// Lists the operands whose lane i makes lane i of the result. 0 for an instruction that works otherwise.
unsigned lane_sources(const DecodedOp *decoded, VectorOperand sources[MAX_LANE_SOURCES]);

static inline uint64_t lane_address(VectorOperand operand, uint32_t repeat, uint32_t lane) {
    uint32_t offset = lane * type_bytes(operand.type);
    return (uint32_t)operand.address + offset % BLOCK_BYTES +
           BLOCK_BYTES * ((uint64_t)repeat * operand.repeat_stride +
                          (uint64_t)(offset / BLOCK_BYTES) * operand.block_stride);
}

// A bit for each lane that is on, of the `count` from `first`, which lie in one block.
static inline uint32_t lanes_enabled(const Lanes *lanes, uint32_t repeat, uint32_t first, uint32_t count) {
    if (repeat >= lanes->repeats)
        return (1U << MIN(count, lanes->tail - MIN(lanes->tail, first))) - 1;
    return (uint32_t)(lanes->mask[first / 64] >> first % 64) & ((1U << count) - 1);
}

// With the partial one.
static inline uint32_t lanes_repeats(const Lanes *lanes) {
    return lanes->repeats + (lanes->tail > 0);
}
