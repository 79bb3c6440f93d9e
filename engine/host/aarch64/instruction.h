// What the classes of A64 instructions share: fields, registers, flags and lanes. A `size` is in bytes.
#pragma once

#include "host/cpu.h"

// Each executes one word of its class. False, with nothing changed, if it is unallocated or not interpreted.
#define CLASS(mask, value, function, name) bool function(HostCpu *cpu, uint32_t word);
#include "host/aarch64/classes.def"
#undef CLASS

enum { A64_LINK = 30, A64_SP = 31, A64_ZERO = 31, A64_WORD_BYTES = 4, A64_FLAGS_SHIFT = 28 };
enum { NZCV_V = 1, NZCV_C = 2, NZCV_Z = 4, NZCV_N = 8 };

static inline bool word_bit(uint32_t word, unsigned position) {
    return word >> position & 1;
}

// Also Rt, of loads and stores.
static inline unsigned field_rd(uint32_t word) {
    return bits(word, 4, 0);
}

static inline unsigned field_rn(uint32_t word) {
    return bits(word, 9, 5);
}

// Also Rt2.
static inline unsigned field_ra(uint32_t word) {
    return bits(word, 14, 10);
}

// Also Rs.
static inline unsigned field_rm(uint32_t word) {
    return bits(word, 20, 16);
}

// 32 for W registers, 64 for X.
static inline unsigned field_sf_width(uint32_t word) {
    return word_bit(word, 31) ? 64 : 32;
}

// `width` is 1 to 64.
static inline uint64_t a64_truncate(uint64_t value, unsigned width) {
    return bits(value, width - 1, 0);
}

// For operands where 31 is the zero register. Where it is the stack pointer, `x` is used as it is.
static inline uint64_t read_x(const HostCpu *cpu, unsigned number) {
    return number == A64_ZERO ? 0 : cpu->x[number];
}

static inline void write_x(HostCpu *cpu, unsigned number, uint64_t value) {
    if (number != A64_ZERO)
        cpu->x[number] = value;
}

// `value` has `width` bits.
static inline uint64_t a64_extend(uint64_t value, unsigned width, bool is_signed) {
    return is_signed ? (uint64_t)sign_extend(value, width) : value;
}

// Bits 15 to 13 are UXTB, UXTH, UXTW, UXTX, and the same with a sign.
static inline uint64_t a64_extended_rm(const HostCpu *cpu, uint32_t word) {
    unsigned width = 8 << bits(word, 14, 13);
    return a64_extend(a64_truncate(read_x(cpu, field_rm(word)), width), width, word_bit(word, 15));
}

static inline void write_nzcv(HostCpu *cpu, unsigned nzcv) {
    cpu->flags = nzcv << A64_FLAGS_SHIFT;
}

static inline bool a64_condition_holds(const HostCpu *cpu, unsigned condition) {
    unsigned nzcv = cpu->flags >> A64_FLAGS_SHIFT;
    bool n = nzcv & NZCV_N, z = nzcv & NZCV_Z, c = nzcv & NZCV_C, v = nzcv & NZCV_V;
    bool is_inverted = condition & 1;
    switch (condition >> 1) {
    case 0: return z != is_inverted;              // EQ, NE
    case 1: return c != is_inverted;              // HS, LO
    case 2: return n != is_inverted;              // MI, PL
    case 3: return v != is_inverted;              // VS, VC
    case 4: return (c && !z) != is_inverted;      // HI, LS
    case 5: return (n == v) != is_inverted;       // GE, LT
    case 6: return (n == v && !z) != is_inverted; // GT, LE
    default: return true;
    }
}

static inline uint64_t a64_lane(HostVector vector, unsigned index, unsigned size) {
    unsigned offset = index * size;
    return a64_truncate((offset < 8 ? vector.low : vector.high) >> (offset % 8 * 8), 8 * size);
}

static inline void a64_set_lane(HostVector *vector, unsigned index, unsigned size, uint64_t value) {
    unsigned offset = index * size, shift = offset % 8 * 8;
    uint64_t *half = offset < 8 ? &vector->low : &vector->high;
    uint64_t mask = a64_truncate(UINT64_MAX, 8 * size) << shift;
    *half = (*half & ~mask) | (value << shift & mask);
}

// Fills 64 bits with an element of `width` bits.
static inline uint64_t a64_replicate(uint64_t element, unsigned width) {
    for (; width < 64; width *= 2)
        element |= element << width;
    return element;
}

static inline unsigned a64_leading_zeros(uint64_t value, unsigned width) {
    return value ? (unsigned)__builtin_clzll(value) - (64 - width) : width;
}

// The bits after the sign that equal it.
static inline unsigned a64_leading_signs(uint64_t value, unsigned width) {
    return a64_leading_zeros(a64_truncate(value ^ value >> 1, width - 1), width - 1);
}

// Reverses the order of the parts of `part` bits within each `container` bits.
uint64_t a64_reverse(uint64_t value, unsigned part, unsigned container);
