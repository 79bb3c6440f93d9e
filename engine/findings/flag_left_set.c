// A core ends with sets that no wait has taken.
#include "findings/flag_balance.h"

static void report(Checks *checks, Tally *tally, uint32_t trace, const FlagBalance *balances) {
    const Run *run = checks->run;
    uint8_t marks = path_marks(run, (Place){trace, (uint32_t)run->traces.items[trace].ops.count - 1});
    for (const FlagBalance *balance = balances; balance < balances + BALANCE_COUNT; balance++) {
        if (balance->pending <= 0)
            continue;
        Place set = {trace, balance->last_set};
        const Op *op = place_op(run, set);
        uint32_t doubts = marks | balance->marks;
        if (tally_count(checks, tally, doubts, 0, op->code_index))
            continue;
        FindingBuilder *builder = finding_warning(
            checks, "flag-left-set", (uint8_t)doubts,
            say(checks->arena,
                "The kernel ends with %s still set, so a wait in the next kernel on that core "
                "may pass too early.",
                flag_text(checks, op)),
            say(checks->arena, "Give every SetFlag a WaitFlag before the kernel returns. TPipe "
                               "does so for its queues when it is destroyed."));
        finding_add_place(checks, builder, set);
        tally_start(checks, tally, doubts, 0, builder);
    }
}

static void finish(Checks *checks, void *state) {
    if (checks->model->outcome != OUTCOME_ENDS)
        return;
    FlagBalance *balances = NEW_ARRAY(checks->scratch, FlagBalance, BALANCE_COUNT);
    LIST_EACH (block, checks->blocks) {
        survey_turn_to(checks, block);
        for (uint32_t trace = block->first; trace < block->first + block->count; trace++) {
            balance_flags(checks, (Place){trace, NONE}, balances, NULL, NULL);
            report(checks, state, trace, balances);
        }
    }
}

const Rule FLAG_LEFT_SET_RULE = {sizeof(Tally), .finish = finish};
