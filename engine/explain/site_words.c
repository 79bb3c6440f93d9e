#include "explain/site_words.h"

#include "base/words.h"
#include "trace/path.h"

#include <string.h>

static const char *memory_words(const Run *run, Space space, uint64_t address) {
    const Tensor *buffer = space == SPACE_GM ? run_buffer_at(run, address) : NULL;
    return buffer ? buffer->name : space_name(space);
}

static void name_scalar_access(Arena *arena, const Run *run, const Op *op, SiteWords *words) {
    Operation operation = run_instruction(run, op)->operation;
    const char *space = space_name((Space)op->t);
    bool loads = operation == OP_LOAD || operation == OP_LOAD_PAIR;
    words->label = words->route = loads ? say(arena, "%s → scalar", space) : say(arena, "scalar → %s", space);
    words->size = byte_size(arena, op->m);
}

static void name_transfer(Arena *arena, const Run *run, const Op *op, const OpShape *shape,
                          SiteWords *words) {
    if (run_instruction(run, op)->operation == OP_FILL) {
        words->label = words->route = say(arena, "fill %s", space_name(shape->to));
    } else {
        words->label = format_string(arena, "%s → %s", memory_words(run, shape->from, op->n),
                                     memory_words(run, shape->to, op->d));
        words->route = format_string(arena, "%s → %s", space_name(shape->from), space_name(shape->to));
    }
    words->size = byte_size(arena, shape->bytes);
}

SiteWords site_words(Arena *arena, const Run *run, const Site *site) {
    const Op *op = site->first_op;
    const Instruction *instruction = run_instruction(run, op);
    OpShape shape = op_shape(run->program->family, instruction, op);
    SiteWords words = {.instruction = instruction_name(arena, run->program->family, instruction)};
    words.label = words.route =
        arena_substring(arena, words.instruction, strcspn(words.instruction + 1, ".") + 1);
    if (path_is_access(instruction->operation))
        name_scalar_access(arena, run, op, &words);
    else if (instruction->operation >= OP_COPY && instruction->operation <= OP_FIXPIPE)
        name_transfer(arena, run, op, &shape, &words);
    else if (instruction->operation == OP_MMAD)
        words.size = format_string(arena, "%u × %u × %u", shape.m, shape.k, shape.n);
    else if (instruction->operation == OP_VECTOR)
        words.size = shape.repeats == 1 ? say(arena, "1 repeat") : say(arena, "%u repeats", shape.repeats);
    if (site->varies)
        words.size = say(arena, "sizes vary");
    return words;
}
