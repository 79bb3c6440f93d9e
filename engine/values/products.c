#include "values/products.h"

#include "base/arena.h"
#include "chip/units.h"

#if defined(__x86_64__) && !defined(PIPESCOPE_SANITIZE)
#define HAS_WIDE_FORMS
#include <immintrin.h>
#endif

// Keeps the sums of `rows` rows and two vectors of columns in registers.
#define PRODUCT_LOOP(Vector, rows, spread, multiply_add, rounded)                                            \
    enum { LANES = sizeof(Vector) / sizeof(double) };                                                        \
    for (size_t row = 0; row < FRACTAL_SIDE; row += (rows)) {                                                \
        for (size_t column = 0; column < FRACTAL_SIDE; column += 2 * (size_t)LANES) {                        \
            Vector low[rows], high[rows], right_low, right_high;                                             \
            for (size_t i = 0; i < (rows); i++) {                                                            \
                memcpy(&low[i], sums + (row + i) * FRACTAL_SIDE + column, sizeof(Vector));                   \
                memcpy(&high[i], sums + (row + i) * FRACTAL_SIDE + column + LANES, sizeof(Vector));          \
            }                                                                                                \
            for (size_t k = 0; k < terms;) {                                                                 \
                for (size_t end = group ? MIN(k + group, terms) : terms; k < end; k++) {                     \
                    memcpy(&right_low, right + k * FRACTAL_SIDE + column, sizeof(Vector));                   \
                    memcpy(&right_high, right + k * FRACTAL_SIDE + column + LANES, sizeof(Vector));          \
                    for (size_t i = 0; i < (rows); i++) {                                                    \
                        Vector factor = spread(left[(row + i) * stride + k]);                                \
                        low[i] = multiply_add(factor, right_low, low[i]);                                    \
                        high[i] = multiply_add(factor, right_high, high[i]);                                 \
                    }                                                                                        \
                }                                                                                            \
                for (size_t i = 0; group && i < (rows); i++) {                                               \
                    low[i] = rounded(low[i]);                                                                \
                    high[i] = rounded(high[i]);                                                              \
                }                                                                                            \
            }                                                                                                \
            for (size_t i = 0; i < (rows); i++) {                                                            \
                memcpy(sums + (row + i) * FRACTAL_SIDE + column, &low[i], sizeof(Vector));                   \
                memcpy(sums + (row + i) * FRACTAL_SIDE + column + LANES, &high[i], sizeof(Vector));          \
            }                                                                                                \
        }                                                                                                    \
    }

#define PARAMETERS                                                                                           \
    Float64 *restrict sums, const Float64 *restrict left, size_t stride, const Float64 *restrict right,      \
        size_t terms, size_t group

typedef double Pair __attribute__((vector_size(16)));

static inline Pair pair_of(double number) {
    return (Pair){number, number};
}

static inline Pair pair_multiply_add(Pair a, Pair b, Pair sum) {
    return sum + a * b;
}

static inline Pair pair_rounded(Pair pair) {
#ifdef HAS_WIDE_FORMS
    return _mm_cvtps_pd(_mm_cvtpd_ps(pair));
#elif defined(__clang__)
    typedef float FloatPair __attribute__((vector_size(8)));
    return __builtin_convertvector(__builtin_convertvector(pair, FloatPair), Pair);
#else
    // GCC before 9 has no conversion of vectors. Through memory, no optimiser can drop the round trip.
    volatile float low = (float)pair[0], high = (float)pair[1];
    return (Pair){low, high};
#endif
}

static void add_by_pairs(PARAMETERS) {
    PRODUCT_LOOP(Pair, 4, pair_of, pair_multiply_add, pair_rounded)
}

#ifdef HAS_WIDE_FORMS
#define FOUR_ROUNDED(vector) _mm256_cvtps_pd(_mm256_cvtpd_ps(vector))
#define EIGHT_ROUNDED(vector) _mm512_cvtps_pd(_mm512_cvtpd_ps(vector))

__attribute__((target("avx2,fma"))) static void add_by_fours(PARAMETERS) {
    PRODUCT_LOOP(__m256d, 4, _mm256_set1_pd, _mm256_fmadd_pd, FOUR_ROUNDED)
}

__attribute__((target("avx512f"))) static void add_by_eights(PARAMETERS) {
    PRODUCT_LOOP(__m512d, 8, _mm512_set1_pd, _mm512_fmadd_pd, EIGHT_ROUNDED)
}
#endif

void products_add(Float64 *sums, const Float64 *left, size_t stride, const Float64 *right, size_t terms,
                  size_t group) {
#ifdef HAS_WIDE_FORMS
    if (__builtin_cpu_supports("avx512f"))
        add_by_eights(sums, left, stride, right, terms, group);
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        add_by_fours(sums, left, stride, right, terms, group);
    else
#endif
        add_by_pairs(sums, left, stride, right, terms, group);
}
