// Follows registers backwards through the instructions that a core executed.
#include "explain/sources.h"
#include "trace/path.h"

#include <string.h>

enum { FOLLOWED_INSTRUCTIONS = 1 << 18 };

typedef struct {
    uint32_t code_index;
    uint32_t position; // NONE unless it is an operation
    bool uses_stack;
} Executed;

// Keeps the latest of those before the operation, and returns how many there are in all.
static uint64_t walk_to(const Run *run, const Trace *trace, uint32_t position, Executed *latest) {
    const uint8_t *path = trace->path.items;
    uint32_t at = trace->entry, next_op = 0;
    uint64_t count = 0;
    for (; count + 1 < trace->instructions && at < run->program->code_words; count++) {
        const Instruction *instruction = &run->program->code[at];
        PathAccess access =
            path_is_access(instruction->operation) ? path_access_kind(path_take(&path)) : ACCESS_IMAGE;
        bool is_op = access == ACCESS_OP || path_is_op(instruction);
        if (is_op && next_op == position)
            break;
        latest[count % FOLLOWED_INSTRUCTIONS] =
            (Executed){at, is_op ? next_op++ : NONE, access == ACCESS_STACK};
        at = path_is_branch(instruction->operation) ? path_jump_target(at, path_take(&path))
                                                    : at + instruction->length / WORD_BYTES;
    }
    return count;
}

Loads loads_into(Arena *arena, const Run *run, const Trace *trace, uint32_t position, uint32_t registers) {
    Arena *scratch = arena_new(arena);
    Executed *latest =
        NEW_ARRAY(scratch, Executed, (size_t)MIN(trace->instructions, (uint64_t)FOLLOWED_INSTRUCTIONS));
    uint64_t count = walk_to(run, trace, position, latest),
             oldest = count - MIN(count, (uint64_t)FOLLOWED_INSTRUCTIONS);
    Loads loads = {0};
    while (registers && count-- > oldest) {
        Executed executed = latest[count % FOLLOWED_INSTRUCTIONS];
        const Instruction *instruction = &run->program->code[executed.code_index];
        uint32_t loaded =
            !operation_has(instruction->operation, LOADS)
                ? 0
                : 1U << instruction->d | (uint32_t)operation_has(instruction->operation, IS_PAIR)
                                             << instruction->m;
        if (registers & loaded && executed.position != NONE) {
            memmove(loads.positions + 1, loads.positions, sizeof loads.positions - sizeof *loads.positions);
            loads.positions[0] = executed.position;
            loads.count++;
        }
        loads.is_partial |= registers & loaded && executed.uses_stack;
        registers = (registers & ~instruction->writes) |
                    (registers & instruction->writes & ~loaded ? instruction->reads : 0);
    }
    loads.is_partial |= registers && oldest > 0;
    arena_free(scratch);
    return loads;
}
