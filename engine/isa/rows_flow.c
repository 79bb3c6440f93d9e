// Branches, loops, flags and barriers.
#include "isa/fields.h"

// clang-format off
static const Field TARGET = {"target", FIELD_TARGET, ROLE_OFFSET, 0, {AT(15, 0)}, .shift = 2};
static const Field DISTANCE = X_REGISTER("Xn", ROLE_T, IS_READ, AT(16, 12));
static const Field CONDITION = SUFFIX("condition", ROLE_VARIANT, AT(20, 18), CONDITION_NAMES);
static const Field TYPE = SUFFIX("type", ROLE_TYPE, AT(26, 25), CHOICES(4, "s64", "u64", "f32"));
static const Field LEFT = X_REGISTER("Xn", ROLE_N, IS_READ, AT(15, 15), AT(24, 21));
static const Field RIGHT = X_REGISTER("Xm", ROLE_M, IS_READ, AT(4, 0));
static const Field RIGHT_CONSTANT = {"constant", FIELD_SIGNED, ROLE_IMMEDIATE, 0, {AT(4, 0)}};
static const Field NEAR_TARGET = {"target", FIELD_TARGET, ROLE_OFFSET, 0, {AT(14, 5)}, .shift = 2};
static const Field NEAR_DISTANCE = {"Xt", FIELD_REGISTER, ROLE_T, IS_READ, {AT(9, 5)}, .prefix = "X", REPORTED};
static const Field PAGE_REGISTER = X_REGISTER("Xd", ROLE_D, IS_WRITTEN, AT(20, 16));
static const Field PAGES = {"pages", FIELD_SIGNED, ROLE_IMMEDIATE, 0, {AT(15, 0)}};
static const Field ALL_LINES = {"all", FIELD_OPTION, ROLE_VARIANT, 0, {AT(17, 17)}, REPORTED};
static const Field CACHE_KIND = {"kind", FIELD_OPTION, ROLE_NONE, 0, {AT(1, 0)}, REPORTED};
static const Field SCOPE = OPTION("scope", ROLE_NONE, AT(18, 16));

static const Field PRODUCER = SUFFIX("from", ROLE_TYPE, AT(13, 10), PIPE_NAMES);
static const Field CONSUMER = {"to", FIELD_SUFFIX, ROLE_VARIANT, 0, {AT(9, 7), AT(14, 14)}, PIPE_NAMES};
static const Field EVENT = {"event", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(1, 0), AT(18, 18)}};
static const Field SHORT_EVENT = {"event", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(1, 0)}};
static const Field LOW_XT = X_REGISTER("Xt", ROLE_T, IS_READ, AT(4, 0));
static const Field BUFFER = OPTION("buffer", ROLE_NONE, AT(17, 15));
static const Field FLAG = {"flag", FIELD_UNSIGNED, ROLE_IMMEDIATE, 0, {AT(7, 0)}};

#define FC PIPE_FLOWCTRL
#define BRANCH(value, name, operation) {0xfffe0000, value, name, operation, FC, {&TARGET}}
#define FAR_BRANCH(value, name, operation) {0xfffe0000, value, name, operation, FC, {&DISTANCE}, TARGET_IN_REGISTER}
#define JUMPCMP(value, name, right, target, flags) {0xf8030000, value, name, OP_JUMPCMP, FC, {&CONDITION, &TYPE, &LEFT, right, target}, flags}
#define FLAG_ROW(value, name, operation, event) {0xffe20000, value, name, operation, PIPE_NONE, {&PRODUCER, &CONSUMER, event}}
#define HARDWARE_FLAG(value, name, operation, event) {0xfff40060, value, name, operation, PIPE_NONE, {&PRODUCER, &CONSUMER, event, &BUFFER}, REPORTED}

