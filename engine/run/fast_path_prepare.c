// Puts an instruction in the form that fast_path.c executes.
#include "run/fast_path.h"

#include "base/bytes.h"

static const uint8_t HOLDS_IF[] = {
    [CONDITION_EQ] = HOLDS_IF_EQUAL,
    [CONDITION_NE] = HOLDS_IF_LESS | HOLDS_IF_GREATER,
    [CONDITION_LT] = HOLDS_IF_LESS,
    [CONDITION_GT] = HOLDS_IF_GREATER,
    [CONDITION_GE] = HOLDS_IF_GREATER | HOLDS_IF_EQUAL,
    [CONDITION_LE] = HOLDS_IF_LESS | HOLDS_IF_EQUAL,
};

static void take_right(FastOp *fast_op, const Instruction *instruction, uint8_t otherwise) {
    if (instruction->flags & HAS_IMMEDIATE)
        fast_op->immediate = (uint64_t)(int64_t)instruction->immediate;
    else
        fast_op->m = otherwise;
}

static FastOpKind of_two(FastOp *fast_op, const Instruction *instruction, FastOpKind kind) {
    take_right(fast_op, instruction, instruction->m);
    return kind;
}

static FastOpKind of_integers(FastOp *fast_op, const Instruction *instruction, FastOpKind kind) {
    return instruction->type == TYPE_F32 ? FAST_NONE : of_two(fast_op, instruction, kind);
}

static FastOpKind comparing(FastOp *fast_op, const Instruction *instruction, Condition condition,
                            FastOpKind kind) {
    fast_op->holds_if = HOLDS_IF[MIN(condition, CONDITION_LE)];
    fast_op->is_signed = instruction->type == TYPE_S64;
    return of_integers(fast_op, instruction, kind);
}

// Xd is the left operand, and Xn or the immediate the right.
static FastOpKind in_place(FastOp *fast_op, const Instruction *instruction, FastOpKind kind) {
    fast_op->n = instruction->d;
    take_right(fast_op, instruction, instruction->n);
    return kind;
}

static FastOpKind with_constant(FastOp *fast_op, uint64_t constant, FastOpKind kind) {
    fast_op->immediate = constant;
    return kind;
}

static FastOpKind inserting(FastOp *fast_op, const Instruction *instruction) {
    if (instruction->flags & HAS_IMMEDIATE) {
        fast_op->n = ZERO_REGISTER;
        fast_op->offset = instruction->immediate;
    }
    fast_op->shift = (uint8_t)instruction->offset;
    return with_constant(fast_op, inserted_bits(instruction), FAST_INSERT);
}

static FastOpKind computing(FastOp *fast_op, const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_ADD: return of_integers(fast_op, instruction, FAST_ADD);
    case OP_SUB: return of_integers(fast_op, instruction, FAST_SUBTRACT);
    case OP_MUL: return of_integers(fast_op, instruction, FAST_MULTIPLY);
    case OP_DIV:
        return instruction->type == TYPE_U64 ? of_two(fast_op, instruction, FAST_DIVIDE_UNSIGNED) : FAST_NONE;
    case OP_AND: return of_two(fast_op, instruction, FAST_AND);
    case OP_OR: return of_two(fast_op, instruction, FAST_OR);
    case OP_XOR: return of_two(fast_op, instruction, FAST_XOR);
    case OP_SEL: return of_two(fast_op, instruction, FAST_SELECT);
    case OP_MAX: return comparing(fast_op, instruction, CONDITION_GT, FAST_EXTREME);
    case OP_MIN: return comparing(fast_op, instruction, CONDITION_LT, FAST_EXTREME);
    case OP_CMP: return comparing(fast_op, instruction, instruction->variant, FAST_COMPARE);
    case OP_SHL: return in_place(fast_op, instruction, FAST_SHIFT_LEFT);
    case OP_SHR:
        return in_place(fast_op, instruction,
                        instruction->type == TYPE_S64 ? FAST_SHIFT_SIGNED : FAST_SHIFT_RIGHT);
    case OP_SBITSET:
        return in_place(fast_op, instruction, instruction->variant ? FAST_SET_BIT : FAST_CLEAR_BIT);
    case OP_SFF: return with_constant(fast_op, instruction->variant ? 0 : UINT64_MAX, FAST_FIRST_BIT);
    case OP_NOT: return with_constant(fast_op, UINT64_MAX, FAST_XOR);
    case OP_NEG:
        return instruction->type == TYPE_F32 ? FAST_NONE : with_constant(fast_op, UINT64_MAX, FAST_MULTIPLY);
    case OP_MOV: return FAST_ADD;
    case OP_MOV_IMMEDIATE:
        fast_op->n = ZERO_REGISTER;
        return with_constant(fast_op, (uint64_t)(int64_t)instruction->immediate, FAST_ADD);
    case OP_ZEROEXT: return with_constant(fast_op, bit_range(0, (8U << instruction->type) - 1), FAST_AND);
    case OP_SIGNEXT: fast_op->shift = (uint8_t)(8U << instruction->type); return FAST_SIGN_EXTEND;
    case OP_INSERT: return inserting(fast_op, instruction);
    default: return FAST_NONE;
    }
}

