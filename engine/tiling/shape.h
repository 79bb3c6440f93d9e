// Shapes as people write them, and as the vendor's calculators count them.
#pragma once

#include "chip/units.h"
#include "tensor/tensor.h"
#include "tiling/expression.h"

// 32x1, 32 × 1, [32, 1], (32, 1) or 32,1; each size is an expression.
Shape shape_read(Scanner *scanner);
// The same, when the shape is the whole text.
Shape shape_from_text(Arena *arena, const char *where, const char *text, Terms terms);
bool shape_starts(const Scanner *scanner);
// As the vendor counts: 0 with no dimensions, and -1 if one is unknown.
Figure shape_elements(const Shape *shape);
// 0 with no dimensions.
int64_t shape_last(const Shape *shape);
// The same elements in `rank` dimensions: ones are put in front, or the first dimensions are merged.
Shape shape_with_rank(const Shape *shape, uint32_t rank);
