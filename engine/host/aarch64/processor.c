// AArch64 at user level: the loop that fetches and dispatches, and the calling convention (AAPCS64).
#include "base/inlining.h"
#include "host/aarch64/instruction.h"

enum { ARGUMENT_REGISTERS = 8, RESULT_ADDRESS_REGISTER = 8, STACK_ALIGNMENT = 16 };
// The members of a va_list. Its offsets are negative while saved registers are left.
enum { LIST_STACK = 0, LIST_X_TOP = 8, LIST_V_TOP = 16, LIST_X_OFFSET = 24, LIST_V_OFFSET = 28 };
// Bits 28 to 25 of a word, the manual's op0.
enum { GROUP_SHIFT = 25, GROUP_MASK = 0xf << GROUP_SHIFT };

static const char *group_name(uint32_t word) {
#define CLASS(mask, value, function, name)                                                                   \
    if ((word & (mask)) == (value))                                                                          \
        return name;
#include "host/aarch64/classes.def"
#undef CLASS
    unsigned group = bits(word, 28, 25);
    return group == 0           ? "SME or reserved"
           : group == 2         ? "SVE"
           : group < 4          ? "unallocated"
           : (group & 5) == 4   ? "load/store"
           : (group & 7) == 7   ? "SIMD and floating point"
           : (group & 14) == 10 ? "branch or system"
                                : "data processing";
}

static _Noreturn void stop_at_word(HostCpu *cpu, uint32_t word) {
    uint8_t encoding[A64_WORD_BYTES];
    store_little_endian(encoding, word, sizeof encoding);
    host_stop_at_instruction(cpu, (Bytes){encoding, sizeof encoding}, group_name(word));
}

// `group` is a constant, so the compiler keeps only the few classes that can have it.
static ALWAYS_INLINE bool execute_in_group(HostCpu *cpu, uint32_t word, uint32_t group) {
#define CLASS(mask, value, function, name)                                                                   \
    if (((group << GROUP_SHIFT ^ (value)) & GROUP_MASK & (mask)) == 0 && (word & (mask)) == (value))         \
        return function(cpu, word);
#include "host/aarch64/classes.def"
#undef CLASS
    return false;
}

static bool execute(HostCpu *cpu, uint32_t word) {
    switch (bits(word, 28, 25)) {
    case 0: return execute_in_group(cpu, word, 0);
    case 4: return execute_in_group(cpu, word, 4);
    case 5: return execute_in_group(cpu, word, 5);
    case 6: return execute_in_group(cpu, word, 6);
    case 7: return execute_in_group(cpu, word, 7);
    case 8: return execute_in_group(cpu, word, 8);
    case 9: return execute_in_group(cpu, word, 9);
    case 10: return execute_in_group(cpu, word, 10);
    case 11: return execute_in_group(cpu, word, 11);
    case 12: return execute_in_group(cpu, word, 12);
    case 13: return execute_in_group(cpu, word, 13);
    case 14: return execute_in_group(cpu, word, 14);
    case 15: return execute_in_group(cpu, word, 15);
    default: return false;
    }
}

static uint32_t fetch(HostCpu *cpu) {
    if (cpu->pc % A64_WORD_BYTES)
        host_stop_at_address(cpu->memory, cpu->pc);
    const uint8_t *bytes = host_bytes(cpu->memory, cpu->pc, A64_WORD_BYTES);
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void run(HostCpu *cpu) {
    while (cpu->pc >> REGION_SHIFT != REGION_STUBS) {
        host_count_steps(cpu, 1);
        uint32_t word = fetch(cpu);
        if (!execute(cpu, word))
            stop_at_word(cpu, word);
        cpu->pc += A64_WORD_BYTES;
    }
}

static void enter(HostCpu *cpu, uint64_t function, const uint64_t *arguments, unsigned count,
                  uint64_t stack_top, uint64_t return_address) {
    for (unsigned i = 0; i < count; i++)
        cpu->x[i] = arguments[i];
    cpu->x[A64_SP] = stack_top - stack_top % STACK_ALIGNMENT;
    cpu->x[A64_LINK] = return_address;
    cpu->pc = function;
}

static uint64_t stack_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return host_load(cpu->memory, cpu->x[A64_SP] + (uint64_t)8 * cursor->stack_words++, 8);
}

static uint64_t integer_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return cursor->integers < ARGUMENT_REGISTERS ? cpu->x[cursor->integers++] : stack_argument(cpu, cursor);
}

static uint64_t float_argument(HostCpu *cpu, ArgumentCursor *cursor) {
    return cursor->floats < ARGUMENT_REGISTERS ? cpu->v[cursor->floats++].low : stack_argument(cpu, cursor);
}

static uint64_t result_address(HostCpu *cpu, ArgumentCursor *cursor) {
    (void)cursor;
    return cpu->x[RESULT_ADDRESS_REGISTER];
}

static void leave(HostCpu *cpu, uint64_t first, uint64_t second) {
    cpu->x[0] = first;
    cpu->x[1] = second;
    cpu->pc = cpu->x[A64_LINK];
}

static uint64_t listed_argument(HostCpu *cpu, uint64_t list, bool is_float) {
    HostMemory *memory = cpu->memory;
    uint64_t offset_address = list + (is_float ? LIST_V_OFFSET : LIST_X_OFFSET);
    int64_t offset = sign_extend(host_load(memory, offset_address, 4), 32);
    if (offset < 0) {
        host_store(memory, offset_address, 4, offset + (is_float ? 16 : 8));
        return host_load(memory, host_load(memory, list + (is_float ? LIST_V_TOP : LIST_X_TOP), 8) + offset,
                         8);
    }
    uint64_t address = host_load(memory, list + LIST_STACK, 8);
    host_store(memory, list + LIST_STACK, 8, address + 8);
    return host_load(memory, address, 8);
}

const HostArchitecture HOST_AARCH64 = {
    .name = "aarch64",
    .run = run,
    .enter = enter,
    .integer_argument = integer_argument,
    .float_argument = float_argument,
    .result_address = result_address,
    .leave = leave,
    .listed_argument = listed_argument,
    .stack_register = A64_SP,
};
