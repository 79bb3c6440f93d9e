// Finds an operation among those that a launch has already issued. A look in a large hash table misses the
// processor's cache, so it is the last resort, and the table is brought up to date only when it is needed.
#pragma once

#include "base/map.h"
#include "trace/op.h"

enum { RECENT_OP_BITS = 10 };

// Of one instruction's operations. Each is an index + 1, or 0 for none.
typedef struct {
    uint32_t newest;
    uint32_t furthest; // by address: one that goes further must be new
} InstructionOps;

typedef struct {
    Arena *arena;
    uint32_t *recent; // indexes + 1, by op_recent_place
    InstructionOps *of_instruction;
    struct OpEntry *entries;
    uint32_t size, entered; // it holds the first `entered` operations
} OpTable;

OpTable op_table_new(Arena *arena, uint32_t code_words);

// Not by ==, which a compiler merges into wide loads that stall on fields just written.
static inline bool is_same_op(const Op *a, const Op *b) {
    uint64_t values = (a->xd ^ b->xd) | (a->xn ^ b->xn) | (a->xm ^ b->xm) | (a->xt ^ b->xt) |
                      (a->captured[0] ^ b->captured[0]) | (a->captured[1] ^ b->captured[1]);
    uint32_t others = (a->code_index ^ b->code_index) | (a->extra ^ b->extra) | (a->modes ^ b->modes) |
                      (a->address_marks ^ b->address_marks) | (a->shape_marks ^ b->shape_marks) |
                      (a->value_marks ^ b->value_marks);
    return !(values | others);
}

static inline uint32_t op_recent_place(const Op *op) {
    uint64_t operands = op->xd + (op->xn << 9) + (op->xm << 18) + 3 * op->xt + op->captured[0];
    return (uint32_t)(hash_mix((uint64_t)op->code_index << 40, operands) >> (64 - RECENT_OP_BITS));
}

// The index of an operation that is likely to be `op`, or NONE.
static inline uint32_t op_table_guess(const OpTable *table, const Op *op) {
    return table->recent[op_recent_place(op)] - 1;
}

// The index of `op` among `known`, or else `count`, where the caller must then put it.
uint32_t op_table_find(OpTable *table, const Op *known, uint32_t count, const Op *op);
