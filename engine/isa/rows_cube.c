// Matrix instructions. Xd is in L0C, Xn in L0A and Xm in L0B; Xt holds the sizes.
#include "isa/fields.h"

// clang-format off
// With factors of two types, this is the left one's.
#define FACTORS MEANS(TYPE_UINT8, TYPE_INT8, TYPE_HALF, TYPE_HALF, 0, TYPE_UINT8, TYPE_INT4, 0, \
    TYPE_INT16, TYPE_BF16, TYPE_FLOAT, TYPE_INT8, TYPE_FP8_E4M3, TYPE_FP8_E4M3, TYPE_FP8_E5M2, TYPE_FP8_E5M2)
static const Field TYPE = {"type", FIELD_SUFFIX, ROLE_SOURCE_TYPE, 0, {AT(24, 22), AT(0, 0)}, FACTORS, CHOICES(16,
    "u8", "s8", "f16_to_f16", "f16_to_f32", NULL, "u8s8", "s4", NULL, NULL, "bf16_2_f32", "f32_2_f32")};
static const Field NEWER_TYPE = {"type", FIELD_SUFFIX, ROLE_SOURCE_TYPE, 0, {AT(24, 22), AT(0, 0)}, FACTORS, CHOICES(16,
    "u8", "s8", "f16_to_f16", "f16_to_f32", NULL, "u8s8", "s4", NULL,
    "s16s8", "bf16_2_f32", "f32_2_f32", "s8s4", "e4m3e4m3", "e4m3e5m2", "e5m2e4m3", "e5m2e5m2")};
static const Field SUM = {.role = ROLE_RESULT_TYPE, .pieces = {AT(24, 22), AT(0, 0)}, MEANS(
    TYPE_UINT32, TYPE_INT32, TYPE_HALF, TYPE_FLOAT, 0, TYPE_INT32, TYPE_INT32, 0,
    TYPE_INT32, TYPE_FLOAT, TYPE_FLOAT, TYPE_INT32, TYPE_FLOAT, TYPE_FLOAT, TYPE_FLOAT, TYPE_FLOAT)};
static const Field WINOGRAD_TYPE = SUFFIX("type", ROLE_NONE, AT(23, 22), CHOICES(4, NULL, "s8", NULL, "s16s8"));
static const Field INTEGER_TYPE = SUFFIX("type", ROLE_NONE, AT(23, 22), CHOICES(4, "s8s8", "s16s8", "s8s4", "s4s4"));
static const Field FILTER_TYPE = SUFFIX("type", ROLE_NONE, AT(24, 22), CHOICES(8, "u8", "s8", "f162f16", "f162f32", NULL, "u8s8", "s16s8"));

const Row CUBE_A2_ROWS[] = {
    {0xee000000, 0xf0000000, "MMAD", OP_MMAD, PIPE_CUBE, {&TYPE, DNMT}, {&SUM}},
    {0xee000000, 0xfa000000, "MMAD_SP", OP_MMAD, PIPE_CUBE, {&TYPE, DNMT}, {&SUM}, REPORTED, .variant = 1},
    {0},
};

const Row CUBE_A5_ROWS[] = {
    {0xfe000002, 0xf0000000, "MMAD", OP_MMAD, PIPE_CUBE, {&NEWER_TYPE, DNMT}, {&SUM}},
    {0xfe000002, 0xfa000000, "MMAD_SP", OP_MMAD, PIPE_CUBE, {&NEWER_TYPE, DNMT}, {&SUM}, INFERRED},
    {0xfe000003, 0xf2000000, "MMAD_MX", OP_OPAQUE, PIPE_CUBE, {DNMT}, INFERRED},
    {0xff000003, 0xf6000000, "WINOGRAD_CONV", OP_OPAQUE, PIPE_CUBE, {&WINOGRAD_TYPE}},
    {0xff000003, 0xe4000000, "WINOGRAD_TO_L1", OP_OPAQUE, PIPE_CUBE, {&WINOGRAD_TYPE}},
    {0xff000003, 0xe0000000, "CONV_TO_L1", OP_OPAQUE, PIPE_CUBE, {&INTEGER_TYPE}},
    {0xff000003, 0xe2000000, "MATMUL_TO_L1", OP_OPAQUE, PIPE_CUBE, {&INTEGER_TYPE}},
    {0xfe000002, 0xf4000000, "DEPTHWISE_CONV_V2", OP_OPAQUE, PIPE_CUBE, {&FILTER_TYPE}},
    {0xfe000002, 0xfc000000, "GROUP_CONV", OP_OPAQUE, PIPE_CUBE, {&FILTER_TYPE}},
    {0},
};
// clang-format on
