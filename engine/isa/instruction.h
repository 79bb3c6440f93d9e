// A decoded instruction. Fields are put in one form, so that execution never looks at an encoding again.
// Parameters of pipe work live in registers; trace/decoded_op.h reads those.
#pragma once

#include "chip/chip.h"

typedef enum {
#define OPERATION(name, traits, summary) OP_##name,
#include "isa/operations.def"
    OPERATION_COUNT
} Operation;

// Traits of operations.
enum {
    COMPUTES = 1 << 0, // from registers alone
    COMBINES_TWO = 1 << 1,
    WORKS_ON_BITS = 1 << 2,   // whatever its type
    BUILDS_CONSTANT = 1 << 3, // its immediate may be a part of an address
    LOADS = 1 << 4,
    STORES = 1 << 5,
    IS_PAIR = 1 << 6,
    CLEANS_CACHE = 1 << 7,
    BRANCHES = 1 << 8,
    HAS_TARGET = 1 << 9,
    CALLS = 1 << 10,
    IS_QUEUED = 1 << 11,   // the scalar unit hands it to a pipe
    IS_NUMBERED = 1 << 12, // it names a flag or a lock
    MOVES_DATA = 1 << 13,
    TRANSFERS = 1 << 14, // from one memory to another
};

extern const uint16_t OPERATION_TRAITS[OPERATION_COUNT];

// Whether it has any of `traits`.
static inline bool operation_has(Operation operation, unsigned traits) {
    return OPERATION_TRAITS[operation] & traits;
}

typedef enum { TYPE_S64, TYPE_U64, TYPE_F32, TYPE_B64 } ArithmeticType;
typedef enum { CONDITION_EQ, CONDITION_NE, CONDITION_LT, CONDITION_GT, CONDITION_GE, CONDITION_LE } Condition;
enum { LOAD_TRANSPOSES = 1, LOAD_COUNTS_DOWN = 2 }; // the `mode` of LOAD_2D

enum {
    HAS_IMMEDIATE = 1,
    IS_INDEXED = 2,
    IS_POST_INDEXED = 4, // the access is at Xn, and then Xn grows by the offset
    TARGET_IN_REGISTER = 8,
    SIGN_EXTENDS = 16,
    HAS_950_PARAMETERS = 32, // a transfer whose registers are laid out anew
};

enum { REGISTER_COUNT = 32, STACK_POINTER = 30, LINK_REGISTER = 31 };

typedef struct {
    uint32_t word;          // the first, if it is longer
    uint32_t reads, writes; // a bit for each X register
    int32_t immediate, offset;
    uint16_t row;   // in the family's table
    uint8_t length; // in bytes; 0 for filler and for the tail of a longer instruction
    uint8_t operation, pipe, type, variant, flags;
    uint8_t d, n, m, t; // 0 where the instruction has no such register
    // Of an instruction that moves data: the DataTypes of its sources and its result, and a choice of its
    // own, such as a rounding or a Condition.
    uint8_t source_type, result_type, mode;
} Instruction;

// A branch whose target stands in the instruction.
static inline bool has_fixed_target(const Instruction *instruction) {
    return operation_has(instruction->operation, HAS_TARGET) && !(instruction->flags & TARGET_IN_REGISTER);
}

// SPACE_NONE unless it is a transfer.
static inline Space transfer_source(const Instruction *instruction) {
    return operation_has(instruction->operation, TRANSFERS) ? (Space)instruction->type : SPACE_NONE;
}

static inline Space transfer_destination(const Instruction *instruction) {
    return operation_has(instruction->operation, TRANSFERS) ? (Space)instruction->variant : SPACE_NONE;
}

// By a load or a store.
static inline size_t accessed_bytes(const Instruction *instruction) {
    return (size_t)(operation_has(instruction->operation, IS_PAIR) ? 2 : 1) << instruction->type;
}
