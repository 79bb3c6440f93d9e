// Branches, hints, system registers and exceptions.
#include "host/aarch64/instruction.h"

// The loop adds a word's size after every instruction.
static inline bool jump(HostCpu *cpu, uint64_t target) {
    cpu->pc = target - A64_WORD_BYTES;
    return true;
}

static inline bool jump_by_field(HostCpu *cpu, uint32_t word, unsigned high, unsigned low) {
    return jump(cpu, cpu->pc + sign_extend(bits(word, high, low), high - low + 1) * A64_WORD_BYTES);
}

// B, BL
bool a64_branch(HostCpu *cpu, uint32_t word) {
    if (word_bit(word, 31))
        cpu->x[A64_LINK] = cpu->pc + A64_WORD_BYTES;
    return jump_by_field(cpu, word, 25, 0);
}

bool a64_branch_if(HostCpu *cpu, uint32_t word) {
    if (a64_condition_holds(cpu, bits(word, 3, 0)))
        jump_by_field(cpu, word, 23, 5);
    return true;
}

// CBZ, CBNZ
bool a64_compare_and_branch(HostCpu *cpu, uint32_t word) {
    if ((a64_truncate(read_x(cpu, field_rd(word)), field_sf_width(word)) != 0) == word_bit(word, 24))
        jump_by_field(cpu, word, 23, 5);
    return true;
}

// TBZ, TBNZ
bool a64_test_and_branch(HostCpu *cpu, uint32_t word) {
    unsigned position = word_bit(word, 31) << 5 | bits(word, 23, 19);
    if ((read_x(cpu, field_rd(word)) >> position & 1) == word_bit(word, 24))
        jump_by_field(cpu, word, 18, 5);
    return true;
}

bool a64_branch_to_register(HostCpu *cpu, uint32_t word) {
    enum { BR, BLR, RET };
    unsigned opcode = bits(word, 22, 21);
    uint64_t target = read_x(cpu, field_rn(word));
    if (opcode == BLR)
        cpu->x[A64_LINK] = cpu->pc + A64_WORD_BYTES;
    return opcode <= RET && jump(cpu, target);
}

// RETAA, RETAB. No address is ever signed, as where pointer authentication is switched off.
bool a64_authenticated_return(HostCpu *cpu, uint32_t word) {
    (void)word;
    return jump(cpu, cpu->x[A64_LINK]);
}

// A processor that lacks a hint's feature, such as BTI or pointer authentication, does nothing.
bool a64_hint(HostCpu *cpu, uint32_t word) {
    (void)cpu, (void)word;
    return true;
}

// With one thread there is nothing to order.
bool a64_barrier(HostCpu *cpu, uint32_t word) {
    enum { CLREX = 2, DSB = 4, DMB = 5, ISB = 6 };
    unsigned opcode = bits(word, 7, 5);
    (void)cpu;
    return opcode == CLREX || opcode == DSB || opcode == DMB || opcode == ISB;
}

// MRS, MSR. Floating point has only its default mode and records no exceptions, so to set another mode or to
// read FPSR stops.
bool a64_system_register(HostCpu *cpu, uint32_t word) {
    enum { NZCV = 0x5a10, FPCR = 0x5a20, TPIDR_EL0 = 0x5e82 };
    bool reads = word_bit(word, 21);
    unsigned rt = field_rd(word);
    switch (bits(word, 19, 5)) {
    case NZCV:
        if (reads)
            write_x(cpu, rt, cpu->flags);
        else
            write_nzcv(cpu, bits(read_x(cpu, rt), 31, A64_FLAGS_SHIFT));
        return true;
    case FPCR:
        if (reads)
            write_x(cpu, rt, 0);
        return read_x(cpu, rt) == 0;
    case TPIDR_EL0:
        if (reads)
            write_x(cpu, rt, cpu->thread_pointer);
        return reads;
    default: return false;
    }
}

// All but BRK and SVC stop as instructions that are not interpreted.
bool a64_exception(HostCpu *cpu, uint32_t word) {
    if (bits(word, 23, 21) == 1 && bits(word, 4, 0) == 0)
        host_stop_at_trap(cpu, "brk");
    if (bits(word, 23, 21) == 0 && bits(word, 4, 0) == 1)
        host_stop_at_trap(cpu, "svc");
    return false;
}

bool a64_undefined(HostCpu *cpu, uint32_t word) {
    (void)word;
    host_stop_at_trap(cpu, "udf");
}
