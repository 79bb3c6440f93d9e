#include "measured/comparison.h"

#include "base/i18n.h"

#include <math.h>

const Pipe COMPARED_PIPES[] = {PIPE_SCALAR, PIPE_MTE2, PIPE_MTE1, PIPE_CUBE,
                               PIPE_VECTOR, PIPE_FIXP, PIPE_MTE3, PIPE_NONE};

BusyTimes times_of_trace(const TraceTimes *trace) {
    BusyTimes times = {.cycles = round(trace->end - trace->start)};
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        times.busy[pipe] = round(trace->busy[pipe]);
    return times;
}

static uint64_t place_key(uint32_t block, CoreKind kind, uint32_t sub_block) {
    return (uint64_t)block << 32 | (uint64_t)kind << 31 | (kind == CORE_CUBE ? 0 : sub_block);
}

// Where a trace does not give the block, it follows from the core's number: blocks are dealt out in order.
static uint64_t place_of(const CoreTimes *core, const Run *run) {
    bool has_lone_vectors = run->cores_per_block[CORE_VECTOR] == 1 && !run->cores_per_block[CORE_CUBE];
    uint32_t block = core->block != NONE    ? core->block
                     : core->number == NONE ? 0
                     : has_lone_vectors     ? core->number * 2 + core->sub_block
                                            : core->number;
    return place_key(block, core->kind, has_lone_vectors ? 0 : core->sub_block);
}

static void set_mean_or_sum(CoreTimes *core, const Run *run, const Timing *timing) {
    TraceTimes sum = {0};
    double count = 0;
    for (size_t i = 0; i < run->traces.count; i++) {
        if (run->traces.items[i].kind != core->kind && !core->is_of_any_kind)
            continue;
        count++;
        sum.end += timing->traces[i].end - timing->traces[i].start;
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            sum.busy[pipe] += timing->traces[i].busy[pipe];
    }
    if (count == 0)
        return;
    double divisor = core->extent == EXTENT_MEAN ? count : 1;
    sum.end /= divisor;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        sum.busy[pipe] /= divisor;
    core->modelled = times_of_trace(&sum);
}

void comparison_add_model(Arena *arena, Profile *profile, const Run *run, const Timing *timing) {
    Arena *scratch = arena_new(arena);
    Map traces = {0};
    for (uint32_t i = 0; i < run->traces.count; i++) {
        const Trace *trace = &run->traces.items[i];
        map_put(scratch, &traces, place_key(trace->block, trace->kind, trace->sub_block), i);
    }
    LIST_EACH (core, profile->cores) {
        uint32_t trace = map_get(&traces, place_of(core, run));
        if (core->extent != EXTENT_CORE)
            set_mean_or_sum(core, run, timing);
        else if (trace != NONE)
            core->modelled = times_of_trace(&timing->traces[trace]);
    }
    arena_free(scratch);
}

PipeDifference comparison_largest(const Profile *profile) {
    PipeDifference largest = {0};
    double most = NOT_KNOWN;
    LIST_EACH (core, profile->cores) {
        for (const Pipe *pipe = COMPARED_PIPES; *pipe != PIPE_NONE; pipe++) {
            double measured = core->measured.busy[*pipe], modelled = core->modelled.busy[*pipe];
            if (*pipe == PIPE_SCALAR || measured < 0 || modelled < 0 || measured + modelled == 0 ||
                fabs(modelled - measured) <= most)
                continue;
            most = fabs(modelled - measured);
            largest = (PipeDifference){core, *pipe};
        }
    }
    return largest;
}

const char *difference_sentence(Arena *arena, PipeDifference difference) {
    const CoreTimes *core = difference.core;
    double measured = core->measured.busy[difference.pipe], modelled = core->modelled.busy[difference.pipe];
    if (measured == modelled)
        return say(arena, "The model gives every pipe its measured busy time.");
    return say(arena,
               "The largest difference is in %s of %s: busy for %s cycles as measured, and %s as modelled.",
               pipe_name(difference.pipe), core->name, grouped(arena, (uint64_t)MIN(measured, 1e19)),
               grouped(arena, (uint64_t)modelled));
}
