#include "kernel/kernel.h"

#include "arguments/complete.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "run/run.h"
#include "trace/cross_core.h"

static _Noreturn void fail_on_name(Arena *arena, const KernelFile *file, const char *name,
                                   KernelChoices choices) {
    const size_t most_listed = 5;
    Text names = text_new(arena);
    for (size_t i = 0; i < MIN(choices.count, most_listed); i++)
        text_printf(&names, "%s%s", i ? ", " : "", choices.items[i]->name);
    fail(arena, "%s has no kernel named \"%s\"; it has %s%s", file->name, name, text_string(&names),
         choices.count > most_listed ? ", ..." : "");
}

static _Noreturn void fail_on_half(Arena *arena, const KernelFile *file, const Kernel *kernel) {
    if (kernel->entries[CORE_CUBE] == NONE)
        fail(arena,
             "%s holds only the vector half of the mixed kernel %s, which cannot run without its cube half: "
             "give the linked file that has both",
             file->name, kernel->name);
    fail(arena,
         "%s holds only the cube half of the mixed kernel %s, which cannot run without its vector half: give "
         "the linked file that has both",
         file->name, kernel->name);
}

static const Kernel *choose_kernel(Arena *arena, const KernelFile *file, const char *name) {
    KernelChoices choices = kernel_choices(arena, file);
    if (choices.count == 0)
        fail(arena, "%s has no code: there is no function in it", file->name);
    const Kernel *kernel = name ? kernel_find(arena, file, name) : choices.items[0];
    if (name && !kernel)
        fail_on_name(arena, file, name, choices);
    if (kernel->lacks_partner)
        fail_on_half(arena, file, kernel);
    return kernel;
}

static const Chip *choose_chip(Arena *arena, KernelModel *model, const Chip *named) {
    const KernelFile *file = model->file;
    // The vendor's plain "Ascend910B" is a first-generation chip, but people mean the A2 family by it.
    if (named && file->family == FAMILY_A2 && named == chip_find("Ascend910B"))
        named = NULL;
    if (named && file->family != FAMILY_UNKNOWN && named->family != file->family)
        fail(arena, "%s is compiled for the %s, and cannot run on %s", file->name, family_name(file->family),
             named->name);
    if (named)
        return named;
    const Chip *chip = chip_default(file->family);
    if (chip)
        LIST_ADD(arena, model->assumptions,
                 say(arena, "chip = %s: the file names only the family", chip->name));
    return chip;
}

static const char *why_not_run(Arena *arena, const KernelModel *model) {
    if (!model->chip)
        return say(arena,
                   "The file's flags (0x%x) name no chip that we know, so only its container is shown. Name "
                   "the chip to decode it.",
                   model->file->flags);
    Family family = model->chip->family;
    if (!family_support(family)->is_executed)
        return say(arena,
                   "No instruction table is published for the %s: its instruction names are unconfirmed, and "
                   "it is neither executed nor timed.",
                   family_name(family));
    return NULL;
}

static bool has_cross_core_code(const Program *program) {
    return program_has(program, OP_SET_CROSS_CORE) || program_has(program, OP_WAIT_CROSS_CORE);
}

// Some builds leave a half under the kernel's plain name, with no meta record. It gives itself away by
// signalling the other kind of core, or by having nothing to do but wait for it.
static bool talks_to_absent_half(const Kernel *kernel, const Run *run) {
    if (kernel->meta.size || run->is_one_core_of_many || run_block_cores(run) > 1)
        return false;
    bool signals_own_kind = false;
    bool is_idle_cube =
        run->cores_per_block[CORE_CUBE] && !run->work.gm_read_bytes && !run->work.gm_write_bytes;
    bool needs_other_kind =
        (run->outcome == OUTCOME_DEADLOCK || is_idle_cube) && has_cross_core_code(run->program);
    LIST_EACH (op, run->ops) {
        SyncOp sync = run_sync(run, op);
        bool sets = sync.operation == OP_SET_CROSS_CORE;
        signals_own_kind |= sets && sync.mode != CROSS_OTHER_KIND;
        needs_other_kind |= sets;
    }
    return needs_other_kind && !signals_own_kind;
}

static bool waits_for_other_cores(const Run *run) {
    LIST_EACH (op, run->ops)
        if (run_instruction(run, op)->operation == OP_WAIT_CROSS_CORE)
            return true;
    return false;
}

// A wait that hangs comes before whatever execution, which has no clock, met later on that core.
// But a core that is left waiting for one that stopped is no hang of its own.
static void settle_outcome(KernelModel *model) {
    const Run *run = model->run;
    model->outcome = run->outcome;
    model->stop_marks = run->stop_marks;
    LIST_EACH (stuck, model->timing->stuck) {
        const Trace *trace = &run->traces.items[stuck->trace];
        bool holds_stopped_core =
            stuck->trace == run->stop_trace && stuck->pipe == PIPE_SCALAR &&
            run_instruction(run, &run->ops.items[trace->ops.items[stuck->position]])->operation == OP_BARRIER;
        if (run->outcome != OUTCOME_ENDS && run->outcome != OUTCOME_DEADLOCK && !holds_stopped_core &&
            !(stuck->pipe == PIPE_SCALAR && run_block_cores(run) == 1 && !waits_for_other_cores(run)))
            continue;
        model->outcome = OUTCOME_DEADLOCK;
        // The set that never came may lie on a path that was not taken, anywhere in the block.
        const Trace *block = &run->traces.items[trace->block * run_block_cores(run)];
        for (const Trace *core = block; core < block + run_block_cores(run); core++)
            model->stop_marks |= (core->first_after_assumed != NONE ? MARK_ASSUMED : 0) |
                                 (core->first_after_data != NONE ? MARK_DATA : 0);
        model->stop_marks |= run->ops.items[trace->ops.items[stuck->position]].shape_marks;
    }
}

