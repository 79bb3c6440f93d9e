// Advanced SIMD reductions: of all lanes, or of the lowest two.
#include "host/aarch64/float_rules.h"
#include "host/aarch64/lane_rules.h"
#include "host/aarch64/simd.h"

// Bit 23 turns a floating-point maximum into a minimum.
enum { ADDL = 0x03, MAX = 0x0a, FMAXNM = 0x0c, FADD = 0x0d, FMAX = 0x0f, MIN = 0x1a, ADD = 0x1b };

static bool reduce_integers(HostCpu *cpu, uint32_t word, A64LaneOperation operation, unsigned count,
                            unsigned result_size) {
    A64LaneType type = {field_lane_size(word), !field_u(word)};
    HostVector n = cpu->v[field_rn(word)];
    uint64_t result = a64_extended_lane(n, 0, type.size, type.is_signed);
    for (unsigned i = 1; i < count; i++)
        result =
            a64_lane_binary(operation, type, result, a64_extended_lane(n, i, type.size, type.is_signed), 0);
    return write_vd(cpu, word, (HostVector){a64_truncate(result, 8 * result_size)});
}

// Of two or four lanes. The order is a tree's, which decides between NaNs.
static bool reduce_floats(HostCpu *cpu, uint32_t word, A64FloatOperation operation, unsigned count) {
    unsigned size = field_float_size(word);
    HostVector n = cpu->v[field_rn(word)];
    if (!field_u(word)) // half precision
        return false;
    uint64_t result = a64_float_binary(operation, a64_lane(n, 0, size), a64_lane(n, 1, size), size);
    if (count == 4) {
        uint64_t upper = a64_float_binary(operation, a64_lane(n, 2, size), a64_lane(n, 3, size), size);
        result = a64_float_binary(operation, result, upper, size);
    }
    return write_vd(cpu, word, (HostVector){result});
}

static bool reduce_to_float_extreme(HostCpu *cpu, uint32_t word, unsigned count) {
    switch (bits(word, 16, 12)) {
    case FMAXNM: return reduce_floats(cpu, word, word_bit(word, 23) ? A64_FMINNM : A64_FMAXNM, count);
    case FMAX: return reduce_floats(cpu, word, word_bit(word, 23) ? A64_FMIN : A64_FMAX, count);
    default: return false;
    }
}

bool a64_simd_across_lanes(HostCpu *cpu, uint32_t word) {
    unsigned size = field_lane_size(word), count = a64_lane_count(word, size);
    switch (bits(word, 16, 12)) {
    case ADDL: return count >= 4 && reduce_integers(cpu, word, A64_ADD, count, 2 * size);
    case MAX: return count >= 4 && reduce_integers(cpu, word, A64_MAX, count, size);
    case MIN: return count >= 4 && reduce_integers(cpu, word, A64_MIN, count, size);
    case ADD: return count >= 4 && !field_u(word) && reduce_integers(cpu, word, A64_ADD, count, size);
    default:
        return a64_lane_count(word, field_float_size(word)) == 4 && reduce_to_float_extreme(cpu, word, 4);
    }
}

bool a64_simd_scalar_pairwise(HostCpu *cpu, uint32_t word) {
    switch (bits(word, 16, 12)) {
    case ADD:
        return field_lane_size(word) == 8 && !field_u(word) && reduce_integers(cpu, word, A64_ADD, 2, 8);
    case FADD: return !word_bit(word, 23) && reduce_floats(cpu, word, A64_FADD, 2);
    default: return reduce_to_float_extreme(cpu, word, 2);
    }
}
