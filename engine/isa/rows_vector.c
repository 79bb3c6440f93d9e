// The vector pipe of the 910B. Registers hold offsets in UB, scalar operands and the control word.
#include "isa/fields.h"
#include "isa/vector.h"

// clang-format off
#define CONVERTED_NAMES "f32", "f16", "bf16", "s64", "s32", "s16", "s8", "u8"
#define CONVERTED_TYPES TYPE_FLOAT, TYPE_HALF, TYPE_BF16, TYPE_INT64, TYPE_INT32, TYPE_INT16, TYPE_INT8, TYPE_UINT8
#define WIDTHS MEANS(TYPE_UINT16, TYPE_UINT32)
#define FLOATS MEANS(TYPE_HALF, TYPE_FLOAT)
static const Field TYPE = SUFFIX("type", ROLE_SOURCE_TYPE, AT(23, 22), CHOICES(4, "s32", "f16", "s16", "f32"),
    MEANS(TYPE_INT32, TYPE_HALF, TYPE_INT16, TYPE_FLOAT));
static const Field MIXED_TYPE = SUFFIX("type", ROLE_SOURCE_TYPE, AT(23, 22), CHOICES(4, "s32", "f16", "fmix", "f32"),
    MEANS(TYPE_INT32, TYPE_HALF, TYPE_HALF, TYPE_FLOAT));
static const Field WIDTH = SUFFIX("size", ROLE_SOURCE_TYPE, AT(23, 23), CHOICES(2, "b16", "b32"), WIDTHS, REPORTED);
static const Field LOW_WIDTH = SUFFIX("size", ROLE_SOURCE_TYPE, AT(3, 3), CHOICES(2, "b16", "b32"), WIDTHS, REPORTED);
static const Field COMPARED_TYPE = SUFFIX("type", ROLE_SOURCE_TYPE, AT(0, 0), CHOICES(2, "f16", "f32"), FLOATS, REPORTED);
static const Field FROM_TYPE = SUFFIX("from", ROLE_SOURCE_TYPE, AT(24, 22), CHOICES(8, CONVERTED_NAMES), MEANS(CONVERTED_TYPES));
static const Field TO_TYPE = SUFFIX("to", ROLE_RESULT_TYPE, AT(6, 3), CHOICES(16,
    CONVERTED_NAMES, "s4", "type9", "type10", "type11", "type12", "type13", "type14", "type15"), MEANS(CONVERTED_TYPES, TYPE_INT4));
static const Field ROUNDING = SUFFIX("rounding", ROLE_MODE, AT(2, 0), CHOICES(8,
    "even", "away", "floor", "ceiling", "zero", "odd", "mode6", "deq"), REPORTED);
static const Field RESULT_KIND = SUFFIX("type", ROLE_NONE, AT(23, 22), CHOICES(4, NULL, "type1", "type2"));
static const Field MIDDLE_XT = X_REGISTER("Xt", ROLE_T, IS_READ, AT(11, 7));
static const Field MASK_VALUE = X_REGISTER("Xn", ROLE_N, IS_READ, AT(6, 2));
static const Field HIGH_HALF = OPTION("high", ROLE_VARIANT, AT(7, 7));
static const Field VA_TO = {"VAd", FIELD_REGISTER, ROLE_TYPE, 0, {AT(19, 17)}, .prefix = "VA"};
static const Field VA_FROM = {"VAn", FIELD_REGISTER, ROLE_MODE, 0, {AT(14, 12)}, .prefix = "VA"};
static const Field ENTRY = OPTION("entry", ROLE_VARIANT, AT(5, 3));
static const Field COMPARISON = OPTION("condition", ROLE_MODE, AT(19, 17));
static const Field RESULT_ORDER = {"order", FIELD_OPTION, ROLE_NONE, 0, {AT(1, 1)}, REPORTED};
static const Field INDEX_LEADS = {"index", FIELD_OPTION, ROLE_NONE, 0, {AT(0, 0)}, REPORTED};
static const Field ACCUMULATES = {"accumulate", FIELD_OPTION, ROLE_MODE, 0, {AT(1, 1)}, REPORTED};
static const Field COMPARE_MASK = {"CMPMASK", FIELD_CHOICE, CHOICES(1, "CMPMASK")};

