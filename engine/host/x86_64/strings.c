// The string instructions. Each repetition counts as a step.
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"

// RSI, RDI or RCX, of which a prefix may ask for only the lower half.
static X86Operand string_register(const X86Instruction *instruction, unsigned number) {
    return x86_register(number, instruction->prefixes & X86_PREFIX_SHORT_ADDRESS ? 4 : 8);
}

// Gives the address in RSI or RDI, and moves that on by one element.
static uint64_t advance(HostCpu *cpu, const X86Instruction *instruction, unsigned number) {
    X86Operand pointer = string_register(instruction, number);
    uint64_t address = x86_read(cpu, instruction, pointer), size = instruction->target.size;
    x86_write(cpu, instruction, pointer, cpu->flags & X86_DIRECTION ? address - size : address + size);
    return number == X86_RSI ? address + x86_segment_base(cpu, instruction) : address;
}

static void do_element(HostCpu *cpu, const X86Instruction *instruction) {
    unsigned operation = instruction->row->operation, size = instruction->target.size;
    uint64_t value = operation == X86_STOS || operation == X86_SCAS
                         ? cpu->x[X86_RAX] & x86_mask(size)
                         : host_load(cpu->memory, advance(cpu, instruction, X86_RSI), size);
    if (operation == X86_LODS)
        x86_write(cpu, instruction, instruction->target, value);
    else if (operation == X86_MOVS || operation == X86_STOS)
        host_store(cpu->memory, advance(cpu, instruction, X86_RDI), size, value);
    else
        x86_difference(cpu, value, host_load(cpu->memory, advance(cpu, instruction, X86_RDI), size), false,
                       size);
}

static bool comparison_ends(const HostCpu *cpu, const X86Instruction *instruction) {
    unsigned operation = instruction->row->operation;
    bool is_equal = cpu->flags & X86_ZERO, repeats_while_equal = instruction->prefixes & X86_PREFIX_F3;
    return (operation == X86_CMPS || operation == X86_SCAS) && is_equal != repeats_while_equal;
}

void x86_string(HostCpu *cpu, X86Instruction *instruction) {
    if (!(instruction->prefixes & (X86_PREFIX_F3 | X86_PREFIX_F2))) {
        do_element(cpu, instruction);
        return;
    }
    X86Operand counter = string_register(instruction, X86_RCX);
    for (uint64_t left = x86_read(cpu, instruction, counter); left > 0; left--) {
        host_count_steps(cpu, 1);
        do_element(cpu, instruction);
        x86_write(cpu, instruction, counter, left - 1);
        if (comparison_ends(cpu, instruction))
            break;
    }
}
