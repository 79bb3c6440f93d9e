#include "isa/vector.h"

const uint16_t OPERATION_TRAITS[OPERATION_COUNT] = {
#define OPERATION(name, traits, summary) traits,
#include "isa/operations.def"
};

enum {
#define FORM(name, layout, traits, summary) LAYOUT_OF_##name = CONTROL_##layout, TRAITS_OF_##name = (traits),
#include "isa/vector_forms.def"
};

enum { ASSUMED_DEPTH = 5, ASSUMED_RATE = 4 };

const VectorOpcodeInfo VECTOR_OPCODES[VECTOR_OPCODE_COUNT] = {
#define NAMED_VECTOR(opcode, name, mask, value, form, depth, rate_16, rate_32, ...)                          \
    {FORM_##form,                                                                                            \
     LAYOUT_OF_##form,                                                                                       \
     TRAITS_OF_##form,                                                                                       \
     (depth) ? (depth) : ASSUMED_DEPTH,                                                                      \
     (depth) ? (rate_16) : ASSUMED_RATE,                                                                     \
     (depth) ? (rate_32) : ASSUMED_RATE,                                                                     \
     !(depth)},
#include "isa/vector_instructions.def"
};
