// A core that reads what another wrote is either waiting for it, or racing with it. It waits if the value
// decides a branch.
#include "run/core.h"

enum { FOLLOWED_INSTRUCTIONS = 24, FOLLOWED_OPERATIONS = 16 };

// Unoptimised code takes the value through the stack or a call, and is given the benefit of the doubt.
static bool decides_branch(const Program *program, uint32_t load) {
    uint32_t holders = program->code[load].writes, at = load + 1;
    for (unsigned left = FOLLOWED_INSTRUCTIONS; left && holders && at < program->code_words; left--) {
        const Instruction *next = &program->code[at];
        bool uses_it = next->reads & holders;
        bool spills = uses_it && operation_has(next->operation, STORES) && next->n == STACK_POINTER;
        if (spills || (uses_it && (next->operation == OP_CMP || next->operation == OP_JUMPCMP)) ||
            (path_is_branch(next->operation) && !has_fixed_target(next)))
            return true;
        holders = uses_it ? holders | next->writes : holders & ~next->writes;
        at += next->operation == OP_JUMP ? (uint32_t)next->offset : 1;
    }
    return false;
}

// A transfer polls for the scalar load that follows it.
static bool is_poll(const Run *run, const Trace *trace, uint32_t position) {
    size_t end = MIN(trace->ops.count, (size_t)position + FOLLOWED_OPERATIONS);
    for (; position < end; position++) {
        const Op *op = &run->ops.items[trace->ops.items[position]];
        if (operation_has(run_instruction(run, op)->operation, LOADS))
            return decides_branch(run->program, op->code_index);
    }
    return false;
}

void polls_find(Arena *scratch, Run *run) {
    Map tried = {0};
    LIST_EACH (trace, run->traces) {
        LIST_EACH (handover, trace->handovers) {
            uint32_t code_index = run->ops.items[trace->ops.items[handover->position]].code_index;
            if (!run->polls[code_index] && map_add_key(scratch, &tried, code_index))
                run->polls[code_index] = is_poll(run, trace, handover->position);
        }
    }
}
