// The SSE instructions that move lanes and compute nothing.
#include "host/x86_64/handlers.h"
#include "host/x86_64/vector.h"

// A register is cleared above what is moved.
void x86_move_vector(HostCpu *cpu, X86Instruction *instruction) {
    HostVector value = x86_source_vector(cpu, instruction);
    if (instruction->target.place == X86_IN_VECTOR) {
        *x86_target_vector(cpu, instruction) = value;
    } else if (instruction->target.size < X86_VECTOR_BYTES) {
        x86_write(cpu, instruction, instruction->target, value.low);
    } else {
        uint8_t *bytes = x86_vector_bytes(cpu, instruction, X86_VECTOR_BYTES);
        store_little_endian(bytes, value.low, 8);
        store_little_endian(bytes + 8, value.high, 8);
    }
}

// Between two registers, MOVSS and MOVSD keep the other lanes.
void x86_move_scalar(HostCpu *cpu, X86Instruction *instruction) {
    if (instruction->has_address)
        x86_move_vector(cpu, instruction);
    else
        x86_set_lane(x86_target_vector(cpu, instruction), instruction->source.size, 0,
                     x86_read(cpu, instruction, instruction->source));
}

void x86_move_to_half(HostCpu *cpu, X86Instruction *instruction) {
    x86_set_lane(x86_target_vector(cpu, instruction), 8, instruction->row->operation,
                 x86_read(cpu, instruction, instruction->source));
}

// To memory, or to the low half of a register.
void x86_move_high_half(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t half = cpu->v[instruction->source.number].high;
    if (instruction->has_address)
        x86_write(cpu, instruction, instruction->target, half);
    else
        x86_target_vector(cpu, instruction)->low = half;
}

// MASKMOVDQU stores the bytes of its first operand that the second selects, at RDI.
void x86_move_masked(HostCpu *cpu, X86Instruction *instruction) {
    HostVector value = *x86_target_vector(cpu, instruction), mask = x86_source_vector(cpu, instruction);
    instruction->base = X86_RDI;
    uint64_t address = x86_segment_base(cpu, instruction) + x86_offset(cpu, instruction);
    for (unsigned i = 0; i < X86_VECTOR_BYTES; i++)
        if (x86_top_bit(x86_lane(mask, 1, i), 1))
            host_store(cpu->memory, address + i, 1, x86_lane(value, 1, i));
}

static unsigned signs_of(HostVector vector, unsigned size) {
    unsigned signs = 0;
    for (unsigned i = 0; i < X86_VECTOR_BYTES / size; i++)
        signs |= (unsigned)x86_top_bit(x86_lane(vector, size, i), size) << i;
    return signs;
}

void x86_gather_signs(HostCpu *cpu, X86Instruction *instruction) {
    x86_write(cpu, instruction, instruction->target,
              signs_of(x86_source_vector(cpu, instruction), instruction->row->lane));
}

static unsigned chosen_lane(const X86Instruction *instruction, unsigned size) {
    return instruction->immediate % (X86_VECTOR_BYTES / size);
}

// Here and in the next, the lane's size is that of the vector operand.
void x86_extract_lane(HostCpu *cpu, X86Instruction *instruction) {
    X86Operand source = instruction->source;
    x86_write(cpu, instruction, instruction->target,
              x86_lane(cpu->v[source.number], source.size, chosen_lane(instruction, source.size)));
}

void x86_insert_lane(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->target.size;
    x86_set_lane(x86_target_vector(cpu, instruction), size, chosen_lane(instruction, size),
                 x86_read(cpu, instruction, instruction->source));
}

// The immediate of INSERTPS is: source lane:2, target lane:2, lanes to clear:4.
void x86_insert_float(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction);
    uint64_t value = instruction->has_address ? x86_read(cpu, instruction, instruction->source)
                                              : x86_lane(cpu->v[instruction->source.number], 4,
                                                         bits(instruction->immediate, 7, 6));
    x86_set_lane(target, 4, bits(instruction->immediate, 5, 4), value);
    for (unsigned i = 0; i < 4; i++)
        if (instruction->immediate >> i & 1)
            x86_set_lane(target, 4, i, 0);
}

