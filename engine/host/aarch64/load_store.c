// Loads and stores of one register or a pair. Forms whose result the manual leaves unpredictable are refused.
#include "base/inlining.h"
#include "host/aarch64/instruction.h"

typedef enum { INVALID, PREFETCH, STORE, LOAD, LOAD_SIGNED_X, LOAD_SIGNED_W, STORE_VECTOR, LOAD_VECTOR } Kind;

typedef struct {
    Kind kind;
    unsigned scale; // the logarithm of its size
} Transfer;

// Bits 31 and 30 are the size, bit 26 chooses the vector registers, and bits 23 and 22 are the opcode.
static ALWAYS_INLINE Transfer single_transfer(uint32_t word) {
    static const uint8_t KINDS[4][4] = {{STORE, LOAD, LOAD_SIGNED_X, LOAD_SIGNED_W},
                                        {STORE, LOAD, LOAD_SIGNED_X, LOAD_SIGNED_W},
                                        {STORE, LOAD, LOAD_SIGNED_X, INVALID},
                                        {STORE, LOAD, PREFETCH, INVALID}};
    unsigned scale = bits(word, 31, 30);
    if (!word_bit(word, 26))
        return (Transfer){KINDS[scale][bits(word, 23, 22)], scale};
    scale += word_bit(word, 23) ? 4 : 0;
    return (Transfer){scale > 4 ? INVALID : word_bit(word, 22) ? LOAD_VECTOR : STORE_VECTOR, scale};
}

static void move_vector(HostVector *vector, uint8_t *bytes, unsigned size, bool loads) {
    unsigned low_size = size < 8 ? size : 8;
    if (loads) {
        *vector = (HostVector){load_little_endian(bytes, low_size),
                               size > 8 ? load_little_endian(bytes + 8, 8) : 0};
        return;
    }
    store_little_endian(bytes, vector->low, low_size);
    if (size > 8)
        store_little_endian(bytes + 8, vector->high, 8);
}

static ALWAYS_INLINE void move(HostCpu *cpu, Transfer transfer, unsigned rt, uint8_t *bytes) {
    unsigned size = 1 << transfer.scale;
    if (transfer.kind == STORE) {
        store_little_endian(bytes, read_x(cpu, rt), size);
    } else if (transfer.kind == LOAD) {
        write_x(cpu, rt, load_little_endian(bytes, size));
    } else if (transfer.kind == LOAD_SIGNED_X || transfer.kind == LOAD_SIGNED_W) {
        uint64_t value = sign_extend(load_little_endian(bytes, size), 8 * size);
        write_x(cpu, rt, transfer.kind == LOAD_SIGNED_W ? (uint32_t)value : value);
    } else {
        move_vector(&cpu->v[rt], bytes, size, transfer.kind == LOAD_VECTOR);
    }
}

static ALWAYS_INLINE bool access_at(HostCpu *cpu, uint32_t word, Transfer transfer, uint64_t address) {
    if (transfer.kind == INVALID || transfer.kind == PREFETCH)
        return transfer.kind == PREFETCH;
    move(cpu, transfer, field_rd(word), host_bytes(cpu->memory, address, 1 << transfer.scale));
    return true;
}

static bool is_base(uint32_t word, unsigned rt) {
    return !word_bit(word, 26) && rt == field_rn(word) && rt != A64_SP;
}

bool a64_access_scaled(HostCpu *cpu, uint32_t word) {
    Transfer transfer = single_transfer(word);
    return access_at(cpu, word, transfer, cpu->x[field_rn(word)] + (bits(word, 21, 10) << transfer.scale));
}

bool a64_access_unscaled(HostCpu *cpu, uint32_t word) {
    enum { OFFSET, POST_INDEX, UNPRIVILEGED, PRE_INDEX };
    Transfer transfer = single_transfer(word);
    unsigned mode = bits(word, 11, 10);
    bool writes_back = mode == POST_INDEX || mode == PRE_INDEX;
    if ((mode != OFFSET && transfer.kind == PREFETCH) || (mode == UNPRIVILEGED && word_bit(word, 26)) ||
        (writes_back && is_base(word, field_rd(word))))
        return false;
    uint64_t base = cpu->x[field_rn(word)], moved = base + sign_extend(bits(word, 20, 12), 9);
    if (!access_at(cpu, word, transfer, mode == POST_INDEX ? base : moved))
        return false;
    if (writes_back)
        cpu->x[field_rn(word)] = moved;
    return true;
}

// LDAPUR and STLUR have the fields of LDUR and STUR.
bool a64_access_ordered_unscaled(HostCpu *cpu, uint32_t word) {
    return single_transfer(word).kind != PREFETCH && a64_access_unscaled(cpu, word);
}

bool a64_access_register_offset(HostCpu *cpu, uint32_t word) {
    Transfer transfer = single_transfer(word);
    uint64_t offset = a64_extended_rm(cpu, word) << (word_bit(word, 12) ? transfer.scale : 0);
    return word_bit(word, 14) && access_at(cpu, word, transfer, cpu->x[field_rn(word)] + offset);
}

bool a64_load_literal(HostCpu *cpu, uint32_t word) {
    static const Transfer TRANSFERS[2][4] = {
        {{LOAD, 2}, {LOAD, 3}, {LOAD_SIGNED_X, 2}, {PREFETCH}},
        {{LOAD_VECTOR, 2}, {LOAD_VECTOR, 3}, {LOAD_VECTOR, 4}, {INVALID}}};
    uint64_t address = cpu->pc + sign_extend(bits(word, 23, 5), 19) * A64_WORD_BYTES;
    return access_at(cpu, word, TRANSFERS[word_bit(word, 26)][bits(word, 31, 30)], address);
}

bool a64_access_pair(HostCpu *cpu, uint32_t word) {
    enum { NON_TEMPORAL, POST_INDEX, OFFSET, PRE_INDEX };
    // By whether it loads, whether its registers are vectors, and its opcode.
    static const Transfer TRANSFERS[2][2][4] = {
        {{{STORE, 2}, {INVALID}, {STORE, 3}}, {{STORE_VECTOR, 2}, {STORE_VECTOR, 3}, {STORE_VECTOR, 4}}},
        {{{LOAD, 2}, {LOAD_SIGNED_X, 2}, {LOAD, 3}}, {{LOAD_VECTOR, 2}, {LOAD_VECTOR, 3}, {LOAD_VECTOR, 4}}}};
    unsigned mode = bits(word, 24, 23), first = field_rd(word), second = field_ra(word);
    bool loads = word_bit(word, 22), writes_back = mode == POST_INDEX || mode == PRE_INDEX;
    Transfer transfer = TRANSFERS[loads][word_bit(word, 26)][bits(word, 31, 30)];
    if (transfer.kind == INVALID || (transfer.kind == LOAD_SIGNED_X && mode == NON_TEMPORAL) ||
        (loads && first == second) || (writes_back && (is_base(word, first) || is_base(word, second))))
        return false;
    int size = 1 << transfer.scale;
    uint64_t base = cpu->x[field_rn(word)], moved = base + sign_extend(bits(word, 21, 15), 7) * size;
    uint8_t *bytes = host_bytes(cpu->memory, mode == POST_INDEX ? base : moved, 2 * size);
    move(cpu, transfer, first, bytes);
    move(cpu, transfer, second, bytes + size);
    if (writes_back)
        cpu->x[field_rn(word)] = moved;
    return true;
}
