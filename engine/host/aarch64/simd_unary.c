// Advanced SIMD arithmetic with one source, lane by lane.
#include "host/aarch64/estimates.h"
#include "host/aarch64/float_rules.h"
#include "host/aarch64/lane_rules.h"
#include "host/aarch64/simd.h"

// An instruction is told by its opcode, with U and, for floating point, bit 23 above it.
enum { U = 0x20, HIGH = 0x40 };

enum {
    REV64 = 0x00,
    REV32 = 0x00 | U,
    REV16 = 0x01,
    SADDLP = 0x02,
    UADDLP = 0x02 | U,
    SUQADD = 0x03,
    USQADD = 0x03 | U,
    CLS = 0x04,
    CLZ = 0x04 | U,
    CNT = 0x05,
    NOT_RBIT = 0x05 | U,
    SADALP = 0x06,
    UADALP = 0x06 | U,
    SQABS = 0x07,
    SQNEG = 0x07 | U,
    CMGT = 0x08,
    CMGE = 0x08 | U,
    CMEQ = 0x09,
    CMLE = 0x09 | U,
    CMLT = 0x0a,
    ABS = 0x0b,
    NEG = 0x0b | U,
    XTN = 0x12,
    SQXTUN = 0x12 | U,
    SHLL = 0x13 | U,
    SQXTN = 0x14,
    UQXTN = 0x14 | U,
};

enum {
    FCMGT = 0x0c | HIGH,
    FCMGE = 0x0c | HIGH | U,
    FCMEQ = 0x0d | HIGH,
    FCMLE = 0x0d | HIGH | U,
    FCMLT = 0x0e | HIGH,
    FABS = 0x0f | HIGH,
    FNEG = 0x0f | HIGH | U,
    FCVTN = 0x16,
    FCVTXN = 0x16 | U,
    FCVTL = 0x17,
    FRINTN = 0x18,
    FRINTA = 0x18 | U,
    FRINTP = 0x18 | HIGH,
    FRINTM = 0x19,
    FRINTX = 0x19 | U,
    FRINTZ = 0x19 | HIGH,
    FRINTI = 0x19 | HIGH | U,
    URECPE = 0x1c | HIGH,
    URSQRTE = 0x1c | HIGH | U,
    FRECPE = 0x1d | HIGH,
    FRSQRTE = 0x1d | HIGH | U,
    FRECPX = 0x1f | HIGH,
    FSQRT = 0x1f | HIGH | U,
};

// With U these are unsigned.
enum {
    FCVTNS = 0x1a,
    FCVTPS = 0x1a | HIGH,
    FCVTMS = 0x1b,
    FCVTZS = 0x1b | HIGH,
    FCVTAS = 0x1c,
    SCVTF = 0x1d
};

static unsigned integer_opcode(uint32_t word) {
    return bits(word, 16, 12) | (field_u(word) ? U : 0);
}

static unsigned float_opcode(uint32_t word) {
    return integer_opcode(word) | (word_bit(word, 23) ? HIGH : 0);
}

static uint64_t integer_lane(uint32_t word, uint64_t lane, unsigned size) {
    A64LaneType type = {size, true};
    int64_t value = sign_extend(lane, 8 * size);
    switch (integer_opcode(word)) {
    case CLS: return a64_leading_signs(lane, 8 * size);
    case CLZ: return a64_leading_zeros(lane, 8 * size);
    case CNT: return __builtin_popcountll(lane);
    case SQABS: return value < 0 ? a64_lane_binary(A64_QSUB, type, 0, value, 0) : lane;
    case SQNEG: return a64_lane_binary(A64_QSUB, type, 0, value, 0);
    case CMGT: return value > 0 ? UINT64_MAX : 0;
    case CMGE: return value >= 0 ? UINT64_MAX : 0;
    case CMEQ: return value == 0 ? UINT64_MAX : 0;
    case CMLE: return value <= 0 ? UINT64_MAX : 0;
    case CMLT: return value < 0 ? UINT64_MAX : 0;
    case ABS: return value < 0 ? -lane : lane;
    default: return -lane;
    }
}

static uint64_t compared_lane(uint32_t word, uint64_t lane, unsigned size) {
    switch (float_opcode(word)) {
    case FCMGT: return a64_float_binary(A64_FCMGT, lane, 0, size);
    case FCMGE: return a64_float_binary(A64_FCMGE, lane, 0, size);
    case FCMEQ: return a64_float_binary(A64_FCMEQ, lane, 0, size);
    case FCMLE: return a64_float_binary(A64_FCMGE, 0, lane, size);
    default: return a64_float_binary(A64_FCMGT, 0, lane, size);
    }
}

