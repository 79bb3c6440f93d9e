// The scalar unit: arithmetic, constants, special registers and memory.
#include "isa/fields.h"

// clang-format off
static const Field TYPE = SUFFIX("type", ROLE_TYPE, AT(23, 22), CHOICES(4, "s64", "u64", "f32"));
static const Field ALWAYS_S64 = {"type", FIELD_SUFFIX, CHOICES(1, "s64")};
static const Field INTEGER = SUFFIX("type", ROLE_TYPE, AT(23, 22), CHOICES(4, "s64", "u64"));
static const Field SIGNED_SIZE = SUFFIX("size", ROLE_TYPE, AT(23, 22), CHOICES(4, "s8", "s16", "s32"));
static const Field UNSIGNED_SIZE = SUFFIX("size", ROLE_TYPE, AT(23, 22), CHOICES(4, "u8", "u16", "u32"));
static const Field CONDITION = SUFFIX("condition", ROLE_VARIANT, AT(6, 4), CONDITION_NAMES);
static const Field CONSTANT_CONDITION = SUFFIX("condition", ROLE_VARIANT, AT(24, 22), CONDITION_NAMES);
static const Field CONVERSION = SUFFIX("conversion", ROLE_VARIANT, AT(4, 0), CHOICES(32,
    "f322s32a", "f322s32f", "f322s32c", "f322s32z", "f322s32r", "s322f32", "f322f16", "f162f32", "f322f16o"));

static const Field SHIFT = {"count", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(5, 0)}};
static const Field CONSTANT_8 = {"constant", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(7, 0)}};
static const Field CONSTANT_12 = {"constant", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(11, 0)}};
static const Field SIGNED_12 = {"constant", FIELD_SIGNED, ROLE_IMMEDIATE, 0, {AT(11, 0)}};
static const Field CONSTANT_16 = {"constant", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(15, 0)}};
static const Field LANE = OPTION("lane", ROLE_OFFSET, AT(23, 22));
static const Field CONSTANT_AT = OPTION("at", ROLE_OFFSET, AT(16, 12), AT(22, 22));
static const Field WHOLE_BYTE = {"byte", FIELD_OPTION, ROLE_VARIANT, 0, {AT(23, 23)}, REPORTED};
static const Field BITS_AT = OPTION("at", ROLE_OFFSET, AT(8, 5), AT(23, 22));
static const Field BITS_WIDTH = {"width", FIELD_OPTION, ROLE_VARIANT, 0, {AT(4, 0)}, .bias = 1};
static const Field FROM_SPECIAL = {"special", FIELD_SPECIAL, ROLE_OFFSET, 0, {AT(16, 12), AT(23, 22)}};
static const Field TO_SPECIAL = {"special", FIELD_SPECIAL, ROLE_OFFSET, 0, {AT(23, 17)}};
static const Field FROM_WIDE_SPECIAL = {"special", FIELD_SPECIAL, ROLE_OFFSET, 0, {AT(16, 12), AT(23, 22), AT(0, 0)}};
static const Field TO_WIDE_SPECIAL = {"special", FIELD_SPECIAL, ROLE_OFFSET, 0, {AT(23, 17), AT(0, 0)}};
static const Field EXTENDS = {"signed", FIELD_OPTION, ROLE_SIGNED, 0, {AT(24, 24)}, REPORTED};
static const Field FLOAT_TYPE = SUFFIX("type", ROLE_TYPE, AT(23, 22), CHOICES(4, "s64", "u64", "f32", "f64"));
static const Field ALWAYS_F64 = {"type", FIELD_SUFFIX, CHOICES(1, "f64")};

static const Field BASE = X_REGISTER("Xn", ROLE_N, IS_READ | OPENS_BRACKET, AT(16, 12));
static const Field STEPPED_BASE = X_REGISTER("Xn", ROLE_N, IS_READ | IS_WRITTEN | OPENS_BRACKET | CLOSES_BRACKET, AT(16, 12));
static const Field INDEX = X_REGISTER("Xm", ROLE_M, IS_READ | CLOSES_BRACKET, AT(11, 7));
static const Field XM_LOADED = X_REGISTER("Xm", ROLE_M, IS_WRITTEN, AT(11, 7));
static const Field OFFSET = {"offset", FIELD_SIGNED, ROLE_OFFSET, CLOSES_BRACKET, {AT(11, 0)}};
static const Field STEP = {"step", FIELD_SIGNED, ROLE_OFFSET, 0, {AT(11, 0)}};
static const Field PAIR_OFFSET = {"offset", FIELD_SIGNED, ROLE_OFFSET, CLOSES_BRACKET, {AT(6, 1)}};
static const Field SPLIT_OFFSET = {"offset", FIELD_SIGNED, ROLE_OFFSET, CLOSES_BRACKET, {AT(11, 5), AT(21, 17)}};
static const Field SPLIT_STEP = {"step", FIELD_SIGNED, ROLE_OFFSET, 0, {AT(11, 5), AT(21, 17)}};
static const Field STORED = {"constant", FIELD_CHOICE, ROLE_IMMEDIATE, 0, {AT(1, 0)}, CHOICES(4, "0", "1", "-1")};

