// Advanced SIMD arithmetic with two sources.
#include "host/aarch64/float_rules.h"
#include "host/aarch64/lane_rules.h"
#include "host/aarch64/simd.h"

typedef enum {
    LANEWISE,
    PAIRWISE,    // on neighbours, first of Vn and then of Vm
    LONG,        // both sources are widened
    WIDE,        // only Vm is
    HIGH_NARROW, // the result is the high half of each lane
    FUSED_ADD,
    FUSED_SUBTRACT,
} Shape;

// A row that is left out has no sizes, so nothing fits it.
typedef struct {
    uint8_t operation, vector_sizes, scalar_sizes, shape;
} Form;

#define BOTH(...)                                                                                            \
    {                                                                                                        \
        {__VA_ARGS__}, {                                                                                     \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

// Each by its opcode and U.
static const Form THREE_SAME[32][2] = {
    [0x00] = BOTH(A64_HADD, LANES_BHS),
    [0x01] = BOTH(A64_QADD, LANES_ANY, LANES_ANY),
    [0x02] = BOTH(A64_RHADD, LANES_BHS),
    [0x04] = BOTH(A64_HSUB, LANES_BHS),
    [0x05] = BOTH(A64_QSUB, LANES_ANY, LANES_ANY),
    [0x06] = BOTH(A64_CMGT, LANES_ANY, LANES_D),
    [0x07] = BOTH(A64_CMGE, LANES_ANY, LANES_D),
    [0x08] = BOTH(A64_SHL, LANES_ANY, LANES_D),
    [0x09] = BOTH(A64_QSHL, LANES_ANY, LANES_ANY),
    [0x0a] = BOTH(A64_RSHL, LANES_ANY, LANES_D),
    [0x0b] = BOTH(A64_QRSHL, LANES_ANY, LANES_ANY),
    [0x0c] = BOTH(A64_MAX, LANES_BHS),
    [0x0d] = BOTH(A64_MIN, LANES_BHS),
    [0x0e] = BOTH(A64_ABD, LANES_BHS),
    [0x0f] = BOTH(A64_ABA, LANES_BHS),
    [0x10] = {{A64_ADD, LANES_ANY, LANES_D}, {A64_SUB, LANES_ANY, LANES_D}},
    [0x11] = {{A64_CMTST, LANES_ANY, LANES_D}, {A64_CMEQ, LANES_ANY, LANES_D}},
    [0x12] = {{A64_MLA, LANES_BHS}, {A64_MLS, LANES_BHS}},
    [0x13] = {{A64_MUL, LANES_BHS}, {A64_PMUL, LANES_B}},
    [0x14] = BOTH(A64_MAX, LANES_BHS, 0, PAIRWISE),
    [0x15] = BOTH(A64_MIN, LANES_BHS, 0, PAIRWISE),
    [0x16] = {{A64_QDMULH, LANES_HS, LANES_HS}, {A64_QRDMULH, LANES_HS, LANES_HS}},
    [0x17] = {{A64_ADD, LANES_ANY, 0, PAIRWISE}},
};

static const Form THREE_DIFFERENT[16][2] = {
    [0x0] = BOTH(A64_ADD, LANES_BHS, 0, LONG),        [0x1] = BOTH(A64_ADD, LANES_BHS, 0, WIDE),
    [0x2] = BOTH(A64_SUB, LANES_BHS, 0, LONG),        [0x3] = BOTH(A64_SUB, LANES_BHS, 0, WIDE),
    [0x4] = BOTH(A64_ADD, LANES_BHS, 0, HIGH_NARROW), [0x5] = BOTH(A64_ABA, LANES_BHS, 0, LONG),
    [0x6] = BOTH(A64_SUB, LANES_BHS, 0, HIGH_NARROW), [0x7] = BOTH(A64_ABD, LANES_BHS, 0, LONG),
    [0x8] = BOTH(A64_MLA, LANES_BHS, 0, LONG),        [0x9] = {{A64_QDMLAL, LANES_HS, LANES_HS, LONG}},
    [0xa] = BOTH(A64_MLS, LANES_BHS, 0, LONG),        [0xb] = {{A64_QDMLSL, LANES_HS, LANES_HS, LONG}},
    [0xc] = BOTH(A64_MUL, LANES_BHS, 0, LONG),        [0xd] = {{A64_QDMULL, LANES_HS, LANES_HS, LONG}},
    [0xe] = {{A64_PMUL, LANES_B, 0, LONG}},
};

static const Form BY_ELEMENT[16][2] = {
    [0x0][1] = {A64_MLA, LANES_HS},
    [0x2] = BOTH(A64_MLA, LANES_HS, 0, LONG),
    [0x3][0] = {A64_QDMLAL, LANES_HS, LANES_HS, LONG},
    [0x4][1] = {A64_MLS, LANES_HS},
    [0x6] = BOTH(A64_MLS, LANES_HS, 0, LONG),
    [0x7][0] = {A64_QDMLSL, LANES_HS, LANES_HS, LONG},
    [0x8][0] = {A64_MUL, LANES_HS},
    [0xa] = BOTH(A64_MUL, LANES_HS, 0, LONG),
    [0xb][0] = {A64_QDMULL, LANES_HS, LANES_HS, LONG},
    [0xc][0] = {A64_QDMULH, LANES_HS, LANES_HS},
    [0xd][0] = {A64_QRDMULH, LANES_HS, LANES_HS},
};

static const Form FLOAT_BY_ELEMENT[16][2] = {
    [0x1][0] = {A64_FMUL, LANES_SD, LANES_SD, FUSED_ADD},
    [0x5][0] = {A64_FMUL, LANES_SD, LANES_SD, FUSED_SUBTRACT},
    [0x9] = {{A64_FMUL, LANES_SD, LANES_SD}, {A64_FMULX, LANES_SD, LANES_SD}},
};

// By the opcode's low bits, U and bit 23.
static const Form FLOAT_THREE_SAME[8][2][2] = {
    [0][0] = {{A64_FMAXNM, LANES_SD}, {A64_FMINNM, LANES_SD}},
    [0][1] = {{A64_FMAXNM, LANES_SD, 0, PAIRWISE}, {A64_FMINNM, LANES_SD, 0, PAIRWISE}},
    [1][0] = {{A64_FMUL, LANES_SD, 0, FUSED_ADD}, {A64_FMUL, LANES_SD, 0, FUSED_SUBTRACT}},
    [2][0] = {{A64_FADD, LANES_SD}, {A64_FSUB, LANES_SD}},
    [2][1] = {{A64_FADD, LANES_SD, 0, PAIRWISE}, {A64_FABD, LANES_SD, LANES_SD}},
    [3][0] = {{A64_FMULX, LANES_SD, LANES_SD}},
    [3][1] = {{A64_FMUL, LANES_SD}},
    [4][0] = {{A64_FCMEQ, LANES_SD, LANES_SD}},
    [4][1] = {{A64_FCMGE, LANES_SD, LANES_SD}, {A64_FCMGT, LANES_SD, LANES_SD}},
    [5][1] = {{A64_FACGE, LANES_SD, LANES_SD}, {A64_FACGT, LANES_SD, LANES_SD}},
    [6][0] = {{A64_FMAX, LANES_SD}, {A64_FMIN, LANES_SD}},
    [6][1] = {{A64_FMAX, LANES_SD, 0, PAIRWISE}, {A64_FMIN, LANES_SD, 0, PAIRWISE}},
    [7][0] = {{A64_FRECPS, LANES_SD, LANES_SD}, {A64_FRSQRTS, LANES_SD, LANES_SD}},
    [7][1] = {{A64_FDIV, LANES_SD}},
};

typedef struct {
    HostVector a, b;
} Sources;

// Puts the two operands of each result into its lane.
static Sources lined_up(Form form, HostVector n, HostVector m, unsigned size, unsigned count) {
    if (form.shape != PAIRWISE)
        return (Sources){n, m};
    return (Sources){a64_unzip(n, m, 0, size, count), a64_unzip(n, m, 1, size, count)};
}

static bool same_width(HostCpu *cpu, uint32_t word, Form form, HostVector m) {
    unsigned size = field_lane_size(word), count = a64_lane_count(word, size);
    A64LaneType type = {size, !field_u(word) || form.operation == A64_QRDMULH};
    Sources sources = lined_up(form, cpu->v[field_rn(word)], m, size, count);
    HostVector result = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t a = a64_extended_lane(sources.a, i, size, type.is_signed);
        uint64_t b = a64_extended_lane(sources.b, i, size, type.is_signed);
        uint64_t old = a64_lane(cpu->v[field_rd(word)], i, size);
        a64_set_lane(&result, i, size, a64_lane_binary(form.operation, type, a, b, old));
    }
    return write_vd(cpu, word, result);
}

static bool widening(HostCpu *cpu, uint32_t word, Form form, HostVector m) {
    unsigned size = field_lane_size(word);
    A64LaneType wide = {2 * size, !field_u(word)};
    HostVector n = cpu->v[field_rn(word)], result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, size); i++) {
        uint64_t a = form.shape == WIDE
                         ? a64_lane(n, i, wide.size)
                         : a64_extended_lane(a64_narrow_source(word, n), i, size, wide.is_signed);
        uint64_t b = a64_extended_lane(a64_narrow_source(word, m), i, size, wide.is_signed);
        uint64_t old = a64_lane(cpu->v[field_rd(word)], i, wide.size);
        a64_set_lane(&result, i, wide.size, a64_lane_binary(form.operation, wide, a, b, old));
    }
    cpu->v[field_rd(word)] = result;
    return true;
}

