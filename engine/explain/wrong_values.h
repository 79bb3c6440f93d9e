// Which elements of a result are wrong, and what they have in common (docs/values.md).
#pragma once

#include "explain/tensor_map.h"
#include "kernel/results.h"

typedef struct {
    const ResultCheck *check;
    const uint8_t *got, *expected;
    DataType expected_type;
    uint8_t *bits; // one for each element that was compared
    uint64_t first, last;
} WrongValues;

// The check must be against an expected array, and have found some.
WrongValues wrong_values_find(Arena *arena, const KernelModel *model, const ResultCheck *check);

static inline bool element_is_wrong(const WrongValues *wrong, uint64_t element) {
    return element < wrong->check->mismatch.elements && wrong->bits[element / 8] >> element % 8 & 1;
}

// Sentences on where they lie, what wrote them and what they hold.
Strings wrong_values_pattern(Arena *arena, const KernelModel *model, const WrongValues *wrong);

typedef struct {
    uint64_t compared, wrong;
    int64_t focus; // the offset of the first wrong one
} WrongCell;

// By row.
WrongCell *wrong_values_cells(Arena *arena, const WrongValues *wrong, const TensorGrid *grid);
// A line of signs for each row of cells.
Strings wrong_values_sketch(Arena *arena, const WrongValues *wrong);
