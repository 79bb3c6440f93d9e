#include "isa/tracker.h"

enum { ADDRESS_BITS = 48, PAGE_BITS = 12 };

static bool compute(const Tracker *tracker, const Instruction *instruction, uint64_t place,
                    uint64_t *result) {
    const uint64_t *values = tracker->values;
    bool has_constant = instruction->flags & HAS_IMMEDIATE;
    uint64_t constant = (uint64_t)instruction->immediate,
             right = has_constant ? constant : values[instruction->m];
    switch (instruction->operation) {
    case OP_MOV_IMMEDIATE: *result = constant; return true;
    case OP_MOV: *result = values[instruction->n]; return true;
    case OP_ADD: *result = values[instruction->n] + right; return true;
    case OP_SUB: *result = values[instruction->n] - right; return true;
    case OP_SHL: *result = values[instruction->d] << (constant & 63); return has_constant;
    case OP_READ_SPECIAL: *result = place; return instruction->offset == 0;
    case OP_ADRP: *result = ((place >> PAGE_BITS) + constant) << PAGE_BITS; return true;
    case OP_INSERT: {
        uint64_t field = bits(UINT64_MAX, instruction->variant - 1, 0) << instruction->offset;
        *result = (values[instruction->d] & ~field) | constant << instruction->offset;
        return has_constant;
    }
    default: return false;
    }
}

void tracker_step(Tracker *tracker, const Program *program, uint32_t code_index) {
    const Instruction *instruction = &program->code[code_index];
    uint64_t result = 0;
    bool is_known = instruction->writes && !(instruction->reads & ~tracker->known) &&
                    compute(tracker, instruction, program_address(program, code_index), &result);
    tracker->known = is_known ? tracker->known | instruction->writes : tracker->known & ~instruction->writes;
    if (is_known)
        tracker->values[instruction->d] = result;
}

bool tracker_target(const Tracker *tracker, const Program *program, uint32_t code_index, uint64_t *address) {
    const Instruction *instruction = &program->code[code_index];
    if (!(instruction->flags & TARGET_IN_REGISTER)) {
        *address = program_address(program, code_index) + (uint64_t)instruction->offset * WORD_BYTES;
        return true;
    }
    *address = bits(tracker->values[instruction->n], ADDRESS_BITS - 1, 0);
    return tracker->known >> instruction->n & 1;
}