// U rounds.
static bool high_narrow(HostCpu *cpu, uint32_t word, Form form, HostVector m) {
    unsigned size = field_lane_size(word);
    uint64_t half = (uint64_t)field_u(word) << (8 * size - 1);
    HostVector result = {0};
    for (unsigned i = 0; i < a64_wide_lane_count(word, size); i++) {
        uint64_t a = a64_lane(cpu->v[field_rn(word)], i, 2 * size), b = a64_lane(m, i, 2 * size);
        a64_set_lane(&result, i, size, ((form.operation == A64_ADD ? a + b : a - b) + half) >> 8 * size);
    }
    return write_vd_narrow(cpu, word, result);
}

static bool integer_lanes(HostCpu *cpu, uint32_t word, Form form, HostVector m) {
    if (!a64_size_fits(word, field_lane_size(word), form.vector_sizes, form.scalar_sizes))
        return false;
    switch (form.shape) {
    case LONG:
    case WIDE: return widening(cpu, word, form, m);
    case HIGH_NARROW: return high_narrow(cpu, word, form, m);
    default: return same_width(cpu, word, form, m);
    }
}

static bool float_lanes(HostCpu *cpu, uint32_t word, Form form, HostVector m) {
    unsigned size = field_float_size(word), count = a64_lane_count(word, size);
    if (!a64_size_fits(word, size, form.vector_sizes, form.scalar_sizes))
        return false;
    Sources sources = lined_up(form, cpu->v[field_rn(word)], m, size, count);
    HostVector result = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t a =
            a64_lane(sources.a, i, size) ^ (form.shape == FUSED_SUBTRACT ? host_float_sign(size) : 0);
        uint64_t b = a64_lane(sources.b, i, size), old = a64_lane(cpu->v[field_rd(word)], i, size);
        bool is_fused = form.shape == FUSED_ADD || form.shape == FUSED_SUBTRACT;
        a64_set_lane(&result, i, size,
                     is_fused ? a64_float_multiply_add(old, a, b, size)
                              : a64_float_binary(form.operation, a, b, size));
    }
    return write_vd(cpu, word, result);
}

