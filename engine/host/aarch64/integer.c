// Data processing on the general registers.
#include "host/aarch64/instruction.h"

enum { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR };
enum { LOGICAL_AND, LOGICAL_ORR, LOGICAL_EOR, LOGICAL_ANDS };

static inline uint64_t operand(const HostCpu *cpu, uint32_t word, unsigned number) {
    return a64_truncate(read_x(cpu, number), field_sf_width(word));
}

static inline bool write_result(HostCpu *cpu, uint32_t word, uint64_t value) {
    write_x(cpu, field_rd(word), a64_truncate(value, field_sf_width(word)));
    return true;
}

// Only a form that sets no flags can write the stack pointer.
static inline bool write_result_or_sp(HostCpu *cpu, uint32_t word, uint64_t value, bool sets_flags) {
    if (sets_flags)
        return write_result(cpu, word, value);
    cpu->x[field_rd(word)] = a64_truncate(value, field_sf_width(word));
    return true;
}

// `value` has `width` bits, and `amount` is less than that. The result may have more.
static inline uint64_t shifted(uint64_t value, unsigned type, unsigned amount, unsigned width) {
    if (amount == 0)
        return value;
    switch (type) {
    case SHIFT_LSL: return value << amount;
    case SHIFT_LSR: return value >> amount;
    case SHIFT_ASR: return sign_extend(value, width) >> amount;
    default: return value >> amount | value << (width - amount);
    }
}

static inline unsigned sign_and_zero(uint64_t value, unsigned width) {
    return (value >> (width - 1) & 1 ? NZCV_N : 0) | (a64_truncate(value, width) == 0 ? NZCV_Z : 0);
}

// Bit 30 subtracts, which is to add the complement, and bit 29 sets the flags.
static inline uint64_t sum_with_carry(HostCpu *cpu, uint32_t word, uint64_t a, uint64_t b, bool carry) {
    b = word_bit(word, 30) ? ~b : b;
    uint64_t result = a + b + carry;
    if (word_bit(word, 29)) {
        unsigned width = field_sf_width(word);
        uint64_t carries = (a & b) | ((a | b) & ~result), overflows = (a ^ result) & (b ^ result);
        write_nzcv(cpu, sign_and_zero(result, width) | (carries >> (width - 1) & 1 ? NZCV_C : 0) |
                            (overflows >> (width - 1) & 1 ? NZCV_V : 0));
    }
    return result;
}

static inline uint64_t sum(HostCpu *cpu, uint32_t word, uint64_t a, uint64_t b) {
    return sum_with_carry(cpu, word, a, b, word_bit(word, 30));
}

bool a64_add_immediate(HostCpu *cpu, uint32_t word) {
    uint64_t immediate = bits(word, 21, 10) << (word_bit(word, 22) ? 12 : 0);
    return write_result_or_sp(cpu, word, sum(cpu, word, cpu->x[field_rn(word)], immediate),
                              word_bit(word, 29));
}

static inline uint64_t shifted_rm(const HostCpu *cpu, uint32_t word) {
    return shifted(operand(cpu, word, field_rm(word)), bits(word, 23, 22), bits(word, 15, 10),
                   field_sf_width(word));
}

bool a64_add_shifted(HostCpu *cpu, uint32_t word) {
    if (bits(word, 23, 22) == SHIFT_ROR || bits(word, 15, 10) >= field_sf_width(word))
        return false;
    return write_result(cpu, word, sum(cpu, word, read_x(cpu, field_rn(word)), shifted_rm(cpu, word)));
}

bool a64_add_extended(HostCpu *cpu, uint32_t word) {
    unsigned shift = bits(word, 12, 10);
    if (shift > 4)
        return false;
    uint64_t result = sum(cpu, word, cpu->x[field_rn(word)], a64_extended_rm(cpu, word) << shift);
    return write_result_or_sp(cpu, word, result, word_bit(word, 29));
}

bool a64_add_with_carry(HostCpu *cpu, uint32_t word) {
    bool carry = cpu->flags >> A64_FLAGS_SHIFT & NZCV_C;
    uint64_t a = read_x(cpu, field_rn(word)), b = read_x(cpu, field_rm(word));
    return write_result(cpu, word, sum_with_carry(cpu, word, a, b, carry));
}

