// A core's time slice: it runs by the fast path where it can, and otherwise one instruction at a time.
#include "base/inlining.h"
#include "run/fast_path.h"
#include "run/fold/fold.h"

static bool ends_countdown(Core *core, uint32_t from) {
    FastOp *fast_ops = core->machine->fast_ops;
    return core->code_index <= from && fast_ops && core->state == CORE_RUNNING &&
           path_can_close_loop(core->machine->run->program->code[from].operation) &&
           --fast_ops[from].countdown == 0;
}

// Returns how many of the `budget` instructions ran.
STAYS_A_CALL static uint32_t execute_stretch(Core *core, uint32_t budget) {
    const FastOp *fast_ops = core->machine->fast_ops;
    const bool *is_following = &core->machine->folding.is_following;
    uint32_t done = 0;
    for (; done < budget && core->state == CORE_RUNNING && core->closed_loop == NONE; done++) {
        const FastOp *fast_op = fast_ops ? &fast_ops[core->code_index] : NULL;
        if (fast_op && fast_op->kind == FAST_UNTRIED)
            fast_op_prepare(core->machine, core->code_index);
        if (fast_op && fast_op->kind != FAST_NONE && !(fast_op->registers & core->tainted) &&
            !*is_following) {
            done += fast_path_run(core, budget - done);
            if (fast_ops[core->code_index].kind == FAST_UNTRIED)
                fast_op_prepare(core->machine, core->code_index);
        }
        uint32_t from = core->code_index;
        if (done == budget || !(*is_following ? fold_execute_one(core, done) : core_execute_one(core, done)))
            break;
        if (ends_countdown(core, from))
            core->closed_loop = from;
    }
    return done;
}

// A short run in a large file would spend longer on clearing the fast path's table than it gains.
static void consider_fast_path(Machine *machine) {
    uint32_t code_words = machine->run->program->code_words;
    if (!machine->fast_ops && !machine_has_hooks(machine) &&
        (machine->run->instructions >= code_words / 2 || machine->folding.folder))
        machine->fast_ops = NEW_ARRAY(machine->scratch, FastOp, code_words);
}

void core_execute(Core *core, uint64_t budget) {
    Machine *machine = core->machine;
    Trace *trace = &core->trace;
    if (core->state == CORE_WAITING && !core_take_cross_core_flag(core))
        return;
    core->state = CORE_RUNNING;
    size_t ops_before = trace->ops.count, path_before = trace->path.count;
    // The trace grows by stretches, so that the loop need not check for room.
    while (budget && core->state == CORE_RUNNING && machine->run->effort < machine->instruction_limit) {
        uint32_t stretch = (uint32_t)MIN(budget, MIN(trace->kept_instructions / 4 + 128, 4096U));
        consider_fast_path(machine);
        core_make_room(core, stretch);
        core->path_end = trace->path.items + trace->path.count;
        core->closed_loop = NONE;
        uint32_t done = execute_stretch(core, stretch);
        trace->path.count = (size_t)(core->path_end - trace->path.items);
        trace->instructions += done;
        machine->run->instructions += done;
        trace->kept_instructions += done;
        budget -= done;
        if (core->closed_loop != NONE)
            machine->fast_ops[core->closed_loop].countdown = fold_trip_ended(core, core->closed_loop);
        budget = MIN(budget, machine_instructions_left(machine));
    }
    machine->trace_bytes +=
        (trace->ops.count - ops_before) * sizeof(uint32_t) + (trace->path.count - path_before);
}
