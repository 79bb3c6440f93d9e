// Conversions between element types, rounded once. An element is the low bits of a number, or lies in an
// array with its neighbours; there one of 4 bits takes a byte.
#pragma once

#include "trace/decode/settings.h"
#include "trace/decoded_op.h"
#include "values/loops.h"

typedef enum {
#define DOUBT(name, id, sentence) DOUBT_##name,
#include "values/doubts.def"
    DOUBT_COUNT
} Doubt;

// What one operation computes under, and the doubts that it has met.
typedef struct {
    OpSettings settings;
    uint32_t doubts; // a bit for each
} Arithmetic;

static inline void doubt_if(Arithmetic *arithmetic, bool holds, Doubt doubt) {
    arithmetic->doubts |= (uint32_t)holds << doubt;
}

// Whether these functions know it: all but complex numbers, and the floats of less than 16 bits.
bool number_type_is_known(DataType type);
bool number_type_is_signed(DataType type);

static inline size_t unpacked_bytes(DataType type) {
    return MAX(type_bytes(type), 1U);
}

// From a float to its own type, it is rounded to a whole number.
uint64_t number_convert(Arithmetic *arithmetic, uint64_t element, DataType from, DataType to,
                        Rounding rounding);
// Exact, but for integers of more than 53 bits.
double number_value(uint64_t element, DataType type);
uint64_t number_from_value(double value, DataType type);
// `number` times the scale, rounded, plus the offset, and clamped to 8 bits.
uint8_t number_quantised(float number, Quantisation quantisation);

// The arrays must not overlap, and must be aligned.
void numbers_convert(Arithmetic *arithmetic, void *to, DataType to_type, const void *from, DataType from_type,
                     size_t count, Rounding rounding);
// From f16, bf16 or f32. NaN keeps some payload.
void numbers_widen(Float32 *to, const void *from, DataType type, size_t count);
// To nearest even in f16, for a result that is computed further.
float number_rounded_to_half(Arithmetic *arithmetic, float number);
