#include "trace/flow.h"

bool copy_keeps_bytes(const Instruction *instruction, const DecodedOp *decoded) {
    const CopyOp *copy = &decoded->copy;
    if (decoded->kind != DECODED_COPY || !decoded->is_exact || !copy->to.is_exact)
        return false;
    switch (instruction->operation) {
    case OP_COPY: return copy->from.length == copy->to.length;
    case OP_LOAD_2D: return !(instruction->mode & LOAD_TRANSPOSES);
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
