// On the core that takes longest, the scalar unit is busier than any pipe.
#include "findings/rule.h"

enum { LISTED_INSTRUCTIONS = 8 };
static const double MIN_SHARE = 0.5, MIN_GAIN = 0.2;

static const TraceTimes *longest_trace(const Checks *checks) {
    const TraceTimes *times = checks->model->timing->traces, *longest = times;
    for (size_t i = 1; i < checks->run->traces.count; i++)
        if (times[i].end - times[i].start > longest->end - longest->start)
            longest = &times[i];
    return longest;
}

static void add_costliest_instructions(Checks *checks, FindingBuilder *builder) {
    const Program *program = checks->run->program;
    Indexes code_indexes = {0};
    for (uint32_t code_index = 0; code_index < program->code_words; code_index++)
        if (checks->run->executions[code_index] > 0 &&
            !operation_has(program->code[code_index].operation, IS_QUEUED))
            LIST_ADD(checks->scratch, code_indexes, code_index);
    sort_instructions(checks, code_indexes, checks->model->timing->instruction_cycles);
    for (size_t i = 0; i < MIN(code_indexes.count, LISTED_INSTRUCTIONS); i++) {
        finding_add_instruction(checks, builder, code_indexes.items[i]);
        builder->finding.count += checks->run->executions[code_indexes.items[i]];
    }
}

static void finish(Checks *checks, void *state) {
    (void)state;
    const TraceTimes *times = longest_trace(checks);
    double scalar = times->busy[PIPE_SCALAR] + times->busy[PIPE_FLOWCTRL], span = times->end - times->start;
    if (span <= 0 || scalar < MIN_SHARE * span)
        return;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (times->busy[pipe] > scalar)
            return;
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "scalar-bound",
        say(arena,
            "The scalar unit is busy for %.0f%% of the slowest core's time, so the pipes wait for "
            "instructions.",
            100 * MIN(scalar / span, 1)),
        say(arena,
            "Give each instruction more data, replace GetValue and SetValue loops by vector calls, compute "
            "sizes "
            "in the host's tiling, and create TPipe outside the kernel class. The gain is an upper bound."));
    add_costliest_instructions(checks, builder);
    finding_offer(checks, builder, NULL, say(arena, "With scalar work free"), MIN_GAIN);
    finding_add_edit(checks, builder, (Edit){EDIT_FREE_SCALAR, NONE});
}

const Rule SCALAR_BOUND_RULE = {.is_advice = true, .finish = finish};
