#include "tiling/memory.h"

#include "base/text.h"

uint32_t memory_reserved_bytes(const Chip *chip, Space space) {
    return chip->family == FAMILY_A2 && (space == SPACE_UB || space == SPACE_L1) ? 256 : 0;
}

bool memory_has_api_reserve(const Chip *chip) {
    return chip->family == FAMILY_A2;
}

// From the table in asc-devkit's programming guide.
bool api_uses_reserve(const char *api) {
    static const char *const USERS[] = {"AddDeqRelu", "Digamma", "DropOut", "LayerNorm", "LayerNormRstd",
                                        "Lgamma",     "Power",   "Select",  "Sign"};
    for (size_t i = 0; i < COUNT_OF(USERS); i++)
        if (same_word(USERS[i], api))
            return true;
    return false;
}

Space memory_find(const char *name) {
    static const char *const NAMES[SPACE_COUNT][7] = {
        [SPACE_UB] = {"UB", "ubuf", "VECIN", "VECOUT", "VECCALC", "Vec", "shared"},
        [SPACE_L1] = {"L1", "cbuf", "A1", "B1", "Mat", "shared.dyn"},
        [SPACE_L0A] = {"L0A", "ca", "A2", "Left", "wmma.matrix_a"},
        [SPACE_L0B] = {"L0B", "cb", "B2", "Right", "wmma.matrix_b"},
        [SPACE_L0C] = {"L0C", "cc", "CO1", "Acc", "wmma.accumulator"},
    };
    for (Space space = SPACE_UB; space <= SPACE_L0C; space++)
        for (size_t i = 0; i < COUNT_OF(NAMES[0]) && NAMES[space][i]; i++)
            if (same_word(NAMES[space][i], name))
                return space;
    return SPACE_NONE;
}
