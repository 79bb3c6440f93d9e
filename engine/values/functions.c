#include "values/functions.h"

#include "base/inlining.h"

#include <float.h>
#include <math.h>

static const double LN_2 = 0x1.62e42fefa39efp-1, LOG2_E = 0x1.71547652b82fep0;

ALWAYS_INLINE static float rounded_to_odd(double value) {
    float nearest = (float)value;
    uint32_t pattern = bits_of_float(nearest);
    float excess = (float)((fabs((double)nearest) - fabs(value)) * 0x1p60);
    return float_of_bits((pattern - (excess > 0)) | (excess > 0 || excess < 0));
}

// e^x = 2^n * e^r, with |r| at most half of ln 2. The series' error is below 2^-47.
ALWAYS_INLINE static double exponential(float number) {
    const double shifter = 0x1.8p52; // adding it leaves a whole number in the low bits
    number = number > 100.0F ? 100.0F : number;
    double x = number < -110.0F ? -110.0F : number;
    double shifted = x * LOG2_E + shifter, r = x - (shifted - shifter) * LN_2, r2 = r * r;
    double even = 1.0 / 2 + r2 * (1.0 / 24 + r2 * (1.0 / 720 + r2 * (1.0 / 40320 + r2 * (1.0 / 3628800))));
    double odd = 1.0 / 6 + r2 * (1.0 / 120 + r2 * (1.0 / 5040 + r2 * (1.0 / 362880 + r2 * (1.0 / 39916800))));
    uint64_t pattern;
    double power;
    memcpy(&pattern, &shifted, sizeof pattern);
    pattern = (pattern + 1023) << 52;
    memcpy(&power, &pattern, sizeof power);
    return (1 + (r + r2 * (even + r * odd))) * power;
}

WIDE_LOOPS static void exponentials(Float32 *restrict to, const Float32 *restrict from, size_t count,
                                    bool for_half) {
    if (for_half)
        for (size_t i = 0; i < count; i++)
            to[i] = float_settled(rounded_to_odd(exponential(from[i])));
    else
        for (size_t i = 0; i < count; i++)
            to[i] = float_settled((float)exponential(from[i]));
}

void floats_exp(Float32 *restrict to, const Float32 *restrict from, size_t count, bool for_half) {
    exponentials(to, from, count, for_half);
}

// ln x = n ln 2 + 2 artanh s, with s = (m - 1) / (m + 1) and m within a factor of root 2 from 1.
ALWAYS_INLINE static double logarithm(float number) {
    const uint32_t least_m = 0x3f3504f3;
    bool is_subnormal = number < FLT_MIN;
    uint32_t above = bits_of_float(number * (is_subnormal ? 0x1p24F : 1.0F)) - least_m;
    double n = ((int32_t)above >> 23) - (is_subnormal ? 24 : 0),
           m = float_of_bits((above & 0x7fffff) + least_m);
    double s = (m - 1) / (m + 1), t = s * s;
    double high = 1.0 / 11 + t * (1.0 / 13 + t * (1.0 / 15 + t * (1.0 / 17 + t * (1.0 / 19))));
    return n * LN_2 + 2 * (s + s * t * (1.0 / 3 + t * (1.0 / 5 + t * (1.0 / 7 + t * (1.0 / 9 + t * high)))));
}

ALWAYS_INLINE static float with_special_logarithms(float number, float usual) {
    float result = number > 0 ? usual : float_of_bits(FLOAT_NAN);
    result = number == 0 ? -INFINITY : result;
    return number == INFINITY ? INFINITY : result;
}

WIDE_LOOPS static void logarithms(Float32 *restrict to, const Float32 *restrict from, size_t count,
                                  bool for_half) {
    if (for_half)
        for (size_t i = 0; i < count; i++)
            to[i] = with_special_logarithms(from[i], rounded_to_odd(logarithm(from[i])));
    else
        for (size_t i = 0; i < count; i++)
            to[i] = with_special_logarithms(from[i], (float)logarithm(from[i]));
}

void floats_log(Float32 *restrict to, const Float32 *restrict from, size_t count, bool for_half) {
    logarithms(to, from, count, for_half);
}

// |number| = m * 2^power. Returns the middle of m's interval, of `fraction_bits`.
static double interval_middle(float number, int fraction_bits, int *power) {
    double steps = 1 << fraction_bits, m = 2 * frexp(fabs((double)number), power);
    --*power;
    return (floor(m * steps) + 0.5) / steps;
}

static float estimate(double exact, int power) {
    return (float)ldexp(floor(exact * 512 + 0.5), power - 9);
}

float float_reciprocal_estimate(Arithmetic *arithmetic, float number) {
    doubt_if(arithmetic, !isnormal(number), DOUBT_ESTIMATE);
    if (number == 0 || !isfinite(number))
        return float_settled(1 / number);
    int power;
    double m = interval_middle(number, 8, &power);
    return copysignf(estimate(1 / m, -power), number);
}

float float_inverse_root_estimate(Arithmetic *arithmetic, float number, bool for_half) {
    doubt_if(arithmetic, !isnormal(number) || number < 0, DOUBT_ESTIMATE);
    if (number == 0)
        return for_half ? 65504.0F : FLT_MAX;
    if (!isfinite(number))
        return number == INFINITY ? 0 : float_of_bits(FLOAT_NAN);
    int power;
    double m = interval_middle(number, 7, &power);
    int odd = power % 2 != 0;
    return estimate(1 / sqrt(m * (1 + odd)), -(power - odd) / 2);
}
