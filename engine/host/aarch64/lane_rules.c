#include "host/aarch64/lane_rules.h"

#include "host/aarch64/instruction.h"

static bool is_negative(uint64_t value, bool is_signed) {
    return is_signed && (int64_t)value < 0;
}

static bool is_less(uint64_t a, uint64_t b, bool is_signed) {
    return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t maximum(A64LaneType type) {
    return a64_truncate(UINT64_MAX, 8 * type.size - type.is_signed);
}

static uint64_t minimum(A64LaneType type) {
    return type.is_signed ? ~maximum(type) : 0;
}

static uint64_t wrapped(uint64_t value, A64LaneType type) {
    return a64_extend(a64_truncate(value, 8 * type.size), 8 * type.size, type.is_signed);
}

uint64_t a64_saturate(uint64_t value, bool is_signed, A64LaneType type) {
    if (is_negative(value, is_signed))
        return is_less(value, minimum(type), true) ? minimum(type) : value;
    return value > maximum(type) ? maximum(type) : value;
}

// A result that moved the wrong way from `a` has wrapped.
static uint64_t saturating_step(A64LaneType type, uint64_t a, uint64_t result, bool goes_down) {
    result = wrapped(result, type);
    if (goes_down)
        return is_less(a, result, type.is_signed) ? minimum(type) : result;
    return is_less(result, a, type.is_signed) ? maximum(type) : result;
}

static uint64_t saturating_sum(A64LaneType type, uint64_t a, uint64_t b) {
    return saturating_step(type, a, a + b, is_negative(b, type.is_signed));
}

static uint64_t shifted_right(uint64_t value, unsigned amount, bool is_signed) {
    uint64_t fill = is_negative(value, is_signed) ? UINT64_MAX : 0;
    return amount < 64 ? ((value ^ fill) >> amount) ^ fill : fill;
}

static uint64_t shifted(A64LaneType type, uint64_t value, int amount, bool rounds, bool saturates) {
    if (amount < 0)
        return shifted_right(value, -amount, type.is_signed) +
               (rounds ? shifted_right(value, -amount - 1, type.is_signed) & 1 : 0);
    uint64_t result = amount < 64 ? wrapped(value << amount, type) : 0;
    if (!saturates || shifted_right(result, amount, type.is_signed) == value)
        return result;
    return is_negative(value, type.is_signed) ? minimum(type) : maximum(type);
}

// Of two bytes, with no carries.
static uint64_t polynomial_product(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    for (unsigned i = 0; i < 8; i++)
        product ^= b >> i & 1 ? (a & 0xff) << i : 0;
    return product;
}

static uint64_t doubled_high_product(A64LaneType type, uint64_t a, uint64_t b, bool rounds) {
    return a64_saturate(shifted(type, a * b, 1 - 8 * (int)type.size, rounds, false), true, type);
}

uint64_t a64_lane_binary(A64LaneOperation operation, A64LaneType type, uint64_t a, uint64_t b, uint64_t old) {
    bool is_a_less = is_less(a, b, type.is_signed);
    int amount = (int)sign_extend(b, 8);
    switch (operation) {
    case A64_ADD: return a + b;
    case A64_SUB: return a - b;
    case A64_QADD: return saturating_sum(type, a, b);
    case A64_QSUB: return saturating_step(type, a, a - b, !is_negative(b, type.is_signed));
    case A64_HADD: return (a + b) >> 1;
    case A64_RHADD: return (a + b + 1) >> 1;
    case A64_HSUB: return (a - b) >> 1;
    case A64_MAX: return is_a_less ? b : a;
    case A64_MIN: return is_a_less ? a : b;
    case A64_ABD: return is_a_less ? b - a : a - b;
    case A64_ABA: return old + (is_a_less ? b - a : a - b);
    case A64_MUL: return a * b;
    case A64_MLA: return old + a * b;
    case A64_MLS: return old - a * b;
    case A64_PMUL: return polynomial_product(a, b);
    case A64_QDMULH: return doubled_high_product(type, a, b, false);
    case A64_QRDMULH: return doubled_high_product(type, a, b, true);
    case A64_QDMULL: return saturating_sum(type, a * b, a * b);
    case A64_QDMLAL: return saturating_sum(type, wrapped(old, type), saturating_sum(type, a * b, a * b));
    case A64_QDMLSL: return saturating_sum(type, wrapped(old, type), -saturating_sum(type, a * b, a * b));
    case A64_CMGT: return !is_a_less && a != b ? UINT64_MAX : 0;
    case A64_CMGE: return !is_a_less ? UINT64_MAX : 0;
    case A64_CMEQ: return a == b ? UINT64_MAX : 0;
    case A64_CMTST: return a & b ? UINT64_MAX : 0;
    case A64_SHL: return shifted(type, a, amount, false, false);
    case A64_RSHL: return shifted(type, a, amount, true, false);
    case A64_QSHL: return shifted(type, a, amount, false, true);
    default: return shifted(type, a, amount, true, true);
    }
}
