// What the scalar unit computes. An f32 value sits in the low 32 bits of its register.
#pragma once

#include "isa/instruction.h"

// For OP_ADD to OP_MIN on any type, and for OP_SQRT to OP_CONV, which ignore `right`.
uint64_t arithmetic_result(const Instruction *instruction, uint64_t old, uint64_t left, uint64_t right);
bool arithmetic_compare_floats(Condition condition, uint64_t left, uint64_t right);

static inline bool arithmetic_compare(ArithmeticType type, Condition condition, uint64_t left,
                                      uint64_t right) {
    if (type == TYPE_F32)
        return arithmetic_compare_floats(condition, left, right);
    bool less = type == TYPE_S64 ? (int64_t)left < (int64_t)right : left < right;
    switch (condition) {
    case CONDITION_EQ: return left == right;
    case CONDITION_NE: return left != right;
    case CONDITION_LT: return less;
    case CONDITION_GT: return !less && left != right;
    case CONDITION_GE: return !less;
    default: return less || left == right;
    }
}
