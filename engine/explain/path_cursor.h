// Steps through the instructions that a trace keeps (trace/path.h), with one trip of each repeat.
#pragma once

#include "trace/path.h"
#include "trace/repeats.h"

typedef struct {
    const Program *program;
    const uint8_t *next_number, *end;
    uint64_t left;
    uint32_t next_index;
    const Trace *trace;
    uint64_t done;
    size_t next_repeat;

    // Of the instruction last stepped over.
    uint32_t code_index;
    const Instruction *instruction;
    const Repeat *repeat; // the innermost around it, or NULL
    bool is_op;           // it is the next entry of the trace's `ops`
} PathCursor;

static inline PathCursor path_cursor(const Run *run, const Trace *trace, uint64_t most_instructions) {
    const uint8_t *path = trace->path.items;
    return (PathCursor){run->program,
                        path,
                        path ? path + trace->path.count : NULL,
                        MIN(trace->kept_instructions, most_instructions),
                        trace->entry,
                        trace};
}

static inline bool path_step(PathCursor *cursor) {
    if (cursor->left == 0 || cursor->next_index >= cursor->program->code_words)
        return false;
    cursor->left--;
    const Trace *trace = cursor->trace;
    while (cursor->repeat && cursor->repeat->end_instruction == cursor->done)
        cursor->repeat = repeat_around(trace, cursor->repeat);
    while (cursor->next_repeat < trace->repeats.count &&
           trace->repeats.items[cursor->next_repeat].first_instruction == cursor->done)
        cursor->repeat = &trace->repeats.items[cursor->next_repeat++];
    cursor->done++;
    cursor->code_index = cursor->next_index;
    cursor->instruction = &cursor->program->code[cursor->code_index];
    cursor->is_op = path_is_op(cursor->instruction);
    cursor->next_index += MAX(cursor->instruction->length / WORD_BYTES, 1);
    Operation operation = cursor->instruction->operation;
    if (cursor->next_number == cursor->end)
        return true;
    if (path_is_branch(operation))
        cursor->next_index = path_jump_target(cursor->code_index, path_take(&cursor->next_number));
    else if (path_is_access(operation))
        cursor->is_op = path_access_kind(path_take(&cursor->next_number)) == ACCESS_OP;
    return true;
}
