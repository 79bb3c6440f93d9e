// The inner loop of the cube. Its factors are such that a double holds each product exactly, so a fused
// multiply-add gives the same bits as two instructions, and every host the same sums.
#pragma once

#include "values/loops.h"

// sums[i][j] += left[i][k] * right[k][j] for 16 rows and 16 columns, in order of k. After each `group` of
// terms and at the end they are rounded to f32, unless that is 0. A row of `left` is `stride` long.
void products_add(Float64 *sums, const Float64 *left, size_t stride, const Float64 *right, size_t terms,
                  size_t group);
