// SSE's floating point, with MXCSR as a process starts: rounding to nearest, subnormals kept, no exceptions.
#include "host/float.h"
#include "host/x86_64/flags.h"
#include "host/x86_64/handlers.h"
#include "host/x86_64/vector.h"

#include <float.h>
#include <math.h>

static uint64_t quieted(uint64_t nan, unsigned size) {
    return nan | host_float_quiet_bit(size);
}

// An invalid operation gives the negative quiet NaN with no payload.
static uint64_t lane_of(double value, unsigned size) {
    return host_float_bits(value, size) | (isnan(value) ? host_float_sign(size) : 0);
}

// Of ROUNDSS. Bit 2 asks for MXCSR's mode.
static HostRounding rounding_of(uint64_t immediate) {
    static const HostRounding MODES[4] = {HOST_ROUND_EVEN, HOST_ROUND_DOWN, HOST_ROUND_UP,
                                          HOST_ROUND_TO_ZERO};
    return bits(immediate, 2, 2) ? HOST_ROUND_EVEN : MODES[bits(immediate, 1, 0)];
}

// Bits 1 and 0 choose a relation, and bit 2 negates it.
static bool predicate_holds(unsigned predicate, double a, double b) {
    bool relations[4] = {a == b, a < b, a <= b, isnan(a) || isnan(b)};
    return relations[predicate & 3] != (predicate >> 2 & 1);
}

// RCPSS and RSQRTSS take subnormals for zeros. The manual asks them for only 11 bits, and we give all.
static double flushed(double value) {
    return fabs(value) < FLT_MIN ? copysign(0, value) : value;
}

static uint64_t unary(const X86Instruction *instruction, uint64_t lane) {
    unsigned size = instruction->row->lane;
    double value = host_float_value(lane, size);
    if (isnan(value))
        return quieted(lane, size);
    switch (instruction->row->operation) {
    case X86_FSQRT: return lane_of(sqrt(value), size);
    case X86_FRCP: return lane_of(flushed(1 / flushed(value)), size);
    case X86_FRSQRT: return lane_of(1 / sqrt(flushed(value)), size);
    default: return lane_of(host_float_round(value, rounding_of(instruction->immediate)), size);
    }
}

static uint64_t arithmetic(unsigned operation, uint64_t first, uint64_t second, unsigned size) {
    double a = host_float_value(first, size), b = host_float_value(second, size);
    if (isnan(a) || isnan(b))
        return quieted(isnan(a) ? first : second, size);
    switch (operation) {
    case X86_FADD: return lane_of(a + b, size);
    case X86_FSUB: return lane_of(a - b, size);
    case X86_FMUL: return lane_of(a * b, size);
    default: return lane_of(a / b, size);
    }
}

static uint64_t combine(const X86Instruction *instruction, uint64_t first, uint64_t second) {
    unsigned size = instruction->row->lane, operation = instruction->row->operation;
    double a = host_float_value(first, size), b = host_float_value(second, size);
    switch (operation) {
    case X86_FADD:
    case X86_FSUB:
    case X86_FMUL:
    case X86_FDIV: return arithmetic(operation, first, second, size);
    case X86_FMIN: return a < b ? first : second;
    case X86_FMAX: return a > b ? first : second;
    case X86_FCMP: return predicate_holds(instruction->immediate, a, b) ? UINT64_MAX : 0;
    default: return unary(instruction, second);
    }
}

void x86_float_lanes(HostCpu *cpu, X86Instruction *instruction) {
    x86_combine_lanes(cpu, instruction, combine);
}

void x86_float_pairs(HostCpu *cpu, X86Instruction *instruction) {
    x86_combine_pairs(cpu, instruction, combine);
}

void x86_subtract_and_add(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), source = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane;
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        x86_set_lane(target, size, i,
                     arithmetic(i % 2 ? X86_FADD : X86_FSUB, x86_lane(*target, size, i),
                                x86_lane(source, size, i), size));
}

void x86_compare_floats(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->source.size;
    double a = host_float_value(x86_lane(*x86_target_vector(cpu, instruction), size, 0), size);
    double b = host_float_value(x86_read(cpu, instruction, instruction->source), size);
    x86_set_flags(cpu, X86_STATUS,
                  a > b    ? 0
                  : a < b  ? X86_CARRY
                  : a == b ? X86_ZERO
                           : X86_ZERO | X86_PARITY | X86_CARRY);
}

// In the conversions, the row's lanes are the floats that are read, or else those that are written.
void x86_change_precision(HostCpu *cpu, X86Instruction *instruction) {
    HostVector *target = x86_target_vector(cpu, instruction), source = x86_source_vector(cpu, instruction);
    unsigned from = instruction->row->lane, to = from == 4 ? 8 : 4;
    if (!(instruction->row->traits & X86_SCALAR))
        *target = (HostVector){0};
    for (unsigned i = 0; i < instruction->source.size / from; i++)
        x86_set_lane(target, to, i, host_float_convert(x86_lane(source, from, i), from, to));
}

static uint64_t from_integer(int64_t value, unsigned size) {
    return host_float_from_integer(value, true, 0, size);
}

void x86_integer_to_float(HostCpu *cpu, X86Instruction *instruction) {
    unsigned size = instruction->row->lane;
    x86_set_lane(x86_target_vector(cpu, instruction), size, 0,
                 from_integer(x86_read_signed(cpu, instruction, instruction->source), size));
}

void x86_integers_to_floats(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction);
    unsigned size = instruction->row->lane;
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        x86_set_lane(x86_target_vector(cpu, instruction), size, i,
                     from_integer(sign_extend(x86_lane(source, 4, i), 32), size));
}

// A NaN, and what does not fit, gives the most negative integer.
static uint64_t to_integer(const X86Instruction *instruction, uint64_t lane, unsigned size) {
    double value =
        host_float_round(host_float_value(lane, instruction->row->lane), instruction->row->operation);
    uint64_t limit = (uint64_t)1 << (8 * size - 1);
    return fabs(value) < (double)limit ? (uint64_t)(int64_t)value : limit;
}

void x86_float_to_integer(HostCpu *cpu, X86Instruction *instruction) {
    uint64_t lane = x86_read(cpu, instruction, instruction->source);
    x86_write(cpu, instruction, instruction->target, to_integer(instruction, lane, instruction->target.size));
}

void x86_floats_to_integers(HostCpu *cpu, X86Instruction *instruction) {
    HostVector source = x86_source_vector(cpu, instruction), result = {0};
    for (unsigned i = 0; i < x86_lane_count(instruction); i++)
        x86_set_lane(&result, 4, i, to_integer(instruction, x86_lane(source, instruction->row->lane, i), 4));
    *x86_target_vector(cpu, instruction) = result;
}