static Run *execute(Arena *arena, const KernelModel *model, uint64_t instruction_limit) {
    return run_launch(arena, model->program, model->kernel, model->chip, model->launch,
                      &(RunOptions){.instruction_limit = instruction_limit,
                                    .is_for_verdict = true,
                                    .values = model->data ? &model->data->options : NULL,
                                    .folding = model->folding});
}

// Timing all of a launch that does not end would triple the wait, and tell no more than its start does.
static const Run *execute_or_give_up(Arena *arena, const KernelModel *model, uint64_t instruction_limit) {
    Arena *attempt = arena_new(arena);
    Run *run = execute(attempt, model, instruction_limit);
    if (run->outcome != OUTCOME_LIMIT || run->instructions + run->effort < 2 * LIMIT_ENDLESS_INSTRUCTIONS)
        return run;
    const char *cause = arena_string(arena, run->stop_cause);
    EndlessLoop endless = {run->endless.core ? arena_string(arena, run->endless.core) : NULL,
                           run->endless.code_index};
    Run whole = *run;
    arena_free(attempt);
    run = execute(arena, model, LIMIT_ENDLESS_INSTRUCTIONS);
    run->endless = endless;
    run->stop_marks = whole.stop_marks;
    run->passed_instruction_limit = whole.passed_instruction_limit;
    run->stop_cause = say(arena, "%s; the figures are for its first %s instructions", cause,
                          grouped(arena, run->instructions));
    return run;
}

static void time_run(Arena *arena, KernelModel *model, const KernelRequest *request) {
    const Launch *launch = model->launch;
    model->options = (TimingOptions){
        .constants = constants_for(arena, model->chip, request->constants),
        .mhz = launch->mhz > 0 ? launch->mhz : model->chip->mhz,
        .l2_warm = launch->l2_warm,
        .busy_cores = {launch->busy_cores[CORE_CUBE], launch->busy_cores[CORE_VECTOR]},
        .event_budget = request->totals_only ? 0 : LIMIT_DETAILED_EVENTS,
    };
    // A shorter launch keeps every event, and its time is that of stepping to the cycle.
    uint64_t long_from =
        request->pace == PACE_ALL_EVENTS ? LIMIT_ENDLESS_INSTRUCTIONS : LIMIT_WHOLE_TIMELINE_INSTRUCTIONS;
    if (request->pace != PACE_STEPS && model->run->instructions > long_from) {
        model->options.leaps = true;
        model->options.spare_events = request->pace == PACE_ALL_EVENTS ? 0 : LIMIT_SPARE_EVENTS;
    }
    model->timing = timing_run(arena, model->run, &model->options);
    if (launch->assumptions.count)
        model->timing->schedule->basis = BASIS_ASSUMED;
    settle_outcome(model);
}

KernelModel *kernel_model(Arena *arena, const KernelFile *file, const KernelRequest *request) {
    const Launch *given = request->launch ? request->launch : launch_new(arena);
    KernelModel *model = NEW(arena, KernelModel);
    model->file = file;
    model->launch = given;
    model->folding = request->pace == PACE_STEPS   ? FOLD_NEVER
                     : request->pace == PACE_EAGER ? FOLD_ALWAYS
                                                   : FOLD_IF_LONG;
    model->outcome = OUTCOME_UNSUPPORTED;
    model->kernel = choose_kernel(arena, file, request->kernel ? request->kernel : given->kernel);
    model->chip = choose_chip(arena, model, request->chip ? request->chip : given->chip);
    model->program = program_decode(arena, file, model->chip ? model->chip->family : FAMILY_UNKNOWN);
    model->not_run = why_not_run(arena, model);
    if (model->not_run)
        return model;
    model->launch =
        arguments_complete(arena, model->program, model->kernel, model->chip, given, request->companion);
    LIST_EACH (assumption, model->launch->assumptions)
        LIST_ADD(arena, model->assumptions, *assumption);
    if (request->data) {
        Launch *described = launch_copy(arena, model->launch);
        model->data = data_bind(arena, request->data, described);
        model->launch = described;
    }
    uint64_t usual_limit = given->has_arguments ? 0 : LIMIT_ASSUMED_INSTRUCTIONS;
    const Run *run = request->instruction_limit ? execute(arena, model, request->instruction_limit)
                                                : execute_or_give_up(arena, model, usual_limit);
    if (!family_support(model->chip->family)->is_timed) {
        model->untimed_run = run;
        model->outcome = run->outcome;
        model->not_run = say(arena,
                             "The %s's scalar code is executed, but its other instructions are read with "
                             "another chip's table. So its byte counts are unconfirmed, and it is not timed.",
                             family_name(model->chip->family));
        return model;
    }
    model->run = run;
    if (talks_to_absent_half(model->kernel, model->run))
        fail_on_half(arena, file, model->kernel);
    if (model->run->is_one_core_of_many && waits_for_other_cores(model->run))
        LIST_ADD(arena, model->assumptions, say(arena, "flags from the task's other cores arrive at once"));
    time_run(arena, model, request);
    return model;
}
