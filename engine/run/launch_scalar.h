// The types that a number in a launch can have, and its text. A value is its bit pattern.
#pragma once

#include "base/json.h"

typedef enum {
    SCALAR_U8,
    SCALAR_I8,
    SCALAR_U16,
    SCALAR_I16,
    SCALAR_U32,
    SCALAR_I32,
    SCALAR_U64,
    SCALAR_I64,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_TYPES
} ScalarType;

// "u32"
const char *scalar_name(ScalarType type);
// SCALAR_TYPES if there is none.
ScalarType scalar_find(const char *name);
unsigned scalar_bytes(ScalarType type);
// The widest that fits in so many bytes.
ScalarType scalar_unsigned(unsigned bytes);

static inline bool scalar_is_float(ScalarType type) {
    return type == SCALAR_F32 || type == SCALAR_F64;
}

// From a number, or a string that holds one. Fails if it does not fit, and calls it `what`.
uint64_t scalar_from_json(Arena *arena, const char *what, const cJSON *item, ScalarType type);
// The shortest text that reads back as the same value.
const char *scalar_text(Arena *arena, uint64_t value, ScalarType type);
double scalar_number(uint64_t value, ScalarType type);
