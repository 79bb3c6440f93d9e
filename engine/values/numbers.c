#include "values/numbers.h"

#include <math.h>

typedef enum { FINITE, INFINITE, NOT_A_NUMBER } NumberKind;

// size * 2^exponent
typedef struct {
    NumberKind kind;
    bool is_negative;
    uint64_t size;
    int exponent;
} Exact;

typedef struct {
    int fraction_bits, least_exponent; // of a normal number
    uint64_t sign, infinity;
} FloatFormat;

static FloatFormat format_of(DataType type) {
    int fraction = type == TYPE_HALF ? 10 : type == TYPE_BF16 ? 7 : type == TYPE_FLOAT ? 23 : 52;
    int width = (int)type_bits(type);
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (FloatFormat){fraction, 2 - (1 << (width - fraction - 2)), sign, sign - ((uint64_t)1 << fraction)};
}

bool number_type_is_known(DataType type) {
    return type_is_integer(type) || (type_bits(type) >= 16 && type_of_parts(type) == type);
}

bool number_type_is_signed(DataType type) {
    return type != TYPE_BOOL && type != TYPE_UINT8 && type != TYPE_UINT16 && type != TYPE_UINT32 &&
           type != TYPE_UINT64;
}

static Exact exact_of(uint64_t element, DataType type) {
    element = bits(element, type_bits(type) - 1, 0);
    if (type_is_integer(type)) {
        int64_t extended = sign_extend(element, type_bits(type));
        bool is_negative = number_type_is_signed(type) && extended < 0;
        return (Exact){FINITE, is_negative, is_negative ? 0 - (uint64_t)extended : element};
    }
    FloatFormat format = format_of(type);
    uint64_t size = element & (format.sign - 1);
    int above_least = MAX((int)(size >> format.fraction_bits) - 1, 0);
    return (Exact){size < format.infinity    ? FINITE
                   : size == format.infinity ? INFINITE
                                             : NOT_A_NUMBER,
                   element & format.sign, size - ((uint64_t)above_least << format.fraction_bits),
                   format.least_exponent + above_least - format.fraction_bits};
}

// In units of 2^exponent. Bits above the 64th are lost.
static uint64_t rounded_size(Exact number, int exponent, Rounding rounding) {
    int shift = exponent - number.exponent;
    if (shift <= 0)
        return shift > -64 ? number.size << -shift : 0;
    const uint64_t half = (uint64_t)1 << 63;
    uint64_t whole = shift < 64 ? number.size >> shift : 0;
    uint64_t rest = shift <= 64 ? number.size << (64 - shift) : number.size != 0;
    switch (rounding) {
    case ROUNDING_AWAY: return whole + (rest >= half);
    case ROUNDING_DOWN: return whole + (rest && number.is_negative);
    case ROUNDING_UP: return whole + (rest && !number.is_negative);
    case ROUNDING_TO_ZERO: return whole;
    case ROUNDING_ODD: return whole | (rest != 0);
    default: return whole + (rest > half || (rest == half && whole & 1));
    }
}

static int top_exponent(Exact number) {
    return number.exponent + 63 - __builtin_clzll(number.size);
}

static uint64_t as_float(Exact number, DataType type, Rounding rounding) {
    FloatFormat format = format_of(type);
    uint64_t sign = number.is_negative ? format.sign : 0;
    if (number.kind != FINITE || number.size == 0)
        return number.kind == NOT_A_NUMBER ? format.sign - 1
                                           : sign | (number.kind == FINITE ? 0 : format.infinity);
    int exponent = MAX(top_exponent(number), format.least_exponent);
    uint64_t size = ((uint64_t)(exponent - format.least_exponent) << format.fraction_bits) +
                    rounded_size(number, exponent - format.fraction_bits, rounding);
    bool stays_finite = rounding == ROUNDING_TO_ZERO || rounding == ROUNDING_ODD ||
                        rounding == (number.is_negative ? ROUNDING_UP : ROUNDING_DOWN);
    return sign | MIN(size, format.infinity - stays_finite);
}

static uint64_t as_integer(Arithmetic *arithmetic, Exact number, DataType type, Rounding rounding) {
    bool is_signed = number_type_is_signed(type);
    uint64_t most = UINT64_MAX >> (64 - type_bits(type) + is_signed);
    uint64_t limit = !number.is_negative ? most : is_signed ? most + 1 : 0;
    uint64_t size = number.kind == FINITE ? rounded_size(number, 0, rounding) : 0;
    if (number.kind != FINITE || size > limit || (number.size && top_exponent(number) > 63)) {
        bool keeps_bits = arithmetic->settings.keeps_low_bits;
        doubt_if(arithmetic, number.kind == NOT_A_NUMBER || !limit || keeps_bits, DOUBT_NO_INTEGER);
        size = number.kind == NOT_A_NUMBER || keeps_bits ? size : limit;
    }
    return bits(number.is_negative ? 0 - size : size, type_bits(type) - 1, 0);
}

// For a 16-bit float that is not finite.
static uint32_t overflowed(Arithmetic *arithmetic, uint32_t element, uint32_t infinity) {
    doubt_if(arithmetic, true, DOUBT_HALF_OVERFLOW);
    return !arithmetic->settings.saturates ? element : (element & 0x7fff) > infinity ? 0 : element - 1;
}

