// A decoded x86-64 instruction, and the access to its operands. The reference is volume 2 of Intel's manual.
#pragma once

#include "base/inlining.h"
#include "host/cpu.h"

enum { X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSP, X86_RBP, X86_RSI, X86_RDI, X86_R8, X86_R9 };
// What else an address may have in place of a register.
enum { X86_NO_REGISTER = 16, X86_RIP };

enum {
    X86_CARRY = 1 << 0,
    X86_PARITY = 1 << 2,
    X86_ADJUST = 1 << 4,
    X86_ZERO = 1 << 6,
    X86_SIGN = 1 << 7,
    X86_DIRECTION = 1 << 10,
    X86_OVERFLOW = 1 << 11,
    X86_STATUS = X86_CARRY | X86_PARITY | X86_ADJUST | X86_ZERO | X86_SIGN | X86_OVERFLOW,
};

enum {
    X86_PREFIX_66 = 1 << 0, // operands of 16 bits, or part of the opcode
    X86_PREFIX_F3 = 1 << 1, // REP and REPE, or part of the opcode
    X86_PREFIX_F2 = 1 << 2, // REPNE, or part of the opcode
    X86_PREFIX_SHORT_ADDRESS = 1 << 3,
    X86_PREFIX_FS = 1 << 4,
    X86_PREFIX_GS = 1 << 5,
    X86_PREFIX_LOCK = 1 << 6,
};

enum { X86_MAX_LENGTH = 15, X86_VECTOR_BYTES = 16 };

typedef enum {
    X86_NOWHERE,
    X86_IN_REGISTER,
    X86_IN_HIGH_BYTE, // AH, CH, DH or BH
    X86_IN_MEMORY,
    X86_IN_IMMEDIATE,
    X86_IN_VECTOR,
} X86Place;

typedef struct {
    uint8_t place;  // X86Place
    uint8_t number; // of its register
    uint8_t size;   // in bytes
} X86Operand;

typedef struct X86Instruction X86Instruction;
typedef void X86Handler(HostCpu *cpu, X86Instruction *instruction);

// What an opcode does: one row of opcodes.c.
typedef struct X86Row {
    X86Handler *run;
    uint16_t target, source, third; // their forms (decode.h)
    uint8_t operation;              // which of those that `run` does
    uint8_t lane;                   // the bytes in an element of a vector
    uint8_t traits;
    uint8_t choice; // X86Choice. Such a row has only `choices`.
    const struct X86Row *choices;
    const char *name; // for the message, where it stops the run
} X86Row;

enum { X86_LOCKABLE = 1 << 0, X86_UNALIGNED = 1 << 1, X86_SCALAR = 1 << 2 };

struct X86Instruction {
    const X86Row *row;
    uint64_t immediate; // sign-extended
    int64_t displacement;
    X86Operand target, source, third;
    uint8_t base, index, scale; // of the operand in memory. `scale` is a shift.
    uint8_t opcode;             // its last byte
    uint8_t prefixes, length;
    bool has_address;
    // These two are set before each execution.
    uint64_t address; // of the operand in memory
    uint64_t next;    // a jump changes it
};

static inline uint64_t x86_mask(unsigned size) {
    return UINT64_MAX >> (64 - 8 * size);
}

static inline bool x86_top_bit(uint64_t value, unsigned size) {
    return value >> (8 * size - 1) & 1;
}

static inline X86Operand x86_register(unsigned number, unsigned size) {
    return (X86Operand){X86_IN_REGISTER, number, size};
}

// The address within its segment, which is what LEA gives.
static inline uint64_t x86_offset(const HostCpu *cpu, const X86Instruction *instruction) {
    uint64_t offset = instruction->displacement;
    if (instruction->base < X86_NO_REGISTER)
        offset += cpu->x[instruction->base];
    else if (instruction->base == X86_RIP)
        offset += cpu->pc + instruction->length;
    if (instruction->index != X86_NO_REGISTER)
        offset += cpu->x[instruction->index] << instruction->scale;
    return instruction->prefixes & X86_PREFIX_SHORT_ADDRESS ? (uint32_t)offset : offset;
}

static inline uint64_t x86_segment_base(const HostCpu *cpu, const X86Instruction *instruction) {
    return instruction->prefixes & X86_PREFIX_FS ? cpu->thread_pointer : 0;
}

// Zero-extended, but for an immediate. Of a vector register it gives the lowest bytes.
static ALWAYS_INLINE uint64_t x86_read(HostCpu *cpu, const X86Instruction *instruction, X86Operand operand) {
    if (operand.place == X86_IN_REGISTER)
        return cpu->x[operand.number] & x86_mask(operand.size);
    if (operand.place == X86_IN_MEMORY)
        return host_load(cpu->memory, instruction->address, operand.size);
    if (operand.place == X86_IN_IMMEDIATE)
        return instruction->immediate;
    if (operand.place == X86_IN_HIGH_BYTE)
        return (uint8_t)(cpu->x[operand.number] >> 8);
    return cpu->v[operand.number].low & x86_mask(operand.size);
}

static inline int64_t x86_read_signed(HostCpu *cpu, const X86Instruction *instruction, X86Operand operand) {
    return sign_extend(x86_read(cpu, instruction, operand), 8 * operand.size);
}

// Writing 4 bytes of a register clears the rest of it. Writing 1 or 2 does not.
static ALWAYS_INLINE void x86_write(HostCpu *cpu, const X86Instruction *instruction, X86Operand operand,
                                    uint64_t value) {
    uint64_t mask = x86_mask(operand.size), *whole = &cpu->x[operand.number];
    if (operand.place == X86_IN_REGISTER)
        *whole = (operand.size >= 4 ? 0 : *whole & ~mask) | (value & mask);
    else if (operand.place == X86_IN_MEMORY)
        host_store(cpu->memory, instruction->address, operand.size, value);
    else
        *whole = (*whole & ~(mask << 8)) | (value & mask) << 8;
}

static inline void x86_push_value(HostCpu *cpu, uint64_t value, unsigned size) {
    host_store(cpu->memory, cpu->x[X86_RSP] - size, size, value);
    cpu->x[X86_RSP] -= size;
}

static inline uint64_t x86_pop_value(HostCpu *cpu, unsigned size) {
    uint64_t value = host_load(cpu->memory, cpu->x[X86_RSP], size);
    cpu->x[X86_RSP] += size;
    return value;
}
