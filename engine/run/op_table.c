#include "run/op_table.h"

typedef struct OpEntry {
    uint32_t number; // its index + 1; 0 for a free entry
    uint32_t hash;   // spares a look at the operation itself
} OpEntry;

OpTable op_table_new(Arena *arena, uint32_t code_words) {
    return (OpTable){arena, NEW_ARRAY(arena, uint32_t, 1 << RECENT_OP_BITS),
                     NEW_ARRAY(arena, InstructionOps, code_words)};
}

static inline uint32_t hash_of(const Op *op) {
    uint64_t operands = hash_mix(op->xd + (op->xn << 1), op->xm + ((uint64_t)op->code_index << 36));
    uint64_t state = hash_mix(op->xt ^ op->captured[0] << 1, op->captured[1] + op->extra);
    return (uint32_t)hash_mix(operands, state << 1);
}

static inline void enter(OpTable *table, OpEntry entry) {
    uint32_t at = entry.hash & (table->size - 1);
    while (table->entries[at].number)
        at = (at + 1) & (table->size - 1);
    table->entries[at] = entry;
}

static void grow(OpTable *table, uint32_t count) {
    OpEntry *old = table->entries;
    uint32_t old_size = table->size, size = MAX(old_size, 256U);
    while (count >= size / 2)
        size *= 2;
    table->entries = NEW_ARRAY(table->arena, OpEntry, size);
    table->size = size;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].number)
            enter(table, old[i]);
    if (old)
        arena_resize(table->arena, old, old_size * sizeof(OpEntry), 0);
}

static void catch_up(OpTable *table, const Op *known, uint32_t count) {
    if (count >= table->size / 2)
        grow(table, count);
    for (uint32_t i = table->entered; i < count; i++)
        enter(table, (OpEntry){i + 1, hash_of(&known[i])});
    table->entered = count;
}

static uint32_t look_up(const OpTable *table, const Op *known, uint32_t count, const Op *op) {
    uint32_t hash = hash_of(op), mask = table->size - 1;
    for (uint32_t at = hash & mask; table->entries[at].number; at = (at + 1) & mask)
        if (table->entries[at].hash == hash && is_same_op(&known[table->entries[at].number - 1], op))
            return table->entries[at].number - 1;
    return count;
}

// Global addresses are above those on the chip.
static uint64_t reach_of(const Op *op) {
    return MAX(op->xd, op->xn);
}

uint32_t op_table_find(OpTable *table, const Op *known, uint32_t count, const Op *op) {
    uint32_t index = op_table_guess(table, op);
    if (index != NONE && is_same_op(&known[index], op))
        return index;
    InstructionOps *recent = &table->of_instruction[op->code_index];
    if (!recent->furthest || reach_of(op) > reach_of(&known[recent->furthest - 1])) {
        index = count;
        recent->furthest = count + 1;
    } else {
        if (recent->newest > table->entered)
            catch_up(table, known, count);
        index = look_up(table, known, count, op);
    }
    recent->newest = MAX(recent->newest, index + 1);
    table->recent[op_recent_place(op)] = index + 1;
    return index;
}
