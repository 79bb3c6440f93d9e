// What a buffer holds, and what it is to its kernel. Whatever is not known is zero.
#pragma once

#include "base/json.h"
#include "tensor/data_type.h"

enum { MAX_DIMENSIONS = 12 };

typedef struct {
    uint32_t rank;                 // 0 where no shape is known; one element is [1]
    int64_t sizes[MAX_DIMENSIONS]; // a negative one is the vendor's "unknown"; those past the rank are 0
} Shape;

typedef enum { ROLE_UNKNOWN, ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT, ROLE_WORKSPACE } TensorRole;

// An inferred shape is the answer of an operator's InferShape, which is often wrong.
typedef enum { SHAPE_GIVEN, SHAPE_INFERRED, SHAPE_ASSUMED } ShapeSource;

typedef struct {
    const char *name;
    Shape shape;
    DataType type;
    TensorRole role;
    uint64_t address; // in global memory, once a run has placed it
    ShapeSource shape_source;
} Tensor;

// "8x2048"
const char *shape_text(Arena *arena, const Shape *shape);
// False unless it is a list of whole numbers that a Shape has room for.
bool shape_from_json(const cJSON *list, Shape *shape);
// False if there is none, or a size is the vendor's "unknown".
bool shape_is_fixed(const Shape *shape);
// Whether its type and shape tell which element a byte belongs to. `tensor` may be NULL.
bool tensor_has_indexes(const Tensor *tensor);

// False unless its type and shape are known, and a chip could hold it.
bool tensor_size(const Tensor *tensor, uint64_t *bytes);
// By its role, or if it has none, by its name.
bool tensor_is_workspace(const Tensor *tensor);
// NULL for ROLE_UNKNOWN.
const char *role_name(TensorRole role);

// "dtype", "shape" and "role" (docs/launch.md). What is absent stays as it is.
void tensor_read_members(Arena *arena, const char *where, const cJSON *object, Tensor *tensor);
// The same, where the shape may also be text as people type it.
void tensor_read_edit(Arena *arena, const char *where, const cJSON *object, Tensor *tensor);
void tensor_write_members(const Tensor *tensor, Json object);
