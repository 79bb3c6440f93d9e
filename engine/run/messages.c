// Cores pass messages through global memory: one writes, and another polls until it sees the write.
#include "run/core.h"

// A loop that counts its tries never repeats its registers, but must still let the others run.
enum { TRIES_BEFORE_YIELD = 32 };

static uint32_t bytes_in_block(uint64_t block, uint64_t start, uint64_t end) {
    return (uint32_t)bit_range(MAX(start, block) - block, MIN(end - block, BLOCK_BYTES) - 1);
}

// NULL where memory holds nothing.
static BlockWriter *writer_at(Core *core, uint64_t address) {
    Line *line = memory_line(&core->machine->global, address);
    return line ? &line->writers[address % CACHE_LINE_BYTES / BLOCK_BYTES] : NULL;
}

void messages_note_write(Core *core, uint64_t address, size_t size) {
    core->machine->memory_version++;
    for (uint64_t at = address - address % BLOCK_BYTES; at < address + size; at += BLOCK_BYTES) {
        BlockWriter *writer = writer_at(core, at);
        if (writer)
            *writer = (BlockWriter){core->index, (uint32_t)core->trace.ops.count - 1,
                                    (writer->trace == core->index ? writer->bytes : 0) |
                                        bytes_in_block(at, address, address + size)};
    }
}

void messages_note_read(Core *core, uint64_t address, size_t size) {
    Trace *trace = &core->trace;
    for (uint64_t at = address - address % BLOCK_BYTES; at < address + size; at += BLOCK_BYTES) {
        const BlockWriter *writer = writer_at(core, at);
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
    if (repeats >= TRIES_BEFORE_YIELD)
        core->state = CORE_YIELDED;
}