static HostRounding encoded_rounding(uint32_t word) {
    return word_bit(word, 12) << 1 | word_bit(word, 23);
}

static uint64_t float_lane(uint32_t word, uint64_t lane, unsigned size) {
    switch (float_opcode(word)) {
    case FABS: return lane & ~host_float_sign(size);
    case FNEG: return lane ^ host_float_sign(size);
    case URECPE:
    case URSQRTE: return a64_fraction_estimate(lane, field_u(word));
    case FRECPE:
    case FRSQRTE: return a64_float_estimate(lane, size, field_u(word));
    case FRECPX: return a64_exponent_estimate(lane, size);
    case FSQRT: return a64_float_root(lane, size);
    case FRINTA: return a64_float_round(lane, size, HOST_ROUND_AWAY);
    case FRINTX:
    case FRINTI: return a64_float_round(lane, size, HOST_ROUND_EVEN);
    default: return a64_float_round(lane, size, encoded_rounding(word));
    }
}

static uint64_t converted_lane(uint32_t word, uint64_t lane, unsigned size) {
    unsigned opcode = float_opcode(word) & ~U;
    bool is_signed = !field_u(word);
    if (opcode == SCVTF)
        return host_float_from_integer(a64_extend(lane, 8 * size, is_signed), is_signed, 0, size);
    HostRounding rounding = opcode == FCVTAS ? HOST_ROUND_AWAY : encoded_rounding(word);
    return a64_float_to_integer(host_float_value(lane, size), rounding, 8 * size, is_signed);
}

typedef uint64_t LaneFunction(uint32_t word, uint64_t lane, unsigned size);

static bool map_lanes(HostCpu *cpu, uint32_t word, LaneFunction *function, unsigned size,
                      unsigned vector_sizes, unsigned scalar_sizes) {
    if (!a64_size_fits(word, size, vector_sizes, scalar_sizes))
        return false;
    HostVector result = {0};
    for (unsigned i = 0; i < a64_lane_count(word, size); i++)
        a64_set_lane(&result, i, size, function(word, a64_lane(cpu->v[field_rn(word)], i, size), size));
    return write_vd(cpu, word, result);
}

static bool reverse(HostCpu *cpu, uint32_t word, unsigned part, unsigned container) {
    HostVector n = cpu->v[field_rn(word)];
    return !a64_is_scalar(word) && part < container &&
           write_vd(cpu, word,
                    (HostVector){a64_reverse(n.low, part, container), a64_reverse(n.high, part, container)});
}

static bool invert(HostCpu *cpu, uint32_t word) {
    HostVector n = cpu->v[field_rn(word)];
    return !a64_is_scalar(word) && write_vd(cpu, word, (HostVector){~n.low, ~n.high});
}

static bool add_pairs_long(HostCpu *cpu, uint32_t word, bool accumulates) {
    unsigned size = field_lane_size(word);
    if (!a64_size_fits(word, size, LANES_BHS, 0))
        return false;
    HostVector result = accumulates ? cpu->v[field_rd(word)] : (HostVector){0};
    for (unsigned i = 0; i < a64_lane_count(word, size); i++) {
        uint64_t lane = a64_extended_lane(cpu->v[field_rn(word)], i, size, !field_u(word));
        a64_set_lane(&result, i / 2, 2 * size, a64_lane(result, i / 2, 2 * size) + lane);
    }
    return write_vd(cpu, word, result);
}

// SUQADD, USQADD. With its top bit flipped, the destination has the source's signedness.
static bool accumulate_mixed(HostCpu *cpu, uint32_t word) {
    A64LaneType type = {field_lane_size(word), field_u(word)};
    if (!a64_size_fits(word, type.size, LANES_ANY, LANES_ANY))
        return false;
    uint64_t top = (uint64_t)1 << (8 * type.size - 1);
    HostVector result = {0};
    for (unsigned i = 0; i < a64_lane_count(word, type.size); i++) {
        uint64_t a =
            a64_extend(a64_lane(cpu->v[field_rd(word)], i, type.size) ^ top, 8 * type.size, type.is_signed);
        uint64_t b = a64_extended_lane(cpu->v[field_rn(word)], i, type.size, type.is_signed);
        a64_set_lane(&result, i, type.size, a64_lane_binary(A64_QADD, type, a, b, 0) ^ top);
    }
    return write_vd(cpu, word, result);
}

