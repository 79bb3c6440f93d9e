// How x86-64 sets and tests its status flags. Values are zero-extended from `size` bytes.
#pragma once

#include "host/x86_64/instruction.h"

static inline void x86_set_flags(HostCpu *cpu, uint32_t which, uint32_t flags) {
    cpu->flags = (cpu->flags & ~which) | (flags & which);
}

static inline uint32_t x86_flag_if(bool condition, uint32_t flags) {
    return condition ? flags : 0;
}

static inline uint32_t x86_result_flags(uint64_t result, unsigned size) {
    return x86_flag_if(result == 0, X86_ZERO) | x86_flag_if(x86_top_bit(result, size), X86_SIGN) |
           x86_flag_if(!__builtin_parity((uint8_t)result), X86_PARITY);
}

static ALWAYS_INLINE uint64_t x86_sum(HostCpu *cpu, uint64_t a, uint64_t b, bool carry, unsigned size) {
    uint64_t sum = (a + b + carry) & x86_mask(size);
    x86_set_flags(cpu, X86_STATUS,
                  x86_result_flags(sum, size) | ((a ^ b ^ sum) & X86_ADJUST) |
                      x86_flag_if(carry ? sum <= a : sum < a, X86_CARRY) |
                      x86_flag_if(x86_top_bit((a ^ sum) & (b ^ sum), size), X86_OVERFLOW));
    return sum;
}

static ALWAYS_INLINE uint64_t x86_difference(HostCpu *cpu, uint64_t a, uint64_t b, bool borrow,
                                             unsigned size) {
    uint64_t difference = (a - b - borrow) & x86_mask(size);
    x86_set_flags(cpu, X86_STATUS,
                  x86_result_flags(difference, size) | ((a ^ b ^ difference) & X86_ADJUST) |
                      x86_flag_if(borrow ? a <= b : a < b, X86_CARRY) |
                      x86_flag_if(x86_top_bit((a ^ b) & (a ^ difference), size), X86_OVERFLOW));
    return difference;
}

// Of Jcc, SETcc and CMOVcc: bits 3 to 1 of the opcode choose a test, and bit 0 negates it.
static ALWAYS_INLINE bool x86_condition_holds(const HostCpu *cpu, const X86Instruction *instruction) {
    enum { LESS = 1 << 1 }; // in a bit that RFLAGS does not use for a flag
    static const uint16_t ANY_OF[8] = {X86_OVERFLOW, X86_CARRY,  X86_ZERO, X86_CARRY | X86_ZERO,
                                       X86_SIGN,     X86_PARITY, LESS,     LESS | X86_ZERO};
    bool is_less = !(cpu->flags & X86_SIGN) != !(cpu->flags & X86_OVERFLOW);
    uint32_t flags = (cpu->flags & X86_STATUS) | x86_flag_if(is_less, LESS);
    return ((flags & ANY_OF[bits(instruction->opcode, 3, 1)]) != 0) != (instruction->opcode & 1);
}
