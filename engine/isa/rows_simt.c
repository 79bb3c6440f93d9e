// The body of a SIMT function. Only names are established, and the first word decides them.
#include "isa/fields.h"

// clang-format off
static const Field TARGET = {"target", FIELD_TARGET, ROLE_NONE, 0, {AT(63, 32)}, INFERRED};

#define SHORT(mask, value, name) {mask, value, name, OP_IN_FUNCTION, PIPE_VECTOR, .length = 8}
#define LONG(mask, value, name) {mask, value, name, OP_IN_FUNCTION, PIPE_VECTOR, .length = 16}

const Row SIMT_ROWS[] = {
    SHORT(0x3ffe0001, 0x009e0000, "MOV"),            SHORT(0x3ffe0001, 0x019e0000, "SEL"),
    SHORT(0x3ffe0001, 0x029e0000, "S2R"),            SHORT(0x3ffe0001, 0x039e0000, "P2R"),
    SHORT(0x3ffe0001, 0x049e0000, "R2P"),            SHORT(0x3ffe0001, 0x059e0000, "CLZ"),
    SHORT(0x3ffe0001, 0x069e0000, "PopC"),           SHORT(0x3ffe0001, 0x079e0000, "BREV"),
    SHORT(0x3ffe0001, 0x089e0000, "S2RL"),           SHORT(0x3ffe0001, 0x00260000, "START_DVG"),
    SHORT(0x3ffe0001, 0x00a60000, "END_DVG"),
    {0x3ffe0001, 0x01260000, "BRANCH", OP_IN_FUNCTION, PIPE_VECTOR, {&TARGET}, .length = 8},
    SHORT(0x3ffe0001, 0x01a60000, "BRANCH_IND"),     SHORT(0x3ffe0001, 0x02260000, "CALL"),
    SHORT(0x3ffe0001, 0x06260000, "RET"),            SHORT(0x3ffe0001, 0x06a60000, "END"),
    SHORT(0x3ffe0001, 0x07260000, "CALL_IND"),       SHORT(0x3ffe0001, 0x00360000, "VOTE"),
    SHORT(0x3ffe0001, 0x00b60000, "VOTE.ballot"),    SHORT(0x3ffe0001, 0x01360000, "SHFL"),
    SHORT(0x3ffe0001, 0x01b60000, "REDUX"),          SHORT(0x3ffe0001, 0x002e0000, "Nop"),
    SHORT(0x3ffe0001, 0x00ae0000, "BAR.THREAD_BLOCK"), SHORT(0x3ffe0001, 0x012e0000, "JOIN"),
    SHORT(0x3ffe0001, 0x01ae0000, "MEMBAR"),         SHORT(0x1ffe0001, 0x020e0000, "IMNMX"),
    SHORT(0x1ffe0001, 0x060e0000, "LEA"),            SHORT(0x1ffe0001, 0x0a0e0000, "LEA.HI.X"),
    SHORT(0x1ffe0001, 0x0e0e0000, "SHF"),            SHORT(0x1ffe0001, 0x120e0000, "SHFI"),
    SHORT(0x1ffe0001, 0x160e0000, "IDIV"),           SHORT(0x1ffe0001, 0x1a0e0000, "PLop3"),
    SHORT(0x07fe0001, 0x001e0000, "PRmT"),           SHORT(0x03fe0001, 0x00120000, "FMUL"),
    SHORT(0x03fe0001, 0x001a0000, "FADD"),           SHORT(0x03fe0001, 0x002a0000, "FMNMX"),
    SHORT(0x03fe0001, 0x00320000, "F2I"),            SHORT(0x03fe0001, 0x003a0000, "I2F"),
    SHORT(0x03fe0001, 0x004a0000, "F2F"),            SHORT(0x03fe0001, 0x00520000, "MUFU"),
    SHORT(0x03fe0001, 0x005a0000, "FDIV"),           SHORT(0x03fe0001, 0x006a0000, "FEXPDIF"),
    SHORT(0x03fe0001, 0x00720000, "FMULSCVT"),       SHORT(0x03fe0001, 0x02860000, "IMUL"),
    SHORT(0x03fe0001, 0x000e0000, "IADD"),           SHORT(0x03fe0001, 0x008e0000, "IADD.X"),
    SHORT(0x03fe0001, 0x018e0000, "ISETP"),          SHORT(0x1c3e0001, 0x1c0c0000, "STG"),
    SHORT(0x1c3e0001, 0x1c100000, "STS"),            SHORT(0x1c3e0001, 0x1c140000, "STK"),
    SHORT(0x1c3e0001, 0x1c1c0000, "DCCI"),           SHORT(0x1c3e0001, 0x1c240000, "ST"),
    SHORT(0x1c3e0001, 0x1c180000, "RED"),            SHORT(0x00fe0001, 0x00060000, "IMAD"),
    SHORT(0x00fe0001, 0x00160000, "MOVI"),           SHORT(0x007e0001, 0x000a0000, "FSETP"),
    SHORT(0x003e0001, 0x00000000, "LDG"),            SHORT(0x003e0001, 0x00040000, "LDS"),
    SHORT(0x003e0001, 0x00080000, "LDK"),            SHORT(0x003e0001, 0x00200000, "LD"),
    SHORT(0x001e0001, 0x00020000, "FFMA"),
    LONG(0x3ffe0001, 0x05260001, "CALLI"),           LONG(0x1ffe0001, 0x020e0001, "IMNMX.i"),
    LONG(0x1ffe0001, 0x160e0001, "IDIV.i"),          LONG(0x07fe0001, 0x028e0001, "Lop3"),
    LONG(0x07fe0001, 0x068e0001, "Lop3.i"),          LONG(0x03fe0001, 0x00120001, "FMUL.i"),
    LONG(0x03fe0001, 0x001a0001, "FADD.i"),          LONG(0x03fe0001, 0x002a0001, "FMNMX.i"),
    LONG(0x03fe0001, 0x005a0001, "FDIV.i"),          LONG(0x03fe0001, 0x00860001, "IMAD.X"),
    LONG(0x03fe0001, 0x01860001, "IMAD.X.i"),        LONG(0x03fe0001, 0x02860001, "IMUL.i"),
    LONG(0x03fe0001, 0x000e0001, "IADD.i"),          LONG(0x03fe0001, 0x008e0001, "IADD.X.i"),
    LONG(0x03fe0001, 0x018e0001, "ISETP.i"),         LONG(0x00fe0001, 0x00060001, "IMAD.i"),
    LONG(0x007e0001, 0x000a0001, "FSETP.i"),         LONG(0x003e0001, 0x00000001, "ATOM"),
    LONG(0x001e0001, 0x00020001, "FFMA.i"),
    {0},
};
// clang-format on
