// A core that faults, or never leaves a loop.
#include "findings/rule.h"

static void report_fault(Checks *checks) {
    const Run *run = checks->run;
    Arena *arena = checks->arena;
    const Trace *trace = &run->traces.items[run->stop_trace];
    FindingBuilder *builder =
        finding_fault(checks, "fault", checks->model->stop_marks,
                      say(arena, "The kernel faults on %s (%s): %s.", trace_name(arena, run, trace),
                          instruction_text(checks, trace->last_index), run->stop_cause),
                      say(arena, "Check the launch's pointers and tiling data, and the assertions and loop "
                                 "counts that lead here."));
    LIST_EACH (other, run->traces)
        builder->finding.count += other->outcome == OUTCOME_FAULT;
    finding_add_instruction(checks, builder, trace->last_index);
}

static void report_endless_loop(Checks *checks) {
    const EndlessLoop *loop = &checks->run->endless;
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_fault(
        checks, "endless-loop", checks->model->stop_marks,
        say(arena, "The kernel never ends: on %s, nothing that decides the loop closed by %s ever changes.",
            loop->core, instruction_text(checks, loop->code_index)),
        say(arena, "Check that the loop's counter advances, and that its type can hold the loop's bound."));
    builder->finding.count = 1;
    finding_add_instruction(checks, builder, loop->code_index);
}

static void finish(Checks *checks, void *state) {
    (void)state;
    if (checks->model->outcome == OUTCOME_FAULT)
        report_fault(checks);
    else if (checks->model->outcome == OUTCOME_LIMIT && checks->run->endless.core)
        report_endless_loop(checks);
}

const Rule STOPS_RULE = {.finish = finish};
