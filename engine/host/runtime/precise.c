#include "host/runtime/precise.h"

#include <math.h>
#include <stdbool.h>

// A number as the sum of two doubles, of which the first is that sum rounded.
typedef struct {
    double high, low;
} Wide;

static const Wide LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
// Past this, exp is zero or infinite.
static const double LARGEST_EXPONENT = 800;
enum { SERIES_TERMS = 22 };

static Wide wide(double value) {
    return (Wide){value, 0};
}

static Wide exact_sum(double a, double b) {
    double sum = a + b, of_b = sum - a;
    return (Wide){sum, (a - (sum - of_b)) + (b - of_b)};
}

// Into two of 26 bits, whose products are exact.
static Wide halves(double value) {
    double scaled = value * (0x1p27 + 1), high = scaled - (scaled - value);
    return (Wide){high, value - high};
}

static Wide plus(Wide a, Wide b) {
    Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + a.low + b.low);
}

static Wide times(Wide a, Wide b) {
    Wide x = halves(a.high), y = halves(b.high);
    double product = a.high * b.high;
    double error = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return exact_sum(product, error + (a.high * b.low + a.low * b.high));
}

static Wide over(Wide a, Wide b) {
    double first = a.high / b.high;
    return exact_sum(first, plus(a, times(b, wide(-first))).high / b.high);
}

// Of a finite positive number: 2 atanh((m - 1) / (m + 1)), for its mantissa m near 1.
static Wide logarithm(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.707) {
        mantissa *= 2;
        exponent--;
    }
    Wide ratio = over(wide(mantissa - 1), exact_sum(mantissa, 1)), square = times(ratio, ratio), sum = {0};
    for (int term = SERIES_TERMS; term >= 0; term--)
        sum = plus(times(sum, square), over(wide(2), wide(2 * term + 1)));
    return plus(times(sum, ratio), times(LN_2, wide(exponent)));
}

// For |x| up to ln 2 / 2.
static Wide small_expm1(Wide x) {
    Wide sum = {0};
    for (int term = SERIES_TERMS; term > 0; term--)
        sum = over(times(plus(sum, wide(1)), x), wide(term));
    return sum;
}

// e^x / 2^twos
static Wide scaled_exponential(Wide x, int *twos) {
    *twos = (int)floor(x.high / LN_2.high + 0.5);
    return plus(small_expm1(plus(x, times(LN_2, wide(-*twos)))), wide(1));
}

// e^(a b)
static double exponential(double a, Wide b) {
    double rough = a * b.high;
    if (!(fabs(rough) < LARGEST_EXPONENT))
        return isnan(rough) ? NAN : rough > 0 ? INFINITY : 0;
    int twos;
    double scaled = scaled_exponential(times(wide(a), b), &twos).high;
    return ldexp(scaled, twos);
}

double precise_exp(double x) {
    return exponential(x, wide(1));
}

double precise_exp2(double x) {
    return exponential(x, LN_2);
}

// For |x| below 100.
static Wide wide_expm1(double x) {
    if (fabs(x) < LN_2.high / 2)
        return small_expm1(wide(x));
    int twos;
    Wide scaled = scaled_exponential(wide(x), &twos);
    return plus(times(scaled, wide(ldexp(1, twos))), wide(-1));
}

double precise_expm1(double x) {
    return x == 0 ? x : fabs(x) < 100 ? wide_expm1(x).high : precise_exp(x) - 1;
}

double precise_tanh(double x) {
    if (x == 0 || !(fabs(x) < 40))
        return x == 0 || isnan(x) ? x : copysign(1, x);
    Wide rise = wide_expm1(2 * x);
    return over(rise, plus(rise, wide(2))).high;
}

static double logarithm_over(double x, Wide unit) {
    return x > 0 && isfinite(x) ? over(logarithm(x), unit).high : x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

double precise_log(double x) {
    return logarithm_over(x, wide(1));
}

double precise_log2(double x) {
    return logarithm_over(x, LN_2);
}

double precise_log10(double x) {
    return logarithm_over(x, logarithm(10));
}

double precise_cbrt(double x) {
    return x == 0 || !isfinite(x) ? x : copysign(exponential(1, over(logarithm(fabs(x)), wide(3))), x);
}

double precise_pow(double x, double y) {
    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y) || (x < 0 && isfinite(x) && y != floor(y)))
        return NAN;
    bool is_odd = isfinite(y) && fabs(fmod(y, 2)) == 1;
    double size = fabs(x), power = 1;
    if (size == 0 || isinf(size))
        power = (size == 0) == (y < 0) ? INFINITY : 0;
    else if (size != 1)
        power = y == 2 ? size * size : exponential(y, logarithm(size));
    return is_odd ? copysign(power, x) : power;
}
