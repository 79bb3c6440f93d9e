#include "host/aarch64/estimates.h"

#include "host/float.h"

#include <math.h>

// From 512ths, of at least a half or for a root a quarter, to 256ths. It is taken at the middle of the step.
static unsigned estimate(unsigned scaled, bool is_of_root) {
    double middle = is_of_root && scaled >= 256 ? (scaled | 1) / 512.0 : (scaled + 0.5) / 512;
    return (unsigned)round(256 / (is_of_root ? sqrt(middle) : middle));
}

uint64_t a64_float_estimate(uint64_t number, unsigned size, bool is_of_root) {
    double value = host_float_value(number, size);
    if (isnan(value))
        return number | host_float_quiet_bit(size);
    if (is_of_root && value < 0)
        return host_float_bits(NAN, size);
    if (value == 0 || isinf(value))
        return number ^ host_float_infinity(size);
    int exponent;
    double fraction = frexp(fabs(value), &exponent);
    if (is_of_root && exponent % 2) {
        fraction /= 2;
        exponent++;
    }
    double magnitude = ldexp(estimate((unsigned)(fraction * 512), is_of_root) / 256.0,
                             is_of_root ? -exponent / 2 : -exponent);
    return host_float_bits(copysign(magnitude, value), size);
}

uint64_t a64_fraction_estimate(uint64_t fraction, bool is_of_root) {
    enum { DROPPED_BITS = 23 };
    unsigned scaled = fraction >> DROPPED_BITS;
    return scaled < (is_of_root ? 128 : 256) ? UINT32_MAX
                                             : (uint64_t)estimate(scaled, is_of_root) << DROPPED_BITS;
}

uint64_t a64_exponent_estimate(uint64_t number, unsigned size) {
    if (host_float_is_nan(number, size))
        return number | host_float_quiet_bit(size);
    uint64_t field = host_float_infinity(size), least = (uint64_t)1 << host_float_fraction_bits(size);
    return (number & host_float_sign(size)) | (number & field ? ~number & field : field - least);
}
