// Jumps and calls, the instructions that work on flags alone, and those that stop the run.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"

static uint64_t destination(HostCpu *cpu, const X86Instruction *instruction) {
    if (instruction->target.place == X86_IN_IMMEDIATE)
        return instruction->next + instruction->immediate;
    return x86_read(cpu, instruction, instruction->target);
}

void x86_jump(HostCpu *cpu, X86Instruction *instruction) {
    instruction->next = destination(cpu, instruction);
}

void x86_jump_if(HostCpu *cpu, X86Instruction *instruction) {
    if (x86_condition_holds(cpu, instruction))
        instruction->next += instruction->immediate;
}

// JRCXZ and JECXZ.
void x86_jump_if_no_count(HostCpu *cpu, X86Instruction *instruction) {
    if (!(cpu->x[X86_RCX] & x86_mask(instruction->prefixes & X86_PREFIX_SHORT_ADDRESS ? 4 : 8)))
        instruction->next += instruction->immediate;
}

void x86_call(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t function = destination(cpu, instruction);
    x86_push_value(cpu, instruction->next, 8);
    instruction->next = function;
}

void x86_return(HostCpu *cpu, X86Instruction *instruction) {
    instruction->next = x86_pop_value(cpu, 8);
    cpu->x[X86_RSP] += (uint16_t)instruction->immediate;
}

void x86_change_flags(HostCpu *cpu, X86Instruction *instruction) {
    enum { IN_LOW_BYTE = X86_STATUS & 0xff, ALWAYS_SET = 1 << 1 };
    const X86Operand ah = {X86_IN_HIGH_BYTE, X86_RAX, 1};
    switch (instruction->row->operation) {
    case X86_CLC: cpu->flags &= ~X86_CARRY; break;
    case X86_STC: cpu->flags |= X86_CARRY; break;
    case X86_CMC: cpu->flags ^= X86_CARRY; break;
    case X86_CLD: cpu->flags &= ~X86_DIRECTION; break;
    case X86_STD: cpu->flags |= X86_DIRECTION; break;
    case X86_SAHF: x86_set_flags(cpu, IN_LOW_BYTE, x86_read(cpu, instruction, ah)); break;
    default: x86_write(cpu, instruction, ah, (cpu->flags & IN_LOW_BYTE) | ALWAYS_SET);
    }
}

// NOP, ENDBR64, prefetches and fences.
void x86_nothing(HostCpu *cpu, X86Instruction *instruction) {
    (void)cpu;
    (void)instruction;
}

void x86_trap(HostCpu *cpu, X86Instruction *instruction) {
    host_stop_at_trap(cpu, instruction->row->name);
}

void x86_unknown(HostCpu *cpu, X86Instruction *instruction) {
    Bytes encoding = {host_bytes(cpu->memory, cpu->pc, instruction->length), instruction->length};
    host_stop_at_instruction(cpu, encoding, instruction->row->name);
}
