// Chips as the vendor's runtime configures them.
#pragma once

#include "base/arena.h"
#include "chip/pipe.h"

// Chips of one family share an instruction set.
typedef enum {
    FAMILY_UNKNOWN,
    FAMILY_A2,
    FAMILY_A5,
    FAMILY_310B,
    FAMILY_310P,
    FAMILY_910A,
    FAMILY_COUNT
} Family;

typedef struct {
    const char *name;
    Family family;
    uint32_t architecture; // the vendor's number, such as 2201
    uint32_t mhz;
    uint32_t cores[CORE_KIND_COUNT];
    uint32_t ub_bytes, l1_bytes, l0a_bytes, l0b_bytes, l0c_bytes, bias_table_bytes, fixpipe_buffer_bytes;
    uint32_t l2_bytes;
    uint32_t memory_rate, l2_rate; // bytes in a cycle of `mhz`, for each cube core
    uint64_t memory_bytes;         // 0 where the vendor leaves it to the device
} Chip;

extern const Chip CHIPS[];
extern const size_t CHIP_COUNT;

// Any letter case, with or without "Ascend". NULL if there is none.
const Chip *chip_find(const char *name);
// Fails with the nearest names if there is none.
const Chip *chip_require(Arena *arena, const char *where, const char *name);
// The chip that stands for a family when the user names none. NULL for FAMILY_UNKNOWN.
const Chip *chip_default(Family family);
// 0 for GM, and for a memory that the chip lacks.
uint32_t chip_capacity(const Chip *chip, Space space);

// How far a family is supported. docs/chips.md has the same table in words.
typedef struct {
    bool is_executed, is_timed;
    bool has_950_transfers; // whose parameter registers have layouts of their own
    bool follows_vector_functions;
} FamilySupport;

const FamilySupport *family_support(Family family);

// As users know it, such as "910B / 910_93".
const char *family_name(Family family);