static const Field B16 = FIXED_TYPE(UINT16), B32 = FIXED_TYPE(UINT32), S32 = FIXED_TYPE(INT32);
static const Field F16 = FIXED_TYPE(HALF), F16_RESULT = {.role = ROLE_RESULT_TYPE, MEANS(TYPE_HALF)};
static const Field FUSED_TYPE = IMPLIED(ROLE_SOURCE_TYPE, AT(23, 22), MEANS(TYPE_INT16, TYPE_HALF, TYPE_FLOAT, TYPE_INT16));
static const Field FUSED_RESULT = IMPLIED(ROLE_RESULT_TYPE, AT(23, 22), MEANS(TYPE_INT8, TYPE_INT8, TYPE_HALF, TYPE_UINT16));
static const Field PRODUCT_RESULT = IMPLIED(ROLE_RESULT_TYPE, AT(23, 22), MEANS(TYPE_UINT8, TYPE_INT8, TYPE_UINT8, TYPE_UINT8));
static const Field LOWER_WIDTH = IMPLIED(ROLE_SOURCE_TYPE, AT(22, 22), WIDTHS);
static const Field SHIFTED_TYPE = IMPLIED(ROLE_SOURCE_TYPE, AT(23, 22), MEANS(TYPE_UINT16, TYPE_INT16, TYPE_UINT32, TYPE_INT32));
static const Field SCATTERED_WIDTH = IMPLIED(ROLE_SOURCE_TYPE, AT(23, 22), MEANS(TYPE_UINT8, TYPE_UINT16, TYPE_UINT32, TYPE_UINT32));
static const Field MIXED_RESULT = IMPLIED(ROLE_RESULT_TYPE, AT(23, 22), MEANS(TYPE_INT32, TYPE_HALF, TYPE_FLOAT, TYPE_FLOAT));
static const Field MASK_COMPARED_TYPE = IMPLIED(ROLE_SOURCE_TYPE, AT(23, 23), FLOATS);
static const Field PAIR_COMPARED_TYPE = IMPLIED(ROLE_SOURCE_TYPE, AT(1, 1), FLOATS);
static const Field EQUAL_TYPE = IMPLIED(ROLE_SOURCE_TYPE, AT(1, 1), MEANS(TYPE_HALF, TYPE_INT32));
static const Field CONDITION = IMPLIED(ROLE_MODE, AT(24, 22));
static const Field EXTREME_ORDER = IMPLIED(ROLE_MODE, AT(1, 0));

const Row VECTOR_A2_ROWS[] = {
    {0xffc00000, 0x80400000, "MOVEMASK", OP_SET_MASK, PIPE_VECTOR, {&MASK_VALUE, &HIGH_HALF}},
    {0xffc00007, 0x80000000, "MOVEVA", OP_SET_ADDRESS, PIPE_VECTOR, {&VA_TO, &XN, &XM, &ENTRY}, REPORTED},

#define NAMED_VECTOR(opcode, name, mask, value, form, depth, rate_16, rate_32, ...) \
    {mask, value, name, OP_VECTOR, PIPE_VECTOR, __VA_ARGS__, .variant = VECTOR_##opcode},
#include "isa/vector_instructions.def"
    OPAQUE(0xffc00007, 0x80000001, "VSCMERGE", PIPE_VECTOR),
    OPAQUE(0xffc00007, 0x80000007, "VCSHUFFLE", PIPE_VECTOR),
    OPAQUE(0xffc00077, 0x80000002, "VCSSPLIT", PIPE_VECTOR),
    OPAQUE(0xffc00077, 0x80000022, "VPADDING", PIPE_VECTOR),
    OPAQUE(0xffc00077, 0x80000062, "VSCATTER", PIPE_VECTOR),
    OPAQUE(0xffc0007f, 0x80000012, "L0C_LOCK_SET", PIPE_VECTOR),
    OPAQUE(0xffc0007f, 0x8000001a, "L0C_LOCK_RELEASE", PIPE_VECTOR),
    OPAQUE(0xffc00000, 0x80800000, "LD_VA", PIPE_VECTOR),
    OPAQUE(0xffc00000, 0x80c00000, "VCBD", PIPE_VECTOR),
    {0},
};
// clang-format on