#define S PIPE_SCALAR
#define BINARY(code, name, operation, destination) {0xff00000f, code, name, operation, S, {&TYPE, destination, &XN, &XM}}
#define BITWISE(code, name, operation) {0xffc0000f, 0x00c00000 | (code), name, operation, S, {&XD, &XN, &XM}, .type = TYPE_B64}
#define UNARY(value, name, operation, suffix) {0xff000f80, value, name, operation, S, {suffix, &XD, &XN}}
#define BY_BIT(value, name, operation, destination) {0xffc00fc0, value, name, operation, S, {destination, &XN}, .type = TYPE_B64, .variant = (value) >> 6 & 1}
#define TYPED_OPAQUE(mask, value, name) {mask, value, name, OP_OPAQUE, S, {&TYPE}}

// On every chip.
const Row SCALAR_ROWS[] = {
    BINARY(1, "ADD", OP_ADD, &XD),
    BINARY(2, "SUB", OP_SUB, &XD),
    BINARY(3, "MUL", OP_MUL, &XD),
    BINARY(4, "MADD", OP_MADD, &XD_IN_PLACE),
    BITWISE(9, "SEL.b64", OP_SEL),
    BITWISE(10, "AND.b64", OP_AND),
    BITWISE(11, "OR.b64", OP_OR),
    BITWISE(12, "XOR.b64", OP_XOR),
    {0xff00000f, 0x0000000e, "CMP", OP_CMP, S, {&CONDITION, &TYPE, &XN, &XM}},
    {0xff00000f, 0x0000000f, "CMPN", OP_CMPN, S, {&CONDITION, &TYPE, &XD, &XN, &XM}},
    BINARY(5, "DIV", OP_DIV, &XD),
    BINARY(6, "REM", OP_REM, &XD),
    BINARY(7, "MAX", OP_MAX, &XD),
    BINARY(8, "MIN", OP_MIN, &XD),

    {0xff000f80, 0x02000800, "MOV", OP_MOV, S, {&XD, &XN}},
    UNARY(0x02000a00, "ZEROEXT", OP_ZEROEXT, &UNSIGNED_SIZE),
    UNARY(0x02000980, "SIGNEXT", OP_SIGNEXT, &SIGNED_SIZE),
    {0xff000e00, 0x02000c00, "INSERT", OP_INSERT, S, {&XD_IN_PLACE, &XN, &BITS_AT, &BITS_WIDTH}},
    UNARY(0x02000000, "SQRT", OP_SQRT, &TYPE),
    UNARY(0x02000080, "NEG", OP_NEG, &TYPE),
    UNARY(0x02000100, "ABS", OP_ABS, &TYPE),
    UNARY(0x02000180, "NOT", OP_NOT, &TYPE),
    UNARY(0x02000580, "CONV", OP_CONV, &CONVERSION),
    BY_BIT(0x02c00300, "SBCNT0.b64", OP_SBCNT, &XD),
    BY_BIT(0x02c00340, "SBCNT1.b64", OP_SBCNT, &XD),
    BY_BIT(0x02c00380, "SFF0.b64", OP_SFF, &XD),
    BY_BIT(0x02c003c0, "SFF1.b64", OP_SFF, &XD),
    BY_BIT(0x02c00400, "SBITSET0.b64", OP_SBITSET, &XD_IN_PLACE),
    BY_BIT(0x02c00440, "SBITSET1.b64", OP_SBITSET, &XD_IN_PLACE),
    {0xffc00f80, 0x02c00480, "CLZ.b64", OP_CLZ, S, {&XD, &XN}, .type = TYPE_B64, REPORTED},
    {0xffc00f80, 0x02000500, "SFLBITS.s64", OP_SFLBITS, S, {&XD, &XN}, REPORTED},

    {0xff010000, 0x07010000, "MOVK", OP_INSERT, S, {&XD_IN_PLACE, &CONSTANT_16, &LANE}, .variant = 16},
    {0xff010000, 0x10000000, "MOVX8", OP_MOV_IMMEDIATE, S, {&XD, &CONSTANT_16}},

    {0xff000070, 0x01000000, "LD", OP_LOAD, S, {&SIZE, &XD, &BASE, &INDEX}, .flags = IS_INDEXED},
    {0xff000070, 0x01000020, "ST", OP_STORE, S, {&SIZE, &XD_READ, &BASE, &INDEX}, .flags = IS_INDEXED},
    {0xffc00070, 0x01000050, "DC_PRELOAD", OP_HINT, S, {&BASE, &INDEX}, .flags = IS_INDEXED, INFERRED},
    {0xff000001, 0x09000001, "STP", OP_STORE_PAIR, S, {&SIZE, &XD_READ, &XM, &BASE, &PAIR_OFFSET}},
    {0xff000000, 0x0e000000, "STI", OP_STORE, S, {&SIZE, &STORED, &BASE, &INDEX}, .flags = IS_INDEXED},
    {0},
};

