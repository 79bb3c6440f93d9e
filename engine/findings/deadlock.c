// A wait that never ends.
#include "findings/flag_balance.h"
#include "findings/hang.h"
#include "trace/cross_core.h"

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
    if (hang->is_cycle)
        return say(checks->arena, "Break the cycle: move one SetFlag ahead of the wait that holds it up, or "
                                  "set that flag once before the loop.");
    return say(checks->arena, "Give this wait a SetFlag or CrossCoreSetFlag on every path, and set a loop's "
                              "first flag before the loop.");
}

// NULL unless the hang ends at a barrier of all pipes, with an event set twice.
static FindingBuilder *report_set_twice(Checks *checks, const Waiter *last, uint8_t marks) {
    const Run *run = checks->run;
    if (run->program->code[stuck_index(run, &last->stuck)].operation != OP_BARRIER)
        return NULL;
    FlagBalance *balances = NEW_ARRAY(checks->scratch, FlagBalance, BALANCE_COUNT);
    balance_flags(checks, (Place){last->stuck.trace, last->stuck.position}, balances, NULL, NULL);
    for (const FlagBalance *balance = balances; balance < balances + BALANCE_COUNT; balance++) {
        if (balance->pending < 2)
            continue;
        Place set = {last->stuck.trace, balance->last_set};
        FindingBuilder *builder =
            finding_fault(checks, "deadlock", marks | balance->marks,
                          say(checks->arena,
                              "The kernel hangs: %s sets %s a second time with no wait between, and the "
                              "barrier of all pipes at 0x%x then never ends.",
                              place_text(checks, set), flag_text(checks, place_op(run, set)), last->address),
                          say(checks->arena, "Take a separate number from AllocEventID for each flag that is "
                                             "live at once, or wait before setting again."));
        finding_add_instruction(checks, builder, place_op(run, set)->code_index);
        return builder;
    }
    return NULL;
}

// NULL unless the blocks that have started wait for some that cannot start until they end.
static FindingBuilder *report_too_many_blocks(Checks *checks, uint8_t marks) {
    const Run *run = checks->run;
    Arena *arena = checks->arena;
    uint32_t resident = run_resident_blocks(run);
    bool waits_for_cores = false;
    LIST_EACH (stuck, checks->model->timing->stuck)
        waits_for_cores |= run->program->code[stuck_index(run, stuck)].operation == OP_WAIT_CROSS_CORE;
    if (run->blocks == resident || !waits_for_cores || !run_syncs_all_blocks(run))
        return NULL;
    bool has_cube = run->cores_per_block[CORE_CUBE] > 0;
    const char *cores = has_cube ? say(arena, "%u cube cores", run->chip->cores[CORE_CUBE])
                                 : say(arena, "%u vector cores", run->chip->cores[CORE_VECTOR]);
    return finding_fault(checks, "deadlock",
                         marks | (checks->model->launch->blocks_assumed ? MARK_ASSUMED : 0),
                         say(arena,
                             "The kernel hangs: SyncAll waits for all %u blocks, but %s has %s, so the last "
                             "%u cannot start until the first %u end.",
                             run->blocks, run->chip->name, cores, run->blocks - resident, resident),
                         say(arena,
                             "Launch at most %u blocks: take the count from GetCoreNumAic or GetCoreNumAiv "
                             "in the host's tiling.",
                             resident));
}

static void report(Checks *checks, uint64_t hung_blocks) {
    const Hang *hang = &checks->checked->hang;
    const Run *run = checks->run;
    uint8_t marks = checks->model->stop_marks;
    LIST_EACH (waiter, hang->waiters)
        marks |= path_marks(run, (Place){waiter->stuck.trace, waiter->stuck.position});
    FindingBuilder *builder =
        hang->is_cycle ? NULL : report_set_twice(checks, &LIST_LAST(hang->waiters), marks);
    builder = builder ? builder : report_too_many_blocks(checks, marks);
    builder =
        builder ? builder
                : finding_fault(checks, "deadlock", marks, hang_text(checks, hang), remedy_for(checks, hang));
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