bool a64_simd_three_same(HostCpu *cpu, uint32_t word) {
    return integer_lanes(cpu, word, THREE_SAME[bits(word, 15, 11)][field_u(word)], cpu->v[field_rm(word)]);
}

bool a64_simd_three_different(HostCpu *cpu, uint32_t word) {
    return integer_lanes(cpu, word, THREE_DIFFERENT[bits(word, 15, 12)][field_u(word)],
                         cpu->v[field_rm(word)]);
}

bool a64_simd_float_three_same(HostCpu *cpu, uint32_t word) {
    Form form = FLOAT_THREE_SAME[bits(word, 13, 11)][field_u(word)][word_bit(word, 23)];
    return float_lanes(cpu, word, form, cpu->v[field_rm(word)]);
}

// The index is as many of the bits H (11), L (21) and M (20) as the size needs. If M is left, it is Rm's top
// bit.
bool a64_simd_by_element(HostCpu *cpu, uint32_t word) {
    unsigned size = field_lane_size(word), opcode = bits(word, 15, 12);
    if (size == 1 || (size == 8 && word_bit(word, 21)))
        return false;
    unsigned index = (word_bit(word, 11) << 2 | bits(word, 21, 20)) * 2 / size;
    unsigned rm = size == 2 ? bits(word, 19, 16) : field_rm(word);
    HostVector m = a64_broadcast(a64_lane(cpu->v[rm], index, size), size);
    Form float_form = FLOAT_BY_ELEMENT[opcode][field_u(word)];
    if (float_form.vector_sizes)
        return size >= 4 && float_lanes(cpu, word, float_form, m);
    return integer_lanes(cpu, word, BY_ELEMENT[opcode][field_u(word)], m);
}

// SDOT, UDOT
bool a64_simd_dot_product(HostCpu *cpu, uint32_t word) {
    HostVector result = cpu->v[field_rd(word)];
    for (unsigned i = 0; i < 16; i++) {
        uint64_t a = a64_extended_lane(cpu->v[field_rn(word)], i, 1, !field_u(word));
        uint64_t b = a64_extended_lane(cpu->v[field_rm(word)], i, 1, !field_u(word));
        a64_set_lane(&result, i / 4, 4, a64_lane(result, i / 4, 4) + a * b);
    }
    return write_vd(cpu, word, result);
}

static uint64_t logical(uint32_t word, uint64_t d, uint64_t n, uint64_t m) {
    enum { AND, BIC, ORR, ORN, EOR, BSL, BIT, BIF };
    switch (field_u(word) << 2 | bits(word, 23, 22)) {
    case AND: return n & m;
    case BIC: return n & ~m;
    case ORR: return n | m;
    case ORN: return n | ~m;
    case EOR: return n ^ m;
    case BSL: return (n & d) | (m & ~d);
    case BIT: return (n & m) | (d & ~m);
    default: return (d & m) | (n & ~m);
    }
}

bool a64_simd_logical(HostCpu *cpu, uint32_t word) {
    HostVector d = cpu->v[field_rd(word)], n = cpu->v[field_rn(word)], m = cpu->v[field_rm(word)];
    return write_vd(cpu, word,
                    (HostVector){logical(word, d.low, n.low, m.low), logical(word, d.high, n.high, m.high)});
}
