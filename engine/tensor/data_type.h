// The type of a tensor's elements, wherever it comes from: a launch, a build's description or an instruction.
#pragma once

#include "base/arena.h"

// Its bits, whether it is an integer, its name in Ascend C, its name in NumPy or PyTorch, and other names.
#define DATA_TYPES(X)                                                                                        \
    X(HALF, 16, false, "half", "float16", "fp16", "f16")                                                     \
    X(FLOAT, 32, false, "float", "float32", "fp32", "f32")                                                   \
    X(BF16, 16, false, "bf16", "bfloat16")                                                                   \
    X(INT8, 8, true, "int8", "int8", "i8", "s8")                                                             \
    X(UINT8, 8, true, "uint8", "uint8", "u8")                                                                \
    X(INT16, 16, true, "int16", "int16", "i16", "s16")                                                       \
    X(UINT16, 16, true, "uint16", "uint16", "u16")                                                           \
    X(INT32, 32, true, "int32", "int32", "i32", "s32", "int")                                                \
    X(UINT32, 32, true, "uint32", "uint32", "u32")                                                           \
    X(INT64, 64, true, "int64", "int64", "i64", "s64")                                                       \
    X(UINT64, 64, true, "uint64", "uint64", "u64")                                                           \
    X(BOOL, 8, true, "bool", "bool")                                                                         \
    X(FP8_E4M3, 8, false, "fp8", "float8_e4m3fn", "fp8_e4m3fn")                                              \
    X(FP8_E5M2, 8, false, "fp8_e5m2", "float8_e5m2")                                                         \
    X(HIFLOAT8, 8, false, "hifloat8", "hifloat8")                                                            \
    X(INT4, 4, true, "int4", "int4", "int4b", "i4", "s4")                                                    \
    X(FP4_E2M1, 4, false, "fp4_e2m1", "float4_e2m1", "fp4x2_e2m1", "fp4")                                    \
    X(FP4_E1M2, 4, false, "fp4_e1m2", "float4_e1m2", "fp4x2_e1m2")                                           \
    X(DOUBLE, 64, false, "double", "float64", "fp64", "f64")                                                 \
    X(FP8_E8M0, 8, false, "fp8_e8m0", "float8_e8m0")                                                         \
    X(COMPLEX32, 32, false, "complex32", "complex32")                                                        \
    X(COMPLEX64, 64, false, "complex64", "complex64")                                                        \
    X(COMPLEX128, 128, false, "complex128", "complex128")

#define TYPE_ENUMERATOR(name, ...) TYPE_##name,
typedef enum { TYPE_NONE, DATA_TYPES(TYPE_ENUMERATOR) TYPE_COUNT } DataType;

extern const struct DataTypeInfo {
    uint8_t bits;
    bool is_integer;
    const char *names[5];
} DATA_TYPE_INFO[TYPE_COUNT];

// TYPE_NONE if there is none.
DataType type_find(const char *name);
DataType type_require(Arena *arena, const char *where, const char *name);

// "half"
static inline const char *type_name(DataType type) {
    return DATA_TYPE_INFO[type].names[0];
}

// "float16"; NULL for TYPE_NONE.
static inline const char *type_numpy_name(DataType type) {
    return DATA_TYPE_INFO[type].names[1];
}

static inline uint32_t type_bits(DataType type) {
    return DATA_TYPE_INFO[type].bits;
}

// 0 for a type of less than a byte.
static inline uint32_t type_bytes(DataType type) {
    return type_bits(type) / 8;
}

static inline bool type_is_integer(DataType type) {
    return DATA_TYPE_INFO[type].is_integer;
}

// That of a complex number's two parts; any other type is its own.
static inline DataType type_of_parts(DataType type) {
    return type == TYPE_COMPLEX32    ? TYPE_HALF
           : type == TYPE_COMPLEX64  ? TYPE_FLOAT
           : type == TYPE_COMPLEX128 ? TYPE_DOUBLE
                                     : type;
}
