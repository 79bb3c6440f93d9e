// For loops over many elements, which the compiler turns into vector instructions.
#pragma once

#include <stdint.h>
#include <string.h>

// The same bytes are seen as one type after another.
typedef float __attribute__((may_alias)) Float32;
typedef double __attribute__((may_alias)) Float64;
typedef uint16_t __attribute__((may_alias)) Bits16;
typedef uint32_t __attribute__((may_alias)) Bits32;
typedef int32_t __attribute__((may_alias)) Signed32;

// Builds a function also for wider registers, and lets the loader choose. Its results are the same.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(PIPESCOPE_SANITIZE)
#define WIDE_LOOPS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE_LOOPS
#endif

enum { FLOAT_NAN = 0x7fffffff, FLOAT_INFINITY = 0x7f800000, HALF_NAN = 0x7fff };
#define FLOAT_SIGN 0x80000000U

static inline uint32_t bits_of_float(float number) {
    uint32_t pattern;
    memcpy(&pattern, &number, sizeof pattern);
    return pattern;
}

static inline float float_of_bits(uint32_t pattern) {
    float number;
    memcpy(&number, &pattern, sizeof number);
    return number;
}

// The chip has one NaN, and hosts differ in theirs.
static inline float float_settled(float number) {
    return number == number ? number : float_of_bits(FLOAT_NAN);
}

// NaN wins, and -0 is below +0.
static inline float float_maximum(float a, float b) {
    float larger = a > b ? a : b;
    larger = a == b ? float_of_bits(bits_of_float(a) & bits_of_float(b)) : larger;
    return a == a ? larger : a;
}

static inline float float_minimum(float a, float b) {
    float smaller = a < b ? a : b;
    smaller = a == b ? float_of_bits(bits_of_float(a) | bits_of_float(b)) : smaller;
    return a == a ? smaller : a;
}

static inline float float_of_half(uint32_t half) {
    uint32_t size = half & 0x7fff;
    uint32_t normal = (size << 13) + (size >= 0x7c00 ? 224U << 23 : 112U << 23);
    uint32_t subnormal = bits_of_float((float)(int32_t)size * 0x1p-24F);
    return float_of_bits((size < 0x400 ? subnormal : normal) | (half & 0x8000) << 16);
}

// To nearest even. Adding a half puts the last bit of a subnormal at the end of an f32.
static inline uint32_t half_of_float(float number) {
    uint32_t pattern = bits_of_float(number), size = pattern & ~FLOAT_SIGN;
    uint32_t normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint32_t subnormal = bits_of_float(float_of_bits(size) + 0.5F) - bits_of_float(0.5F);
    uint32_t half = (int32_t)size < 113 << 23 ? subnormal : (int32_t)size >= 143 << 23 ? 0x7c00 : normal;
    return (int32_t)size > FLOAT_INFINITY ? HALF_NAN : half | (pattern >> 16 & 0x8000);
}
