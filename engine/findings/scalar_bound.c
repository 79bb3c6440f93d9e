// On the core that takes longest, the scalar unit is busier than any pipe; or it has half the critical path.
#include "findings/rule.h"
#include "trace/path.h"

enum { LISTED_INSTRUCTIONS = 8 };
static const double MIN_SHARE = 0.5, MIN_GAIN = 0.1;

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

// By what the scalar unit is busy with.
static const char *remedy_for(Checks *checks, bool *enlarges_tiles) {
    enum { ELEMENT_LOOP_ACCESSES = 4, INSTRUCTIONS_PER_CALL = 200 };
    const Run *run = checks->run;
    Arena *arena = checks->arena;
    const double *times = run_op_times(checks->scratch, run);
    double accesses = 0, work = 0, calls = 0;
    for (size_t i = 0; i < run->ops.count; i++) {
        Operation operation = run_instruction(run, &run->ops.items[i])->operation;
        accesses += path_is_access(operation) ? times[i] : 0;
        work += operation == OP_VECTOR || operation == OP_MMAD ? times[i] : 0;
    }
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++)
        if (operation_has(run->program->code[code_index].operation, CALLS))
            calls += (double)run->executions[code_index];
    if (checks->authorship->uses_matmul_api)
        return say(arena, "Ask the Matmul API for more at a time: IterateAll, or a larger baseM and baseN.");
    if (calls * INSTRUCTIONS_PER_CALL > (double)run->instructions)
        return say(arena, "It makes %s calls that are not inlined. Build with -O2, and not -O0.",
                   grouped(arena, (uint64_t)calls));
    if (accesses >= ELEMENT_LOOP_ACCESSES * work)
        return remedy_text(arena, checks->authorship, REMEDY_WHOLE_TILES);
    *enlarges_tiles = true;
    return say(arena, "It runs %s scalar instructions for each that computes. %s",
               grouped(arena, (uint64_t)((double)run->instructions / work)),
               remedy_text(arena, checks->authorship, REMEDY_LARGER_TILES));
}

// However large the tiles are, one trip of their loop is left.
static void merge_transfers(Checks *checks, FindingBuilder *builder) {
    const Run *run = checks->run;
    for (uint32_t code_index = 0; code_index < run->program->code_words; code_index++) {
        const Instruction *instruction = &run->program->code[code_index];
        if (run->executions[code_index] <= run->traces.count ||
            (instruction->pipe != PIPE_MTE2 && instruction->pipe != PIPE_MTE3))
            continue;
        finding_add_edit(checks, builder, (Edit){EDIT_IDEAL_TRANSFER, code_index});
        double share = (double)run->traces.count / (double)run->executions[code_index];
        builder->least_share = builder->least_share > 0 ? MIN(builder->least_share, share) : share;
    }
}

static void finish(Checks *checks, void *state) {
    (void)state;
    const TraceTimes *times = longest_trace(checks);
    double scalar = times->busy[PIPE_SCALAR] + times->busy[PIPE_FLOWCTRL], span = times->end - times->start;
    bool is_busiest = span > 0 && scalar >= MIN_SHARE * span;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        is_busiest = is_busiest && times->busy[pipe] <= scalar;
    if (!is_busiest && scalar_cycles_on_path(checks) < MIN_SHARE * checks->model->timing->schedule->cycles)
        return;
    Arena *arena = checks->arena;
    bool enlarges_tiles = false;
    FindingBuilder *builder = finding_advice(
        checks, "scalar-bound",
        say(arena,
            "The scalar unit is busy for %.0f%% of the slowest core's time, so the pipes wait for "
            "instructions.",
            100 * MIN(scalar / span, 1)),
        remedy_for(checks, &enlarges_tiles));
    builder->finding.is_upper_bound = true;
    add_costliest_instructions(checks, builder);
    finding_offer(checks, builder, NULL,
                  enlarges_tiles ? say(arena, "With scalar work free and small transfers merged")
                                 : say(arena, "With scalar work free"),
                  MIN_GAIN);
    finding_add_edit(checks, builder, (Edit){EDIT_FREE_SCALAR, NONE});
    if (enlarges_tiles)
        merge_transfers(checks, builder);
}

const Rule SCALAR_BOUND_RULE = {.is_advice = true, .finish = finish};
