// Functions of one float, from additions, multiplications and divisions alone, so that every host agrees.
#pragma once

#include "values/numbers.h"

// Computed in doubles and rounded once. With `for_half` that is to odd, so that rounding again to f16 is
// right.
void floats_exp(Float32 *restrict to, const Float32 *restrict from, size_t count, bool for_half);
void floats_log(Float32 *restrict to, const Float32 *restrict from, size_t count, bool for_half);

// The chip's estimates, of 9 significant bits.
float float_reciprocal_estimate(Arithmetic *arithmetic, float number);
float float_inverse_root_estimate(Arithmetic *arithmetic, float number, bool for_half);