static FastOpKind accessing(FastOp *fast_op, const Instruction *instruction) {
    const unsigned four_bytes = 2;
    bool is_pair = operation_has(instruction->operation, IS_PAIR);
    if (instruction->flags & (SIGN_EXTENDS | IS_POST_INDEXED) ||
        (is_pair && (instruction->type < four_bytes || instruction->flags)))
        return FAST_NONE;
    if (instruction->flags & IS_INDEXED) {
        fast_op->m = instruction->m;
        fast_op->shift = instruction->type;
    } else {
        fast_op->offset = instruction->offset;
    }
    if (instruction->operation == OP_STORE && instruction->flags & HAS_IMMEDIATE) {
        fast_op->d = ZERO_REGISTER;
        fast_op->immediate = (uint64_t)(int64_t)instruction->immediate;
    }
    fast_op->second = instruction->m;
    switch (instruction->operation) {
    case OP_LOAD: return FAST_LOAD_1 + instruction->type;
    case OP_STORE: return FAST_STORE_1 + instruction->type;
    case OP_LOAD_PAIR: return FAST_LOAD_PAIR_4 + instruction->type - four_bytes;
    default: return FAST_STORE_PAIR_4 + instruction->type - four_bytes;
    }
}

static FastOpKind jumping(FastOp *fast_op, const Program *program, uint32_t code_index) {
    const Instruction *instruction = &program->code[code_index];
    if (instruction->flags & TARGET_IN_REGISTER ||
        code_index + (uint64_t)instruction->offset >= program->code_words)
        return FAST_NONE;
    fast_op->offset = instruction->offset;
    if (instruction->operation == OP_JUMPCMP)
        return comparing(fast_op, instruction, instruction->variant, FAST_JUMP_ON_COMPARISON);
    return instruction->operation == OP_JUMP ? FAST_JUMP : FAST_JUMP_ON_FLAG;
}

static FastOpKind moving_special(FastOp *fast_op, const Instruction *instruction) {
    unsigned special = (unsigned)instruction->offset % SPECIAL_COUNT;
    if (special == SPECIAL_PC || special == SPECIAL_CONDITION || special == SPECIAL_SYSTEM_COUNTER)
        return FAST_NONE;
    fast_op->offset = (int32_t)special;
    take_right(fast_op, instruction, instruction->n);
    return instruction->operation == OP_READ_SPECIAL ? FAST_READ_SPECIAL
           : path_is_op(instruction)                 ? FAST_PIPE_SETTING
                                                     : FAST_WRITE_SPECIAL;
}

static uint8_t if_read(const Instruction *instruction, uint8_t index) {
    return instruction->reads >> index & 1 ? index : ZERO_REGISTER;
}

static FastOpKind issuing_vector_work(FastOp *fast_op, const Instruction *instruction) {
    VectorForm form = vector_form(instruction);
    if (form == FORM_COMPARE || form == FORM_LOAD_MASK || form == FORM_SELECT ||
        form == FORM_SCATTER_TRANSPOSE)
        return FAST_NONE;
    fast_op->d = if_read(instruction, instruction->d);
    fast_op->n = if_read(instruction, instruction->n);
    fast_op->m = if_read(instruction, instruction->m);
    fast_op->second = if_read(instruction, instruction->t);
    return FAST_VECTOR;
}

static FastOpKind choose(FastOp *fast_op, const Program *program, uint32_t code_index) {
    const Instruction *instruction = &program->code[code_index];
    if (instruction->length != WORD_BYTES || code_index + 1 == program->code_words)
        return FAST_NONE;
    switch (instruction->operation) {
    case OP_LOAD:
    case OP_STORE:
    case OP_LOAD_PAIR:
    case OP_STORE_PAIR: return accessing(fast_op, instruction);
    case OP_JUMP:
    case OP_JUMPC:
    case OP_JUMPCMP: return jumping(fast_op, program, code_index);
    case OP_HINT:
    case OP_NOP:
    case OP_DSB: return FAST_NOTHING;
    case OP_BARRIER: return FAST_FLAG;
    case OP_SET_FLAG:
    case OP_WAIT_FLAG:
    case OP_GET_BUFFER:
    case OP_RELEASE_BUFFER: take_right(fast_op, instruction, instruction->t); return FAST_FLAG;
    case OP_READ_SPECIAL:
    case OP_WRITE_SPECIAL: return moving_special(fast_op, instruction);
    case OP_SET_MASK:
        fast_op->offset = SPECIAL_MASK_LOW + instruction->variant;
        fast_op->m = instruction->n;
        return FAST_PIPE_SETTING;
    case OP_VECTOR: return issuing_vector_work(fast_op, instruction);
    default: return computing(fast_op, instruction);
    }
}

void fast_op_prepare(Machine *machine, uint32_t code_index) {
    const Instruction *instruction = &machine->run->program->code[code_index];
    FastOp *fast_op = &machine->fast_ops[code_index];
    *fast_op = (FastOp){.d = instruction->d,
                        .n = instruction->n,
                        .m = ZERO_REGISTER,
                        .countdown = 1,
                        .registers = instruction->reads | instruction->writes};
    fast_op->kind = machine->values && effects_concern(instruction)
                        ? FAST_NONE
                        : choose(fast_op, machine->run->program, code_index);
    LIST_ADD(machine->scratch, machine->fast_op_indexes, code_index);
}

void fast_path_add_executions(Machine *machine) {
    LIST_EACH (code_index, machine->fast_op_indexes)
        machine->run->executions[*code_index] += machine->fast_ops[*code_index].executions;
}
