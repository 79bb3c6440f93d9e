#include "measured/core_times.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

// The rows of one block are adjacent in every table.
enum { CORES_PER_BLOCK = 3 };

CoreTimes core_times_new(const char *name, CoreKind kind) {
    BusyTimes unknown = {.cycles = NOT_KNOWN};
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        unknown.busy[pipe] = NOT_KNOWN;
    return (CoreTimes){name, kind, NONE, NONE, .measured = unknown, .modelled = unknown};
}

CoreTimes *board_core(Arena *arena, Cores *cores, double block, const char *sub_block) {
    uint32_t number = (uint32_t)MAX(0, MIN(block, LIMIT_BLOCKS));
    CoreKind kind = starts_with_word(sub_block, "cube") ? CORE_CUBE : CORE_VECTOR;
    uint32_t sub = kind == CORE_VECTOR && ends_with_word(sub_block, "1");
    for (size_t i = cores->count; i-- > 0 && cores->count - i <= CORES_PER_BLOCK;)
        if (cores->items[i].block == number && cores->items[i].kind == kind &&
            cores->items[i].sub_block == sub)
            return &cores->items[i];
    CoreTimes core = core_times_new(kind == CORE_CUBE ? say(arena, "block %u cube", number)
                                                      : say(arena, "block %u vector %u", number, sub),
                                    kind);
    core.block = number;
    core.sub_block = sub;
    LIST_ADD(arena, *cores, core);
    return &LIST_LAST(*cores);
}
