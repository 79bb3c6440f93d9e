// A gain is the launch's time less its time with a what-if's edits.
#include "findings/rule.h"

#include <string.h>

Timing *time_with_edits(Arena *arena, const KernelModel *model, Edits edits, bool keeps_events) {
    TimingOptions options = model->options;
    options.edits = edits;
    if (!keeps_events)
        options.event_budget = 0;
    return timing_run(arena, model->run, &options);
}

// False if the advice is not worth giving.
static bool simulate(Checks *checks, FindingBuilder *builder) {
    Arena *arena = arena_new(checks->scratch);
    const Timing *timing = time_with_edits(arena, checks->model, builder->what_if.edits, false);
    double before = checks->model->timing->schedule->cycles, gain = before - timing->schedule->cycles;
    bool ends = timing->stuck.count == 0;
    arena_free(arena);
    builder->what_if.is_simulated = true;
    builder->finding.gain_cycles = gain >= 1 ? gain : 0;
    return ends && builder->finding.gain_cycles >= builder->least_gain * before;
}

void simulate_gains(Checks *checks) {
    uint64_t retimed = 0;
    size_t kept = 0;
    LIST_EACH (builder, checks->builders) {
        if ((*builder)->what_if.id) {
            retimed += checks->run->instructions;
            if (!checks->is_thorough && retimed > LIMIT_RETIMED_INSTRUCTIONS)
                checks->checked->can_do_more = true;
            else if (!simulate(checks, *builder))
                continue;
        }
        checks->builders.items[kept++] = *builder;
    }
    checks->builders.count = kept;
}

const WhatIf *what_if_named(const Checked *checked, const char *id) {
    LIST_EACH (what_if, checked->what_ifs)
        if (same_word(what_if->id, id))
            return what_if;
    return NULL;
}

bool what_if_is_possible(const char *id) {
    static const char *const RULES[] = {"no-double-buffering", "short-bursts",  "small-transfers",
                                        "needless-barrier",    "needless-flag", "wide-barrier",
                                        "scalar-bound",        "bank-conflicts"};
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (starts_with_word(id, RULES[i]) && strcspn(id, ":") == strlen(RULES[i]))
            return true;
    return false;
}
