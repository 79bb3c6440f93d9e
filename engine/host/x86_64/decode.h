// From bytes to an instruction, by the opcode maps of opcodes.c.
#pragma once

#include "host/x86_64/instruction.h"

// Where the encoding names an operand. REG and RM are fields of ModRM.
typedef enum {
    X86_BY_NOTHING,
    X86_BY_REG,
    X86_BY_REG_VECTOR,
    X86_BY_RM,
    X86_BY_RM_DWORD, // memory of its size, or a register of 4 bytes
    X86_BY_RM_MEMORY_ONLY,
    X86_BY_RM_VECTOR,
    X86_BY_RM_VECTOR_ONLY,
    X86_BY_OPCODE, // a register, in its low 3 bits
    X86_BY_IMMEDIATE,
    X86_BY_ABSOLUTE_ADDRESS,
    X86_ALWAYS_RAX,
    X86_ALWAYS_RCX,
    X86_ALWAYS_ONE,
} X86Method;

// An operand's size is a number of bytes, or one of these, which the prefixes decide.
enum { X86_SIZE_2_4_8 = X86_VECTOR_BYTES + 1, X86_SIZE_2_4, X86_SIZE_4_8, X86_SIZE_2_8 };

#define X86_FORM(method, size) ((method) << 8 | (size))

// What picks one of a row's `choices`.
typedef enum {
    X86_NO_CHOICE,
    X86_CHOICE_BY_NEXT_BYTE, // of 256
    X86_CHOICE_BY_PREFIX,    // none, 66, F3 or F2
    X86_CHOICE_BY_REG,       // of 8
    X86_CHOICE_BY_MOD,       // memory or a register
} X86Choice;

extern const X86Row X86_OPCODES[256];

// False if `code` ends within the instruction. One that is not known gets a row that stops the run, and the
// length that was read to tell.
bool x86_decode(Bytes code, X86Instruction *instruction);
