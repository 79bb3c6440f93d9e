#include "findings/flag_balance.h"

#include <string.h>

void balance_flags(Checks *checks, Place end, FlagBalance *balances, SetVisitor visit, void *state) {
    const Run *run = checks->run;
    memset(balances, 0, BALANCE_COUNT * sizeof *balances);
    for (Place place = {end.trace, 0};
         place.position < MIN(end.position, run->traces.items[end.trace].ops.count); place.position++) {
        const Op *op = place_op(run, place);
        const Instruction *instruction = run_instruction(run, op);
        if (instruction->operation != OP_SET_FLAG && instruction->operation != OP_WAIT_FLAG)
            continue;
        FlagBalance *balance = &balances[balance_index(instruction, op)];
        balance->marks |= op->shape_marks;
        if (instruction->operation == OP_WAIT_FLAG) {
            balance->pending--;
            continue;
        }
        if (visit)
            visit(checks, state, place, balance);
        balance->pending++;
        balance->last_set = place.position;
    }
}

const char *flag_text(Checks *checks, const Op *op) {
    const Instruction *instruction = run_instruction(checks->run, op);
    return say(checks->arena, "event %u from %s to %s", sync_decode(instruction, op).number,
               pipe_name((Pipe)instruction->type), pipe_name((Pipe)instruction->variant));
}
