// The tensors of a run with values, from what the user gave to what came out (docs/values.md).
#pragma once

#include "run/launch.h"
#include "run/values.h"
#include "values/arrays.h"

typedef enum { DATA_INPUT, DATA_OUTPUT, DATA_EXPECTED } DataUse;

typedef struct {
    DataUse use;
    const char *port;   // the name that it was given by
    uint32_t place;     // among those of that name and use
    Tensor stated;      // its type and shape, where they were stated beside it
    const Array *array; // NULL for an output, and for an input that is drawn
    bool has_range;
    DrawnRange range;
} GivenTensor;

typedef struct KernelData {
    LIST(GivenTensor) tensors;
    bool draws_all; // the inputs that have no array
    uint64_t seed;
    bool saturates;
    Tolerance tolerance; // a negative part was not given
} KernelData;

// The `place`-th of that name. For an output, what it is expected to hold comes first. NULL if there is none.
const GivenTensor *data_find(const KernelData *data, bool is_input, const char *port, uint32_t place);
// The type as which its array is read, for a buffer of that type.
DataType data_array_type(const GivenTensor *given, DataType of_buffer);
Tolerance data_tolerance(const KernelData *data, DataType type);

// What became of one area of the launch.
typedef struct {
    const GivenTensor *input, *expected;
    bool is_drawn, is_asked_for;
} BoundTensor;

typedef struct BoundData {
    const KernelData *given;
    BoundTensor *areas;
    ValuesOptions options;
} BoundData;

// Gives the launch's buffers the types, shapes and roles that they lack.
const BoundData *data_bind(Arena *arena, const KernelData *data, Launch *launch);
// An area by its name, or by that of its dynamic port. Fails if there is none.
uint32_t data_area(Arena *arena, const Launch *launch, const char *name, uint32_t place);
