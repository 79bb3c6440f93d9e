// The band starts as the held-out 90th percentile. It is widened by half for each way in which the launch is
// unlike those measured; that factor is a judgement, since by definition nothing was measured there.
#include "kernel/confidence.h"

#include "base/i18n.h"
#include "isa/vector.h"
#include "schedule/pipe_use.h"

static const double WIDENING = 1.5, NOTABLE_SHARE = 0.1, DOMINANT_SHARE = 0.6;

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

static bool is_bound_by(Arena *arena, const Schedule *schedule, Pipe pipe) {
    PipeUses uses = schedule_pipe_uses(arena, schedule);
    LIST_EACH (use, uses)
        if (use->pipe == pipe && use->busy_most > DOMINANT_SHARE * schedule->cycles)
            return true;
    return false;
}

static bool passes_messages(const Run *run) {
    LIST_EACH (trace, run->traces)
        if (trace->handovers.count)
            return true;
    return false;
}

static Strings differences_from_measured(Arena *arena, const KernelModel *model) {
    const Run *run = model->run;
    const Schedule *schedule = model->timing->schedule;
    Strings reasons = {0};
    if (is_bound_by(arena, schedule, PIPE_CUBE) || is_bound_by(arena, schedule, PIPE_MTE1))
        LIST_ADD(arena, reasons, say(arena, "No measured launch was bound by the cube or its loads."));
    if (passes_messages(run))
        LIST_ADD(arena, reasons, say(arena, "No measured launch polled global memory."));
    if (run->blocks > run_resident_blocks(run))
        LIST_ADD(arena, reasons, say(arena, "No measured launch had more blocks than cores."));
    if (run->work.gm_read_bytes + run->work.gm_write_bytes > 2 * (uint64_t)model->chip->l2_bytes)
        LIST_ADD(arena, reasons, say(arena, "No measured launch moved much more than L2 holds."));
    if (!run->is_call && schedule->cycles < 10 * model->options.mhz)
        LIST_ADD(
            arena, reasons,
            say(arena, "No measured launch of a whole kernel was under 10 us, where cold caches decide."));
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
    HeldOutError error = constants_held_out_error();
    ErrorBand band = {error.ninetieth_percentile};
    Text reason = text_new(arena);
    text_add(&reason, say(arena, "Of %u launches timed on boards, 9 in 10 were within %.0f%%.",
                          error.launches, 100 * error.ninetieth_percentile));
    Strings differences = differences_from_measured(arena, model);
    if (differences.count)
        text_printf(&reason, " %s", say(arena, "The band is wider here."));
    LIST_EACH (difference, differences) {
        band.share += error.ninetieth_percentile * (WIDENING - 1);
        text_printf(&reason, " %s", *difference);
    }
    band.reason = text_string(&reason);
    return band;
}
