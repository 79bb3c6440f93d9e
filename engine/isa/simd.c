#include "isa/simd.h"

#include "isa/description.h"

bool instruction_is_simd(const Instruction *instruction) {
    return instruction->row && row_context(instruction->row) == CONTEXT_SIMD;
}

static void add_register(SimdInstruction *simd, const Field *field, uint32_t raw) {
    bool is_written = field->role == ROLE_D;
    switch (field->prefix[0]) {
    case 'V': *(is_written ? &simd->vectors_written : &simd->vectors_read) |= 1U << raw; break;
    case 'P': *(is_written ? &simd->predicates_written : &simd->predicates_read) |= 1U << raw; break;
    case 'S': *(is_written ? &simd->scalar_written : &simd->scalar) = raw + field->bias; break;
    default: simd->address_register = raw; break;
    }
}

SimdInstruction simd_decode(const Instruction *instruction) {
    SimdInstruction simd = {
        .unit = instruction->word >> 30, .scalar = NONE, .scalar_written = NONE, .address_register = NONE};
    if (!instruction_is_simd(instruction))
        return simd;
    const Row *row = row_by_number(instruction->row);
    simd.name = row->name;
    simd.kind = row->variant;
    simd.immediate = instruction->immediate;
    for (const Field *const *field = row->fields; *field; field++) {
        uint32_t raw = field_extract(*field, instruction->word);
        if ((*field)->kind == FIELD_REGISTER)
            add_register(&simd, *field, raw);
        else if ((*field)->kind == FIELD_SCALAR)
            simd.scalar = scalar_field_register(raw);
        else if ((*field)->kind == FIELD_SUFFIX)
            simd.type = (*field)->choices[raw];
        else if ((*field)->kind == FIELD_TARGET)
            simd.body_words = raw;
    }
    bool moves_data = simd.kind == SIMD_LOAD || simd.kind == SIMD_STORE;
    simd.pattern = moves_data ? instruction->type : 0;
    simd.is_post_indexed = moves_data && instruction->offset;
    simd.is_high_half = simd.kind == SIMD_SET_HALF && instruction->offset;
    return simd;
}
