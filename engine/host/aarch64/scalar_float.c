// Scalar floating point, in half, single and double precision.
#include "host/aarch64/float_rules.h"
#include "host/aarch64/instruction.h"

#include <math.h>

// By a field of type. 0 is unallocated.
static const uint8_t SIZES[4] = {4, 8, 0, 2};

static unsigned float_size(uint32_t word) {
    return SIZES[bits(word, 23, 22)];
}

static uint64_t operand(const HostCpu *cpu, uint32_t word, unsigned number) {
    return a64_lane(cpu->v[number], 0, float_size(word));
}

static bool write_result(HostCpu *cpu, uint32_t word, uint64_t number) {
    cpu->v[field_rd(word)] = (HostVector){number};
    return true;
}

static bool to_integer(HostCpu *cpu, uint32_t word, HostRounding rounding, unsigned fraction_bits) {
    double value =
        ldexp(host_float_value(operand(cpu, word, field_rn(word)), float_size(word)), (int)fraction_bits);
    write_x(cpu, field_rd(word),
            a64_float_to_integer(value, rounding, field_sf_width(word), !word_bit(word, 16)));
    return true;
}

static bool from_integer(HostCpu *cpu, uint32_t word, unsigned fraction_bits) {
    unsigned width = field_sf_width(word);
    bool is_signed = !word_bit(word, 16);
    uint64_t integer = a64_extend(a64_truncate(read_x(cpu, field_rn(word)), width), width, is_signed);
    return write_result(cpu, word,
                        host_float_from_integer(integer, is_signed, fraction_bits, float_size(word)));
}

// FMOV to or from a general register
static bool move_bits(HostCpu *cpu, uint32_t word) {
    unsigned size = float_size(word), mode = bits(word, 20, 19);
    bool is_to_vector = word_bit(word, 16), is_high_half = size == 0 && mode == 1 && word_bit(word, 31);
    if (!is_high_half && (mode != 0 || (size != 2 && 8 * size != field_sf_width(word))))
        return false;
    if (!is_to_vector)
        write_x(cpu, field_rd(word),
                is_high_half ? cpu->v[field_rn(word)].high : operand(cpu, word, field_rn(word)));
    else if (is_high_half)
        cpu->v[field_rd(word)].high = read_x(cpu, field_rn(word));
    else
        write_result(cpu, word, a64_truncate(read_x(cpu, field_rn(word)), 8 * size));
    return true;
}

enum { FCVT_BY_MODE, CVTF, FCVTA, FMOV_GENERAL };

bool a64_float_and_integer(HostCpu *cpu, uint32_t word) {
    unsigned mode = bits(word, 20, 19), opcode = bits(word, 18, 17);
    if (opcode == FMOV_GENERAL)
        return move_bits(cpu, word);
    if (!float_size(word) || (opcode != FCVT_BY_MODE && mode != 0))
        return false;
    return opcode == CVTF ? from_integer(cpu, word, 0)
                          : to_integer(cpu, word, opcode == FCVTA ? HOST_ROUND_AWAY : mode, 0);
}

bool a64_float_and_fixed(HostCpu *cpu, uint32_t word) {
    unsigned mode = bits(word, 20, 19), opcode = bits(word, 18, 17), fraction_bits = 64 - bits(word, 15, 10);
    if (!float_size(word) || fraction_bits > field_sf_width(word))
        return false;
    if (opcode == CVTF && mode == 0)
        return from_integer(cpu, word, fraction_bits);
    return opcode == FCVT_BY_MODE && mode == HOST_ROUND_TO_ZERO && to_integer(cpu, word, mode, fraction_bits);
}

bool a64_float_one_source(HostCpu *cpu, uint32_t word) {
    enum {
        FMOV,
        FABS,
        FNEG,
        FSQRT,
        FCVT_S,
        FCVT_D,
        FCVT_H = 7,
        FRINTN,
        FRINTP,
        FRINTM,
        FRINTZ,
        FRINTA,
        FRINTX = 14,
        FRINTI
    };
    unsigned size = float_size(word), opcode = bits(word, 20, 15), new_size = SIZES[opcode % 4];
    if (!size)
        return false;
    uint64_t number = operand(cpu, word, field_rn(word));
    switch (opcode) {
    case FMOV: return write_result(cpu, word, number);
    case FABS: return write_result(cpu, word, number & ~host_float_sign(size));
    case FNEG: return write_result(cpu, word, number ^ host_float_sign(size));
    case FSQRT: return write_result(cpu, word, a64_float_root(number, size));
    case FCVT_S:
    case FCVT_D:
    case FCVT_H:
        return new_size != size && write_result(cpu, word, host_float_convert(number, size, new_size));
    case FRINTN:
    case FRINTP:
    case FRINTM:
    case FRINTZ:
    case FRINTA: return write_result(cpu, word, a64_float_round(number, size, opcode - FRINTN));
    case FRINTX:
    case FRINTI: return write_result(cpu, word, a64_float_round(number, size, HOST_ROUND_EVEN));
    default: return false;
    }
}

bool a64_float_two_sources(HostCpu *cpu, uint32_t word) {
    unsigned size = float_size(word), opcode = bits(word, 15, 12);
    if (!size || opcode > A64_FNMUL)
        return false;
    uint64_t a = operand(cpu, word, field_rn(word)), b = operand(cpu, word, field_rm(word));
    return write_result(cpu, word, a64_float_binary(opcode, a, b, size));
}

// FMADD, FMSUB, FNMADD, FNMSUB
bool a64_float_three_sources(HostCpu *cpu, uint32_t word) {
    unsigned size = float_size(word);
    if (!size)
        return false;
    uint64_t sign = host_float_sign(size);
    uint64_t addend = operand(cpu, word, field_ra(word)) ^ (word_bit(word, 21) ? sign : 0);
    uint64_t a = operand(cpu, word, field_rn(word)) ^ (word_bit(word, 21) != word_bit(word, 15) ? sign : 0);
    return write_result(cpu, word,
                        a64_float_multiply_add(addend, a, operand(cpu, word, field_rm(word)), size));
}

static unsigned comparison(const HostCpu *cpu, uint32_t word, uint64_t other) {
    double a = host_float_value(operand(cpu, word, field_rn(word)), float_size(word));
    double b = host_float_value(other, float_size(word));
    return a == b ? NZCV_Z | NZCV_C : a < b ? NZCV_N : a > b ? NZCV_C : NZCV_C | NZCV_V;
}

bool a64_float_compare(HostCpu *cpu, uint32_t word) {
    if (!float_size(word))
        return false;
    write_nzcv(cpu, comparison(cpu, word, word_bit(word, 3) ? 0 : operand(cpu, word, field_rm(word))));
    return true;
}

bool a64_float_conditional_compare(HostCpu *cpu, uint32_t word) {
    if (!float_size(word))
        return false;
    bool holds = a64_condition_holds(cpu, bits(word, 15, 12));
    write_nzcv(cpu, holds ? comparison(cpu, word, operand(cpu, word, field_rm(word))) : bits(word, 3, 0));
    return true;
}

bool a64_float_select(HostCpu *cpu, uint32_t word) {
    unsigned chosen = a64_condition_holds(cpu, bits(word, 15, 12)) ? field_rn(word) : field_rm(word);
    return float_size(word) && write_result(cpu, word, operand(cpu, word, chosen));
}

bool a64_float_immediate(HostCpu *cpu, uint32_t word) {
    return float_size(word) &&
           write_result(cpu, word, a64_float_expand(bits(word, 20, 13), float_size(word)));
}
