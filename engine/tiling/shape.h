// Tensor shapes and element types, as people write them.
#pragma once

#include "chip/units.h"
#include "tiling/expression.h"

enum { MOST_DIMENSIONS = 12 };

typedef struct {
    uint32_t rank;
    int64_t sizes[MOST_DIMENSIONS]; // -1 is the vendor's "unknown"; those past the rank are 0
} Shape;

// 32x1, 32 × 1, [32, 1], (32, 1) or 32,1; each size is an expression.
Shape shape_read(Scanner *scanner);
// The same, when the shape is the whole text.
Shape shape_from_text(Arena *arena, const char *where, const char *text, Terms terms);
bool shape_starts(const Scanner *scanner);
const char *shape_text(Arena *arena, const Shape *shape);
// As the vendor counts: 0 with no dimensions, and -1 if one is unknown.
Figure shape_elements(const Shape *shape);
// 0 with no dimensions.
int64_t shape_last(const Shape *shape);
// The same elements in `rank` dimensions: ones are put in front, or the first dimensions are merged.
Shape shape_with_rank(const Shape *shape, uint32_t rank);

typedef enum {
    TYPE_HALF,
    TYPE_FLOAT,
    TYPE_BF16,
    TYPE_INT8,
    TYPE_UINT8,
    TYPE_INT16,
    TYPE_UINT16,
    TYPE_INT32,
    TYPE_UINT32,
    TYPE_INT64,
    TYPE_UINT64,
    TYPE_BOOL,
    TYPE_FP8,
    TYPE_INT4,
    TYPE_FP4_E2M1,
    TYPE_FP4_E1M2,
    TYPE_DOUBLE,
    TYPE_COUNT // also: no type
} DataType;

// Knows the spellings of Ascend C, the graph engine and PyTorch. TYPE_COUNT if there is none.
DataType type_find(const char *name);
DataType type_require(Arena *arena, const char *where, const char *name);
const char *type_name(DataType type);
uint32_t type_bits(DataType type);
bool type_is_integer(DataType type);