bool a64_conditional_compare(HostCpu *cpu, uint32_t word) {
    uint64_t b = word_bit(word, 11) ? field_rm(word) : read_x(cpu, field_rm(word));
    if (a64_condition_holds(cpu, bits(word, 15, 12)))
        sum(cpu, word, read_x(cpu, field_rn(word)), b);
    else
        write_nzcv(cpu, bits(word, 3, 0));
    return true;
}

// CSEL, CSINC, CSINV, CSNEG
bool a64_select(HostCpu *cpu, uint32_t word) {
    if (a64_condition_holds(cpu, bits(word, 15, 12)))
        return write_result(cpu, word, read_x(cpu, field_rn(word)));
    uint64_t other = read_x(cpu, field_rm(word));
    return write_result(cpu, word, (word_bit(word, 30) ? ~other : other) + word_bit(word, 10));
}

static inline uint64_t logical(HostCpu *cpu, uint32_t word, uint64_t b) {
    uint64_t a = read_x(cpu, field_rn(word));
    switch (bits(word, 30, 29)) {
    case LOGICAL_AND: return a & b;
    case LOGICAL_ORR: return a | b;
    case LOGICAL_EOR: return a ^ b;
    default: write_nzcv(cpu, sign_and_zero(a & b, field_sf_width(word))); return a & b;
    }
}

bool a64_logical_shifted(HostCpu *cpu, uint32_t word) {
    if (bits(word, 15, 10) >= field_sf_width(word))
        return false;
    uint64_t b = shifted_rm(cpu, word);
    return write_result(cpu, word, logical(cpu, word, word_bit(word, 21) ? ~b : b));
}

// The immediate is a rotated run of ones, repeated. The top set bit of N:NOT(imms) is its period.
bool a64_logical_immediate(HostCpu *cpu, uint32_t word) {
    unsigned periods = word_bit(word, 22) << 6 | bits(~word, 15, 10);
    if (periods < 2)
        return false;
    unsigned period = 1u << (31 - __builtin_clz(periods));
    unsigned ones = bits(word, 15, 10) % period + 1, rotation = bits(word, 21, 16) % period;
    if (period > field_sf_width(word) || ones == period)
        return false;
    uint64_t element = shifted(a64_truncate(UINT64_MAX, ones), SHIFT_ROR, rotation, period);
    uint64_t result = logical(cpu, word, a64_replicate(a64_truncate(element, period), period));
    return write_result_or_sp(cpu, word, result, bits(word, 30, 29) == LOGICAL_ANDS);
}

bool a64_move_wide(HostCpu *cpu, uint32_t word) {
    enum { MOVN = 0, MOVZ = 2, MOVK = 3 };
    unsigned shift = 16 * bits(word, 22, 21);
    uint64_t value = bits(word, 20, 5) << shift;
    if (shift >= field_sf_width(word))
        return false;
    switch (bits(word, 30, 29)) {
    case MOVN: return write_result(cpu, word, ~value);
    case MOVZ: return write_result(cpu, word, value);
    case MOVK:
        return write_result(cpu, word, (read_x(cpu, field_rd(word)) & ~((uint64_t)0xffff << shift)) | value);
    default: return false;
    }
}

// ADR, ADRP
bool a64_pc_relative(HostCpu *cpu, uint32_t word) {
    uint64_t offset = sign_extend(bits(word, 23, 5) << 2 | bits(word, 30, 29), 21);
    write_x(cpu, field_rd(word), word_bit(word, 31) ? ((cpu->pc >> 12) + offset) << 12 : cpu->pc + offset);
    return true;
}

bool a64_bitfield(HostCpu *cpu, uint32_t word) {
    enum { SBFM, BFM, UBFM };
    unsigned width = field_sf_width(word), rotation = bits(word, 21, 16), top = bits(word, 15, 10);
    if (word_bit(word, 22) != word_bit(word, 31) || rotation >= width || top >= width)
        return false;
    // A field is either taken down to bit 0, or taken from there and put higher.
    unsigned from = top >= rotation ? rotation : 0, to = top >= rotation ? 0 : width - rotation;
    unsigned length = top - from + 1;
    uint64_t field = bits(read_x(cpu, field_rn(word)), top, from), mask = a64_truncate(UINT64_MAX, length)
                                                                          << to;
    switch (bits(word, 30, 29)) {
    case SBFM: return write_result(cpu, word, (uint64_t)sign_extend(field, length) << to);
    case BFM: return write_result(cpu, word, (read_x(cpu, field_rd(word)) & ~mask) | field << to);
    case UBFM: return write_result(cpu, word, field << to);
    default: return false;
    }
}

