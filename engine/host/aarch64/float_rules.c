#include "host/aarch64/float_rules.h"

#include "host/aarch64/instruction.h"

#include <math.h>

// The first signalling NaN, made quiet, or else the first quiet one, or else 0.
static uint64_t passed_nan(const uint64_t *operands, unsigned count, unsigned size) {
    for (unsigned i = 0; i < count; i++)
        if (host_float_is_signalling(operands[i], size))
            return operands[i] | host_float_quiet_bit(size);
    for (unsigned i = 0; i < count; i++)
        if (host_float_is_nan(operands[i], size))
            return operands[i];
    return 0;
}

static bool is_quiet_nan(uint64_t number, unsigned size) {
    return host_float_is_nan(number, size) && !host_float_is_signalling(number, size);
}

static bool is_infinity_times_zero(double x, double y) {
    return (isinf(x) && y == 0) || (x == 0 && isinf(y));
}

// Of Newton's method: 2 - ab for a reciprocal, and (3 - ab) / 2 for that of a root.
static uint64_t newton_step(uint64_t a, uint64_t b, unsigned size, bool is_of_root) {
    a ^= host_float_sign(size);
    uint64_t nan = passed_nan((uint64_t[]){a, b}, 2, size);
    if (nan)
        return nan;
    double x = host_float_value(a, size), y = host_float_value(b, size), constant = is_of_root ? 1.5 : 2;
    if (is_infinity_times_zero(x, y))
        return host_float_bits(constant, size);
    if (is_of_root) // the larger is halved, which loses no digit that counts
        *(fabs(x) > fabs(y) ? &x : &y) /= 2;
    return host_float_fused(x, y, constant, size);
}

static uint64_t arithmetic(A64FloatOperation operation, uint64_t a, uint64_t b, unsigned size) {
    if (operation == A64_FMAXNM || operation == A64_FMINNM) {
        if (is_quiet_nan(a, size) && !host_float_is_nan(b, size))
            return b;
        if (is_quiet_nan(b, size) && !host_float_is_nan(a, size))
            return a;
    }
    uint64_t nan = passed_nan((uint64_t[]){a, b}, 2, size);
    if (nan)
        return nan;
    double x = host_float_value(a, size), y = host_float_value(b, size);
    switch (operation) {
    case A64_FMUL: return host_float_bits(x * y, size);
    case A64_FDIV: return host_float_bits(x / y, size);
    case A64_FADD: return host_float_bits(x + y, size);
    case A64_FSUB: return host_float_bits(x - y, size);
    // Of two zeros, the negative one is less.
    case A64_FMAX:
    case A64_FMAXNM: return x == y ? a & b : x > y ? a : b;
    default: return x == y ? a | b : x < y ? a : b;
    }
}

uint64_t a64_float_binary(A64FloatOperation operation, uint64_t a, uint64_t b, unsigned size) {
    double x = host_float_value(a, size), y = host_float_value(b, size);
    uint64_t ones = a64_truncate(UINT64_MAX, 8 * size);
    switch (operation) {
    case A64_FNMUL: return arithmetic(A64_FMUL, a, b, size) ^ host_float_sign(size);
    case A64_FABD: return arithmetic(A64_FSUB, a, b, size) & ~host_float_sign(size);
    case A64_FMULX:
        return is_infinity_times_zero(x, y) ? host_float_bits(2, size) | ((a ^ b) & host_float_sign(size))
                                            : arithmetic(A64_FMUL, a, b, size);
    case A64_FRECPS: return newton_step(a, b, size, false);
    case A64_FRSQRTS: return newton_step(a, b, size, true);
    case A64_FCMEQ: return x == y ? ones : 0;
    case A64_FCMGE: return x >= y ? ones : 0;
    case A64_FCMGT: return x > y ? ones : 0;
    case A64_FACGE: return fabs(x) >= fabs(y) ? ones : 0;
    case A64_FACGT: return fabs(x) > fabs(y) ? ones : 0;
    default: return arithmetic(operation, a, b, size);
    }
}

uint64_t a64_float_multiply_add(uint64_t addend, uint64_t a, uint64_t b, unsigned size) {
    double x = host_float_value(a, size), y = host_float_value(b, size);
    if (is_quiet_nan(addend, size) && is_infinity_times_zero(x, y))
        return host_float_bits(NAN, size);
    uint64_t nan = passed_nan((uint64_t[]){addend, a, b}, 3, size);
    return nan ? nan : host_float_fused(x, y, host_float_value(addend, size), size);
}

uint64_t a64_float_root(uint64_t number, unsigned size) {
    uint64_t nan = passed_nan(&number, 1, size);
    return nan ? nan : host_float_bits(sqrt(host_float_value(number, size)), size);
}

uint64_t a64_float_round(uint64_t number, unsigned size, HostRounding rounding) {
    uint64_t nan = passed_nan(&number, 1, size);
    return nan ? nan : host_float_bits(host_float_round(host_float_value(number, size), rounding), size);
}

uint64_t a64_float_narrow_to_odd(uint64_t number) {
    uint64_t nearest = host_float_convert(number, 8, 4);
    double exact = fabs(host_float_value(number, 8)), rounded = fabs(host_float_value(nearest, 4));
    return rounded > exact ? (nearest - 1) | 1 : rounded < exact ? nearest | 1 : nearest;
}

uint64_t a64_float_to_integer(double value, HostRounding rounding, unsigned width, bool is_signed) {
    unsigned digits = width - is_signed;
    double whole = host_float_round(value, rounding), limit = ldexp(1, (int)digits);
    if (whole >= limit)
        return a64_truncate(UINT64_MAX, digits);
    if (whole >= 0)
        return (uint64_t)whole;
    if (isnan(whole) || !is_signed)
        return 0;
    return a64_truncate((int64_t)(whole < -limit ? -limit : whole), width);
}

// A sign, an exponent of -3 to 4, and four bits of fraction.
uint64_t a64_float_expand(unsigned immediate, unsigned size) {
    int exponent = (int)sign_extend(bits(immediate, 6, 4), 3) + 1;
    double magnitude = ldexp(16 + immediate % 16, exponent - 4);
    return host_float_bits(word_bit(immediate, 7) ? -magnitude : magnitude, size);
}
