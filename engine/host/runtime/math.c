// <math.h>. Our own libm is used only where its result is exact.
#include "host/float.h"
#include "host/runtime/precise.h"
#include "host/runtime/runtime.h"

#include <math.h>

enum { STEPS_PER_SERIES = 100 };

uint64_t give_real(HostProcess *process, double value, unsigned size) {
    process->cpu.v[0] = (HostVector){host_float_bits(value, size), 0};
    return 0;
}

// The forms for float end in f.
static unsigned real_size(const HostProcess *process) {
    return ends_with_word(process->import_name, "f") && !text_equals(process->import_name, "modf") ? 4 : 8;
}

static double next_real(HostProcess *process) {
    return real_size(process) == 4 ? next_float(process) : next_double(process);
}

static uint64_t give(HostProcess *process, double value) {
    return give_real(process, value, real_size(process));
}

static double to_even(double x) {
    return host_float_round(x, HOST_ROUND_EVEN);
}

// libms differ in which zero they choose.
static double lesser(double x, double y) {
    return isnan(x) || y < x ? y : x;
}

static double greater(double x, double y) {
    return isnan(x) || y > x ? y : x;
}

#define EACH_OF_ONE(X)                                                                                       \
    X(ceil, ceil, 0)                                                                                         \
    X(floor, floor, 0)                                                                                       \
    X(trunc, trunc, 0)                                                                                       \
    X(round, round, 0)                                                                                       \
    X(rint, to_even, 0)                                                                                      \
    X(nearbyint, to_even, 0)                                                                                 \
    X(fabs, fabs, 0)                                                                                         \
    X(sqrt, sqrt, 0)                                                                                         \
    X(cbrt, precise_cbrt, STEPS_PER_SERIES)                                                                  \
    X(exp, precise_exp, STEPS_PER_SERIES)                                                                    \
    X(exp2, precise_exp2, STEPS_PER_SERIES)                                                                  \
    X(expm1, precise_expm1, STEPS_PER_SERIES)                                                                \
    X(tanh, precise_tanh, STEPS_PER_SERIES)                                                                  \
    X(log, precise_log, STEPS_PER_SERIES)                                                                    \
    X(log2, precise_log2, STEPS_PER_SERIES)                                                                  \
    X(log10, precise_log10, STEPS_PER_SERIES)

#define EACH_OF_TWO(X)                                                                                       \
    X(fmin, lesser, 0)                                                                                       \
    X(fmax, greater, 0)                                                                                      \
    X(fmod, fmod, STEPS_PER_SERIES)                                                                          \
    X(pow, precise_pow, STEPS_PER_SERIES)

#define DEFINE_OF_ONE(name, function, steps)                                                                 \
    static uint64_t call_##name(HostProcess *process) {                                                      \
        host_count_steps(&process->cpu, steps);                                                              \
        return give(process, function(next_real(process)));                                                  \
    }

#define DEFINE_OF_TWO(name, function, steps)                                                                 \
    static uint64_t call_##name(HostProcess *process) {                                                      \
        host_count_steps(&process->cpu, steps);                                                              \
        double first = next_real(process);                                                                   \
        return give(process, function(first, next_real(process)));                                           \
    }

EACH_OF_ONE(DEFINE_OF_ONE)
EACH_OF_TWO(DEFINE_OF_TWO)

static uint64_t call_fma(HostProcess *process) {
    double a = next_real(process), b = next_real(process), c = next_real(process);
    process->cpu.v[0] = (HostVector){host_float_fused(a, b, c, real_size(process)), 0};
    return 0;
}

static uint64_t call_lround(HostProcess *process) {
    double value = next_real(process);
    value = import_name_has(process, "rint") ? to_even(value) : round(value);
    return (uint64_t)(fabs(value) < 0x1p63 ? (int64_t)value : INT64_MIN);
}

static uint64_t call_ldexp(HostProcess *process) {
    double value = next_real(process);
    return give(process, ldexp(value, (int32_t)next_integer(process)));
}

static uint64_t call_frexp(HostProcess *process) {
    int exponent = 0;
    double value = next_real(process), mantissa = isfinite(value) ? frexp(value, &exponent) : value;
    host_store(&process->memory, next_integer(process), 4, (uint32_t)exponent);
    return give(process, mantissa);
}

static uint64_t call_modf(HostProcess *process) {
    double whole, fraction = modf(next_real(process), &whole);
    unsigned size = real_size(process);
    host_store(&process->memory, next_integer(process), size, host_float_bits(whole, size));
    return give(process, fraction);
}

// clang-format off
#define BOTH_SIZES(name, call) {#name, call}, {#name "f", call},
#define ROWS(name, function, steps) BOTH_SIZES(name, call_##name)

const Import MATH_IMPORTS[] = {
    EACH_OF_ONE(ROWS)
    EACH_OF_TWO(ROWS)
    BOTH_SIZES(fma, call_fma)
    BOTH_SIZES(lround, call_lround)
    BOTH_SIZES(llround, call_lround)
    BOTH_SIZES(lrint, call_lround)
    BOTH_SIZES(llrint, call_lround)
    BOTH_SIZES(ldexp, call_ldexp)
    BOTH_SIZES(scalbn, call_ldexp)
    BOTH_SIZES(frexp, call_frexp)
    BOTH_SIZES(modf, call_modf)
    {0},
};
// clang-format on
