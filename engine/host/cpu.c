#include "host/cpu.h"

#include "base/i18n.h"
#include "base/text.h"

void host_stop_at_instruction(HostCpu *cpu, Bytes encoding, const char *group) {
    Arena *arena = cpu->memory->arena;
    host_stop(cpu->memory, STOP_UNKNOWN_INSTRUCTION,
              say(arena, "it has an instruction that Pipescope does not interpret: %s, with the bytes %s",
                  group ? group : "?", bytes_to_hex(arena, encoding)));
}

void host_stop_at_trap(HostCpu *cpu, const char *mnemonic) {
    if (MATCHES_ANY(same_word, mnemonic, "svc", "syscall", "sysenter"))
        host_stop(cpu->memory, STOP_TRAP,
                  say(cpu->memory->arena, "it makes a system call, which Pipescope does not pass on"));
    host_stop(cpu->memory, STOP_TRAP, say(cpu->memory->arena, "it reaches the trap %s", mnemonic));
}

void host_stop_at_division(HostCpu *cpu) {
    host_stop(cpu->memory, STOP_DIVISION,
              say(cpu->memory->arena, "it divides by zero, or a quotient overflows"));
}

void host_stop_at_step_limit(HostCpu *cpu) {
    host_stop(cpu->memory, STOP_LIMIT,
              say(cpu->memory->arena, "it does not return within the limit on instructions"));
}
