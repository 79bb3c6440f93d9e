// Ordered, exclusive and atomic accesses. There is one thread, so an exclusive store always succeeds.
#include "host/aarch64/instruction.h"

static unsigned access_size(uint32_t word) {
    return 1 << bits(word, 31, 30);
}

static uint8_t *accessed_bytes(HostCpu *cpu, uint32_t word, unsigned size) {
    return host_bytes(cpu->memory, cpu->x[field_rn(word)], size);
}

static void move(HostCpu *cpu, unsigned rt, uint8_t *bytes, unsigned size, bool loads) {
    if (loads)
        write_x(cpu, rt, load_little_endian(bytes, size));
    else
        store_little_endian(bytes, read_x(cpu, rt), size);
}

// LDAR, STLR
bool a64_access_ordered(HostCpu *cpu, uint32_t word) {
    unsigned size = access_size(word);
    move(cpu, field_rd(word), accessed_bytes(cpu, word, size), size, word_bit(word, 22));
    return true;
}

// LDAPR
bool a64_load_acquire(HostCpu *cpu, uint32_t word) {
    unsigned size = access_size(word);
    move(cpu, field_rd(word), accessed_bytes(cpu, word, size), size, true);
    return true;
}

// LDXR, STXR, LDXP and STXP, also with acquire and release
bool a64_access_exclusive(HostCpu *cpu, uint32_t word) {
    unsigned size = access_size(word), status = field_rm(word), first = field_rd(word),
             second = field_ra(word);
    bool loads = word_bit(word, 22), is_pair = word_bit(word, 21);
    if (is_pair ? size < 4 || (loads && first == second) : second != A64_ZERO)
        return false;
    if (loads && status != A64_ZERO)
        return false;
    uint8_t *bytes = accessed_bytes(cpu, word, is_pair ? 2 * size : size);
    move(cpu, first, bytes, size, loads);
    if (is_pair)
        move(cpu, second, bytes + size, size, loads);
    write_x(cpu, status, 0);
    return true;
}

static bool compare_and_swap(HostCpu *cpu, uint32_t word, unsigned size, unsigned count) {
    uint8_t *bytes = accessed_bytes(cpu, word, count * size);
    uint64_t old[2];
    bool is_equal = true;
    for (unsigned i = 0; i < count; i++) {
        old[i] = load_little_endian(bytes + i * size, size);
        is_equal &= old[i] == a64_truncate(read_x(cpu, field_rm(word) + i), 8 * size);
    }
    for (unsigned i = 0; is_equal && i < count; i++)
        move(cpu, field_rd(word) + i, bytes + i * size, size, false);
    for (unsigned i = 0; i < count; i++)
        write_x(cpu, field_rm(word) + i, old[i]);
    return true;
}

bool a64_compare_and_swap(HostCpu *cpu, uint32_t word) {
    return compare_and_swap(cpu, word, access_size(word), 1);
}

bool a64_compare_and_swap_pair(HostCpu *cpu, uint32_t word) {
    return field_rm(word) % 2 == 0 && field_rd(word) % 2 == 0 &&
           compare_and_swap(cpu, word, word_bit(word, 30) ? 8 : 4, 2);
}

enum { LDADD, LDCLR, LDEOR, LDSET, LDSMAX, LDSMIN, LDUMAX, LDUMIN, SWP };

static uint64_t updated(unsigned opcode, uint64_t old, uint64_t operand, unsigned width) {
    switch (opcode) {
    case LDADD: return old + operand;
    case LDCLR: return old & ~operand;
    case LDEOR: return old ^ operand;
    case LDSET: return old | operand;
    case LDSMAX: return sign_extend(old, width) > sign_extend(operand, width) ? old : operand;
    case LDSMIN: return sign_extend(old, width) < sign_extend(operand, width) ? old : operand;
    case LDUMAX: return old > operand ? old : operand;
    case LDUMIN: return old < operand ? old : operand;
    default: return operand;
    }
}

bool a64_atomic(HostCpu *cpu, uint32_t word) {
    unsigned size = access_size(word), opcode = bits(word, 15, 12);
    if (opcode > SWP)
        return false;
    uint8_t *bytes = accessed_bytes(cpu, word, size);
    uint64_t old = load_little_endian(bytes, size),
             operand = a64_truncate(read_x(cpu, field_rm(word)), 8 * size);
    store_little_endian(bytes, updated(opcode, old, operand, 8 * size), size);
    write_x(cpu, field_rd(word), old);
    return true;
}