// On every chip but the 950.
const Row SCALAR_A2_ROWS[] = {
    {0xff010000, 0x07000000, "MOV", OP_MOV_IMMEDIATE, S, {&XD, &CONSTANT_16}},
    {0xffc00000, 0x08000000, "ADD.s64", OP_ADD, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08400000, "MUL.s64", OP_MUL, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08800000, "SUB.s64", OP_SUB, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08c00000, "DC_PRELOAD", OP_HINT, S, {&BASE, &OFFSET}, REPORTED},
    {0xfe000000, 0x0a000000, "CMP", OP_CMP, S, {&CONSTANT_CONDITION, &ALWAYS_S64, &XN, &SIGNED_12}},
    {0xffc00fc0, 0x02c00200, "SHL.b64", OP_SHL, S, {&XD_IN_PLACE, &SHIFT}, .type = TYPE_B64},
    {0xffc00fc0, 0x02c00240, "SHL.b64", OP_SHL, S, {&XD_IN_PLACE, &XN}, .type = TYPE_B64},
    {0xff000fc0, 0x02000280, "SHR", OP_SHR, S, {&INTEGER, &XD_IN_PLACE, &SHIFT}},
    {0xff000fc0, 0x020002c0, "SHR", OP_SHR, S, {&INTEGER, &XD_IN_PLACE, &XN}},
    {0xff000f00, 0x02000b00, "INSERT", OP_INSERT, S, {&XD_IN_PLACE, &CONSTANT_8, &CONSTANT_AT, &WHOLE_BYTE}},
    {0xff000f80, 0x02000880, "MOV", OP_READ_SPECIAL, S, {&XD, &FROM_SPECIAL}},
    {0xff000f80, 0x02000900, "MOV", OP_WRITE_SPECIAL, S, {&TO_SPECIAL, &XN}},
    {0xff010000, 0x12000000, "MOV_SPR", OP_WRITE_SPECIAL, S, {&TO_SPECIAL, &CONSTANT_16}, REPORTED},
    {0xffc00f80, 0x02c00000, "SQRT.b64", OP_SQRT, S, {&XD, &XN}, .type = TYPE_B64},
    {0xffc00f80, 0x02c00080, "NEG.b64", OP_NEG, S, {&XD, &XN}, .type = TYPE_B64},
    {0xffc00f80, 0x02c00100, "ABS.b64", OP_ABS, S, {&XD, &XN}, .type = TYPE_B64},
    {0xffc00f80, 0x02c00180, "NOT.b64", OP_NOT, S, {&XD, &XN}, .type = TYPE_B64},

    {0xff000000, 0x03000000, "LD", OP_LOAD, S, {&SIZE, &XD, &BASE, &OFFSET}},
    {0xff000000, 0x13000000, "LD", OP_LOAD, S, {&SIZE, &XD, &STEPPED_BASE, &STEP}, .flags = IS_POST_INDEXED, REPORTED},
    {0xff000000, 0x04000000, "ST", OP_STORE, S, {&SIZE, &XD_READ, &BASE, &OFFSET}},
    {0xff000000, 0x14000000, "ST", OP_STORE, S, {&SIZE, &XD_READ, &STEPPED_BASE, &STEP}, .flags = IS_POST_INDEXED, REPORTED},
    {0xff000001, 0x09000000, "LDP", OP_LOAD_PAIR, S, {&SIZE, &XD, &XM_LOADED, &BASE, &PAIR_OFFSET}},
    {0xff000004, 0x0f000000, "STI", OP_STORE, S, {&SIZE, &STORED, &BASE, &SPLIT_OFFSET}},
    {0xff000004, 0x0f000004, "STI", OP_STORE, S, {&SIZE, &STORED, &STEPPED_BASE, &SPLIT_STEP}, .flags = IS_POST_INDEXED, REPORTED},
    {0xfe000003, 0x0e000003, "STI", OP_OPAQUE, S, {&SIZE}},

    TYPED_OPAQUE(0xff000070, 0x01000010, "LD_DDR"),
    TYPED_OPAQUE(0xff000070, 0x01000030, "ST_DDR"),
    TYPED_OPAQUE(0xff000070, 0x01000040, "LD4"),
    TYPED_OPAQUE(0xff000070, 0x01000060, "ST4"),
    TYPED_OPAQUE(0xff000070, 0x01000070, "ST_ATOMIC"),
    TYPED_OPAQUE(0xff000000, 0x05000000, "LD4"),
    TYPED_OPAQUE(0xff000000, 0x06000000, "ST4"),
    TYPED_OPAQUE(0xef000000, 0x0c000000, "LD_DDR"),
    TYPED_OPAQUE(0xef000000, 0x0d000000, "ST_DDR"),
    TYPED_OPAQUE(0xfe000000, 0x16000000, "ST_ATOMIC"),
    TYPED_OPAQUE(0xff000000, 0x18000000, "ST_DEV"),
    TYPED_OPAQUE(0xff000000, 0x1a000000, "LD_DEV"),
    {0},
};

