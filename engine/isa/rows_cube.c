// Matrix instructions. Xd is in L0C, Xn in L0A and Xm in L0B; Xt holds the sizes.
#include "isa/fields.h"

// clang-format off
static const Field TYPE = {"type", FIELD_SUFFIX, ROLE_TYPE, 0, {AT(24, 22), AT(0, 0)}, CHOICES(16,
    "u8", "s8", "f16_to_f16", "f16_to_f32", NULL, "u8s8", "s4", NULL, NULL, "bf16_2_f32", "f32_2_f32")};

const Row CUBE_A2_ROWS[] = {
    {0xee000000, 0xf0000000, "MMAD", OP_MMAD, PIPE_CUBE, {&TYPE, DNMT}},
    {0xee000000, 0xfa000000, "MMAD_SP", OP_MMAD, PIPE_CUBE, {&TYPE, DNMT}, REPORTED},
    {0},
};
// clang-format on