static bool narrow(HostCpu *cpu, uint32_t word) {
    unsigned size = field_lane_size(word), opcode = integer_opcode(word);
    if (!a64_size_fits(word, size, LANES_BHS, opcode == XTN ? 0 : LANES_BHS))
        return false;
    bool is_signed = opcode != UQXTN;
    A64LaneType type = {size, opcode == SQXTN};
    HostVector result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, size); i++) {
        uint64_t lane = a64_extended_lane(cpu->v[field_rn(word)], i, 2 * size, is_signed);
        a64_set_lane(&result, i, size, opcode == XTN ? lane : a64_saturate(lane, is_signed, type));
    }
    return write_vd_narrow(cpu, word, result);
}

// FCVTL, FCVTN
static bool change_precision(HostCpu *cpu, uint32_t word, bool widens) {
    if (a64_is_scalar(word))
        return false;
    unsigned wide = field_float_size(word), from = widens ? wide / 2 : wide, to = widens ? wide : wide / 2;
    HostVector n = cpu->v[field_rn(word)], source = widens ? a64_narrow_source(word, n) : n, result = {0};
    for (unsigned i = 0; i < 16 / wide; i++)
        a64_set_lane(&result, i, to, host_float_convert(a64_lane(source, i, from), from, to));
    if (!widens)
        return write_vd_narrow(cpu, word, result);
    cpu->v[field_rd(word)] = result;
    return true;
}

static bool narrow_to_odd(HostCpu *cpu, uint32_t word) {
    HostVector result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, 4); i++)
        a64_set_lane(&result, i, 4, a64_float_narrow_to_odd(a64_lane(cpu->v[field_rn(word)], i, 8)));
    return write_vd_narrow(cpu, word, result);
}

static bool float_two_registers(HostCpu *cpu, uint32_t word) {
    unsigned size = field_float_size(word);
    switch (float_opcode(word)) {
    case FCMGT:
    case FCMGE:
    case FCMEQ:
    case FCMLE:
    case FCMLT: return map_lanes(cpu, word, compared_lane, size, LANES_SD, LANES_SD);
    case FABS:
    case FNEG:
    case FSQRT:
    case FRINTN:
    case FRINTA:
    case FRINTP:
    case FRINTM:
    case FRINTX:
    case FRINTZ:
    case FRINTI: return map_lanes(cpu, word, float_lane, size, LANES_SD, 0);
    case URECPE:
    case URSQRTE: return map_lanes(cpu, word, float_lane, size, LANES_S, 0);
    case FRECPE:
    case FRSQRTE: return map_lanes(cpu, word, float_lane, size, LANES_SD, LANES_SD);
    case FRECPX: return map_lanes(cpu, word, float_lane, size, 0, LANES_SD);
    case FCVTXN: return size == 8 && narrow_to_odd(cpu, word);
    case FCVTN: return change_precision(cpu, word, false);
    case FCVTL: return change_precision(cpu, word, true);
    default: break;
    }
    switch (float_opcode(word) & ~U) {
    case FCVTNS:
    case FCVTPS:
    case FCVTMS:
    case FCVTZS:
    case FCVTAS:
    case SCVTF: return map_lanes(cpu, word, converted_lane, size, LANES_SD, LANES_SD);
    default: return false;
    }
}

bool a64_simd_two_registers(HostCpu *cpu, uint32_t word) {
    unsigned size = field_lane_size(word);
    switch (integer_opcode(word)) {
    case REV64: return reverse(cpu, word, 8 * size, 64);
    case REV32: return reverse(cpu, word, 8 * size, 32);
    case REV16: return reverse(cpu, word, 8 * size, 16);
    case NOT_RBIT: return size == 1 ? invert(cpu, word) : size == 2 && reverse(cpu, word, 1, 8);
    case SADDLP:
    case UADDLP: return add_pairs_long(cpu, word, false);
    case SADALP:
    case UADALP: return add_pairs_long(cpu, word, true);
    case SUQADD:
    case USQADD: return accumulate_mixed(cpu, word);
    case CLS:
    case CLZ: return map_lanes(cpu, word, integer_lane, size, LANES_BHS, 0);
    case CNT: return map_lanes(cpu, word, integer_lane, size, LANES_B, 0);
    case SQABS:
    case SQNEG: return map_lanes(cpu, word, integer_lane, size, LANES_ANY, LANES_ANY);
    case CMGT:
    case CMGE:
    case CMEQ:
    case CMLE:
    case CMLT:
    case ABS:
    case NEG: return map_lanes(cpu, word, integer_lane, size, LANES_ANY, LANES_D);
    case XTN:
    case SQXTUN:
    case SQXTN:
    case UQXTN: return narrow(cpu, word);
    case SHLL: return a64_shift_left_long(cpu, word, size, 8 * size);
    default: return float_two_registers(cpu, word);
    }
}
