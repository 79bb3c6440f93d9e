// A wait that never ends.
#include "findings/hang.h"

static const char *hang_text(Checks *checks, const Hang *hang) {
    Arena *arena = checks->arena;
    const Waiter *first = hang->waiters.items, *last = &LIST_LAST(hang->waiters);
    const char *first_pipe = pipe_name(first->stuck.pipe), *last_pipe = pipe_name(last->stuck.pipe);
    if (!hang->is_cycle)
        return say(arena, "The kernel hangs: on %s, %s waits at 0x%x (%s) for something that never comes.",
                   last->core, last_pipe, last->address, last->instruction);
    if (hang->waiters.count == 1)
        return say(arena,
                   "The kernel hangs: %s waits at 0x%x (%s) for a set that comes only after this wait.",
                   first_pipe, first->address, first->instruction);
    if (hang->waiters.count == 2 && first->stuck.trace == last->stuck.trace)
        return say(arena, "The kernel hangs: %s (at 0x%x) and %s (at 0x%x) wait for each other.", first_pipe,
                   first->address, last_pipe, last->address);
    return say(arena, "The kernel hangs: %zu waits form a cycle, from %s at 0x%x on %s.", hang->waiters.count,
               first_pipe, first->address, first->core);
}

static const char *remedy_for(Checks *checks, const Hang *hang) {
    const Run *run = checks->run;
    const Stuck *last = &LIST_LAST(hang->waiters).stuck;
    CoreKind kind = run->traces.items[last->trace].kind;
    if (hang->is_cycle)
        return say(checks->arena, "Break the cycle: move one SetFlag ahead of the wait that holds it up, or "
                                  "set that flag once before the loop.");
    if (run->program->code[stuck_index(run, last)].operation == OP_WAIT_CROSS_CORE &&
        run->blocks * run->cores_per_block[kind] > run->chip->cores[kind])
        return say(checks->arena, "Check that every core sets this flag. With SyncAll, launch no more blocks "
                                  "than the chip has cores.");
    return say(checks->arena, "Give this wait a SetFlag or CrossCoreSetFlag on every path, and set a loop's "
                              "first flag before the loop.");
}

static void report(Checks *checks, uint64_t hung_blocks) {
    const Hang *hang = &checks->checked->hang;
    const Run *run = checks->run;
    uint8_t marks = checks->model->stop_marks;
    LIST_EACH (waiter, hang->waiters)
        marks |= path_marks(run, (Place){waiter->stuck.trace, waiter->stuck.position});
    FindingBuilder *builder =
        finding_fault(checks, "deadlock", marks, hang_text(checks, hang), remedy_for(checks, hang));
    builder->finding.count = hung_blocks;
    finding_add_instruction(
        checks, builder,
        stuck_index(run, hang->is_cycle ? &hang->waiters.items[0].stuck : &LIST_LAST(hang->waiters).stuck));
    LIST_EACH (waiter, hang->waiters) {
        finding_add_instruction(checks, builder, stuck_index(run, &waiter->stuck));
        if (waiter->stuck.event != NONE)
            LIST_ADD(checks->arena, builder->finding.events, waiter->stuck.event);
    }
}

// A core that polls for ever: execution finds that, and timing has nothing to add.
static void report_polling(Checks *checks) {
    const Run *run = checks->run;
    Arena *arena = checks->arena;
    FindingBuilder *builder =
        finding_fault(checks, "deadlock", checks->model->stop_marks,
                      run->stop_cause ? say(arena, "The kernel hangs: %s.", run->stop_cause)
                                      : say(arena, "The kernel hangs."),
                      say(arena, "Check that some core writes what this one waits for. If the host "
                                 "or another chip does, put it in the launch's buffer."));
    builder->finding.count = 1;
    if (run->stop_trace < run->traces.count)
        finding_add_instruction(checks, builder, run->traces.items[run->stop_trace].last_index);
}

static void finish(Checks *checks, void *state) {
    (void)state;
    const Timing *timing = checks->model->timing;
    if (checks->model->outcome != OUTCOME_DEADLOCK)
        return;
    if (!timing || timing->stuck.count == 0) {
        report_polling(checks);
        return;
    }
    Map hung_blocks = {0};
    LIST_EACH (stuck, timing->stuck)
        map_put(checks->scratch, &hung_blocks, checks->run->traces.items[stuck->trace].block, 1);
    checks->checked->hang = explain_hang(checks);
    report(checks, hung_blocks.count);
}

const Rule DEADLOCK_RULE = {.finish = finish};
