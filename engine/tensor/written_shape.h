// Shapes as people write them, and as the vendor's calculators count them.
#pragma once

#include "tensor/expression.h"
#include "tensor/tensor.h"

// A size as it was written, such as "align(N, 16)".
typedef struct {
    const char *text;
    bool has_variable;
} Formula;

typedef struct {
    Shape shape;
    Formula formulas[MAX_DIMENSIONS];
    const char *buffer; // the buffer of a plan whose shape it is, or NULL
} WrittenShape;

// 32x1, 32 × 1, [32, 1], (32, 1) or 32,1; each size is an expression.
WrittenShape *shape_read(Scanner *scanner);
// The same, when nothing may follow it.
WrittenShape *shape_read_to_end(Scanner *scanner);
void shape_add_size(WrittenShape *shape, int64_t size, Formula formula);
// Adds the product of the sizes of `source` from `first` to before `end`, which is 1 if there are none.
void shape_add_product(Arena *arena, WrittenShape *shape, const WrittenShape *source, uint32_t first,
                       uint32_t end);
uint32_t shape_varying_sizes(const WrittenShape *shape);
bool shape_starts(const Scanner *scanner);
// As the vendor counts: 0 with no dimensions, and -1 if one is unknown.
Figure shape_elements(const Shape *shape);
// 0 with no dimensions.
int64_t shape_last(const Shape *shape);
// The same elements in `rank` dimensions: ones are put in front, or the first dimensions are merged.
Shape shape_with_rank(const Shape *shape, uint32_t rank);
