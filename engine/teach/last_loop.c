#include "teach/last_loop.h"

#include "trace/path.h"

LastLoop last_loop(const Run *run, const Trace *trace) {
    LastLoop loop = {0};
    const uint8_t *path = trace->path.items;
    uint32_t code_index = trace->entry;
    for (uint64_t step = 0; step < trace->kept_instructions && code_index < run->program->code_words;
         step++) {
        const Instruction *instruction = &run->program->code[code_index];
        uint32_t next = code_index + instruction->length / WORD_BYTES;
        if (path_is_branch(instruction->operation))
            next = path_jump_target(code_index, path_take(&path));
        else if (path_is_access(instruction->operation))
            path_take(&path);
        if (step >= trace->kept_instructions / 2 && next <= code_index &&
            path_can_close_loop(instruction->operation) &&
            (!loop.iterations || code_index - next > loop.last - loop.first))
            loop = (LastLoop){next, code_index, run->executions[code_index]};
        code_index = next;
    }
    return loop;
}
