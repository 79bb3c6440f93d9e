// Vector instructions whose mask or count leaves most lanes of each repeat idle. The what-if merges them into
// full ones, and leaves the scalar work that issues them.
#include "findings/rule.h"

enum { MIN_EXECUTIONS = 8 }; // on each core: fewer have nothing to be merged with
static const double MAX_LANE_SHARE = 0.5, MIN_GAIN = 0.02;

static void finish(Checks *checks, void *state) {
    (void)state;
    const Run *run = checks->run;
    double *shares = NEW_ARRAY(checks->scratch, double, run->program->code_words); // the most that each uses
    LIST_EACH (op, run->ops)
        if (run_instruction(run, op)->operation == OP_VECTOR && shares[op->code_index] <= MAX_LANE_SHARE)
            shares[op->code_index] =
                MAX(shares[op->code_index], op->shape_marks & MARK_DATA ? 1 : vector_lane_share(run, op));
    Indexes code_indexes = {0};
    uint64_t least = (uint64_t)MIN_EXECUTIONS * run->blocks * run->cores_per_block[CORE_VECTOR];
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++)
        if (shares[code_index] > 0 && shares[code_index] <= MAX_LANE_SHARE &&
            run->executions[code_index] >= least)
            LIST_ADD(checks->scratch, code_indexes, code_index);
    if (code_indexes.count == 0)
        return;
    sort_instructions(checks, code_indexes, checks->model->timing->instruction_cycles);
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "few-lanes",
        say(arena, "%s uses only %.0f%% of the vector unit's lanes, and takes as long as with all.",
            instruction_text(checks, code_indexes.items[0]), MAX(100 * shares[code_indexes.items[0]], 1)),
        say(arena,
            "Put several rows side by side in UB, and work on them with one call, so that each repeat has "
            "256 bytes."));
    finding_offer(checks, builder, NULL, say(arena, "With all lanes in use"), MIN_GAIN);
    LIST_EACH (code_index, code_indexes) {
        builder->finding.count += run->executions[*code_index];
        finding_add_instruction(checks, builder, *code_index);
        finding_add_edit(checks, builder, (Edit){EDIT_SCALE, *code_index, .amount = shares[*code_index]});
    }
}

const Rule FEW_LANES_RULE = {.is_advice = true, .finish = finish};
