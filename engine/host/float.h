// IEEE 754 numbers of 2, 4 or 8 bytes (`size`), as bits. Every result is exact or rounded once, to nearest
// even, so it is the same on every machine. Which NaN an operation gives is for each processor to say.
//
// To add, subtract, multiply, divide or take a root, do it on the values and round with host_float_bits: a
// double has enough digits that rounding twice changes nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The first four are in AArch64's order. x86-64 swaps up and down.
typedef enum {
    HOST_ROUND_EVEN,
    HOST_ROUND_UP,
    HOST_ROUND_DOWN,
    HOST_ROUND_TO_ZERO,
    HOST_ROUND_AWAY, // to nearest, and a tie away from zero
} HostRounding;

static inline unsigned host_float_fraction_bits(unsigned size) {
    return size == 8 ? 52 : size == 4 ? 23 : 10;
}

static inline uint64_t host_float_sign(unsigned size) {
    return (uint64_t)1 << (8 * size - 1);
}

static inline uint64_t host_float_infinity(unsigned size) {
    return host_float_sign(size) - ((uint64_t)1 << host_float_fraction_bits(size));
}

static inline uint64_t host_float_quiet_bit(unsigned size) {
    return (uint64_t)1 << (host_float_fraction_bits(size) - 1);
}

static inline bool host_float_is_nan(uint64_t number, unsigned size) {
    return (number & (host_float_sign(size) - 1)) > host_float_infinity(size);
}

static inline bool host_float_is_signalling(uint64_t number, unsigned size) {
    return host_float_is_nan(number, size) && !(number & host_float_quiet_bit(size));
}

// Bits above the number are ignored. A NaN's sign and payload are not kept.
double host_float_value(uint64_t number, unsigned size);
// Any NaN becomes the positive quiet one with no payload: AArch64's default, and x86-64's but for the sign.
uint64_t host_float_bits(double value, unsigned size);
// A NaN is made quiet, and keeps its sign and the top of its payload.
uint64_t host_float_convert(uint64_t number, unsigned from_size, unsigned to_size);
// integer / 2^fraction_bits
uint64_t host_float_from_integer(uint64_t integer, bool is_signed, unsigned fraction_bits, unsigned size);
// To a whole number.
double host_float_round(double value, HostRounding rounding);
// a * b + c, of values that have this size.
uint64_t host_float_fused(double a, double b, double c, unsigned size);
