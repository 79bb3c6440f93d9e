// Most instructions work on known values, touch no memory but the stack, and hand a pipe what they handed it
// before. For those, what execute.c works out each time is worked out once. It stays the definition: a
// shortcut that meets anything unusual does nothing, and leaves the instruction to it.
#pragma once

#include "run/core.h"

// `right` is Xm + `immediate`, where one of the two is 0.
typedef enum {
    SHORTCUT_UNTRIED, // the slot has not run yet
    SHORTCUT_NONE,
    SHORTCUT_NOTHING,

    SHORTCUT_ADD, // Xd = Xn op right
    SHORTCUT_SUBTRACT,
    SHORTCUT_MULTIPLY,
    SHORTCUT_DIVIDE_UNSIGNED,
    SHORTCUT_AND,
    SHORTCUT_OR,
    SHORTCUT_XOR,
    SHORTCUT_SHIFT_LEFT,
    SHORTCUT_SHIFT_RIGHT,
    SHORTCUT_SHIFT_SIGNED,
    SHORTCUT_SET_BIT,
    SHORTCUT_CLEAR_BIT,
    SHORTCUT_SELECT,
    SHORTCUT_EXTREME,     // Xn if the comparison holds, else right
    SHORTCUT_FIRST_BIT,   // the lowest set bit of Xn ^ `immediate`
    SHORTCUT_SIGN_EXTEND, // from `shift` bits
    SHORTCUT_INSERT,      // the bits `immediate` of Xd become those of (Xn + `offset`) << `shift`
    SHORTCUT_COMPARE,

    // At Xn + (Xm << `shift`) + `offset`. A store writes Xd + `immediate`.
    SHORTCUT_LOAD_1,
    SHORTCUT_LOAD_2,
    SHORTCUT_LOAD_4,
    SHORTCUT_LOAD_8,
    SHORTCUT_STORE_1,
    SHORTCUT_STORE_2,
    SHORTCUT_STORE_4,
    SHORTCUT_STORE_8,
    // Of Xd and X`second`.
    SHORTCUT_LOAD_PAIR_4,
    SHORTCUT_LOAD_PAIR_8,
    SHORTCUT_STORE_PAIR_4,
    SHORTCUT_STORE_PAIR_8,

    // By `offset` slots.
    SHORTCUT_JUMP,
    SHORTCUT_JUMP_ON_FLAG,
    SHORTCUT_JUMP_ON_COMPARISON,

    // Of special register `offset`.
    SHORTCUT_READ_SPECIAL,
    SHORTCUT_WRITE_SPECIAL, // from right

    // Each repeats a recent operation of its slot.
    SHORTCUT_FLAG,         // numbered right; a barrier is one numbered 0
    SHORTCUT_PIPE_SETTING, // it also writes the special register
    SHORTCUT_VECTOR,       // with Xt in X`second`
} ShortcutKind;

// A comparison holds for a set of these.
enum { HOLDS_IF_EQUAL = 1, HOLDS_IF_LESS = 2, HOLDS_IF_GREATER = 4 };

struct Shortcut {
    uint8_t kind;
    uint8_t d, n, m, second; // ZERO_REGISTER where there is none
    uint8_t shift, holds_if;
    bool is_signed;
    uint32_t registers; // none of which may have a taint
    int32_t offset;
    uint64_t immediate;
    uint64_t executions; // not yet in Run.executions
};

// shortcuts.c
void shortcut_prepare(Machine *machine, uint32_t slot);
void shortcuts_hand_in_executions(Machine *machine);

// shortcut_run.c: at most `budget` instructions, for which the trace must have room. Returns how many.
uint32_t shortcuts_run(Core *core, uint32_t budget);
