// A tensor's elements, little-endian and in C order, and NumPy's .npy files of them.
#pragma once

#include "base/bytes.h"
#include "tensor/tensor.h"

typedef struct {
    Tensor tensor; // named after its file. Raw bytes have no type or shape.
    Bytes bytes;
} Array;

// UINT64_MAX if there are more than any memory holds.
uint64_t shape_element_count(const Shape *shape);
// Likewise for a chip; 0 without a type and a shape.
uint64_t tensor_byte_count(const Tensor *tensor);
// The index of an element along each axis. `element` must be below their count.
void shape_index_of(const Shape *shape, uint64_t element, int64_t index[MAX_DIMENSIONS]);

// A .npy file, or else raw bytes.
const Array *array_of_file(Arena *arena, const char *name, Bytes bytes);

bool npy_is_start_of(Bytes bytes);
// Borrows the bytes, unless they are in Fortran's order or big-endian. Nothing in the file is evaluated.
Array npy_read(Arena *arena, const char *name, Bytes bytes);
// What comes before the elements. Types that NumPy lacks are written as unsigned integers of their size.
Bytes npy_header(Arena *arena, const Tensor *tensor);
