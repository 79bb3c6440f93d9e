#include "run/fold/fold.h"

enum { MAX_BLURRED = 64 };

static uint64_t distance(Extent a, Extent b) {
    return MAX(a.start, b.start) - MIN(MAX(a.start, b.start), MIN(a.end, b.end));
}

// Near ones are joined: to blur too much costs only time.
void fold_blur(Machine *machine, Extent extent, bool is_by_loop) {
    Extents *blurred = is_by_loop ? &machine->folding.blurred_by_loops : &machine->folding.blurred_by_blocks;
    Extent *nearest = NULL;
    LIST_EACH (other, *blurred)
        nearest = !nearest || distance(*other, extent) < distance(*nearest, extent) ? other : nearest;
    if (nearest && (blurred->count == MAX_BLURRED || distance(*nearest, extent) <= extent.end - extent.start))
        *nearest = (Extent){MIN(nearest->start, extent.start), MAX(nearest->end, extent.end)};
    else
        LIST_ADD(machine->scratch, *blurred, extent);
}

static bool meets_any(Extents extents, Extent extent) {
    LIST_EACH (other, extents)
        if (extents_meet(*other, extent))
            return true;
    return false;
}

bool fold_is_blurred(const Machine *machine, Extent extent) {
    return meets_any(machine->folding.blurred_by_loops, extent) ||
           meets_any(machine->folding.blurred_by_blocks, extent);
}

bool block_wrote_all(Core *core, Extent extent) {
    const Run *run = core->machine->run;
    for (uint64_t at = extent.start - extent.start % BLOCK_BYTES; at < extent.end; at += BLOCK_BYTES) {
        const BlockWriter *writer = messages_writer_at(core, at);
        if (!writer || ~writer->bytes & bytes_in_block(at, extent.start, extent.end) ||
            run->traces.items[writer->trace].block != core->trace.block)
            return false;
    }
    return true;
}

void fold_note_read(Core *core, Extent extent) {
    core->effects |= READS_FOLLOWED;
    FoldState *folding = &core->machine->folding;
    folding->is_spoilt |= meets_any(folding->blurred_by_loops, extent) ||
                          (meets_any(folding->blurred_by_blocks, extent) && !block_wrote_all(core, extent));
}
