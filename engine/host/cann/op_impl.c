// The registry that IMPL_OP and IMPL_OP_OPTILING fill. It is linked into the library, which exports two
// functions to read it.
#include "base/i18n.h"
#include "host/cann/cann.h"

#include <string.h>

// TypesToImpl
enum { ENTRY_NAME = 0, ENTRY_SHAPE = 8, ENTRY_TILING = 32, ENTRY_PARSE = 40, ENTRY_CREATE = 48 };
enum { ENTRY_READ_INPUTS = 72, ENTRY_TILING_READ_INPUTS = 176, ENTRY_BYTES = 208, MAX_ENTRIES = 4096 };

static HostOperator *operator_named(Arena *arena, HostOperators *operators, const char *name) {
    LIST_EACH (known, *operators)
        if (strcmp(known->name, name) == 0)
            return known;
    LIST_ADD(arena, *operators, (HostOperator){arena_string(arena, name)});
    return &LIST_LAST(*operators);
}

static void read_entry(HostProcess *process, uint64_t entry, HostOperator *known) {
    uint64_t tiling = host_word(process, entry, ENTRY_TILING), shape = host_word(process, entry, ENTRY_SHAPE);
    known->tiling_function = tiling ? tiling : known->tiling_function;
    known->shape_function = shape ? shape : known->shape_function;
    known->parse_function = host_word(process, entry, ENTRY_PARSE);
    known->compile_info_function = host_word(process, entry, ENTRY_CREATE);
    uint64_t read =
        host_word(process, entry, ENTRY_READ_INPUTS) | host_word(process, entry, ENTRY_TILING_READ_INPUTS);
    for (size_t i = 0; i < MIN(known->inputs.count, (size_t)64); i++)
        known->inputs.items[i].is_read |= read >> i & 1;
}

void op_impl_read(Arena *arena, HostProcess *process, HostOperators *operators) {
    uint64_t counter = process_export(process, "GetRegisteredOpNum");
    uint64_t lister = process_export(process, "GetOpImplFunctions");
    uint64_t count = counter && lister ? process_call(process, counter, NULL, 0) : 0;
    if (count == 0)
        return;
    if (count > MAX_ENTRIES)
        host_stop(&process->memory, STOP_LIMIT,
                  say(arena, "it registers more than %d operators", MAX_ENTRIES));
    uint64_t entries = process_allocate(process, count * ENTRY_BYTES);
    if ((uint32_t)process_call(process, lister, (uint64_t[]){entries, count}, 2) != 0)
        return;
    for (uint64_t entry = entries; entry < entries + count * ENTRY_BYTES; entry += ENTRY_BYTES)
        read_entry(
            process, entry,
            operator_named(arena, operators, host_text(process, host_word(process, entry, ENTRY_NAME))));
}
