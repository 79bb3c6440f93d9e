// Arithmetic and logic on the integer lanes of SSE registers.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"
#include "host/x86_64/vector.h"

// `size` is at most 4.
static int64_t saturate(int64_t value, unsigned size, bool is_signed) {
    int64_t most = x86_mask(size) >> is_signed, least = is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

static int64_t signed_part(uint64_t lane, unsigned width, unsigned index) {
    return sign_extend(lane >> width * index, width);
}

static uint64_t sum_of_byte_distances(uint64_t a, uint64_t b) {
    uint64_t sum = 0;
    for (; a || b; a >>= 8, b >>= 8)
        sum += (uint8_t)a > (uint8_t)b ? (uint8_t)(a - b) : (uint8_t)(b - a);
    return sum;
}

// The lanes are the result's, which may be made of several narrower ones.
static uint64_t combine(const X86Instruction *instruction, uint64_t a, uint64_t b) {
    unsigned size = instruction->row->lane;
    int64_t signed_a = sign_extend(a, 8 * size), signed_b = sign_extend(b, 8 * size);
    switch (instruction->row->operation) {
    case X86_PAND: return a & b;
    case X86_PANDN: return ~a & b;
    case X86_POR: return a | b;
    case X86_PXOR: return a ^ b;
    case X86_PADD: return a + b;
    case X86_PADDS: return saturate(signed_a + signed_b, size, true);
    case X86_PADDUS: return saturate(a + b, size, false);
    case X86_PSUB: return a - b;
    case X86_PSUBS: return saturate(signed_a - signed_b, size, true);
    case X86_PSUBUS: return a > b ? a - b : 0;
    case X86_PCMPEQ: return a == b ? UINT64_MAX : 0;
    case X86_PCMPGT: return signed_a > signed_b ? UINT64_MAX : 0;
    case X86_PMINS: return signed_a < signed_b ? a : b;
    case X86_PMINU: return a < b ? a : b;
    case X86_PMAXS: return signed_a > signed_b ? a : b;
    case X86_PMAXU: return a > b ? a : b;
    case X86_PAVG: return (a + b + 1) / 2;
    case X86_PABS: return signed_b < 0 ? -b : b;
    case X86_PSIGN: return signed_b < 0 ? -a : b ? a : 0;
    case X86_PMULL: return a * b;
    case X86_PMULH: return signed_a * signed_b >> 16;
    case X86_PMULHU: return a * b >> 16;
    case X86_PMULHRS: return (signed_a * signed_b + (1 << 14)) >> 15;
    case X86_PMULDQ: return sign_extend(a, 32) * sign_extend(b, 32);
    case X86_PMULUDQ: return bits(a, 31, 0) * bits(b, 31, 0);
    case X86_PMADDWD:
        return signed_part(a, 16, 0) * signed_part(b, 16, 0) + signed_part(a, 16, 1) * signed_part(b, 16, 1);
    case X86_PMADDUBSW:
        return saturate(bits(a, 7, 0) * signed_part(b, 8, 0) + bits(a, 15, 8) * signed_part(b, 8, 1), size,
                        true);
    default: return sum_of_byte_distances(a, b);
    }
}

void x86_integer_lanes(HostCpu *cpu, X86Instruction *instruction) {
    x86_combine_lanes(cpu, instruction, combine);
}

void x86_integer_pairs(HostCpu *cpu, X86Instruction *instruction) {
    x86_combine_pairs(cpu, instruction, combine);
}

static uint64_t shifted(unsigned operation, uint64_t value, uint64_t count, unsigned width) {
    if (operation == X86_SAR)
        return sign_extend(value, width) >> (count < width ? count : width - 1);
    return count >= width ? 0 : operation == X86_SHL ? value << count : value >> count;
}

// An immediate count of 128 or more is sign-extended, and so still more than any width.
void x86_shift_lanes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction);
    uint64_t count = x86_source_vector(cpu, instruction).low;
    unsigned size = instruction->row->lane;
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        x86_set_lane(target, size, i,
                     shifted(instruction->row->operation, x86_lane(*target, size, i), count, 8 * size));
}

// The row's lanes are the result's.
void x86_pack(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), a = *target,
               b = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane;
    for (unsigned i = 0; i < x86_lane_count(instruction); i++) {
        int64_t wide = sign_extend(x86_lane_of_both(a, b, 2 * size, i), 16 * size);
        x86_set_lane(target, size, i, saturate(wide, size, instruction->row->operation == X86_SIGNED));
    }
}

void x86_test_vector(HostCpu *cpu, X86Instruction *instruction) {
    HostVector a = *x86_target_vector(cpu, instruction), b = x86_source_vector(cpu, instruction);
    x86_set_flags(cpu, X86_STATUS,
                  x86_flag_if(!(a.low & b.low) && !(a.high & b.high), X86_ZERO) |
                      x86_flag_if(!(~a.low & b.low) && !(~a.high & b.high), X86_CARRY));
}

// PHMINPOSUW gives the least of eight words, and then its position.
void x86_find_minimum(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction);
    unsigned least = 0;
    for (unsigned i = 1; i < 8; i++)
        if (x86_lane(source, 2, i) < x86_lane(source, 2, least))
            least = i;
    *x86_target_vector(cpu, instruction) = (HostVector){x86_lane(source, 2, least) | least << 16, 0};
}
