#include "run/arithmetic.h"

#include "base/bytes.h"

#include <math.h>
#include <string.h>

static float as_float(uint64_t value) {
    uint32_t low = (uint32_t)value;
    float number;
    memcpy(&number, &low, sizeof number);
    return number;
}

// One NaN for all, since hosts differ in the bits that they give it.
static uint64_t as_bits(float number) {
    uint32_t pattern = 0x7fffffff;
    if (!isnan(number))
        memcpy(&pattern, &number, sizeof pattern);
    return pattern;
}

bool arithmetic_compare_floats(Condition condition, uint64_t left, uint64_t right) {
    float a = as_float(left), b = as_float(right);
    switch (condition) {
    case CONDITION_EQ: return a == b;
    case CONDITION_NE: return a != b;
    case CONDITION_LT: return a < b;
    case CONDITION_GT: return a > b;
    case CONDITION_GE: return a >= b;
    default: return a <= b;
    }
}

static float float_result(Operation operation, float old, float a, float b) {
    switch (operation) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_MADD: return old + a * b;
    case OP_DIV: return a / b;
    case OP_REM: return fmodf(a, b);
    case OP_MAX: return a > b ? a : b;
    case OP_MIN: return a < b ? a : b;
    case OP_SQRT: return sqrtf(fabsf(a));
    case OP_NEG: return -a;
    default: return fabsf(a);
    }
}

static uint64_t quotient(bool is_signed, uint64_t a, uint64_t b) {
    if (!is_signed)
        return b ? a / b : UINT64_MAX;
    if (b == 0)
        return (int64_t)a < 0 ? (uint64_t)INT64_MIN : INT64_MAX;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t integer_root(uint64_t value) {
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= value)
            root |= bit;
    return root;
}

static uint64_t saturated_s32(float number) {
    if (isnan(number))
        return 0;
    return (uint64_t)(number >= 0x1p31F ? INT32_MAX : number < -0x1p31F ? INT32_MIN : (int64_t)number);
}

static float from_half(uint64_t half) {
    int exponent = (int)bits(half, 14, 10);
    float fraction = (float)bits(half, 9, 0);
    float size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                                : ldexpf(fraction + (exponent ? 1024.0F : 0.0F), MAX(exponent, 1) - 25);
    return bits(half, 15, 15) ? -size : size;
}

static uint64_t to_half(float number, bool round_to_odd) {
    const uint64_t infinity = 0x7c00, sign = signbit(number) ? 0x8000 : 0;
    if (!isfinite(number))
        return isnan(number) ? 0x7fff : sign | infinity;
    int exponent;
    frexpf(number, &exponent);
    exponent = number == 0 ? -13 : MAX(exponent, -13);
    float steps = ldexpf(fabsf(number), 11 - exponent);
    uint64_t rounded =
        round_to_odd ? (uint64_t)steps | (steps != floorf(steps)) : (uint64_t)nearbyintf(steps);
    return sign | MIN(((uint64_t)(exponent + 13) << 10) + rounded, infinity);
}

static uint64_t converted(unsigned conversion, uint64_t value) {
    float number = as_float(value);
    switch (conversion) {
    case 0: return saturated_s32(roundf(number));
    case 1: return saturated_s32(floorf(number));
    case 2: return saturated_s32(ceilf(number));
    case 3: return saturated_s32(truncf(number));
    case 4: return saturated_s32(nearbyintf(number));
    case 5: return as_bits((float)sign_extend(value, 32));
    case 7: return as_bits(from_half(value));
    default: return to_half(number, conversion == 8);
    }
}

static uint64_t leading_zeros(uint64_t value) {
    return value ? (uint64_t)__builtin_clzll(value) : 64;
}

static uint64_t bit_result(const Instruction *instruction, uint64_t old, uint64_t value) {
    uint64_t matching = instruction->variant ? value : ~value, bit = (uint64_t)1 << (value & 63);
    uint64_t magnitude = (int64_t)value < 0 ? ~value : value;
    switch (instruction->operation) {
    case OP_NOT: return ~value;
    case OP_CLZ: return leading_zeros(value);
    case OP_SFLBITS: return magnitude ? leading_zeros(magnitude) - 1 : UINT64_MAX;
    case OP_SBCNT: return (uint64_t)__builtin_popcountll(matching);
    case OP_SFF: return matching ? (uint64_t)__builtin_ctzll(matching) : UINT64_MAX;
    case OP_SBITSET: return instruction->variant ? old | bit : old & ~bit;
    default: return converted(instruction->variant, value);
    }
}

uint64_t arithmetic_result(const Instruction *instruction, uint64_t old, uint64_t left, uint64_t right) {
    Operation operation = instruction->operation;
    if (operation_has(operation, WORKS_ON_BITS))
        return bit_result(instruction, old, left);
    if (instruction->type == TYPE_F32)
        return as_bits(float_result(operation, as_float(old), as_float(left), as_float(right)));
    bool is_signed = instruction->type == TYPE_S64;
    uint64_t magnitude = is_signed && (int64_t)left < 0 ? 0 - left : left;
    switch (operation) {
    case OP_ADD: return left + right;
    case OP_SUB: return left - right;
    case OP_MUL: return left * right;
    case OP_MADD: return old + left * right;
    case OP_DIV: return quotient(is_signed, left, right);
    case OP_REM: return left - quotient(is_signed, left, right) * right;
    case OP_MAX: return arithmetic_compare(instruction->type, CONDITION_GT, left, right) ? left : right;
    case OP_MIN: return arithmetic_compare(instruction->type, CONDITION_LT, left, right) ? left : right;
    case OP_SQRT: return integer_root(magnitude);
    case OP_NEG: return 0 - left;
    default: return magnitude;
    }
}
