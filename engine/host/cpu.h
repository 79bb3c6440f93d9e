// A host's processor, and what the rest needs to know of its calling convention.
#pragma once

#include "host/memory.h"

typedef struct {
    uint64_t low, high;
} HostVector;

typedef struct {
    HostMemory *memory;
    // By their numbers in the encoding. AArch64's stack pointer is x[31].
    uint64_t x[32];
    HostVector v[32];
    uint64_t pc;
    uint32_t flags;          // NZCV in bits 31 to 28, or RFLAGS
    uint64_t thread_pointer; // TPIDR_EL0, or the base of FS
    uint64_t steps_left;
    // AArch64 gives 0 and goes on, where x86-64 stops.
    uint64_t first_division_by_zero; // its address, or 0
} HostCpu;

// Where a function's next arguments are. It starts as zeros.
typedef struct {
    unsigned integers, floats, stack_words;
} ArgumentCursor;

typedef struct {
    const char *name; // "aarch64" or "x86-64"
    // Interprets until `pc` is in the region of stubs. Whatever else ends it is a host_stop, with `pc` at the
    // instruction.
    void (*run)(HostCpu *cpu);
    // Sets up a call with at most 6 integer arguments, on a stack that ends at `stack_top`.
    void (*enter)(HostCpu *cpu, uint64_t function, const uint64_t *arguments, unsigned count,
                  uint64_t stack_top, uint64_t return_address);
    // These three are for a function that has just been entered. A float is in the low bits.
    uint64_t (*integer_argument)(HostCpu *cpu, ArgumentCursor *cursor);
    uint64_t (*float_argument)(HostCpu *cpu, ArgumentCursor *cursor);
    // Where a result that is returned in memory goes. Ask for it before any argument.
    uint64_t (*result_address)(HostCpu *cpu, ArgumentCursor *cursor);
    // Returns with two integer results. A float result is put into v[0] beforehand.
    void (*leave)(HostCpu *cpu, uint64_t first, uint64_t second);
    // The next argument of a va_list, which is moved on. `list` is the argument as it was passed.
    uint64_t (*listed_argument)(HostCpu *cpu, uint64_t list, bool is_float);
    uint8_t stack_register; // of `x`. An integer result is in x[0] on both.
} HostArchitecture;

extern const HostArchitecture HOST_AARCH64, HOST_X86_64;

// `encoding` is the instruction's bytes, and `group` says what kind it is as far as that is known, or is
// NULL.
_Noreturn void host_stop_at_instruction(HostCpu *cpu, Bytes encoding, const char *group);
_Noreturn void host_stop_at_trap(HostCpu *cpu, const char *mnemonic);
_Noreturn void host_stop_at_division(HostCpu *cpu);
_Noreturn void host_stop_at_step_limit(HostCpu *cpu);

static inline void host_count_steps(HostCpu *cpu, uint64_t steps) {
    if (cpu->steps_left < steps)
        host_stop_at_step_limit(cpu);
    cpu->steps_left -= steps;
}
