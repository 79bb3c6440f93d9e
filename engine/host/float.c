#include "host/float.h"

#include "base/bytes.h"

#include <math.h>
#include <string.h>

enum { HALF_FRACTION_BITS = 10, HALF_BIAS = 15, MIN_HALF_EXPONENT = -14, HALF_OVERFLOW = 65520 };

static double half_value(uint64_t number) {
    int exponent = (int)bits(number, 14, 10), fraction = (int)bits(number, 9, 0);
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, MIN_HALF_EXPONENT - HALF_FRACTION_BITS)
                                       : ldexp(fraction + 1024, exponent - HALF_BIAS - HALF_FRACTION_BITS);
    return bits(number, 15, 15) ? -magnitude : magnitude;
}

static uint64_t half_bits(double value) {
    uint64_t sign = signbit(value) ? host_float_sign(2) : 0;
    double magnitude = fabs(value);
    if (magnitude >= HALF_OVERFLOW)
        return sign | host_float_infinity(2);
    int exponent = magnitude < ldexp(1, MIN_HALF_EXPONENT) ? MIN_HALF_EXPONENT : ilogb(magnitude);
    // Its leading 1 and a carry both add to the exponent's field.
    uint64_t significand = (uint64_t)rint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent - MIN_HALF_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

double host_float_value(uint64_t number, unsigned size) {
    if (size == 2)
        return half_value(number);
    if (size == 4) {
        uint32_t narrow = (uint32_t)number;
        float single;
        memcpy(&single, &narrow, sizeof single);
        return single;
    }
    double value;
    memcpy(&value, &number, sizeof value);
    return value;
}

uint64_t host_float_bits(double value, unsigned size) {
    if (isnan(value))
        return host_float_infinity(size) | host_float_quiet_bit(size);
    if (size == 2)
        return half_bits(value);
    if (size == 4) {
        float single = (float)value;
        uint32_t narrow;
        memcpy(&narrow, &single, sizeof narrow);
        return narrow;
    }
    uint64_t number;
    memcpy(&number, &value, sizeof number);
    return number;
}

uint64_t host_float_convert(uint64_t number, unsigned from_size, unsigned to_size) {
    uint64_t result = host_float_bits(host_float_value(number, from_size), to_size);
    if (!host_float_is_nan(number, from_size))
        return result;
    uint64_t payload = number << (64 - host_float_fraction_bits(from_size));
    uint64_t sign = number & host_float_sign(from_size) ? host_float_sign(to_size) : 0;
    return sign | result | payload >> (64 - host_float_fraction_bits(to_size));
}

uint64_t host_float_from_integer(uint64_t integer, bool is_signed, unsigned fraction_bits, unsigned size) {
    bool is_negative = is_signed && (int64_t)integer < 0;
    uint64_t magnitude = is_negative ? -integer : integer;
    // What a double cannot hold becomes one sticky bit, so that only the last step rounds.
    if (size < 8 && magnitude >> 53 && bits(magnitude, 10, 0))
        magnitude = (magnitude >> 11 | 1) << 11;
    double value = ldexp((double)magnitude, -(int)fraction_bits);
    return host_float_bits(is_negative ? -value : value, size);
}

double host_float_round(double value, HostRounding rounding) {
    switch (rounding) {
    case HOST_ROUND_EVEN: return rint(value);
    case HOST_ROUND_UP: return ceil(value);
    case HOST_ROUND_DOWN: return floor(value);
    case HOST_ROUND_TO_ZERO: return trunc(value);
    default: return round(value);
    }
}

// An inexact sum gets an odd last bit, so that rounding it to fewer digits is as good as rounding the exact
// one.
static double sum_rounded_to_odd(double a, double b) {
    double sum = a + b, part_of_b = sum - a;
    double error = (a - (sum - part_of_b)) + (b - part_of_b);
    if (!isfinite(sum) || error == 0 || host_float_bits(sum, 8) & 1)
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

// Some C libraries round twice in fmaf, and lose in fma the sign of a product that underflows.
uint64_t host_float_fused(double a, double b, double c, unsigned size) {
    if (size < 8)
        return host_float_bits(sum_rounded_to_odd(a * b, c), size);
    return host_float_bits(c == 0 && a != 0 && b != 0 ? a * b : fma(a, b, c), size);
}
