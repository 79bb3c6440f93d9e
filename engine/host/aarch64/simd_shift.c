// Advanced SIMD shifts by an immediate, and the fixed-point conversions that share their encoding.
#include "host/aarch64/float_rules.h"
#include "host/aarch64/lane_rules.h"
#include "host/aarch64/simd.h"

#include <math.h>

// Where a name has two, U chooses the second.
enum {
    SHR = 0x00,
    SRA = 0x02,
    RSHR = 0x04,
    RSRA = 0x06,
    SRI = 0x08,
    SHL_SLI = 0x0a,
    SQSHLU = 0x0c,
    QSHL = 0x0e,
    SHRN_SQSHRUN = 0x10,
    RSHRN_SQRSHRUN = 0x11,
    QSHRN = 0x12,
    QRSHRN = 0x13,
    SHLL = 0x14,
    CVTF = 0x1c,
    FCVTZ = 0x1f,
};

// The top set bit of bits 22 to 16 is the lane's width, and the amount is counted from there.
typedef struct {
    unsigned opcode, size, left, right;
    bool u;
} Shift;

static uint64_t shifted_lane(Shift shift, uint64_t lane, uint64_t old) {
    unsigned width = 8 * shift.size;
    A64LaneType type = {shift.size, !shift.u};
    uint64_t value = a64_extend(lane, width, type.is_signed), ones = a64_truncate(UINT64_MAX, width);
    switch (shift.opcode) {
    case SHR: return a64_lane_binary(A64_SHL, type, value, -shift.right, 0);
    case SRA: return a64_lane_binary(A64_SHL, type, value, -shift.right, 0) + old;
    case RSHR: return a64_lane_binary(A64_RSHL, type, value, -shift.right, 0);
    case RSRA: return a64_lane_binary(A64_RSHL, type, value, -shift.right, 0) + old;
    case SRI: return shift.right == width ? old : lane >> shift.right | (old & ~(ones >> shift.right));
    case SHL_SLI: return lane << shift.left | (shift.u ? old & ~(ones << shift.left) : 0);
    case SQSHLU:
        return sign_extend(lane, width) < 0 ? 0 : a64_lane_binary(A64_QSHL, type, lane, shift.left, 0);
    case QSHL: return a64_lane_binary(A64_QSHL, type, value, shift.left, 0);
    case CVTF: return host_float_from_integer(value, type.is_signed, shift.right, shift.size);
    default:
        return a64_float_to_integer(ldexp(host_float_value(lane, shift.size), (int)shift.right),
                                    HOST_ROUND_TO_ZERO, width, type.is_signed);
    }
}

static bool same_width(HostCpu *cpu, uint32_t word, Shift shift, unsigned vector_sizes,
                       unsigned scalar_sizes) {
    if (!a64_size_fits(word, shift.size, vector_sizes, scalar_sizes))
        return false;
    HostVector n = cpu->v[field_rn(word)], d = cpu->v[field_rd(word)], result = {0};
    for (unsigned i = 0; i < a64_lane_count(word, shift.size); i++)
        a64_set_lane(&result, i, shift.size,
                     shifted_lane(shift, a64_lane(n, i, shift.size), a64_lane(d, i, shift.size)));
    return write_vd(cpu, word, result);
}

static bool narrowing(HostCpu *cpu, uint32_t word, Shift shift) {
    bool keeps_signedness = shift.opcode >= QSHRN, saturates = keeps_signedness || shift.u;
    A64LaneType wide = {2 * shift.size, !keeps_signedness || !shift.u}, narrow = {shift.size, !shift.u};
    if (!a64_size_fits(word, shift.size, LANES_BHS, saturates ? LANES_BHS : 0))
        return false;
    HostVector result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, shift.size); i++) {
        uint64_t value = a64_extended_lane(cpu->v[field_rn(word)], i, wide.size, wide.is_signed);
        value = a64_lane_binary(shift.opcode & 1 ? A64_RSHL : A64_SHL, wide, value, -shift.right, 0);
        a64_set_lane(&result, i, shift.size, saturates ? a64_saturate(value, wide.is_signed, narrow) : value);
    }
    return write_vd_narrow(cpu, word, result);
}

bool a64_shift_left_long(HostCpu *cpu, uint32_t word, unsigned size, unsigned amount) {
    if (!a64_size_fits(word, size, LANES_BHS, 0))
        return false;
    HostVector source = a64_narrow_source(word, cpu->v[field_rn(word)]), result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, size); i++)
        a64_set_lane(&result, i, 2 * size, a64_extended_lane(source, i, size, !field_u(word)) << amount);
    cpu->v[field_rd(word)] = result;
    return true;
}

bool a64_simd_shift(HostCpu *cpu, uint32_t word) {
    unsigned immediate = bits(word, 22, 16);
    if (immediate < 8)
        return false;
    unsigned width = 1u << (31 - __builtin_clz(immediate));
    Shift shift = {bits(word, 15, 11), width / 8, immediate - width, 2 * width - immediate, field_u(word)};
    switch (shift.opcode) {
    case SHR:
    case SRA:
    case RSHR:
    case RSRA:
    case SHL_SLI: return same_width(cpu, word, shift, LANES_ANY, LANES_D);
    case SRI: return shift.u && same_width(cpu, word, shift, LANES_ANY, LANES_D);
    case SQSHLU: return shift.u && same_width(cpu, word, shift, LANES_ANY, LANES_ANY);
    case QSHL: return same_width(cpu, word, shift, LANES_ANY, LANES_ANY);
    case SHRN_SQSHRUN:
    case RSHRN_SQRSHRUN:
    case QSHRN:
    case QRSHRN: return narrowing(cpu, word, shift);
    case SHLL: return a64_shift_left_long(cpu, word, shift.size, shift.left);
    case CVTF:
    case FCVTZ: return same_width(cpu, word, shift, LANES_SD, LANES_SD);
    default: return false;
    }
}
