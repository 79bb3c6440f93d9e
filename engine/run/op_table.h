// Finds an operation among those that a launch has already issued.
#pragma once

#include "base/map.h"
#include "trace/op.h"

typedef struct {
    uint32_t number; // its index + 1; 0 for a free entry
    uint32_t hash;   // spares a look at the operation itself, which is seldom in the processor's cache
} OpEntry;

typedef struct {
    Arena *arena;
    OpEntry *entries;
    uint32_t size;
} OpTable;

void op_table_grow(OpTable *table);

static inline bool is_same_op(const Op *a, const Op *b) {
    return a->d == b->d && a->n == b->n && a->m == b->m && a->t == b->t && a->state[0] == b->state[0] &&
           a->state[1] == b->state[1] && a->slot == b->slot && a->extra == b->extra && a->modes == b->modes &&
           a->address_marks == b->address_marks && a->shape_marks == b->shape_marks;
}

// The entry of `op` among `known`, or else a free one whose number the caller must set.
static inline OpEntry *op_table_find(OpTable *table, const Op *known, size_t count, const Op *op) {
    if (count >= table->size / 2)
        op_table_grow(table);
    uint64_t operands = hash_mix(op->d + (op->n << 1), op->m + ((uint64_t)op->slot << 36));
    uint64_t state = hash_mix(op->t ^ op->state[0] << 1, op->state[1] + op->extra);
    uint32_t hash = (uint32_t)hash_mix(operands, state << 1), mask = table->size - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        OpEntry *entry = &table->entries[at];
        if (!entry->number) {
            entry->hash = hash;
            return entry;
        }
        if (entry->hash == hash && is_same_op(&known[entry->number - 1], op))
            return entry;
    }
}
