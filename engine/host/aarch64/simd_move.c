// Advanced SIMD instructions that only move bits: immediates, copies, permutations and tables.
#include "host/aarch64/float_rules.h"
#include "host/aarch64/simd.h"

// Each bit becomes a byte.
static uint64_t byte_mask(uint64_t immediate) {
    uint64_t mask = 0;
    for (unsigned i = 0; i < 8; i++)
        mask |= (immediate >> i & 1) * 0xff << 8 * i;
    return mask;
}

static uint64_t expanded_immediate(uint32_t word) {
    unsigned mode = bits(word, 15, 12);
    uint64_t immediate = bits(word, 18, 16) << 5 | bits(word, 9, 5);
    if (mode < 8)
        return a64_replicate(immediate << 8 * (mode / 2), 32);
    if (mode < 12)
        return a64_replicate(immediate << 8 * (mode / 2 % 2), 16);
    if (mode < 14) // ones are shifted in
        return a64_replicate(((immediate + 1) << (mode == 12 ? 8 : 16)) - 1, 32);
    if (mode == 14)
        return field_u(word) ? byte_mask(immediate) : a64_replicate(immediate, 8);
    unsigned size = field_u(word) ? 8 : word_bit(word, 11) ? 2 : 4;
    return a64_replicate(a64_float_expand(immediate, size), 8 * size);
}

// MOVI, MVNI, ORR, BIC, FMOV
bool a64_simd_immediate(HostCpu *cpu, uint32_t word) {
    unsigned mode = bits(word, 15, 12);
    bool is_float = mode == 15, inverts = field_u(word) && mode < 14;
    if ((word_bit(word, 11) && (!is_float || field_u(word))) || (is_float && field_u(word) && !field_q(word)))
        return false;
    uint64_t value = inverts ? ~expanded_immediate(word) : expanded_immediate(word);
    HostVector old = cpu->v[field_rd(word)];
    if (mode >= 12 || mode % 2 == 0)
        return write_vd(cpu, word, (HostVector){value, value});
    return write_vd(cpu, word,
                    inverts ? (HostVector){old.low & value, old.high & value}
                            : (HostVector){old.low | value, old.high | value});
}

// The lowest set bit of bits 20 to 16 is the size, and those above it are the index. 0 if there is no such
// size.
static unsigned copied_size(uint32_t word) {
    unsigned field = bits(word, 19, 16);
    return field & -field;
}

static unsigned copied_index(uint32_t word) {
    return bits(word, 20, 16) / (2 * copied_size(word));
}

static uint64_t copied_lane(const HostCpu *cpu, uint32_t word) {
    return a64_lane(cpu->v[field_rn(word)], copied_index(word), copied_size(word));
}

static bool insert(HostCpu *cpu, uint32_t word, uint64_t value) {
    a64_set_lane(&cpu->v[field_rd(word)], copied_index(word), copied_size(word), value);
    return true;
}

static bool duplicate(HostCpu *cpu, uint32_t word, uint64_t value) {
    unsigned size = copied_size(word);
    return a64_size_fits(word, size, LANES_ANY, 0) &&
           write_vd(cpu, word, a64_broadcast(a64_truncate(value, 8 * size), size));
}

static bool move_to_general(HostCpu *cpu, uint32_t word, bool is_signed) {
    unsigned width = 8 * copied_size(word), register_width = field_q(word) ? 64 : 32;
    if (is_signed ? width >= register_width : (width == 64) != field_q(word))
        return false;
    write_x(cpu, field_rd(word),
            a64_truncate(a64_extend(copied_lane(cpu, word), width, is_signed), register_width));
    return true;
}

bool a64_simd_copy(HostCpu *cpu, uint32_t word) {
    enum { DUP_ELEMENT = 0, DUP_GENERAL = 1, INS_GENERAL = 3, SMOV = 5, UMOV = 7 };
    unsigned size = copied_size(word), opcode = bits(word, 14, 11);
    if (!size)
        return false;
    if (field_u(word)) // INS (element), whose source's offset is in place of the opcode
        return field_q(word) && insert(cpu, word, a64_lane(cpu->v[field_rn(word)], opcode / size, size));
    switch (opcode) {
    case DUP_ELEMENT: return duplicate(cpu, word, copied_lane(cpu, word));
    case DUP_GENERAL: return duplicate(cpu, word, read_x(cpu, field_rn(word)));
    case INS_GENERAL: return field_q(word) && insert(cpu, word, read_x(cpu, field_rn(word)));
    case SMOV: return move_to_general(cpu, word, true);
    case UMOV: return move_to_general(cpu, word, false);
    default: return false;
    }
}

bool a64_simd_scalar_copy(HostCpu *cpu, uint32_t word) {
    return copied_size(word) && write_vd(cpu, word, (HostVector){copied_lane(cpu, word)});
}

// Of the two vectors, end to end.
static uint64_t joined_lane(HostVector first, HostVector second, unsigned index, unsigned size,
                            unsigned count) {
    return index < count ? a64_lane(first, index, size) : a64_lane(second, index - count, size);
}

HostVector a64_unzip(HostVector first, HostVector second, unsigned part, unsigned size, unsigned count) {
    HostVector result = {0};
    for (unsigned i = 0; i < count; i++)
        a64_set_lane(&result, i, size, joined_lane(first, second, 2 * i + part, size, count));
    return result;
}

bool a64_simd_permute(HostCpu *cpu, uint32_t word) {
    enum { UZP = 1, TRN, ZIP };
    unsigned size = field_lane_size(word), count = a64_lane_count(word, size);
    unsigned opcode = bits(word, 13, 12), part = word_bit(word, 14);
    HostVector n = cpu->v[field_rn(word)], m = cpu->v[field_rm(word)], result = {0};
    if (opcode == 0 || !a64_size_fits(word, size, LANES_ANY, 0))
        return false;
    if (opcode == UZP)
        return write_vd(cpu, word, a64_unzip(n, m, part, size, count));
    for (unsigned i = 0; i < count; i++) {
        unsigned index = opcode == TRN ? i - i % 2 + part : (part * count + i) / 2;
        a64_set_lane(&result, i, size, a64_lane(i % 2 ? m : n, index, size));
    }
    return write_vd(cpu, word, result);
}

bool a64_simd_extract(HostCpu *cpu, uint32_t word) {
    unsigned count = a64_lane_count(word, 1), start = bits(word, 14, 11);
    if (start >= count)
        return false;
    HostVector result = {0};
    for (unsigned i = 0; i < count; i++)
        a64_set_lane(&result, i, 1,
                     joined_lane(cpu->v[field_rn(word)], cpu->v[field_rm(word)], start + i, 1, count));
    return write_vd(cpu, word, result);
}

// For an index past the table TBL gives 0, and TBX keeps what was there.
bool a64_simd_table(HostCpu *cpu, uint32_t word) {
    unsigned last_register = bits(word, 14, 13);
    HostVector result = word_bit(word, 12) ? cpu->v[field_rd(word)] : (HostVector){0};
    for (unsigned i = 0; i < 16; i++) {
        unsigned index = a64_lane(cpu->v[field_rm(word)], i, 1);
        if (index / 16 <= last_register)
            a64_set_lane(&result, i, 1, a64_lane(cpu->v[(field_rn(word) + index / 16) % 32], index % 16, 1));
    }
    return write_vd(cpu, word, result);
}
