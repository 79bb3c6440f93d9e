// Finds an operation among those that a launch has already issued. A look in a large hash table misses the
// processor's cache, so it is the last resort, and the table is brought up to date only when it is needed.
#pragma once

#include "base/map.h"
#include "trace/op.h"

// Of one slot's operations. Each is an index + 1, or 0 for none.
typedef struct {
    uint32_t last[2]; // a double-buffered loop alternates
    uint32_t newest;
    uint32_t furthest; // by address: one that goes further must be new
} SlotOps;

typedef struct {
    Arena *arena;
    SlotOps *slots;
    struct OpEntry *entries;
    uint32_t size, entered; // it holds the first `entered` operations
} OpTable;

OpTable op_table_new(Arena *arena, uint32_t slots);

static inline bool is_same_op(const Op *a, const Op *b) {
    return a->d == b->d && a->n == b->n && a->m == b->m && a->t == b->t && a->state[0] == b->state[0] &&
           a->state[1] == b->state[1] && a->slot == b->slot && a->extra == b->extra && a->modes == b->modes &&
           a->address_marks == b->address_marks && a->shape_marks == b->shape_marks;
}

uint32_t op_table_search(OpTable *table, const Op *known, uint32_t count, const Op *op);

// The index of `op` among `known`, or else `count`, where the caller must then put it.
static inline uint32_t op_table_find(OpTable *table, const Op *known, uint32_t count, const Op *op) {
    const uint32_t *last = table->slots[op->slot].last;
    for (unsigned i = 0; i < 2; i++)
        if (last[i] && is_same_op(&known[last[i] - 1], op))
            return last[i] - 1;
    return op_table_search(table, known, count, op);
}
