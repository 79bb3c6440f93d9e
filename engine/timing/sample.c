#include "timing/sample.h"

#include "timing/playback.h"

// A block gets at least this part of the sample, so that its stretch reaches well past its start.
enum { MOST_CUT_BLOCKS = 8 };

// Only the operations that it can reach are kept, since each is priced for every timing.
static void add_trace(Arena *arena, Run *sample, const Run *run, Trace trace, uint32_t first, Map *numbers) {
    Indexes ops = {0};
    ops.count = (size_t)MIN((uint64_t)trace.ops.count, trace.instructions);
    ops.items = NEW_ARRAY(arena, uint32_t, ops.count);
    for (size_t i = 0; i < ops.count; i++) {
        ops.items[i] = map_number(arena, numbers, trace.ops.items[i]);
        if (ops.items[i] == sample->ops.count)
            LIST_ADD(arena, sample->ops, run->ops.items[trace.ops.items[i]]);
    }
    trace.ops = ops;
    const Handover *handovers = trace.handovers.items;
    size_t count = trace.handovers.count;
    trace.handovers = (Trace){0}.handovers;
    for (size_t i = 0; i < count && handovers[i].position < ops.count; i++)
        LIST_ADD(
            arena, trace.handovers,
            (Handover){handovers[i].position, handovers[i].writer - first, handovers[i].writer_position});
    trace.alike = (uint32_t)sample->traces.count;
    trace.block = trace.alike / run_block_cores(run);
    LIST_ADD(arena, sample->traces, trace);
}

Sample sample_of_run(Arena *arena, const Run *run, const TimingOptions *options, const Timing *timing,
                     uint64_t instructions) {
    Sample sample = {run, *options, run->instructions <= instructions};
    sample.options.event_budget = 0;
    if (sample.is_whole)
        return sample;
    sample.options.leaps = false;
    uint32_t size = run_block_cores(run), all = run_started_blocks(run), resident = run_resident_blocks(run);
    uint32_t deciding = run->traces.items[timing_deciding_trace(run, timing)].block, blocks = all;
    uint64_t length = block_instructions(run, deciding);
    if (!blocks_talk(run)) {
        // A whole wave shares the L2 cache as the launch does.
        uint64_t fitting = MAX(instructions / length, (uint64_t)MAX(MOST_CUT_BLOCKS / (size * size), 1U));
        blocks = (uint32_t)MIN(fitting >= resident ? fitting / resident * resident : fitting, (uint64_t)all);
    }
    uint32_t first = MIN(deciding / blocks * blocks, all - blocks) * size;
    double share = MIN((double)instructions / ((double)length * blocks), 1);
    Run *part = arena_copy(arena, run, sizeof *run);
    part->traces = (Run){0}.traces;
    part->ops = (Run){0}.ops;
    part->blocks = blocks;
    Map numbers = {0};
    for (uint32_t i = first; i < first + blocks * size; i++) {
        Trace trace = run->traces.items[i];
        trace.instructions = MAX((uint64_t)((double)trace.instructions * share), (uint64_t)1);
        add_trace(arena, part, run, trace, first, &numbers);
    }
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        sample.options.busy_cores[kind] =
            MAX(options->busy_cores[kind], (double)resident * run->cores_per_block[kind]);
    sample.run = part;
    return sample;
}

const Run *sample_with_less_work(Arena *arena, const Run *sample, const Run *whole, double share) {
    uint64_t once = 0;
    for (uint32_t code_index = 0; code_index < whole->program->code_words; code_index++)
        if (whole->executions[code_index] <= whole->traces.count)
            once += whole->executions[code_index];
    double fixed = (double)once / (double)MAX(whole->instructions, (uint64_t)1);
    Run *less = arena_copy(arena, sample, sizeof *sample);
    less->traces.items = arena_copy(arena, sample->traces.items, sample->traces.count * sizeof(Trace));
    LIST_EACH (trace, less->traces)
        trace->instructions -= (uint64_t)((double)trace->instructions * (1 - fixed) * (1 - share));
    return less;
}
