#include "trace/flow.h"

bool copy_keeps_bytes(const Instruction *instruction, const DecodedOp *decoded) {
    const CopyOp *copy = &decoded->copy;
    if (decoded->kind != DECODED_COPY || !decoded->is_exact || !copy->to.is_exact)
        return false;
    switch (instruction->operation) {
    case OP_COPY: return copy->from.length == copy->to.length;
    case OP_LOAD_2D: return !copy->transposes;
    default: return instruction->operation == OP_COPY_ALIGNED || instruction->operation == OP_COPY_ND2NZ;
    }
}

CopiedPiece copied_piece(const Instruction *instruction, const CopyOp *copy, uint64_t index) {
    uint64_t to = region_piece(&copy->to, index);
    if (instruction->operation != OP_COPY_ND2NZ)
        return (CopiedPiece){region_piece(&copy->from, index), to + copy->left_pad, copy->from.length};
    uint64_t row_blocks = divide_up(copy->from.length, BLOCK_BYTES);
    uint64_t row = index % copy->rows + index / copy->rows / row_blocks * copy->rows;
    uint64_t offset = index / copy->rows % row_blocks * BLOCK_BYTES;
    return (CopiedPiece){region_piece(&copy->from, row) + offset, to,
                         MIN(copy->from.length - offset, BLOCK_BYTES)};
}

bool copy_rearranges(const Instruction *instruction, const DecodedOp *decoded) {
    return decoded->kind == DECODED_COPY && decoded->is_exact && decoded->copy.to.is_exact &&
           (instruction->operation == OP_LOAD_3D
                ? type_bytes(decoded->copy.type) > 0
                : instruction->operation == OP_LOAD_2D && decoded->copy.transposes);
}

// Each piece of the source is a column of blocks, one for each row. A fractal of L0B holds 16 columns of B.
Extent rearranged_element(const Instruction *instruction, const CopyOp *copy, uint64_t piece,
                          uint64_t offset) {
    uint64_t size = instruction->operation == OP_LOAD_3D ? type_bytes(copy->type) : 2,
             per_block = BLOCK_BYTES / size;
    uint64_t row = offset / BLOCK_BYTES, column = offset % BLOCK_BYTES / size, start;
    if (instruction->operation == OP_LOAD_2D) {
        start = region_piece(&copy->to, piece) + column * BLOCK_BYTES + row * size;
        return (Extent){start, start + size};
    }
    column += piece * per_block;
    uint64_t line = copy->transposes ? column : row, term = copy->transposes ? row : column;
    uint64_t fractal =
        copy->to.space == SPACE_L0B
            ? term / per_block * divide_up(copy->columns, FRACTAL_SIDE) + line / FRACTAL_SIDE
            : line / FRACTAL_SIDE * divide_up(copy->transposes ? copy->rows : copy->columns, per_block) +
                  term / per_block;
    start =
        copy->to.base + fractal * FRACTAL_BYTES + line % FRACTAL_SIDE * BLOCK_BYTES + term % per_block * size;
    return (Extent){start, start + size};
}

unsigned lane_sources(const DecodedOp *decoded, VectorOperand sources[MAX_LANE_SOURCES]) {
    const VectorOp *vector = &decoded->vector;
    if (decoded->kind != DECODED_VECTOR || !decoded->is_exact || !type_bytes(vector->to.type) ||
        !type_bytes(vector->from[0].type) ||
        (vector->is_counted && VECTOR_OPCODES[vector->opcode].traits & COUNTS_EACH_REPEAT))
        return 0;
    sources[0] = vector->from[0];
    sources[1] = vector->form == FORM_AXPY ? vector->to : vector->from[1];
    sources[2] = vector->to;
    switch (vector->form) {
    case FORM_ONE_SOURCE:
    case FORM_CONVERT:
    case FORM_COPY: return 1;
    case FORM_TWO_SOURCES:
    case FORM_AXPY: return 2;
    case FORM_ACCUMULATE_TWO: return 3;
    default: return 0;
    }
}
