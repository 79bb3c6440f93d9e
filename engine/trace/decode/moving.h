// The two registers of an operation that may differ between trips or blocks that are alike.
#pragma once

#include "isa/vector.h"
#include "trace/op.h"

typedef enum { SLOT_D, SLOT_N, SLOT_M, SLOT_T, NO_SLOT } OpSlot;

static inline uint64_t *op_slot(Op *op, OpSlot slot) {
    return slot == SLOT_D ? &op->xd : slot == SLOT_N ? &op->xn : slot == SLOT_M ? &op->xm : &op->xt;
}

static inline unsigned slot_register(const Instruction *instruction, OpSlot slot) {
    return slot == SLOT_D   ? instruction->d
           : slot == SLOT_N ? instruction->n
           : slot == SLOT_M ? instruction->m
                            : instruction->t;
}

static inline OpSlot global_address_slot(const Instruction *instruction, const Op *op) {
    if (operation_has(instruction->operation, LOADS | STORES | CLEANS_CACHE))
        return op->xt == SPACE_GM ? SLOT_N : NO_SLOT;
    return transfer_destination(instruction) == SPACE_GM ? SLOT_D
           : transfer_source(instruction) == SPACE_GM    ? SLOT_N
                                                         : NO_SLOT;
}

// Of a number that is only stored or computed with, and changes no size, address or time.
static inline OpSlot number_slot(const Instruction *instruction) {
    return operation_has(instruction->operation, STORES) ? SLOT_D
           : vector_has(instruction, SCALAR_IN_N)        ? SLOT_N
           : vector_has(instruction, SCALAR_IN_M)        ? SLOT_M
                                                         : NO_SLOT;
}
