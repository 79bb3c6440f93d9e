// Cores pass messages through global memory: one writes, and another polls until it sees the write.
#include "run/core.h"

// A loop that counts its tries never repeats its registers, but must still let the others run.
enum { TRIES_BEFORE_YIELD = 32 };

BlockWriter *messages_writer_at(Core *core, uint64_t address) {
    Line *line = memory_line(&core->machine->global, address);
    return line ? &line->writers[address % CACHE_LINE_BYTES / BLOCK_BYTES] : NULL;
}

void messages_note_write(Core *core, uint64_t address, size_t size) {
    core->machine->memory_version++;
    core->effects |= WRITES_KNOWN;
    for (uint64_t at = address - address % BLOCK_BYTES; at < address + size; at += BLOCK_BYTES) {
        BlockWriter *writer = messages_writer_at(core, at);
        if (writer)
            *writer = (BlockWriter){core->index, (uint32_t)core->trace.ops.count - 1,
                                    (writer->trace == core->index ? writer->bytes : 0) |
                                        bytes_in_block(at, address, address + size)};
    }
}

void messages_note_read(Core *core, uint64_t address, size_t size) {
    Trace *trace = &core->trace;
    core->effects |= HEEDS_MEMORY | HAS_HEEDED_MEMORY;
    for (uint64_t at = address - address % BLOCK_BYTES; at < address + size; at += BLOCK_BYTES) {
        const BlockWriter *writer = messages_writer_at(core, at);
        if (!writer || writer->trace == core->index ||
            !(writer->bytes & bytes_in_block(at, address, address + size)))
            continue;
        const Handover *last = trace->handovers.count ? &LIST_LAST(trace->handovers) : NULL;
        if (!trace->handovers.count || last->writer != writer->trace ||
            last->writer_position != writer->position) {
            Handover handover = {(uint32_t)trace->ops.count - 1, writer->trace, writer->position};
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
    bool may_be_waiting = core->effects & HAS_HEEDED_MEMORY;
    core->effects = (core->effects & EFFECTS_OF_ONE) | MAY_POLL;
    // Going round on contents that are not known changed nothing, so what follows does not rest on them.
    if (core->spin && core->spin->op == op && core->spin->memory_version != version)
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
    if (repeats >= TRIES_BEFORE_YIELD && may_be_waiting)
        core->state = CORE_YIELDED;
}
