// The x86-64 processor: its loop, and the calling convention of the System V ABI.
#include "host/x86_64/decode.h"

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, SLOT_BYTES = 8, STACK_ALIGNMENT = 16 };

static const uint8_t ARGUMENT_REGISTERS[INTEGER_REGISTERS] = {X86_RDI, X86_RSI, X86_RDX,
                                                              X86_RCX, X86_R8,  X86_R9};

static void fetch(HostCpu *cpu, X86Instruction *instruction) {
    const uint8_t *start = host_bytes(cpu->memory, cpu->pc, 1);
    RegionName region = cpu->pc >> REGION_SHIFT;
    uint64_t end = region_start(region) + cpu->memory->regions[region].size;
    if (!x86_decode((Bytes){start, end - cpu->pc}, instruction))
        host_stop_at_address(cpu->memory, end);
}

static STAYS_A_CALL void step(HostCpu *cpu) {
    X86Instruction instruction;
    host_count_steps(cpu, 1);
    fetch(cpu, &instruction);
    if (instruction.has_address)
        instruction.address = x86_segment_base(cpu, &instruction) + x86_offset(cpu, &instruction);
    instruction.next = cpu->pc + instruction.length;
    instruction.row->run(cpu, &instruction);
    cpu->pc = instruction.next;
}

static void run(HostCpu *cpu) {
    while (cpu->pc >> REGION_SHIFT != REGION_STUBS)
        step(cpu);
}

static void enter(HostCpu *cpu, uint64_t function, const uint64_t *arguments, unsigned count,
                  uint64_t stack_top, uint64_t return_address) {
    for (unsigned i = 0; i < count; i++)
        cpu->x[ARGUMENT_REGISTERS[i]] = arguments[i];
    cpu->x[X86_RAX] = 0; // tells a variadic function that no floats are passed
    cpu->flags &= ~X86_DIRECTION;
    cpu->x[X86_RSP] = stack_top - stack_top % STACK_ALIGNMENT;
    x86_push_value(cpu, return_address, SLOT_BYTES);
    cpu->pc = function;
}

// They lie above the return address.
static uint64_t stack_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return host_load(cpu->memory, cpu->x[X86_RSP] + SLOT_BYTES * (1 + cursor->stack_words++), SLOT_BYTES);
}

static uint64_t integer_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return cursor->integers < INTEGER_REGISTERS ? cpu->x[ARGUMENT_REGISTERS[cursor->integers++]]
                                                : stack_argument(cpu, cursor);
}

static uint64_t float_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return cursor->floats < FLOAT_REGISTERS ? cpu->v[cursor->floats++].low : stack_argument(cpu, cursor);
}

static void leave(HostCpu *cpu, uint64_t first, uint64_t second) {
    cpu->x[X86_RAX] = first;
    cpu->x[X86_RDX] = second;
    cpu->pc = x86_pop_value(cpu, SLOT_BYTES);
}

// A va_list says how far it has come in the saved integer registers, in the saved vector registers that
// follow them, and on the stack.
static uint64_t listed_argument(HostCpu *cpu, uint64_t list, bool is_float) {
    enum { INTEGER_OFFSET = 0, FLOAT_OFFSET = 4, STACK_AREA = 8, REGISTER_AREA = 16 };
    enum {
        INTEGERS_END = INTEGER_REGISTERS * SLOT_BYTES,
        FLOATS_END = INTEGERS_END + FLOAT_REGISTERS * X86_VECTOR_BYTES
    };
    HostMemory *memory = cpu->memory;
    uint64_t field = list + (is_float ? FLOAT_OFFSET : INTEGER_OFFSET), offset = host_load(memory, field, 4);
    if (offset < (is_float ? FLOATS_END : INTEGERS_END)) {
        host_store(memory, field, 4, offset + (is_float ? X86_VECTOR_BYTES : SLOT_BYTES));
        return host_load(memory, host_load(memory, list + REGISTER_AREA, 8) + offset, SLOT_BYTES);
    }
    uint64_t address = host_load(memory, list + STACK_AREA, 8);
    host_store(memory, list + STACK_AREA, 8, address + SLOT_BYTES);
    return host_load(memory, address, SLOT_BYTES);
}

const HostArchitecture HOST_X86_64 = {
    .name = "x86-64",
    .run = run,
    .enter = enter,
    .integer_argument = integer_argument,
    .float_argument = float_argument,
    .result_address = integer_argument, // a hidden first argument, which the function also returns
    .leave = leave,
    .listed_argument = listed_argument,
    .stack_register = X86_RSP,
};
