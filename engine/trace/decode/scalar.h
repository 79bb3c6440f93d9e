// The parts of decoding that cost a few instructions, for loops that need nothing else of an operation.
#pragma once

#include "base/bytes.h"
#include "trace/op.h"

// A scalar load, store or DCCI in UB or global memory.
typedef struct {
    Space space;
    bool writes;
    uint16_t alignment;
    uint64_t address, bytes;
    uint64_t value; // that a store to global memory writes; for a pair, a hash of both
} AccessOp;

static inline AccessOp access_decode(const Instruction *instruction, const Op *op) {
    return (AccessOp){(Space)op->xt,
                      operation_has(instruction->operation, STORES),
                      (uint16_t)(1U << (instruction->type & 3)),
                      op->xn,
                      op->xm,
                      op->xd};
}

enum { FLAG_NUMBERS = 8, CROSS_CORE_FLAGS = 16, BUFFER_LOCKS = 32 };

typedef enum {
    CROSS_ALL_BLOCKS, // every core of the setter's kind sets; all of them are released
    CROSS_OWN_KIND,   // both vector cores of a block set; both are released
    CROSS_OTHER_KIND, // the cube core sets and its vector cores are released; or all of them set, and it is
} CrossCoreMode;

// A flag, a lock or a barrier.
typedef struct {
    uint8_t operation;
    uint8_t number;
    uint8_t mode;    // of SET_CROSS_CORE: a CrossCoreMode
    uint8_t partner; // inside a group, on the cube core: the vector core that it means
} SyncOp;

// SET_CROSS_CORE has its mode in [5:4] and its flag in [11:8].
static inline SyncOp sync_decode(const Instruction *instruction, const Op *op) {
    uint8_t operation = instruction->operation;
    switch (operation) {
    case OP_SET_FLAG:
    case OP_WAIT_FLAG: return (SyncOp){operation, op->xt % FLAG_NUMBERS};
    case OP_SET_CROSS_CORE: return (SyncOp){operation, bits(op->xt, 11, 8), bits(op->xt, 5, 4)};
    case OP_GET_BUFFER:
    case OP_RELEASE_BUFFER: return (SyncOp){operation, op->xt % BUFFER_LOCKS};
    case OP_WAIT_CROSS_CORE: return (SyncOp){operation, op->xt % CROSS_CORE_FLAGS};
    default: return (SyncOp){operation, op->xt % CROSS_CORE_FLAGS, .partner = bits(op->xt, 4, 4)};
    }
}

static inline bool sync_is_for_all_blocks(SyncOp sync) {
    return sync.operation == OP_SET_CROSS_CORE && sync.mode == CROSS_ALL_BLOCKS;
}

// Of an MMAD or a fixpipe, which then wait for each other with no flag if it is 2 or 3.
static inline unsigned op_unit_flag(const Instruction *instruction, const Op *op) {
    return instruction->operation == OP_MMAD      ? bits(op->xt, 56, 55)
           : instruction->operation == OP_FIXPIPE ? bits(op->xt, 33, 32)
                                                  : 0;
}

// These two say what else execution must capture with an operation.
static inline unsigned op_select_mode(const Op *op) {
    return bits(op->xt, 49, 48);
}

static inline bool op_loads_second_feature_map(const Op *op) {
    return bits(op->xt, 47, 47);
}

// Of a vector function: its body's address in the file.
static inline uint64_t op_function_address(const Op *op) {
    return op->xn;
}
