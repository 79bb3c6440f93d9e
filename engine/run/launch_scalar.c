#include "run/launch_scalar.h"

#include "base/failure.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    unsigned bytes;
} TYPES[SCALAR_TYPES] = {{"u8", 1},  {"i8", 1},  {"u16", 2}, {"i16", 2}, {"u32", 4},
                         {"i32", 4}, {"u64", 8}, {"i64", 8}, {"f32", 4}, {"f64", 8}};

typedef union {
    uint64_t pattern;
    double wide;
    float narrow;
} FloatBits;

const char *scalar_name(ScalarType type) {
    return TYPES[type].name;
}

ScalarType scalar_find(const char *name) {
    ScalarType type = 0;
    while (type < SCALAR_TYPES && !same_word(TYPES[type].name, name))
        type++;
    return type;
}

unsigned scalar_bytes(ScalarType type) {
    return TYPES[type].bytes;
}

ScalarType scalar_unsigned(unsigned bytes) {
    return bytes >= 8 ? SCALAR_U64 : bytes >= 4 ? SCALAR_U32 : bytes >= 2 ? SCALAR_U16 : SCALAR_U8;
}

static bool is_signed(ScalarType type) {
    return TYPES[type].name[0] == 'i';
}

static uint64_t float_bits(double number, ScalarType type) {
    FloatBits value = {0};
    if (type == SCALAR_F32)
        value.narrow = (float)number;
    else
        value.wide = number;
    return value.pattern;
}

static uint64_t float_from_json(Arena *arena, const char *what, const cJSON *item, ScalarType type) {
    const char *text = cJSON_GetStringValue(item);
    char *end = NULL;
    double number = text ? strtod(text, &end) : item->valuedouble;
    if (text ? end == text || *end : !cJSON_IsNumber(item))
        fail(arena, "%s must be a number", what);
    return float_bits(number, type);
}

// A negative number is allowed in an unsigned slot, as C allows it.
uint64_t scalar_from_json(Arena *arena, const char *what, const cJSON *item, ScalarType type) {
    if (scalar_is_float(type))
        return float_from_json(arena, what, item, type);
    unsigned width = scalar_bytes(type) * 8;
    uint64_t value = 0, max = bits(UINT64_MAX, width - 1, 0) >> is_signed(type);
    if (!json_integer(item, &value) || (value > max && (uint64_t)sign_extend(value, width) != value))
        fail(arena, "%s must be a whole number from %s to %s", what,
             scalar_text(arena, is_signed(type) ? max + 1 : 0, type), scalar_text(arena, max, type));
    return bits(value, width - 1, 0);
}

double scalar_number(uint64_t value, ScalarType type) {
    if (scalar_is_float(type))
        return type == SCALAR_F32 ? (FloatBits){value}.narrow : (FloatBits){value}.wide;
    return is_signed(type) ? (double)sign_extend(value, scalar_bytes(type) * 8) : (double)value;
}

const char *scalar_text(Arena *arena, uint64_t value, ScalarType type) {
    if (is_signed(type))
        return format_string(arena, "%" PRId64, sign_extend(value, scalar_bytes(type) * 8));
    if (!scalar_is_float(type))
        return format_string(arena, "%" PRIu64, value);
    const int usual_digits = 6, most_digits = 17;
    double number = scalar_number(value, type);
    const char *text = "nan";
    for (int digits = usual_digits; digits <= most_digits && !isnan(number); digits++) {
        text = format_string(arena, "%.*g", digits, number);
        if (float_bits(strtod(text, NULL), type) == value)
            break;
    }
    return text;
}
