// Most instructions work on known values, touch no memory but the stack, and hand a pipe what they handed it
// before. For those, what execute.c works out each time is worked out once. It stays the definition: a
// fast operation that meets anything unusual does nothing, and leaves the instruction to it.
#pragma once

#include "run/core.h"

// `right` is Xm + `immediate`, where one of the two is 0.
typedef enum {
    FAST_UNTRIED, // the instruction has not run yet
    FAST_NONE,
    FAST_NOTHING,

    FAST_ADD, // Xd = Xn op right
    FAST_SUBTRACT,
    FAST_MULTIPLY,
    FAST_DIVIDE_UNSIGNED,
    FAST_AND,
    FAST_OR,
    FAST_XOR,
    FAST_SHIFT_LEFT,
    FAST_SHIFT_RIGHT,
    FAST_SHIFT_SIGNED,
    FAST_SET_BIT,
    FAST_CLEAR_BIT,
    FAST_SELECT,
    FAST_EXTREME,     // Xn if the comparison holds, else right
    FAST_FIRST_BIT,   // the lowest set bit of Xn ^ `immediate`
    FAST_SIGN_EXTEND, // from `shift` bits
    FAST_INSERT,      // the bits `immediate` of Xd become those of (Xn + `offset`) << `shift`
    FAST_COMPARE,

    // At Xn + (Xm << `shift`) + `offset`. A store writes Xd + `immediate`.
    FAST_LOAD_1,
    FAST_LOAD_2,
    FAST_LOAD_4,
    FAST_LOAD_8,
    FAST_STORE_1,
    FAST_STORE_2,
    FAST_STORE_4,
    FAST_STORE_8,
    // Of Xd and X`second`.
    FAST_LOAD_PAIR_4,
    FAST_LOAD_PAIR_8,
    FAST_STORE_PAIR_4,
    FAST_STORE_PAIR_8,

    // By `offset` words.
    FAST_JUMP,
    FAST_JUMP_ON_FLAG,
    FAST_JUMP_ON_COMPARISON,

    // Of special register `offset`.
    FAST_READ_SPECIAL,
    FAST_WRITE_SPECIAL, // from right

    // Each repeats a recent operation of its instruction.
    FAST_FLAG,         // numbered right; a barrier is one numbered 0
    FAST_PIPE_SETTING, // it also writes the special register
    FAST_VECTOR,       // with Xt in X`second`
} FastOpKind;

// A comparison holds for a set of these.
enum { HOLDS_IF_EQUAL = 1, HOLDS_IF_LESS = 2, HOLDS_IF_GREATER = 4 };

struct FastOp {
    uint8_t kind;
    uint8_t d, n, m, second; // ZERO_REGISTER where there is none
    uint8_t shift, holds_if;
    bool is_signed;
    uint32_t registers; // none of which may have a taint
    int32_t offset;
    uint64_t immediate;
    uint32_t countdown;  // of a branch back: folding wants to hear of the trip at which it reaches 0
    uint64_t executions; // not yet in Run.executions
};

// fast_path_prepare.c
void fast_op_prepare(Machine *machine, uint32_t code_index);
void fast_path_add_executions(Machine *machine);

// fast_path.c: at most `budget` instructions, for which the trace must have room. Returns how many.
uint32_t fast_path_run(Core *core, uint32_t budget);
