#include "run/op_table.h"

void op_table_grow(OpTable *table) {
    uint32_t size = MAX(table->size * 2, 256U);
    OpEntry *entries = NEW_ARRAY(table->arena, OpEntry, size);
    for (uint32_t i = 0; i < table->size; i++) {
        if (!table->entries[i].number)
            continue;
        uint32_t at = table->entries[i].hash & (size - 1);
        while (entries[at].number)
            at = (at + 1) & (size - 1);
        entries[at] = table->entries[i];
    }
    if (table->entries)
        arena_resize(table->arena, table->entries, table->size * sizeof(OpEntry), 0);
    *table = (OpTable){table->arena, entries, size};
}
