// Cores pass messages through global memory: one writes, and another polls until it sees the write.
#include "run/core.h"

// A loop that counts its tries never repeats its registers, but must still let the others run.
enum { TRIES_BEFORE_YIELD = 32 };

static uint64_t bytes_in_line(uint64_t line_address, uint64_t start, uint64_t end) {
    return bit_range(MAX(start, line_address) - line_address, MIN(end - line_address, CACHE_LINE_BYTES) - 1);
}

void messages_note_write(Core *core, uint64_t address, size_t size) {
    core->machine->memory_version++;
    for (uint64_t at = address - address % CACHE_LINE_BYTES; at < address + size; at += CACHE_LINE_BYTES) {
        Line *line = memory_line(&core->machine->global, at);
        if (!line)
            continue;
        line->written =
            (line->writer == core->index ? line->written : 0) | bytes_in_line(at, address, address + size);
        line->writer = core->index;
        line->writer_position = (uint32_t)core->trace.ops.count - 1;
    }
}

void messages_note_read(Core *core, uint64_t address, size_t size) {
    Trace *trace = &core->trace;
    for (uint64_t at = address - address % CACHE_LINE_BYTES; at < address + size; at += CACHE_LINE_BYTES) {
        const Line *line = memory_line(&core->machine->global, at);
        if (!line || line->writer == NONE || line->writer == core->index ||
            !(line->written & bytes_in_line(at, address, address + size)))
            continue;
        const Handover *last = trace->handovers.count ? &LIST_LAST(trace->handovers) : NULL;
        if (!trace->handovers.count || last->writer != line->writer ||
            last->writer_position != line->writer_position) {
            Handover handover = {(uint32_t)trace->ops.count - 1, line->writer, line->writer_position};
            LIST_ADD(core->machine->arena, trace->handovers, handover);
            core->machine->trace_bytes += sizeof handover;
        }
    }
}

// The same read with the same registers, and nothing new in memory: the core is going round in circles.
void messages_note_poll(Core *core, uint32_t op) {
    uint64_t version = core->machine->memory_version;
    uint64_t hash = hash_bytes(core->x, sizeof core->x);
    if (core->loop_depth)
        hash = hash_mix(hash, core->loops[core->loop_depth - 1].iterations_left);
    uint32_t repeats = 0;
    // Going round on contents that are not known changed nothing, so what follows does not rest on them.
    if (core->spin && core->spin->op == op)
        core->trace.first_after_data = core->spin->first_after_data;
    core->spin = NULL;
    for (PollRecord *record = core->polls; record < core->polls + POLL_HISTORY; record++) {
        if (record->op != op || record->memory_version != version)
            continue;
        if (record->registers_hash == hash) {
            core->idle_polls = core->polled_version == version ? core->idle_polls + 1 : 0;
            core->polled_version = version;
            core->state = CORE_POLLING;
            core->spin = record;
            core->machine->run->polls[core->code_index] = true;
            return;
        }
        repeats = MAX(repeats, record->repeats + 1);
    }
    core->idle_polls = 0;
    core->polls[core->next_poll++ % POLL_HISTORY] =
        (PollRecord){op, repeats, core->trace.first_after_data, hash, version};
    if (repeats >= TRIES_BEFORE_YIELD)
        core->state = CORE_YIELDED;
}
