#include "host/x86_64/vector.h"

#include "base/i18n.h"

uint8_t *x86_vector_bytes(HostCpu *cpu, const X86Instruction *instruction, unsigned size) {
    HostMemory *memory = cpu->memory;
    uint8_t *bytes = host_bytes(memory, instruction->address, size);
    if (size == X86_VECTOR_BYTES && instruction->address % size &&
        !(instruction->row->traits & X86_UNALIGNED)) {
        memory->stop_address = instruction->address;
        host_stop(memory, STOP_BAD_ADDRESS,
                  say(memory->arena, "it uses an address that is not aligned to 16 bytes"));
    }
    return bytes;
}

HostVector x86_source_vector(HostCpu *cpu, const X86Instruction *instruction) {
    X86Operand source = instruction->source;
    if (source.size < X86_VECTOR_BYTES)
        return (HostVector){x86_read(cpu, instruction, source), 0};
    if (source.place == X86_IN_VECTOR)
        return cpu->v[source.number];
    const uint8_t *bytes = x86_vector_bytes(cpu, instruction, X86_VECTOR_BYTES);
    return (HostVector){load_little_endian(bytes, 8), load_little_endian(bytes + 8, 8)};
}

void x86_combine_lanes(HostCpu *cpu, const X86Instruction *instruction, X86LaneFunction *combine) {
    HostVector *target = x86_target_vector(cpu, instruction), source = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane, count = x86_lane_count(instruction);
    for (unsigned i = 0; i < count; i++)
        x86_set_lane(target, size, i,
                     combine(instruction, x86_lane(*target, size, i), x86_lane(source, size, i)));
}

void x86_combine_pairs(HostCpu *cpu, const X86Instruction *instruction, X86LaneFunction *combine) {
    HostVector *target = x86_target_vector(cpu, instruction), a = *target,
               b = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane, count = x86_lane_count(instruction);
    for (unsigned i = 0; i < count; i++)
        x86_set_lane(target, size, i,
                     combine(instruction, x86_lane_of_both(a, b, size, 2 * i),
                             x86_lane_of_both(a, b, size, 2 * i + 1)));
}
