// An event number is set again before the wait for its last set has been issued.
#include "findings/flag_balance.h"

static void on_set(Checks *checks, void *state, Place set, const FlagBalance *before) {
    if (before->pending <= 0)
        return;
    const Op *op = place_op(checks->run, set);
    const Instruction *instruction = run_instruction(checks->run, op);
    uint8_t marks = path_marks(checks->run, set) | before->marks;
    uint32_t group = (uint32_t)marks << 16 | instruction->type << 8 | instruction->variant;
    if (tally_count(checks, state, group, 0, op->code_index))
        return;
    Place earlier = {set.trace, before->last_set};
    FindingBuilder *builder = finding_warning(
        checks, "flag-reused", marks,
        say(checks->arena,
            "%s sets %s again before anything has waited for the last set, so one of the two may be lost.",
            instruction_text(checks, op->code_index), flag_text(checks, op)),
        say(checks->arena, "Take a separate number from AllocEventID for each flag that is live at once, or "
                           "wait before setting again."));
    finding_add_place(checks, builder, set);
    finding_add_place(checks, builder, earlier);
    tally_start(checks, state, group, 0, builder);
}

static void finish(Checks *checks, void *state) {
    FlagBalance *balances = NEW_ARRAY(checks->scratch, FlagBalance, BALANCE_COUNT);
    LIST_EACH (block, checks->blocks) {
        survey_turn_to(checks, block);
        for (uint32_t trace = block->first; trace < block->first + block->count; trace++)
            balance_flags(checks, (Place){trace, NONE}, balances, on_set, state);
    }
}

const Rule FLAG_REUSED_RULE = {sizeof(Tally), .finish = finish};
