#include "trace/vector_function.h"

#include "trace/decode/scalar.h"

#include "chip/units.h"

enum {
    PARAMETER_HALVES = 64,
    TEMPORARIES = 32,
    ADDRESS_REGISTERS = 8,
    LOOP_DEPTH = 4,
    MAX_STEPS = 1 << 18,
    REGISTER_BYTES = 256,
    PLAIN_LOAD = 0,
};

typedef struct {
    uint32_t first, end, trip, trips;
} Loop;

// A value that is not known is NONE.
typedef struct {
    uint32_t scalars[PARAMETER_HALVES + TEMPORARIES]; // a pair's value stands at its first half
    uint32_t address_steps[ADDRESS_REGISTERS];
    unsigned next_address_register;
    Loop loops[LOOP_DEPTH];
    unsigned depth;
} Walk;

static uint32_t value_of(const Walk *walk, uint32_t scalar) {
    return scalar < COUNT_OF(walk->scalars) ? walk->scalars[scalar] : NONE;
}

static void set_value(Walk *walk, uint32_t scalar, uint32_t value) {
    if (scalar < COUNT_OF(walk->scalars))
        walk->scalars[scalar] = value;
}

static uint32_t sum(uint32_t a, uint32_t b) {
    return a == NONE || b == NONE ? NONE : a + b;
}

static uint32_t access_address(Walk *walk, const SimdInstruction *instruction) {
    uint32_t base = value_of(walk, instruction->scalar), offset = instruction->immediate * BLOCK_BYTES;
    if (instruction->address_register != NONE) {
        uint32_t step = walk->address_steps[instruction->address_register % ADDRESS_REGISTERS];
        return walk->depth != 1 || step == NONE ? NONE : sum(base, step * walk->loops[0].trip);
    }
    if (!instruction->is_post_indexed)
        return sum(base, offset);
    set_value(walk, instruction->scalar, sum(base, offset));
    return base;
}

static void change_scalars(Walk *walk, const SimdInstruction *instruction) {
    uint32_t old = value_of(walk, instruction->scalar_written), half = instruction->immediate & 0xffff;
    switch (instruction->kind) {
    case SIMD_SET_SCALAR: set_value(walk, instruction->scalar_written, instruction->immediate); break;
    case SIMD_COPY_SCALAR:
        set_value(walk, instruction->scalar_written, value_of(walk, instruction->scalar));
        break;
    case SIMD_SET_HALF:
        if (old != NONE)
            set_value(walk, instruction->scalar_written,
                      instruction->is_high_half ? half << 16 | (old & 0xffff) : (old & 0xffff0000) | half);
        break;
    case SIMD_SET_ADDRESS:
        walk->address_steps[walk->next_address_register++ % ADDRESS_REGISTERS] =
            value_of(walk, instruction->scalar);
        break;
    case SIMD_OPAQUE:
        if (instruction->unit == SIMD_CLASS_SCALAR) // it may have written any temporary
            for (uint32_t i = 0; i < TEMPORARIES; i++)
                walk->scalars[PARAMETER_HALVES + i] = NONE;
        break;
    default: set_value(walk, instruction->scalar_written, NONE); break;
    }
}

static bool enter_loop(Walk *walk, const OpExtra *extra, const SimdInstruction *instruction,
                       uint32_t code_index) {
    uint32_t half = instruction->scalar;
    uint32_t trips =
        half < PARAMETER_HALVES ? extra->words[half / 2] >> 16 * (half % 2) & 0xffff : value_of(walk, half);
    if (trips == 0 || trips == NONE || instruction->body_words == 0 || walk->depth == LOOP_DEPTH)
        return false;
    walk->loops[walk->depth++] = (Loop){code_index + 1, code_index + 1 + instruction->body_words, 0, trips};
    return true;
}

static uint32_t next_index(Walk *walk, uint32_t code_index) {
    for (; walk->depth && code_index == walk->loops[walk->depth - 1].end; walk->depth--) {
        Loop *loop = &walk->loops[walk->depth - 1];
        if (++loop->trip < loop->trips)
            return loop->first;
    }
    return code_index;
}

bool vector_function_follow(const Program *program, const Op *op, const OpExtra *extra, SimdVisitor visit,
                            void *user, uint64_t *steps) {
    Walk walk = {0};
    for (uint32_t i = 2; i < COUNT_OF(walk.scalars); i++) // the first word is a mask, and reads as zero
        walk.scalars[i] = i < PARAMETER_HALVES && i % 2 == 0 ? extra->words[i / 2] : NONE;
    for (uint32_t i = 0; i < ADDRESS_REGISTERS; i++)
        walk.address_steps[i] = NONE;
    uint32_t code_index = program_index(program, op_function_address(op));
    for (uint64_t last = *steps + MAX_STEPS; *steps < last && code_index < program->code_words; ++*steps) {
        if (!instruction_is_simd(&program->code[code_index]))
            return false;
        SimdInstruction instruction = simd_decode(&program->code[code_index]);
        bool accesses = instruction.kind == SIMD_LOAD || instruction.kind == SIMD_STORE;
        visit(user, code_index, &instruction, accesses ? access_address(&walk, &instruction) : NONE);
        if (instruction.kind == SIMD_END)
            return true;
        if (instruction.kind == SIMD_BRANCH ||
            (instruction.kind == SIMD_LOOP && !enter_loop(&walk, extra, &instruction, code_index)))
            return false;
        if (!accesses)
            change_scalars(&walk, &instruction);
        code_index = next_index(&walk, code_index + 1);
    }
    return false;
}

typedef struct {
    OpExtra *extra;
    uint32_t code_indexes[FUNCTION_ACCESSES];
    uint32_t loop_body; // the code index after the last loop instruction met
} Summary;

// A store writes only the lanes that its predicate enables, which are not followed, so it is never exact.
static void note_access(void *user, uint32_t code_index, const SimdInstruction *instruction,
                        uint32_t address) {
    Summary *summary = user;
    OpExtra *extra = summary->extra;
    extra->trips += code_index == summary->loop_body && instruction->kind != SIMD_LOOP;
    if (instruction->kind == SIMD_LOOP)
        summary->loop_body = code_index + 1;
    if (instruction->unit != SIMD_CLASS_LOAD && instruction->unit != SIMD_CLASS_STORE)
        return;
    uint32_t index = 0;
    while (index < extra->access_count && summary->code_indexes[index] != code_index)
        index++;
    if (address > INT32_MAX || index == FUNCTION_ACCESSES) {
        extra->has_other_accesses = true;
        return;
    }
    bool writes = instruction->unit == SIMD_CLASS_STORE;
    FunctionAccess *access = &extra->accesses[index];
    if (index == extra->access_count) {
        summary->code_indexes[extra->access_count++] = code_index;
        *access = (FunctionAccess){address, address, writes,
                                   !writes && instruction->pattern == PLAIN_LOAD &&
                                       instruction->address_register == NONE};
    }
    access->is_exact &= address <= access->end && address + REGISTER_BYTES >= access->start;
    access->start = MIN(access->start, address);
    access->end = MAX(access->end, address + REGISTER_BYTES);
}

void vector_function_summarise(const Program *program, const Op *op, OpExtra *extra, uint64_t *steps) {
    Summary summary = {extra, .loop_body = NONE};
    extra->is_followed = vector_function_follow(program, op, extra, note_access, &summary, steps);
}
