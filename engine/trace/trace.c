#include "trace/trace.h"

#include "base/i18n.h"
#include "trace/repeats.h"

const char *outcome_name(Outcome outcome) {
    static const char *const NAMES[] = {"ends", "deadlock", "fault", "limit", "unsupported"};
    return NAMES[outcome];
}

const Tensor *run_buffer_at(const Run *run, uint64_t address) {
    if (run->buffers.count == 0)
        return NULL;
    uint64_t index = (address - run->buffers.items[0].address) / BUFFER_SPACING;
    return index < run->buffers.count ? &run->buffers.items[index] : NULL;
}

const char *trace_name(Arena *arena, const Run *run, const Trace *trace) {
    if (trace->kind == CORE_CUBE)
        return say(arena, "block %u cube", trace->block);
    if (run->cores_per_block[CORE_VECTOR] > 1)
        return say(arena, "block %u vector %u", trace->block, trace->sub_block);
    return say(arena, "block %u vector", trace->block);
}

uint32_t run_resident_blocks(const Run *run) {
    uint32_t resident = run->blocks;
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (run->cores_per_block[kind])
            resident = MIN(resident, run->chip->cores[kind] / run->cores_per_block[kind]);
    return MAX(resident, 1U);
}

const uint32_t *run_trace_copies(Arena *arena, const Run *run) {
    uint32_t *copies = NEW_ARRAY(arena, uint32_t, run->traces.count);
    LIST_EACH (trace, run->traces)
        copies[trace->alike]++;
    return copies;
}

const double *run_op_times(Arena *arena, const Run *run) {
    const uint32_t *copies = run_trace_copies(arena, run);
    double *times = NEW_ARRAY(arena, double, run->ops.count);
    for (size_t i = 0; i < run->traces.count; i++) {
        const Trace *trace = &run->traces.items[i];
        for (uint32_t position = 0; copies[i] && position < trace->ops.count; position++)
            times[trace->ops.items[position]] += (double)copies[i] * position_instances(trace, position);
    }
    return times;
}
