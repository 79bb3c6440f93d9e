// What each vector instruction of the 910B is, apart from its encoding.
#pragma once

#include "isa/instruction.h"

typedef enum {
#define NAMED_VECTOR(opcode, ...) VECTOR_##opcode,
#include "isa/vector_instructions.def"
    VECTOR_OPCODE_COUNT
} VectorOpcode;

typedef enum {
#define FORM(name, layout, traits, summary) FORM_##name,
#include "isa/vector_forms.def"
} VectorForm;

// Where the control register has its fields (trace/decode/vector.c).
typedef enum {
    CONTROL_REPEATS,
    CONTROL_NO_SOURCE,
    CONTROL_ONE_SOURCE,
    CONTROL_TWO_SOURCES,
    CONTROL_REDUCTION,
    CONTROL_GATHER,
    CONTROL_COMPRESS,
    CONTROL_SCATTER,
    CONTROL_MERGE
} ControlLayout;

// Traits of forms.
enum {
    SCALAR_IN_N = 1 << 0,
    SCALAR_IN_M = 1 << 1,
    IGNORES_MASK = 1 << 2,
    RUNS_ONCE = 1 << 3,          // it has no repeats
    COUNTS_EACH_REPEAT = 1 << 4, // in count mode it keeps its repeats, and each takes that many elements
    USES_HIDDEN_STATE = 1 << 5,  // the compare mask or a special register, which no footprint shows
    HAS_BANK_CONFLICTS = 1 << 6, // we know how its block strides slow it
};

enum { SUM_INTO_REGISTER = 1 }; // a `mode` of VCADD

typedef struct {
    uint8_t form, layout, traits;
    // Cycles beyond the constant `vector_lead`, and for each repeat by the width of an element.
    uint8_t depth, rate_16, rate_32;
    bool has_assumed_cost;
} VectorOpcodeInfo;

extern const VectorOpcodeInfo VECTOR_OPCODES[VECTOR_OPCODE_COUNT];

// FORM_OTHER if it is no vector instruction.
static inline VectorForm vector_form(const Instruction *instruction) {
    return instruction->operation == OP_VECTOR ? VECTOR_OPCODES[instruction->variant].form : FORM_OTHER;
}

static inline bool vector_has(const Instruction *instruction, unsigned traits) {
    return instruction->operation == OP_VECTOR && VECTOR_OPCODES[instruction->variant].traits & traits;
}

// A bit for the register that holds a number and no address, if it has one.
static inline uint32_t vector_scalar_register(const Instruction *instruction) {
    return (uint32_t)vector_has(instruction, SCALAR_IN_N) << instruction->n |
           (uint32_t)vector_has(instruction, SCALAR_IN_M) << instruction->m;
}