void x86_interleave(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), a = *target,
               b = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane, count = x86_lane_count(instruction);
    unsigned first = instruction->row->operation == X86_HIGH_HALF ? count / 2 : 0;
    for (unsigned i = 0; i < count; i++)
        x86_set_lane(target, size, i, x86_lane(i % 2 ? b : a, size, first + i / 2));
}

void x86_duplicate_lanes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane, is_odd = instruction->row->operation == X86_ODD_LANES;
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        x86_set_lane(x86_target_vector(cpu, instruction), size, i,
                     x86_lane(source, size, i / 2 * 2 + is_odd));
}

// PSHUFD; and PSHUFLW and PSHUFHW, which copy the other half.
void x86_shuffle_four(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction), result = source;
    unsigned size = instruction->row->lane, first = instruction->row->operation == X86_HIGH_HALF ? 4 : 0;
    for (unsigned i = 0; i < 4; i++)
        x86_set_lane(&result, size, first + i,
                     x86_lane(source, size, first + (instruction->immediate >> 2 * i & 3)));
    *x86_target_vector(cpu, instruction) = result;
}

// SHUFPS and SHUFPD fill the low half from the target, and the high half from the source.
void x86_shuffle_both(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), a = *target,
               b = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane, count = x86_lane_count(instruction);
    uint64_t choices = instruction->immediate;
    for (unsigned i = 0; i < count; i++, choices /= count)
        x86_set_lane(target, size, i, x86_lane(i < count / 2 ? a : b, size, choices % count));
}

void x86_shuffle_bytes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), bytes = *target;
    HostVector choices = x86_source_vector(cpu, instruction);
    for (unsigned i = 0; i < X86_VECTOR_BYTES; i++) {
        uint64_t choice = x86_lane(choices, 1, i);
        x86_set_lane(target, 1, i,
                     x86_top_bit(choice, 1) ? 0 : x86_lane(bytes, 1, choice % X86_VECTOR_BYTES));
    }
}

// The 16 bytes from `start` on, of two vectors that have zeros on both sides.
static HostVector bytes_from(HostVector first, HostVector second, int start) {
    HostVector result = {0};
    for (int i = 0; i < X86_VECTOR_BYTES; i++)
        if (start + i >= 0 && start + i < 2 * X86_VECTOR_BYTES)
            x86_set_lane(&result, 1, i, x86_lane_of_both(first, second, 1, start + i));
    return result;
}

void x86_align_bytes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction);
    *target = bytes_from(x86_source_vector(cpu, instruction), *target, (uint8_t)instruction->immediate);
}

void x86_shift_bytes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction);
    int count = (uint8_t)instruction->immediate;
    *target = bytes_from(*target, (HostVector){0}, instruction->row->operation == X86_SHL ? -count : count);
}

// Lanes are chosen by the immediate, or else by the signs in XMM0.
void x86_blend(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane;
    uint64_t chosen = instruction->third.place ? instruction->immediate : signs_of(cpu->v[0], size);
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        if (chosen >> i & 1)
            x86_set_lane(x86_target_vector(cpu, instruction), size, i, x86_lane(source, size, i));
}

// The source has as many lanes as the target, in fewer bytes.
void x86_widen_lanes(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction);
    unsigned count = x86_lane_count(instruction), narrow = instruction->source.size / count;
    for (unsigned i = 0; i < count; i++) {
        uint64_t value = x86_lane(source, narrow, i);
        if (instruction->row->operation == X86_SIGNED)
            value = sign_extend(value, 8 * narrow);
        x86_set_lane(x86_target_vector(cpu, instruction), instruction->row->lane, i, value);
    }
}
