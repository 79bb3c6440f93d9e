// Shifts, rotations, and the tests, scans and counts of bits.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"

static unsigned shift_count(HostCpu *cpu, const X86Instruction *instruction, X86Operand count) {
    return x86_read(cpu, instruction, count) & (instruction->target.size == 8 ? 63 : 31);
}

// OF is defined for a count of 1, where it says that the sign has changed.
static uint32_t shift_flags(uint64_t before, uint64_t after, bool carry, unsigned size) {
    return x86_result_flags(after & x86_mask(size), size) | x86_flag_if(carry, X86_CARRY) |
           x86_flag_if(x86_top_bit(before ^ after, size), X86_OVERFLOW);
}

void x86_shift(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size, count = shift_count(cpu, instruction, instruction->source);
    uint64_t value = x86_read(cpu, instruction, instruction->target), result = value;
    if (count) {
        bool carry;
        if (instruction->row->operation == X86_SHL) {
            result = value << count;
            carry = x86_top_bit(value << (count - 1), size);
        } else if (instruction->row->operation == X86_SHR) {
            result = value >> count;
            carry = value >> (count - 1) & 1;
        } else {
            result = sign_extend(value, 8 * size) >> count;
            carry = sign_extend(value, 8 * size) >> (count - 1) & 1;
        }
        x86_set_flags(cpu, X86_STATUS, shift_flags(value, result, carry, size));
    }
    x86_write(cpu, instruction, instruction->target, result);
}

static uint64_t rotate_left(uint64_t value, unsigned count, unsigned width) {
    count %= width;
    return count ? value << count | value >> (width - count) : value;
}

static uint64_t rotate_through_carry(uint64_t value, bool *carry, bool is_left, unsigned count,
                                     unsigned size) {
    for (unsigned i = 0; i < count; i++) {
        uint64_t entering = *carry;
        *carry = is_left ? x86_top_bit(value, size) : value & 1;
        value = is_left ? value << 1 | entering : value >> 1 | entering << (8 * size - 1);
    }
    return value;
}

void x86_rotate(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size, width = 8 * size, operation = instruction->row->operation;
    unsigned count = shift_count(cpu, instruction, instruction->source);
    uint64_t value = x86_read(cpu, instruction, instruction->target), result;
    bool carry = cpu->flags & X86_CARRY;
    if (operation == X86_ROL) {
        result = rotate_left(value, count, width);
        carry = result & 1;
    } else if (operation == X86_ROR) {
        result = rotate_left(value, width - count % width, width);
        carry = x86_top_bit(result, size);
    } else {
        result = rotate_through_carry(value, &carry, operation == X86_RCL, count, size);
    }
    if (count)
        x86_set_flags(cpu, X86_CARRY | X86_OVERFLOW, shift_flags(value, result, carry, size));
    x86_write(cpu, instruction, instruction->target, result);
}

// The manual leaves the result undefined where the count is more than the width.
void x86_shift_double(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size, width = 8 * size;
    unsigned count = shift_count(cpu, instruction, instruction->third);
    uint64_t value = x86_read(cpu, instruction, instruction->target), result = value;
    uint64_t entering = x86_read(cpu, instruction, instruction->source);
    if (count && count <= width) {
        bool is_left = instruction->row->operation == X86_SHL;
        result = is_left ? value << count | entering >> (width - count)
                         : value >> count | entering << (width - count);
        bool carry = value >> (is_left ? width - count : count - 1) & 1;
        x86_set_flags(cpu, X86_STATUS, shift_flags(value, result, carry, size));
    }
    x86_write(cpu, instruction, instruction->target, result);
}

void x86_test_bit(HostCpu *cpu, X86Instruction *instruction) {
    X86Operand target = instruction->target;
    int64_t position = x86_read_signed(cpu, instruction, instruction->source);
    // In memory, a register's position may lie beyond the operand, on either side.
    if (target.place == X86_IN_MEMORY && instruction->source.place == X86_IN_REGISTER)
        instruction->address += (position >> 3) & -(int64_t)target.size;
    uint64_t value = x86_read(cpu, instruction, target),
             bit = (uint64_t)1 << (position & (8 * target.size - 1));
    x86_set_flags(cpu, X86_CARRY, x86_flag_if(value & bit, X86_CARRY));
    switch (instruction->row->operation) {
    case X86_BTS: x86_write(cpu, instruction, target, value | bit); break;
    case X86_BTR: x86_write(cpu, instruction, target, value & ~bit); break;
    case X86_BTC: x86_write(cpu, instruction, target, value ^ bit); break;
    default: break;
    }
}

// With no bit set, processors leave the target as it was, and compilers rely on that.
void x86_scan_bits(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->source);
    x86_set_flags(cpu, X86_STATUS, x86_flag_if(value == 0, X86_ZERO));
    if (value)
        x86_write(cpu, instruction, instruction->target,
                  instruction->row->operation == X86_FROM_LOWEST ? __builtin_ctzll(value)
                                                                 : 63 - __builtin_clzll(value));
}

void x86_count_zeros(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->source);
    int width = 8 * instruction->source.size, count = width;
    if (value)
        count = instruction->row->operation == X86_FROM_LOWEST ? __builtin_ctzll(value)
                                                               : __builtin_clzll(value) - (64 - width);
    x86_set_flags(cpu, X86_STATUS, x86_flag_if(value == 0, X86_CARRY) | x86_flag_if(count == 0, X86_ZERO));
    x86_write(cpu, instruction, instruction->target, count);
}

void x86_count_ones(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->source);
    x86_set_flags(cpu, X86_STATUS, x86_flag_if(value == 0, X86_ZERO));
    x86_write(cpu, instruction, instruction->target, __builtin_popcountll(value));
}

// BSWAP and MOVBE.
void x86_swap_bytes(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->source);
    x86_write(cpu, instruction, instruction->target,
              __builtin_bswap64(value) >> (64 - 8 * instruction->source.size));
}

void x86_crc32(HostCpu *cpu, X86Instruction *instruction) {
    const uint32_t castagnoli_reflected = 0x82f63b78;
    uint64_t rest = (uint32_t)x86_read(cpu, instruction, instruction->target) ^
                    x86_read(cpu, instruction, instruction->source);
    for (int bit = 0; bit < 8 * instruction->source.size; bit++)
        rest = rest >> 1 ^ (rest & 1 ? castagnoli_reflected : 0);
    x86_write(cpu, instruction, instruction->target, rest);
}
