// A decoded instruction. Fields are put in one form, so that execution never looks at an encoding again.
// Parameters of pipe work live in registers; trace/ reads those, with a few bits of `word`.
#pragma once

#include "chip/chip.h"

typedef enum {
    OP_UNKNOWN, // no row matches, or the slot is filler or the tail of a longer instruction
    OP_OPAQUE,  // has a name and a pipe, but its fields or effect are not established

    // Xd = Xn op Xm, or Xn op `immediate` with HAS_IMMEDIATE. `type` is an ArithmeticType.
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_MADD,
    OP_DIV,
    OP_REM,
    OP_MAX,
    OP_MIN,
    OP_SEL,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_CMP,
    OP_CMPN, // `variant` is a Condition
    OP_SHL,
    OP_SHR, // Xd shifted in place, by Xn or `immediate`

    // Xd = op Xn
    OP_SQRT,
    OP_NEG,
    OP_ABS,
    OP_NOT,
    OP_CLZ,
    OP_SFLBITS,
    OP_MOV,
    OP_SBCNT,
    OP_SFF,
    OP_SBITSET, // `variant` is the bit's value
    OP_CONV,    // `variant` is bits [4:0]
    OP_SIGNEXT,
    OP_ZEROEXT, // from 1 << `type` bytes

    OP_MOV_IMMEDIATE, // Xd = `immediate`; also MOVX8, already multiplied
    OP_INSERT,        // `variant` bits of Xn or `immediate` go into Xd at bit `offset`; also MOVK
    OP_READ_SPECIAL,  // Xd = special register `offset`
    OP_WRITE_SPECIAL, // special register `offset` = Xn or `immediate`; `pipe` is the one it goes through
    OP_ADRP,          // `immediate` counts pages, signed

    // 1 << `type` bytes at Xn + `offset`, or at Xn + Xm * size with IS_INDEXED.
    OP_LOAD,
    OP_STORE, // of Xd; a store with HAS_IMMEDIATE writes `immediate`, signed (STI)
    OP_LOAD_PAIR,
    OP_STORE_PAIR, // of Xd, then Xm
    OP_HINT,       // preloads: no effect but on time

    // The target is `offset` words from the instruction, or register Xt words with TARGET_IN_REGISTER.
    OP_JUMP,
    OP_JUMPC,
    OP_CALL,
    OP_JUMPCMP, // taken if Xn `variant` Xm, or Xn `variant` `immediate`
    OP_JUMPR,
    OP_CALLR, // to the address in Xn
    OP_RET,
    OP_LOOP,
    OP_ENDLOOP,
    OP_NOP,
    OP_END,
    OP_TRAP,
    OP_DCCI, // the line at Xn, or every line if `variant` is 1
    OP_DSB,

    // The number is in Xt, or is `immediate` with HAS_IMMEDIATE.
    OP_SET_FLAG,
    OP_WAIT_FLAG, // `type` is the producing Pipe, `variant` the consuming one; also HSET, HWAIT
    OP_SET_CROSS_CORE,
    OP_WAIT_CROSS_CORE,
    OP_GET_BUFFER,
    OP_RELEASE_BUFFER, // 950; `variant` is the mode
    OP_SET_IN_GROUP,
    OP_WAIT_IN_GROUP, // 950
    OP_BARRIER,
    OP_PIPE_NOP,

    // Transfers: `type` is the source Space, `variant` the destination.
    OP_COPY,
    OP_COPY_ALIGNED,
    OP_COPY_ND2NZ,
    OP_LOAD_2D,
    OP_LOAD_2D_TRANSPOSE,
    OP_LOAD_3D,
    OP_FILL,
    OP_FIXPIPE,
    OP_MMAD, // `type` is the sheet's type code

    // For all vector work Xt is the control register, wherever the encoding keeps it.
    OP_VECTOR,      // `variant` is a VectorForm
    OP_SET_MASK,    // from Xn; `variant` is 1 for the high half
    OP_SET_ADDRESS, // MOVEVA: Xn and Xm into address register `type`, from entry `variant`

    OP_PUSH_PARAMETERS, // 950: Xd, Xn, Xm, Xt
    // 950: at the address in Xn with TARGET_IN_REGISTER, else `offset` words away. `immediate` is the
    // body's length in words, and `variant` is 1 for SIMT.
    OP_VECTOR_FUNCTION,
    OP_IN_FUNCTION, // any instruction of a SIMD or SIMT body
    OPERATION_COUNT
} Operation;

typedef enum { TYPE_S64, TYPE_U64, TYPE_F32, TYPE_B64 } ArithmeticType;
typedef enum { CONDITION_EQ, CONDITION_NE, CONDITION_LT, CONDITION_GT, CONDITION_GE, CONDITION_LE } Condition;

// Vector instructions of one form have the same operands and footprint.
typedef enum {
    FORM_OTHER,          // footprint not established
    FORM_TWO_SOURCES,    // VADD
    FORM_ACCUMULATE_TWO, // VMLA, VMADD: also read the destination
    FORM_ONE_SOURCE,     // VABS, and VMULS with its scalar in Xm
    FORM_AXPY,
    FORM_CONVERT,
    FORM_DUPLICATE,
    FORM_COPY,
    FORM_BROADCAST,
    FORM_COMPARE,         // VCMP: into the compare mask
    FORM_COMPARE_VECTORS, // VCMPV
    FORM_COMPARE_SCALAR,  // VCMPVS, with the s32 form that the vendor's table calls VCMP
    FORM_LOAD_MASK,
    FORM_STORE_MASK, // VMOVMASK; the address is in Xd for both
    FORM_SELECT,
    FORM_GATHER,
    FORM_GATHER_BLOCKS,
    FORM_COMPRESS, // the last is VREDUCEV2
    FORM_TRANSPOSE,
    FORM_SCATTER_TRANSPOSE, // the last is VNCHWCONV
    FORM_SORT,
    FORM_MERGE, // VBS32, VMS4v2
    FORM_REDUCE_SUM,
    FORM_REDUCE_EXTREME,
    FORM_REDUCE_BLOCKS,
    FORM_REDUCE_PAIRS,
    FORM_COUNT
} VectorForm;

enum {
    HAS_IMMEDIATE = 1,
    IS_INDEXED = 2,
    IS_POST_INDEXED = 4, // the access is at Xn, and then Xn grows by the offset
    TARGET_IN_REGISTER = 8,
    SIGN_EXTENDS = 16,
};

enum { REGISTER_COUNT = 32, STACK_POINTER = 30, LINK_REGISTER = 31 };

typedef struct {
    uint32_t word;          // the first, if it is longer
    uint32_t reads, writes; // a bit for each X register
    int32_t immediate, offset;
    uint16_t row;   // in the family's table
    uint8_t length; // in bytes; 0 for filler and for the tail of a longer instruction
    uint8_t operation, pipe, type, variant, flags;
    uint8_t d, n, m, t; // 0 where the instruction has no such register
} Instruction;
