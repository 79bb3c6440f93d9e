// Whole tensors: drawing them at random, and holding one against another.
#pragma once

#include "tensor/array.h"

// From `low` up to but not including `high`, though a float may round to it.
typedef struct {
    double low, high;
} DrawnRange;

DrawnRange usual_range(DataType type);
// The same for the same seed and name, on every host. The type must be one that values/numbers.h knows.
Bytes array_drawn(Arena *arena, const Tensor *tensor, DrawnRange range, uint64_t seed);
uint64_t array_element(const uint8_t *bytes, DataType type, uint64_t index);

// |got - expected| may be atol + rtol * |expected|. Integers must be equal, and NaN matches NaN.
typedef struct {
    double rtol, atol;
} Tolerance;

// That of torch.testing.
Tolerance usual_tolerance(DataType type);
bool element_is_close(uint64_t got, DataType type, uint64_t expected, DataType expected_type,
                      Tolerance tolerance);

typedef struct {
    uint64_t elements;
    uint64_t different; // in any bit, or in value if the types differ
    uint64_t wrong;     // beyond the tolerance
    // The furthest off of the wrong ones, or else of the different ones.
    uint64_t worst;
    double got, expected;
} Mismatch;

Mismatch arrays_compare(const uint8_t *got, DataType type, const uint8_t *expected, DataType expected_type,
                        uint64_t elements, Tolerance tolerance);