// On every chip.
const Row FLOW_ROWS[] = {
    {0xfffe0000, 0x40240000, "JUMPR", OP_JUMPR, FC, {&XN}, INFERRED},
    {0xfffe0000, 0x40440000, "CALLR", OP_CALLR, FC, {&XN}, INFERRED},
    {0xfffe0000, 0x40280000, "PRELOAD", OP_HINT, FC},
    {0xfffc0000, 0x402c0000, "DCCI", OP_DCCI, FC, {&XN, &ALL_LINES, &CACHE_KIND}},
    {0xffe1f000, 0x4061e000, "TRAP", OP_TRAP, FC},
    {0xffe1f000, 0x4061f000, "RET", OP_RET, FC},
    FLAG_ROW(0x40a20000, "SET_FLAG", OP_SET_FLAG, &XT),
    FLAG_ROW(0x40c20000, "WAIT_FLAG", OP_WAIT_FLAG, &XT),
    {0xffe00000, 0x40e00000, "BAR", OP_BARRIER, PIPE_NONE, {&ON_PIPE}},
    {0xffe00000, 0x41400000, "NOP", OP_NOP, FC},
    {0xffe00000, 0x41000000, "NOP", OP_PIPE_NOP, PIPE_NONE, {&ON_PIPE}},
    {0xffe00000, 0x41200000, "ENDLOOP", OP_ENDLOOP, FC},
    {0xffe00000, 0x41600000, "END", OP_END, FC},
    OPAQUE(0xffe00000, 0x41800000, "BREAK", FC),
    {0xffe00000, 0x41a00000, "ADRP", OP_ADRP, FC, {&PAGE_REGISTER, &PAGES}},
    {0xfff00000, 0x41c00000, "DSB", OP_DSB, FC, {&SCOPE}, REPORTED},
    HARDWARE_FLAG(0x41e00040, "HSET_FLAG", OP_SET_FLAG, &LOW_XT),
    HARDWARE_FLAG(0x41e00060, "HWAIT_FLAG", OP_WAIT_FLAG, &LOW_XT),
    {0},
};

// On every chip but the 950 and the 310B.
const Row FLOW_A2_ROWS[] = {
    {0xffe20000, 0x40000000, "JUMP", OP_JUMP, FC, {&TARGET}},
    {0xffe20000, 0x40020000, "JUMP", OP_JUMP, FC, {&DISTANCE}, TARGET_IN_REGISTER},
    BRANCH(0x40200000, "JUMPC", OP_JUMPC),
    FAR_BRANCH(0x40220000, "JUMPC", OP_JUMPC),
    BRANCH(0x40400000, "CALL", OP_CALL),
    FAR_BRANCH(0x40420000, "CALL", OP_CALL),
    JUMPCMP(0x48000000, "JUMPCMP", &RIGHT_CONSTANT, &NEAR_TARGET, 0),
    JUMPCMP(0x48010000, "JUMPCMP", &RIGHT, &NEAR_TARGET, 0),
    JUMPCMP(0x48020000, "JUMPCMP", &RIGHT_CONSTANT, &NEAR_DISTANCE, TARGET_IN_REGISTER),
    JUMPCMP(0x48030000, "JUMPCMP", &RIGHT, &NEAR_DISTANCE, TARGET_IN_REGISTER),
    {0xffffffff, 0x40820000, "LOOP", OP_LOOP, FC},
    OPAQUE(0xffe00000, 0x40800000, "LOOP", FC),
    FLAG_ROW(0x40a00000, "SET_FLAG", OP_SET_FLAG, &EVENT),
    FLAG_ROW(0x40c00000, "WAIT_FLAG", OP_WAIT_FLAG, &EVENT),
    HARDWARE_FLAG(0x41e00000, "HSET_FLAG", OP_SET_FLAG, &SHORT_EVENT),
    HARDWARE_FLAG(0x41e00020, "HWAIT_FLAG", OP_WAIT_FLAG, &SHORT_EVENT),
    {0xfff00000, 0x41f00000, "SET_CROSS_CORE", OP_SET_CROSS_CORE, PIPE_NONE, {&ON_PIPE, &XT}},
    {0xfffc0000, 0x41e40000, "WAIT_FLAG_DEV", OP_WAIT_CROSS_CORE, FC, {&LOW_XT}, REPORTED},
    {0xfffc0000, 0x41ec0000, "WAIT_FLAG_DEVI", OP_WAIT_CROSS_CORE, FC, {&FLAG}},
    OPAQUE(0xfffc0000, 0x404c0000, "BAR_SET", FC),
    OPAQUE(0xfffc0000, 0x40500000, "BAR_WAIT", FC),
    {0},
};
// clang-format on
