// Puts an instruction in the form that shortcut_run.c executes.
#include "run/shortcuts.h"

#include "base/bytes.h"

static const uint8_t HOLDS_IF[] = {
    [CONDITION_EQ] = HOLDS_IF_EQUAL,
    [CONDITION_NE] = HOLDS_IF_LESS | HOLDS_IF_GREATER,
    [CONDITION_LT] = HOLDS_IF_LESS,
    [CONDITION_GT] = HOLDS_IF_GREATER,
    [CONDITION_GE] = HOLDS_IF_GREATER | HOLDS_IF_EQUAL,
    [CONDITION_LE] = HOLDS_IF_LESS | HOLDS_IF_EQUAL,
};

static void take_right(Shortcut *shortcut, const Instruction *instruction, uint8_t otherwise) {
    if (instruction->flags & HAS_IMMEDIATE)
        shortcut->immediate = (uint64_t)(int64_t)instruction->immediate;
    else
        shortcut->m = otherwise;
}

static ShortcutKind of_two(Shortcut *shortcut, const Instruction *instruction, ShortcutKind kind) {
    take_right(shortcut, instruction, instruction->m);
    return kind;
}

static ShortcutKind of_integers(Shortcut *shortcut, const Instruction *instruction, ShortcutKind kind) {
    return instruction->type == TYPE_F32 ? SHORTCUT_NONE : of_two(shortcut, instruction, kind);
}

static ShortcutKind comparing(Shortcut *shortcut, const Instruction *instruction, Condition condition,
                              ShortcutKind kind) {
    shortcut->holds_if = HOLDS_IF[MIN(condition, CONDITION_LE)];
    shortcut->is_signed = instruction->type == TYPE_S64;
    return of_integers(shortcut, instruction, kind);
}

// Xd is the left operand, and Xn or the immediate the right.
static ShortcutKind in_place(Shortcut *shortcut, const Instruction *instruction, ShortcutKind kind) {
    shortcut->n = instruction->d;
    take_right(shortcut, instruction, instruction->n);
    return kind;
}

static ShortcutKind with_constant(Shortcut *shortcut, uint64_t constant, ShortcutKind kind) {
    shortcut->immediate = constant;
    return kind;
}

static ShortcutKind inserting(Shortcut *shortcut, const Instruction *instruction) {
    if (instruction->flags & HAS_IMMEDIATE) {
        shortcut->n = ZERO_REGISTER;
        shortcut->offset = instruction->immediate;
    }
    shortcut->shift = (uint8_t)instruction->offset;
    return with_constant(shortcut, inserted_bits(instruction), SHORTCUT_INSERT);
}

static ShortcutKind computing(Shortcut *shortcut, const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_ADD: return of_integers(shortcut, instruction, SHORTCUT_ADD);
    case OP_SUB: return of_integers(shortcut, instruction, SHORTCUT_SUBTRACT);
    case OP_MUL: return of_integers(shortcut, instruction, SHORTCUT_MULTIPLY);
    case OP_DIV:
        return instruction->type == TYPE_U64 ? of_two(shortcut, instruction, SHORTCUT_DIVIDE_UNSIGNED)
                                             : SHORTCUT_NONE;
    case OP_AND: return of_two(shortcut, instruction, SHORTCUT_AND);
    case OP_OR: return of_two(shortcut, instruction, SHORTCUT_OR);
    case OP_XOR: return of_two(shortcut, instruction, SHORTCUT_XOR);
    case OP_SEL: return of_two(shortcut, instruction, SHORTCUT_SELECT);
    case OP_MAX: return comparing(shortcut, instruction, CONDITION_GT, SHORTCUT_EXTREME);
    case OP_MIN: return comparing(shortcut, instruction, CONDITION_LT, SHORTCUT_EXTREME);
    case OP_CMP: return comparing(shortcut, instruction, instruction->variant, SHORTCUT_COMPARE);
    case OP_SHL: return in_place(shortcut, instruction, SHORTCUT_SHIFT_LEFT);
    case OP_SHR:
        return in_place(shortcut, instruction,
                        instruction->type == TYPE_S64 ? SHORTCUT_SHIFT_SIGNED : SHORTCUT_SHIFT_RIGHT);
    case OP_SBITSET:
        return in_place(shortcut, instruction, instruction->variant ? SHORTCUT_SET_BIT : SHORTCUT_CLEAR_BIT);
    case OP_SFF: return with_constant(shortcut, instruction->variant ? 0 : UINT64_MAX, SHORTCUT_FIRST_BIT);
    case OP_NOT: return with_constant(shortcut, UINT64_MAX, SHORTCUT_XOR);
    case OP_NEG:
        return instruction->type == TYPE_F32 ? SHORTCUT_NONE
                                             : with_constant(shortcut, UINT64_MAX, SHORTCUT_MULTIPLY);
    case OP_MOV: return SHORTCUT_ADD;
    case OP_MOV_IMMEDIATE:
        shortcut->n = ZERO_REGISTER;
        return with_constant(shortcut, (uint64_t)(int64_t)instruction->immediate, SHORTCUT_ADD);
    case OP_ZEROEXT:
        return with_constant(shortcut, bit_range(0, (8U << instruction->type) - 1), SHORTCUT_AND);
    case OP_SIGNEXT: shortcut->shift = (uint8_t)(8U << instruction->type); return SHORTCUT_SIGN_EXTEND;
    case OP_INSERT: return inserting(shortcut, instruction);
    default: return SHORTCUT_NONE;
    }
}