uint64_t number_convert(Arithmetic *arithmetic, uint64_t element, DataType from, DataType to,
                        Rounding rounding) {
    Exact number = exact_of(element, from);
    if (type_is_integer(to))
        return as_integer(arithmetic, number, to, rounding);
    if (from == to && number.exponent < 0) {
        number.size = rounded_size(number, 0, rounding);
        number.exponent = 0;
    }
    uint64_t result = as_float(number, to, rounding), infinity = format_of(to).infinity;
    bool overflows = type_bits(to) == 16 && (result & 0x7fff) >= infinity;
    return overflows ? overflowed(arithmetic, (uint32_t)result, (uint32_t)infinity) : result;
}

double number_value(uint64_t element, DataType type) {
    if (type == TYPE_FLOAT || type == TYPE_BF16)
        return float_of_bits((uint32_t)element << (32 - type_bits(type)));
    if (type == TYPE_HALF)
        return float_of_half((uint16_t)element);
    uint64_t pattern =
        type == TYPE_DOUBLE ? element : as_float(exact_of(element, type), TYPE_DOUBLE, ROUNDING_EVEN);
    double value;
    memcpy(&value, &pattern, sizeof value);
    return value;
}

uint64_t number_from_value(double value, DataType type) {
    uint64_t pattern;
    memcpy(&pattern, &value, sizeof pattern);
    return type == TYPE_DOUBLE ? pattern
                               : number_convert(&(Arithmetic){0}, pattern, TYPE_DOUBLE, type, ROUNDING_EVEN);
}

// The product is held in 9 bits.
uint8_t number_quantised(float number, Quantisation quantisation) {
    float product = number * float_of_bits(quantisation.scale);
    int sum =
        quantisation.offset + (product == product ? (int)nearbyintf(MAX(MIN(product, 255.0F), -256.0F)) : 0);
    return (uint8_t)(quantisation.is_signed ? MAX(MIN(sum, INT8_MAX), INT8_MIN)
                                            : MAX(MIN(sum, UINT8_MAX), 0));
}

float number_rounded_to_half(Arithmetic *arithmetic, float number) {
    uint32_t half = half_of_float(number);
    return float_of_half((half & 0x7fff) >= 0x7c00 ? overflowed(arithmetic, half, 0x7c00) : half);
}

WIDE_LOOPS static void widen(Float32 *restrict to, const Bits16 *restrict from, bool is_half, size_t count) {
    if (is_half)
        for (size_t i = 0; i < count; i++)
            to[i] = float_of_half(from[i]);
    else
        for (size_t i = 0; i < count; i++)
            to[i] = float_of_bits((uint32_t)from[i] << 16);
}

void numbers_widen(Float32 *to, const void *from, DataType type, size_t count) {
    if (type == TYPE_FLOAT)
        memcpy(to, from, count * sizeof *to);
    else
        widen(to, from, type == TYPE_HALF, count);
}

WIDE_LOOPS static void settle(Float32 *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = float_settled(numbers[i]);
}

// With `away` as 1, a tie goes away from zero: the last bit of the f32, which is dropped anyway, breaks it.
// These return the largest size.
WIDE_LOOPS static uint32_t narrow_to_half(Bits16 *restrict to, const Bits32 *restrict from, size_t count,
                                          uint32_t away) {
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t breaker = (int32_t)(from[i] & ~FLOAT_SIGN) < FLOAT_INFINITY ? away : 0;
        uint32_t half = half_of_float(float_of_bits(from[i] | breaker));
        largest = MAX(largest, (int32_t)(half & 0x7fff));
        to[i] = (uint16_t)half;
    }
    return (uint32_t)largest;
}

WIDE_LOOPS static uint32_t narrow_to_bf16(Bits16 *restrict to, const Bits32 *restrict from, size_t count,
                                          uint32_t away) {
    int32_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t rounded = (from[i] + 0x7fff + ((from[i] >> 16 & 1) | away)) >> 16;
        rounded = (int32_t)(from[i] & ~FLOAT_SIGN) > FLOAT_INFINITY ? HALF_NAN : rounded;
        largest = MAX(largest, (int32_t)(rounded & 0x7fff));
        to[i] = (uint16_t)rounded;
    }
    return (uint32_t)largest;
}

static void narrow(Arithmetic *arithmetic, Bits16 *to, DataType type, const Bits32 *from, size_t count,
                   bool away) {
    uint32_t infinity = (uint32_t)format_of(type).infinity;
    if ((type == TYPE_HALF ? narrow_to_half : narrow_to_bf16)(to, from, count, away) < infinity)
        return;
    for (size_t i = 0; i < count; i++)
        if ((to[i] & 0x7fffU) >= infinity)
            to[i] = (uint16_t)overflowed(arithmetic, to[i], infinity);
}

void numbers_convert(Arithmetic *arithmetic, void *to, DataType to_type, const void *from, DataType from_type,
                     size_t count, Rounding rounding) {
    if (to_type == TYPE_FLOAT && (from_type == TYPE_HALF || from_type == TYPE_BF16)) {
        numbers_widen(to, from, from_type, count);
        settle(to, count);
    } else if (from_type == TYPE_FLOAT && (to_type == TYPE_HALF || to_type == TYPE_BF16) &&
               rounding <= ROUNDING_AWAY) {
        narrow(arithmetic, to, to_type, from, count, rounding == ROUNDING_AWAY);
    } else {
        size_t from_bytes = unpacked_bytes(from_type), to_bytes = unpacked_bytes(to_type);
        for (size_t i = 0; i < count; i++) {
            uint64_t element = load_little_endian((const uint8_t *)from + i * from_bytes, from_bytes);
            store_little_endian((uint8_t *)to + i * to_bytes,
                                number_convert(arithmetic, element, from_type, to_type, rounding), to_bytes);
        }
    }
}
