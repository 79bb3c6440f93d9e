// One sentence for each kind of instruction.
#include "base/i18n.h"
#include "isa/assemble.h"
#include "isa/simd.h"
#include "isa/vector.h"

static const char *const OPERATIONS[] = {
#define OPERATION(name, traits, summary) summary,
#include "isa/operations.def"
};

static const char *const FORMS[] = {
#define FORM(name, layout, traits, summary) summary,
#include "isa/vector_forms.def"
};

static const char *const SIMD_KINDS[SIMD_END + 1] = {
    [SIMD_COMPUTE] = N_("Computes on registers of 256 bytes, in the lanes that a predicate enables."),
    [SIMD_LOAD] = N_("Loads a vector register from UB."),
    [SIMD_STORE] = N_("Stores a vector register in UB."),
    [SIMD_SET_SCALAR] = N_("Loads a constant into a temporary register."),
    [SIMD_SET_HALF] = N_("Replaces half of a temporary register with a constant."),
    [SIMD_COPY_SCALAR] = N_("Copies a parameter or a temporary into a temporary register."),
    [SIMD_SET_ADDRESS] = N_("Sets up an address register that grows on each trip of a loop."),
    [SIMD_LOOP] = N_("Repeats the instructions up to a label, as often as a parameter says."),
    [SIMD_END] = N_("Ends the vector function."),
};

const char *row_summary(Arena *arena, const Row *row) {
    if (row->operation == OP_VECTOR)
        return translate(arena, FORMS[VECTOR_OPCODES[row->variant].form]);
    bool is_explained = row->operation == OP_IN_FUNCTION && SIMD_KINDS[row->variant];
    return translate(arena, is_explained ? SIMD_KINDS[row->variant] : OPERATIONS[row->operation]);
}