// What a width below 64 bits does to these is not established, and f64 is not executed.
#define NARROW(mask, value, name, ...) {mask, value, name, OP_OPAQUE, S, {&SIZE, __VA_ARGS__}}
#define DOUBLE(code, name) {0xffc0000f, 0x00c00000 | (code), name ".f64", OP_OPAQUE, S, {&XD, &XN, &XM}}

const Row SCALAR_A5_ROWS[] = {
    {0xff010000, 0x07000000, "MOVI", OP_MOV_IMMEDIATE, S, {&XD, &CONSTANT_16}},
    {0xffc00000, 0x08000000, "ADDI", OP_ADD, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08400000, "MULI", OP_MUL, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08800000, "SUBI", OP_SUB, S, {&XD, &XN, &CONSTANT_12}},
    {0xffc00000, 0x08c00000, "DC_PRELOADI", OP_HINT, S, {&BASE, &OFFSET}, REPORTED},
    {0xfe000000, 0x0a000000, "CMPI", OP_CMP, S, {&CONSTANT_CONDITION, &XN, &SIGNED_12}},
    {0xffc00fc0, 0x02c00200, "SHLI.b64", OP_SHL, S, {&XD_IN_PLACE, &SHIFT}, .type = TYPE_B64},
    {0xffc00fc0, 0x02c00240, "SHL.b64", OP_SHL, S, {&XD_IN_PLACE, &XN}, .type = TYPE_B64},
    {0xff000fc0, 0x02000280, "SHRI", OP_SHR, S, {&INTEGER, &XD_IN_PLACE, &SHIFT}},
    {0xff000fc0, 0x020002c0, "SHR", OP_SHR, S, {&INTEGER, &XD_IN_PLACE, &XN}},
    {0xff000f00, 0x02000b00, "INSERTI", OP_INSERT, S, {&XD_IN_PLACE, &CONSTANT_8, &CONSTANT_AT, &WHOLE_BYTE}},
    {0xff000f80, 0x02000880, "MOV_SPR2X", OP_READ_SPECIAL, S, {&XD, &FROM_WIDE_SPECIAL}},
    {0xff000f80, 0x02000900, "MOV_X2SPR", OP_WRITE_SPECIAL, S, {&TO_WIDE_SPECIAL, &XN}},
    {0xffc00f80, 0x02c00180, "NOT.f64", OP_NOT, S, {&XD, &XN}, .type = TYPE_B64, INFERRED},

    {0xfe000000, 0x1c000000, "LD_IO", OP_LOAD, S, {&SIZE, &XD, &BASE, &OFFSET, &EXTENDS}},
    {0xfe000000, 0x1e000000, "LD_IO", OP_LOAD, S, {&SIZE, &XD, &STEPPED_BASE, &STEP, &EXTENDS}, .flags = IS_POST_INDEXED},
    {0xff000000, 0x03000000, "ST_IO", OP_STORE, S, {&SIZE, &XD_READ, &BASE, &OFFSET}},
    {0xff000000, 0x13000000, "ST_IO", OP_STORE, S, {&SIZE, &XD_READ, &STEPPED_BASE, &STEP}, .flags = IS_POST_INDEXED, REPORTED},
    {0xfe000001, 0x0c000000, "LDP", OP_LOAD_PAIR, S, {&SIZE, &XD, &XM_LOADED, &BASE, &PAIR_OFFSET, &EXTENDS}},
    {0xff000004, 0x0f000000, "STI_IO", OP_STORE, S, {&SIZE, &STORED, &BASE, &SPLIT_OFFSET}},
    {0xff000004, 0x0f000004, "STI_IO", OP_STORE, S, {&SIZE, &STORED, &STEPPED_BASE, &SPLIT_STEP}, .flags = IS_POST_INDEXED, REPORTED},
    {0xff000003, 0x0e000003, "STI", OP_OPAQUE, S, {&SIZE}},
    {0xff000003, 0x0f000003, "STI_IO", OP_OPAQUE, S, {&SIZE}},
    {0xff000070, 0x01000070, "ST_ATOMIC", OP_OPAQUE, S, {&SIZE}},
    {0xfe000000, 0x16000000, "ST_ATOMIC", OP_OPAQUE, S, {&SIZE}},
    {0xfe000000, 0x18000000, "ST_DEV", OP_OPAQUE, S, {&SIZE}},
    {0xfe000000, 0x1a000000, "LD_DEV", OP_OPAQUE, S, {&SIZE}},

    DOUBLE(1, "ADD"), DOUBLE(2, "SUB"), DOUBLE(3, "MUL"), DOUBLE(4, "MADD"),
    DOUBLE(5, "DIV"), DOUBLE(6, "REM"), DOUBLE(7, "MAX"), DOUBLE(8, "MIN"),
    {0xffc0000f, 0x00c0000e, "CMP", OP_OPAQUE, S, {&CONDITION, &ALWAYS_F64, &XN, &XM}},
    {0xffc0000f, 0x00c0000f, "CMPN", OP_OPAQUE, S, {&CONDITION, &ALWAYS_F64, &XD, &XN, &XM}},
    {0xffc00f80, 0x02c00000, "SQRT.f64", OP_OPAQUE, S, {&XD, &XN}},
    {0xffc00f80, 0x02c00080, "NEG.f64", OP_OPAQUE, S, {&XD, &XN}},
    {0xffc00f80, 0x02c00100, "ABS.f64", OP_OPAQUE, S, {&XD, &XN}},
    {0xff000f9f, 0x02000589, "CONV.f642f32", OP_OPAQUE, S, {&XD, &XN}},
    {0xff000f9f, 0x0200058a, "CONV.f322f64", OP_OPAQUE, S, {&XD, &XN}},
    {0xff000fc0, 0x02000280, "SHRI", OP_OPAQUE, S, {&FLOAT_TYPE, &XD_IN_PLACE, &SHIFT}},
    {0xff000fc0, 0x020002c0, "SHR", OP_OPAQUE, S, {&FLOAT_TYPE, &XD_IN_PLACE, &XN}},
    {0xff000f80, 0x02000500, "SFLBITS", OP_OPAQUE, S, {&FLOAT_TYPE, &XD, &XN}},
    NARROW(0xff00000f, 0x00000009, "SEL", &XD, &XN, &XM),
    NARROW(0xff00000f, 0x0000000a, "AND", &XD, &XN, &XM),
    NARROW(0xff00000f, 0x0000000b, "OR", &XD, &XN, &XM),
    NARROW(0xff00000f, 0x0000000c, "XOR", &XD, &XN, &XM),
    NARROW(0xff000fc0, 0x02000200, "SHLI", &XD_IN_PLACE, &SHIFT),
    NARROW(0xff000fc0, 0x02000240, "SHL", &XD_IN_PLACE, &XN),
    NARROW(0xff000fc0, 0x02000300, "SBCNT0", &XD, &XN),
    NARROW(0xff000fc0, 0x02000340, "SBCNT1", &XD, &XN),
    NARROW(0xff000fc0, 0x02000380, "SFF0", &XD, &XN),
    NARROW(0xff000fc0, 0x020003c0, "SFF1", &XD, &XN),
    NARROW(0xff000fc0, 0x02000400, "SBITSET0", &XD_IN_PLACE, &XN),
    NARROW(0xff000fc0, 0x02000440, "SBITSET1", &XD_IN_PLACE, &XN),
    NARROW(0xff000f80, 0x02000480, "CLZ", &XD, &XN),
    {0},
};
// clang-format on
