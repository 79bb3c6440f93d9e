// What the Advanced SIMD classes share. A scalar class is its vector class with bit 28 set, and has one lane.
#pragma once

#include "host/aarch64/instruction.h"

// A set of element sizes is their sum.
enum { LANES_B = 1, LANES_H = 2, LANES_S = 4, LANES_D = 8 };
enum { LANES_HS = 6, LANES_BHS = 7, LANES_SD = 12, LANES_ANY = 15 };

static inline bool field_q(uint32_t word) {
    return word_bit(word, 30);
}

static inline bool field_u(uint32_t word) {
    return word_bit(word, 29);
}

static inline bool a64_is_scalar(uint32_t word) {
    return word_bit(word, 28);
}

static inline unsigned field_lane_size(uint32_t word) {
    return 1 << bits(word, 23, 22);
}

// Of floating-point lanes.
static inline unsigned field_float_size(uint32_t word) {
    return word_bit(word, 22) ? 8 : 4;
}

static inline unsigned a64_lane_count(uint32_t word, unsigned size) {
    return a64_is_scalar(word) ? 1 : (field_q(word) ? 16 : 8) / size;
}

// A vector of one 64-bit lane is reserved.
static inline bool a64_size_fits(uint32_t word, unsigned size, unsigned vector_sizes, unsigned scalar_sizes) {
    return a64_is_scalar(word) ? size & scalar_sizes : (size & vector_sizes) && (size < 8 || field_q(word));
}

static inline bool write_vd(HostCpu *cpu, uint32_t word, HostVector result) {
    cpu->v[field_rd(word)] = (HostVector){result.low, field_q(word) ? result.high : 0};
    return true;
}

static inline HostVector a64_broadcast(uint64_t element, unsigned size) {
    uint64_t half = a64_replicate(element, 8 * size);
    return (HostVector){half, half};
}

// The forms that widen or narrow use the upper half of the narrow vector if Q is set.
static inline HostVector a64_narrow_source(uint32_t word, HostVector vector) {
    return (HostVector){field_q(word) && !a64_is_scalar(word) ? vector.high : vector.low};
}

static inline bool write_vd_narrow(HostCpu *cpu, uint32_t word, HostVector result) {
    HostVector *vd = &cpu->v[field_rd(word)];
    *vd = field_q(word) && !a64_is_scalar(word) ? (HostVector){vd->low, result.low} : result;
    return true;
}

static inline unsigned a64_wide_lane_count(uint32_t word, unsigned narrow_size) {
    return a64_is_scalar(word) ? 1 : 8 / narrow_size;
}

static inline uint64_t a64_extended_lane(HostVector vector, unsigned index, unsigned size, bool is_signed) {
    return a64_extend(a64_lane(vector, index, size), 8 * size, is_signed);
}

// The even (`part` 0) or odd lanes of `first`, and then those of `second`. Each has `count` lanes.
HostVector a64_unzip(HostVector first, HostVector second, unsigned part, unsigned size, unsigned count);
// SSHLL, USHLL and SHLL, from lanes of `size`.
bool a64_shift_left_long(HostCpu *cpu, uint32_t word, unsigned size, unsigned amount);
