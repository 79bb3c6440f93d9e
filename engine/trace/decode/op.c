#include "trace/decode/parts.h"

void op_decode(const Run *run, const Op *op, DecodedOp *decoded) {
    const Instruction *instruction = run_instruction(run, op);
    Operation operation = instruction->operation;
    decoded->kind = DECODED_OTHER;
    decoded->is_exact = run->program->family == FAMILY_A2 || !operation_has(operation, MOVES_DATA);
    decoded->is_complete = operation != OP_UNKNOWN && operation != OP_OPAQUE;
    if (operation == OP_VECTOR) {
        decoded->kind = DECODED_VECTOR;
        vector_decode(instruction, op, run_extra(run, op), decoded);
    } else if (operation_has(operation, TRANSFERS)) {
        decoded->kind = DECODED_COPY;
        copy_decode(run, op, decoded);
    } else if (operation == OP_MMAD) {
        decoded->kind = DECODED_MATMUL;
        matmul_decode(instruction, op, &decoded->matmul);
    } else if (operation_has(operation, IS_NUMBERED) || operation == OP_BARRIER) {
        decoded->kind = DECODED_SYNC;
        decoded->sync = sync_decode(instruction, op);
    } else if (operation_has(operation, LOADS | STORES)) {
        decoded->kind = DECODED_ACCESS;
        decoded->access = access_decode(instruction, op);
    } else if (operation == OP_VECTOR_FUNCTION) {
        decoded->kind = DECODED_FUNCTION;
        decoded->function = run_extra(run, op);
        decoded->is_complete = decoded->function->is_followed && !decoded->function->has_other_accesses;
    }
}

void work_add(Work *work, const DecodedOp *decoded) {
    if (decoded->kind == DECODED_COPY && decoded->copy.from.space == SPACE_GM)
        work->gm_read_bytes += decoded->copy.bytes;
    if (decoded->kind == DECODED_COPY && decoded->copy.to.space == SPACE_GM)
        work->gm_write_bytes += decoded->copy.bytes;
    if (decoded->kind == DECODED_MATMUL)
        work->macs += (uint64_t)decoded->matmul.m * decoded->matmul.k * decoded->matmul.n;
}
