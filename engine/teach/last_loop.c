#include "teach/last_loop.h"

#include "trace/path.h"

LastLoop last_loop(const Run *run, const Trace *trace) {
    LastLoop loop = {0};
    const uint8_t *path = trace->path.items;
    uint32_t slot = trace->entry;
    for (uint64_t step = 0; step < trace->instructions && slot < run->program->slots; step++) {
        const Instruction *instruction = &run->program->code[slot];
        uint32_t next = slot + instruction->length / WORD_BYTES;
        if (path_is_branch(instruction->operation))
            next = path_jump_target(slot, path_take(&path));
        else if (path_is_access(instruction->operation))
            path_take(&path);
        if (step >= trace->instructions / 2 && next <= slot && path_can_close_loop(instruction->operation) &&
            (!loop.iterations || slot - next > loop.last - loop.first))
            loop = (LastLoop){next, slot, run->executions[slot]};
        slot = next;
    }
    return loop;
}
