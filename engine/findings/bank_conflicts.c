// Vector operands whose blocks fall into the same bank groups of UB.
#include "findings/rule.h"

static const double MIN_SHARE = 0.05, MIN_GAIN = 0.01;

static void finish(Checks *checks, void *state) {
    (void)state;
    const Timing *timing = checks->model->timing;
    Indexes code_indexes = {0};
    double lost = 0, busy = 0;
    for (uint32_t code_index = 0; code_index < checks->run->program->code_words; code_index++) {
        lost += timing->instruction_conflict_cycles[code_index];
        if (timing->instruction_conflict_cycles[code_index] > 0)
            LIST_ADD(checks->scratch, code_indexes, code_index);
    }
    for (size_t trace = 0; trace < checks->run->traces.count; trace++)
        busy += timing->traces[trace].busy[PIPE_VECTOR];
    if (code_indexes.count == 0 || lost < MIN_SHARE * busy)
        return;
    sort_instructions(checks, code_indexes, timing->instruction_conflict_cycles);
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "bank-conflicts",
        say(arena, "Bank conflicts in UB take %.0f%% of the vector pipe's time, most of all in %s.",
            100 * lost / MAX(busy, lost), instruction_text(checks, code_indexes.items[0])),
        say(arena, "Pad each row by 32 bytes so that block strides are odd, and let two sources start 256 "
                   "bytes apart, "
                   "modulo 512."));
    finding_offer(checks, builder, NULL, say(arena, "Without bank conflicts"), MIN_GAIN);
    finding_add_edit(checks, builder, (Edit){EDIT_NO_BANK_CONFLICTS, NONE});
    LIST_EACH (code_index, code_indexes) {
        finding_add_instruction(checks, builder, *code_index);
        builder->finding.count += checks->run->executions[*code_index];
    }
}

const Rule BANK_CONFLICTS_RULE = {.is_advice = true, .finish = finish};
