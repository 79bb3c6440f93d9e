#include "chip/chip.h"

#include "base/failure.h"
#include "base/text.h"

#include <ctype.h>

static const struct {
    const char *name, *default_chip;
    FamilySupport support;
} FAMILIES[FAMILY_COUNT] = {
    [FAMILY_UNKNOWN] = {"unknown", ""},
    [FAMILY_A2] = {"910B / 910_93", "Ascend910B2", {.is_executed = true, .is_timed = true}},
    [FAMILY_A5] = {"950",
                   "Ascend950PR_9589",
                   {.is_executed = true,
                    .is_timed = true,
                    .has_950_transfers = true,
                    .follows_vector_functions = true}},
    [FAMILY_310B] = {"310B", "Ascend310B1", {.is_executed = true}},
    [FAMILY_310P] = {"310P", "Ascend310P3"},
    [FAMILY_910A] = {"910A", "Ascend910A"},
};

static const char *without_brand(const char *name) {
    return starts_with_word(name, "Ascend") ? name + sizeof "Ascend" - 1 : name;
}

const Chip *chip_find(const char *name) {
    for (size_t i = 0; i < CHIP_COUNT; i++)
        if (same_word(without_brand(CHIPS[i].name), without_brand(name)))
            return &CHIPS[i];
    return NULL;
}

static size_t shared_prefix(const Chip *chip, const char *name) {
    const char *known = without_brand(chip->name);
    name = without_brand(name);
    size_t length = 0;
    while (known[length] && tolower((unsigned char)known[length]) == tolower((unsigned char)name[length]))
        length++;
    return length;
}

const Chip *chip_require(Arena *arena, const char *where, const char *name) {
    const Chip *chip = chip_find(name);
    if (chip)
        return chip;
    size_t best = 0;
    for (size_t i = 0; i < CHIP_COUNT; i++)
        best = MAX(best, shared_prefix(&CHIPS[i], name));
    Text nearest = text_new(arena);
    for (size_t i = 0, listed = 0; i < CHIP_COUNT && listed < 6; i++)
        if (shared_prefix(&CHIPS[i], name) == best)
            text_printf(&nearest, "%s%s", listed++ ? ", " : "", CHIPS[i].name);
    fail(arena, "%s: no chip is named \"%s\"; the nearest are %s", where, name, text_string(&nearest));
}

const Chip *chip_default(Family family) {
    return chip_find(FAMILIES[family].default_chip);
}

uint32_t chip_capacity(const Chip *chip, Space space) {
    switch (space) {
    case SPACE_UB: return chip->ub_bytes;
    case SPACE_L1: return chip->l1_bytes;
    case SPACE_L0A: return chip->l0a_bytes;
    case SPACE_L0B: return chip->l0b_bytes;
    case SPACE_L0C: return chip->l0c_bytes;
    case SPACE_BIAS_TABLE: return chip->bias_table_bytes;
    case SPACE_FIXPIPE_BUFFER: return chip->fixpipe_buffer_bytes;
    default: return 0;
    }
}

const char *family_name(Family family) {
    return FAMILIES[family].name;
}

const FamilySupport *family_support(Family family) {
    return &FAMILIES[family].support;
}
