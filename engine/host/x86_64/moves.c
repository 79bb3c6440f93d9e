// Moves and exchanges of integers, and the stack. There is one thread, so LOCK changes nothing.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"
#include "host/x86_64/vector.h"

void x86_move(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, x86_read(cpu, instruction, instruction->source));
}

void x86_move_signed(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, x86_read_signed(cpu, instruction, instruction->source));
}

// The source is read and the target written whatever the condition.
void x86_move_if(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->source);
    if (!x86_condition_holds(cpu, instruction))
        value = cpu->x[instruction->target.number];
    x86_write(cpu, instruction, instruction->target, value);
}

void x86_set_if(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target, x86_condition_holds(cpu, instruction));
}

void x86_load_address(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target,
              instruction->address - x86_segment_base(cpu, instruction));
}

// CBW, CWDE and CDQE.
void x86_widen_rax(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target,
              sign_extend(cpu->x[X86_RAX], 8 * instruction->target.size / 2));
}

// CWD, CDQ and CQO.
void x86_spread_sign_to_rdx(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size;
    x86_write(cpu, instruction, x86_register(X86_RDX, size),
              x86_top_bit(cpu->x[X86_RAX], size) ? UINT64_MAX : 0);
}

void x86_exchange(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_read(cpu, instruction, instruction->target);
    x86_move(cpu, instruction);
    x86_write(cpu, instruction, instruction->source, value);
}

// With RAX itself this is NOP or PAUSE, which keep its upper half.
void x86_exchange_with_rax(HostCpu *cpu, X86Instruction *instruction) {
    if (instruction->target.number != X86_RAX)
        x86_exchange(cpu, instruction);
}

void x86_compare_and_exchange(HostCpu *cpu, X86Instruction *instruction) {
    X86Operand rax = x86_register(X86_RAX, instruction->target.size);
    uint64_t found = x86_read(cpu, instruction, instruction->target);
    if (x86_difference(cpu, x86_read(cpu, instruction, rax), found, false, rax.size) == 0)
        x86_move(cpu, instruction);
    else
        x86_write(cpu, instruction, rax, found);
}

// CMPXCHG8B and CMPXCHG16B. The target's size is that of one half.
void x86_compare_and_exchange_pair(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size;
    uint8_t *bytes = x86_vector_bytes(cpu, instruction, 2 * size);
    uint64_t low = load_little_endian(bytes, size), high = load_little_endian(bytes + size, size);
    bool is_equal = low == (cpu->x[X86_RAX] & x86_mask(size)) && high == (cpu->x[X86_RDX] & x86_mask(size));
    x86_set_flags(cpu, X86_ZERO, x86_flag_if(is_equal, X86_ZERO));
    if (is_equal) {
        store_little_endian(bytes, cpu->x[X86_RBX], size);
        store_little_endian(bytes + size, cpu->x[X86_RCX], size);
    } else {
        cpu->x[X86_RAX] = low;
        cpu->x[X86_RDX] = high;
    }
}

void x86_push(HostCpu *cpu, X86Instruction *instruction) {
    x86_push_value(cpu, x86_read(cpu, instruction, instruction->source), instruction->target.size);
}

void x86_pop(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t value = x86_pop_value(cpu, instruction->target.size);
    if (instruction->base == X86_RSP) // the address counts from the new top
        instruction->address += instruction->target.size;
    x86_write(cpu, instruction, instruction->target, value);
}

void x86_leave(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size;
    cpu->x[X86_RSP] = cpu->x[X86_RBP];
    x86_write(cpu, instruction, x86_register(X86_RBP, size), x86_pop_value(cpu, size));
}
