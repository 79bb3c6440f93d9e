// A vector instruction reads what a recent one wrote, with no barrier between. The manual asks for one, but
// kernels without it are known to give right results, so this is only a warning.
#include "findings/rule.h"

enum { IN_FLIGHT = 16 }; // vector instructions; the vendor's sanitizer looks as far back

typedef struct {
    Tally tally;
    uint32_t recent[BLOCK_CORES][IN_FLIGHT], count[BLOCK_CORES];
} Hazards;

static void start_block(Checks *checks, void *state) {
    (void)checks;
    Hazards *hazards = state;
    *hazards = (Hazards){hazards->tally};
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    (void)checks, (void)footprint;
    Hazards *hazards = state;
    unsigned core = step->track / CORE_TRACKS;
    if (track_pipe(step->track) == PIPE_VECTOR)
        hazards->recent[core][hazards->count[core]++ % IN_FLIGHT] = step->place.position;
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    Hazards *hazards = state;
    unsigned core = step->track / CORE_TRACKS;
    if (checks->run->program->family != FAMILY_A2 || !dependency->is_exact ||
        dependency->hazard != READ_AFTER_WRITE || dependency->from_track != step->track ||
        track_pipe(step->track) != PIPE_VECTOR ||
        dependency->from.position < hazards->recent[core][hazards->count[core] % IN_FLIGHT])
        return;
    uint8_t marks = place_marks(checks->run, step->place) | place_marks(checks->run, dependency->from);
    if (tally_count(checks, &hazards->tally, marks, 0, step->op->code_index))
        return;
    FindingBuilder *builder = finding_warning(
        checks, "missing-barrier", marks,
        say(checks->arena,
            "%s reads the result of %s with no barrier between, though vector instructions may overlap.",
            instruction_text(checks, step->op->code_index),
            instruction_text(checks, place_op(checks->run, dependency->from)->code_index)),
        say(checks->arena, "Put PipeBarrier<PIPE_V>() between them."));
    finding_add_place(checks, builder, step->place);
    finding_add_place(checks, builder, dependency->from);
    tally_start(checks, &hazards->tally, marks, 0, builder);
}

const Rule MISSING_BARRIER_RULE = {sizeof(Hazards), .start_block = start_block, .step = on_step,
                                   .dependency = on_dependency, .only_unordered = true};
