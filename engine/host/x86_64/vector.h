// The operands of SSE instructions, as lanes of 1, 2, 4 or 8 bytes.
#pragma once

#include "host/x86_64/instruction.h"

static inline uint64_t x86_lane(HostVector vector, unsigned size, unsigned index) {
    unsigned offset = size * index;
    return (offset < 8 ? vector.low : vector.high) >> (offset % 8 * 8) & x86_mask(size);
}

static inline void x86_set_lane(HostVector *vector, unsigned size, unsigned index, uint64_t value) {
    unsigned offset = size * index, shift = offset % 8 * 8;
    uint64_t *half = offset < 8 ? &vector->low : &vector->high;
    *half = (*half & ~(x86_mask(size) << shift)) | (value & x86_mask(size)) << shift;
}

// How many lanes it works on. A scalar instruction keeps the others.
static inline unsigned x86_lane_count(const X86Instruction *instruction) {
    return instruction->row->traits & X86_SCALAR ? 1 : X86_VECTOR_BYTES / instruction->row->lane;
}

// Of the two vectors laid end to end.
static inline uint64_t x86_lane_of_both(HostVector first, HostVector second, unsigned size, unsigned index) {
    unsigned count = X86_VECTOR_BYTES / size;
    return index < count ? x86_lane(first, size, index) : x86_lane(second, size, index - count);
}

static inline HostVector *x86_target_vector(HostCpu *cpu, const X86Instruction *instruction) {
    return &cpu->v[instruction->target.number];
}

// The operand in memory. Most instructions fault on 16 bytes that are not aligned.
uint8_t *x86_vector_bytes(HostCpu *cpu, const X86Instruction *instruction, unsigned size);
// Zero-extended from the operand's size.
HostVector x86_source_vector(HostCpu *cpu, const X86Instruction *instruction);

typedef uint64_t X86LaneFunction(const X86Instruction *instruction, uint64_t a, uint64_t b);
// Each lane of the target with the same lane of the source.
void x86_combine_lanes(HostCpu *cpu, const X86Instruction *instruction, X86LaneFunction *combine);
// Each lane with its neighbour, first in the target and then in the source.
void x86_combine_pairs(HostCpu *cpu, const X86Instruction *instruction, X86LaneFunction *combine);