static ShortcutKind accessing(Shortcut *shortcut, const Instruction *instruction) {
    const unsigned four_bytes = 2;
    bool is_pair = operation_has(instruction->operation, IS_PAIR);
    if (instruction->flags & (SIGN_EXTENDS | IS_POST_INDEXED) ||
        (is_pair && (instruction->type < four_bytes || instruction->flags)))
        return SHORTCUT_NONE;
    if (instruction->flags & IS_INDEXED) {
        shortcut->m = instruction->m;
        shortcut->shift = instruction->type;
    } else {
        shortcut->offset = instruction->offset;
    }
    if (instruction->operation == OP_STORE && instruction->flags & HAS_IMMEDIATE) {
        shortcut->d = ZERO_REGISTER;
        shortcut->immediate = (uint64_t)(int64_t)instruction->immediate;
    }
    shortcut->second = instruction->m;
    switch (instruction->operation) {
    case OP_LOAD: return SHORTCUT_LOAD_1 + instruction->type;
    case OP_STORE: return SHORTCUT_STORE_1 + instruction->type;
    case OP_LOAD_PAIR: return SHORTCUT_LOAD_PAIR_4 + instruction->type - four_bytes;
    default: return SHORTCUT_STORE_PAIR_4 + instruction->type - four_bytes;
    }
}

static ShortcutKind jumping(Shortcut *shortcut, const Program *program, uint32_t slot) {
    const Instruction *instruction = &program->code[slot];
    if (instruction->flags & TARGET_IN_REGISTER || slot + (uint64_t)instruction->offset >= program->slots)
        return SHORTCUT_NONE;
    shortcut->offset = instruction->offset;
    if (instruction->operation == OP_JUMPCMP)
        return comparing(shortcut, instruction, instruction->variant, SHORTCUT_JUMP_ON_COMPARISON);
    return instruction->operation == OP_JUMP ? SHORTCUT_JUMP : SHORTCUT_JUMP_ON_FLAG;
}

static ShortcutKind moving_special(Shortcut *shortcut, const Instruction *instruction) {
    unsigned special = (unsigned)instruction->offset % SPECIAL_COUNT;
    if (special == SPECIAL_PC || special == SPECIAL_CONDITION || special == SPECIAL_SYSTEM_COUNTER)
        return SHORTCUT_NONE;
    shortcut->offset = (int32_t)special;
    take_right(shortcut, instruction, instruction->n);
    return instruction->operation == OP_READ_SPECIAL ? SHORTCUT_READ_SPECIAL
           : path_is_op(instruction)                 ? SHORTCUT_PIPE_SETTING
                                                     : SHORTCUT_WRITE_SPECIAL;
}

static uint8_t if_read(const Instruction *instruction, uint8_t index) {
    return instruction->reads >> index & 1 ? index : ZERO_REGISTER;
}

static ShortcutKind issuing_vector_work(Shortcut *shortcut, const Instruction *instruction) {
    VectorForm form = vector_form(instruction);
    if (form == FORM_COMPARE || form == FORM_LOAD_MASK || form == FORM_SELECT ||
        form == FORM_SCATTER_TRANSPOSE)
        return SHORTCUT_NONE;
    shortcut->d = if_read(instruction, instruction->d);
    shortcut->n = vector_has(instruction, SCALAR_IN_N) ? ZERO_REGISTER : if_read(instruction, instruction->n);
    shortcut->m = vector_has(instruction, SCALAR_IN_M) ? ZERO_REGISTER : if_read(instruction, instruction->m);
    shortcut->second = if_read(instruction, instruction->t);
    return SHORTCUT_VECTOR;
}

static ShortcutKind choose(Shortcut *shortcut, const Program *program, uint32_t slot) {
    const Instruction *instruction = &program->code[slot];
    if (instruction->length != WORD_BYTES || slot + 1 == program->slots)
        return SHORTCUT_NONE;
    switch (instruction->operation) {
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR: return accessing(shortcut, instruction);
    case OP_JUMP:
    case OP_JUMPC:
    case OP_JUMPCMP: return jumping(shortcut, program, slot);
    case OP_HINT:
    case OP_NOP:
    case OP_DSB: return SHORTCUT_NOTHING;
    case OP_BARRIER: return SHORTCUT_FLAG;
    case OP_SET_FLAG:
    case OP_WAIT_FLAG:
    case OP_GET_BUFFER:
    case OP_RELEASE_BUFFER: take_right(shortcut, instruction, instruction->t); return SHORTCUT_FLAG;
    case OP_READ_SPECIAL:
    case OP_WRITE_SPECIAL: return moving_special(shortcut, instruction);
    case OP_SET_MASK:
        shortcut->offset = SPECIAL_MASK_LOW + instruction->variant;
        shortcut->m = instruction->n;
        return SHORTCUT_PIPE_SETTING;
    case OP_VECTOR: return issuing_vector_work(shortcut, instruction);
    default: return computing(shortcut, instruction);
    }
}

void shortcut_prepare(Machine *machine, uint32_t slot) {
    const Instruction *instruction = &machine->run->program->code[slot];
    Shortcut *shortcut = &machine->shortcuts[slot];
    *shortcut = (Shortcut){.d = instruction->d,
                           .n = instruction->n,
                           .m = ZERO_REGISTER,
                           .registers = instruction->reads | instruction->writes};
    bool needs_scalar = machine->keeps_scalars && vector_scalar_register(instruction);
    shortcut->kind = needs_scalar ? SHORTCUT_NONE : choose(shortcut, machine->run->program, slot);
    LIST_ADD(machine->scratch, machine->shortcut_slots, slot);
}

void shortcuts_hand_in_executions(Machine *machine) {
    LIST_EACH (slot, machine->shortcut_slots)
        machine->run->executions[*slot] += machine->shortcuts[*slot].executions;
}