bool a64_extract(HostCpu *cpu, uint32_t word) {
    unsigned width = field_sf_width(word), shift = bits(word, 15, 10);
    if (word_bit(word, 22) != word_bit(word, 31) || shift >= width)
        return false;
    uint64_t high = shift ? read_x(cpu, field_rn(word)) << (width - shift) : 0;
    return write_result(cpu, word, high | operand(cpu, word, field_rm(word)) >> shift);
}

static uint64_t quotient(HostCpu *cpu, uint64_t a, uint64_t b, bool is_signed, unsigned width) {
    if (b == 0) {
        if (!cpu->first_division_by_zero)
            cpu->first_division_by_zero = cpu->pc;
        return 0;
    }
    if (!is_signed)
        return a / b;
    int64_t divisor = sign_extend(b, width);
    return divisor == -1 ? -a : (uint64_t)(sign_extend(a, width) / divisor);
}

// CRC32 and CRC32C
static bool checksum(HostCpu *cpu, uint32_t word) {
    unsigned width = 8 << bits(word, 11, 10);
    if ((width == 64) != word_bit(word, 31))
        return false;
    uint32_t polynomial = word_bit(word, 12) ? 0x82f63b78 : 0xedb88320;
    uint64_t rest = (uint32_t)read_x(cpu, field_rn(word)) ^ a64_truncate(read_x(cpu, field_rm(word)), width);
    for (unsigned i = 0; i < width; i++)
        rest = rest >> 1 ^ (rest & 1 ? polynomial : 0);
    return write_result(cpu, word, rest);
}

bool a64_two_sources(HostCpu *cpu, uint32_t word) {
    unsigned width = field_sf_width(word), opcode = bits(word, 15, 10);
    uint64_t a = operand(cpu, word, field_rn(word)), b = operand(cpu, word, field_rm(word));
    if (opcode >> 1 == 1) // UDIV, SDIV
        return write_result(cpu, word, quotient(cpu, a, b, opcode & 1, width));
    if (opcode >> 2 == 2) // LSLV, LSRV, ASRV, RORV
        return write_result(cpu, word, shifted(a, opcode & 3, b % width, width));
    return opcode >> 3 == 2 && checksum(cpu, word);
}

uint64_t a64_reverse(uint64_t value, unsigned part, unsigned container) {
    uint64_t result = 0;
    for (unsigned position = 0; position < 64; position += part)
        result |= a64_truncate(value >> position, part) << (position ^ (container - part));
    return result;
}

bool a64_one_source(HostCpu *cpu, uint32_t word) {
    enum { RBIT, REV16, REV32, REV64, CLZ, CLS };
    unsigned width = field_sf_width(word);
    uint64_t value = operand(cpu, word, field_rn(word));
    switch (bits(word, 15, 10)) {
    case RBIT: return write_result(cpu, word, a64_reverse(value, 1, width));
    case REV16: return write_result(cpu, word, a64_reverse(value, 8, 16));
    case REV32: return write_result(cpu, word, a64_reverse(value, 8, 32));
    case REV64: return width == 64 && write_result(cpu, word, a64_reverse(value, 8, 64));
    case CLZ: return write_result(cpu, word, a64_leading_zeros(value, width));
    case CLS: return write_result(cpu, word, a64_leading_signs(value, width));
    default: return false;
    }
}

static uint64_t high_product(uint64_t a, uint64_t b, bool is_signed) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    uint64_t high = a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
    return is_signed ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}

bool a64_multiply(HostCpu *cpu, uint32_t word) {
    enum { MADD = 0, SMADDL = 1, SMULH = 2, UMADDL = 5, UMULH = 6 };
    unsigned opcode = bits(word, 23, 21);
    bool subtracts = word_bit(word, 15);
    uint64_t a = read_x(cpu, field_rn(word)), b = read_x(cpu, field_rm(word)), product;
    if (opcode != MADD && !word_bit(word, 31))
        return false;
    switch (opcode) {
    case MADD: product = a * b; break;
    case SMADDL: product = sign_extend(a, 32) * sign_extend(b, 32); break;
    case UMADDL: product = a64_truncate(a, 32) * a64_truncate(b, 32); break;
    case SMULH:
    case UMULH:
        return !subtracts && field_ra(word) == A64_ZERO &&
               write_result(cpu, word, high_product(a, b, opcode == SMULH));
    default: return false;
    }
    return write_result(cpu, word, read_x(cpu, field_ra(word)) + (subtracts ? -product : product));
}
