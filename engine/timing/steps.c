#include "timing/steps.h"

#include "trace/path.h"

#include <string.h>

enum { MAX_WORDS = UINT8_MAX / WORD_BYTES };

static double latency_of(const Instruction *instruction, const Constants *constants) {
    Operation operation = instruction->operation;
    bool is_float = instruction->type == TYPE_F32;
    switch (operation) {
    case OP_ADD:
    case OP_SUB: return is_float ? constants->float_latency : 1;
    case OP_MUL:
        return is_float                             ? constants->float_latency
               : instruction->flags & HAS_IMMEDIATE ? 1
                                                    : constants->multiply_latency;
    case OP_MADD: return is_float ? constants->float_latency : constants->multiply_add_latency;
    case OP_DIV:
    case OP_REM: return is_float ? constants->float_divide_latency : constants->divide_latency;
    case OP_SQRT: return constants->square_root_latency;
    case OP_LOAD:
    case OP_LOAD_PAIR: return constants->load_latency;
    case OP_CMP: return 0; // JUMPC may share its cycle
    default: return path_is_branch(operation) ? constants->taken_branch : 1;
    }
}

// In the simulator's logs a jump by a constant is free near the start of a 16-byte fetch group.
static Prediction prediction_of(const Instruction *instruction, uint64_t address) {
    if (instruction->flags & TARGET_IN_REGISTER)
        return PREDICT_NEVER;
    if (instruction->operation == OP_JUMP)
        return address % 8 == 0 ? PREDICT_ALWAYS : PREDICT_NEVER;
    return instruction->operation == OP_JUMPC ? PREDICT_BY_HISTORY : PREDICT_NEVER;
}

static IssueStepKind kind_of_access(const Instruction *instruction) {
    if (instruction->operation == OP_DCCI)
        return STEP_FLUSH;
    return instruction->operation == OP_LOAD || instruction->operation == OP_LOAD_PAIR ? STEP_LOAD
                                                                                       : STEP_STORE;
}

static void list_registers(uint8_t *list, size_t room, uint64_t registers, uint8_t none) {
    memset(list, none, room);
    for (size_t i = 0; registers && i < room; registers &= registers - 1)
        list[i++] = (uint8_t)__builtin_ctzll(registers);
}

IssueStep *steps_of_program(Arena *arena, const Run *run, const OpCost *costs, const Constants *constants) {
    const Program *program = run->program;
    const uint64_t condition = (uint64_t)1 << CONDITION_REGISTER;
    IssueStep *steps =
        NEW_ARRAY(arena, IssueStep, program->code_words + MAX_WORDS); // a trace may end past the code
    for (uint32_t code_index = 0; code_index < program->code_words; code_index++) {
        if (!run->executions[code_index])
            continue;
        const Instruction *instruction = &program->code[code_index];
        Operation operation = instruction->operation;
        IssueStep *step = &steps[code_index];
        bool reads_condition = operation == OP_JUMPC || operation == OP_SEL;
        list_registers(step->sources, sizeof step->sources,
                       instruction->reads | (reads_condition ? condition : 0), NO_SOURCE);
        list_registers(step->results, sizeof step->results,
                       instruction->writes | (operation == OP_CMP ? condition : 0), NO_RESULT);
        step->kind = path_is_branch(operation)   ? STEP_BRANCH
                     : path_is_access(operation) ? kind_of_access(instruction)
                     : path_is_op(instruction)   ? STEP_OP
                                                 : STEP_SIMPLE;
        step->words = instruction->length / WORD_BYTES;
        step->code_line = code_index / WORDS_PER_CODE_LINE;
        step->stepped_base =
            path_is_access(operation) && instruction->flags & IS_POST_INDEXED ? instruction->n : NO_RESULT;
        step->latency = (uint32_t)latency_of(instruction, constants);
        step->prediction = prediction_of(instruction, program_address(program, code_index));
    }
    for (const OpCost *cost = costs; cost < costs + run->ops.count; cost++) {
        IssueStep *step = &steps[cost->code_index];
        step->is_ever_tied |= cost->is_tied;
        step->pipe = cost->pipe;
    }
    return steps;
}
