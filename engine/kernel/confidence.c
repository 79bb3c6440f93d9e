// The band starts as the held-out one of the launch's class. It is widened by half for each way in which the
// launch is unlike those measured; that factor is a judgement, since by definition nothing was measured
// there.
#include "kernel/confidence.h"

#include "base/i18n.h"
#include "isa/vector.h"
#include "schedule/pipe_use.h"
#include "timing/launch_overhead.h"

static const double WIDENING = 1.5, NOTABLE_SHARE = 0.1, DOMINANT_SHARE = 0.6, SHORT_MICROSECONDS = 10;

static bool has_assumed_cost(const Instruction *instruction) {
    return instruction->operation == OP_VECTOR && VECTOR_OPCODES[instruction->variant].has_assumed_cost;
}

static bool spends_on_assumed_costs(const KernelModel *model) {
    double cycles = 0;
    for (uint32_t code_index = 0; code_index < model->program->code_words; code_index++)
        if (model->run->executions[code_index] && has_assumed_cost(&model->program->code[code_index]))
            cycles += model->timing->instruction_cycles[code_index];
    double cores =
        (double)run_resident_blocks(model->run) * MAX(model->run->cores_per_block[CORE_VECTOR], 1U);
    return cycles / cores > NOTABLE_SHARE * model->timing->schedule->cycles;
}

// Its waits for its own cache count as the scalar unit's, so this goes by the other pipes.
static bool is_scalar_work(Arena *arena, const Schedule *schedule) {
    double others = 0;
    PipeUses uses = schedule_pipe_uses(arena, schedule);
    LIST_EACH (use, uses)
        others += use->pipe == PIPE_SCALAR ? 0 : use->busy_most;
    return others < (1 - DOMINANT_SHARE) * schedule->cycles;
}

static LaunchClass class_of(Arena *arena, const KernelModel *model) {
    const Schedule *schedule = model->timing->schedule;
    return schedule->cycles < SHORT_MICROSECONDS * model->options.mhz ? CLASS_SHORT
           : model->run->work.macs                                    ? CLASS_CUBE
           : is_scalar_work(arena, schedule)                          ? CLASS_SCALAR
                                                                      : CLASS_VECTOR;
}

static const char *evidence_for(Arena *arena, LaunchClass class, HeldOutError error) {
    double percent = 100 * error.band;
    switch (class) {
    case CLASS_SHORT:
        return say(arena, "Of %u launches under 10 us timed on boards, at least 9 in 10 were within %.0f%%.",
                   error.launches, percent);
    case CLASS_CUBE:
        return say(arena, "Of %u cube launches timed on boards, at least 9 in 10 were within %.0f%%.",
                   error.launches, percent);
    case CLASS_SCALAR:
        return say(arena, "Of %u scalar launches timed on boards, at least 9 in 10 were within %.0f%%.",
                   error.launches, percent);
    default:
        return say(arena, "Of %u vector launches timed on boards, at least 9 in 10 were within %.0f%%.",
                   error.launches, percent);
    }
}

static Strings differences_from_measured(Arena *arena, const KernelModel *model) {
    const Run *run = model->run;
    Strings reasons = {0};
    if (crowded_start_cycles(run, &model->options, run_resident_blocks(run)) >
        NOTABLE_SHARE * model->timing->schedule->cycles)
        LIST_ADD(
            arena, reasons,
            say(arena, "Starting many cores takes a notable share, and was measured on one kernel only."));
    if (spends_on_assumed_costs(model))
        LIST_ADD(arena, reasons,
                 say(arena, "Vector instructions with no published cost take a notable share."));
    if (run->data_branches.count)
        LIST_ADD(arena, reasons, say(arena, "The path depends on tensor contents."));
    return reasons;
}

ErrorBand kernel_error_band(Arena *arena, const KernelModel *model) {
    const Constants *constants = model->options.constants;
    if (constants->set == SET_950)
        return (ErrorBand){0,
                           say(arena, "Unchecked: no time on the 950 has been compared with a measurement.")};
    if (constants->set == SET_SIMULATOR || constants->is_overridden)
        return (ErrorBand){0, say(arena, "The error is known only for the board's own constants.")};
    static const char *const NAMES[] = {
        [CLASS_SHORT] = "short", [CLASS_CUBE] = "cube", [CLASS_SCALAR] = "scalar", [CLASS_VECTOR] = "vector"};
    LaunchClass class = class_of(arena, model);
    HeldOutError error = constants_held_out_error(class);
    ErrorBand band = {error.band, .class_name = NAMES[class]};
    Text reason = text_new(arena);
    text_add(&reason, evidence_for(arena, class, error));
    Strings differences = differences_from_measured(arena, model);
    if (differences.count)
        text_printf(&reason, " %s", say(arena, "The band is wider here."));
    LIST_EACH (difference, differences) {
        band.share += error.band * (WIDENING - 1);
        text_printf(&reason, " %s", *difference);
    }
    band.reason = text_string(&reason);
    return band;
}
