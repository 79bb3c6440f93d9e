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
