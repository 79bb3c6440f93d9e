// In a kernel that was assembled from text, an address that is made from a `.buffer` leads outside it. The
// chip knows no such buffers, so this is a warning. An access that lies wholly in a neighbour passes, since a
// variable may point to either of two buffers, and `ping + half * TILE` is a usual way to reach `pong`.
#include "findings/rule.h"

// Of the line's operands that the region may be, the last that starts at or below it. NULL if one of them is
// not made from a buffer.
static const DeclaredBuffer *named_buffer(const Assembly *assembly, const SourceLine *line,
                                          const Region *region) {
    const DeclaredBuffer *named = NULL;
    for (unsigned i = 0; i < MAX_ADDRESS_OPERANDS; i++) {
        AddressOperand operand = line->operands[i];
        if (operand.space != region->space || (i == 0) != region->writes)
            continue;
        if (!operand.buffer)
            return NULL;
        const DeclaredBuffer *buffer = &assembly->buffers.items[operand.buffer - 1];
        if (!named ||
            (buffer->start <= region->base && (named->start > region->base || buffer->start > named->start)))
            named = buffer;
    }
    return named;
}

static bool holds(const DeclaredBuffer *buffer, Extent extent) {
    return buffer->start <= extent.start && extent.end <= buffer->start + buffer->bytes;
}

static bool lies_in_neighbour(const Assembly *assembly, const DeclaredBuffer *named, Extent extent) {
    LIST_EACH (buffer, assembly->buffers)
        if (buffer->scope == named->scope && buffer->space == named->space && holds(buffer, extent))
            return true;
    return false;
}

static const char *describe(Checks *checks, const Step *step, const DeclaredBuffer *buffer, Extent extent) {
    Arena *arena = checks->arena;
    const char *who = instruction_text(checks, step->op->code_index);
    if (extent.start < buffer->start)
        return say(arena, "%s starts %s bytes before the buffer \"%s\".", who,
                   grouped(arena, buffer->start - extent.start), buffer->name);
    return say(arena, "%s reaches %s bytes past the end of the buffer \"%s\", which holds %s.", who,
               grouped(arena, extent.end - buffer->start - buffer->bytes), buffer->name,
               byte_size(arena, buffer->bytes));
}

// One finding for each buffer.
static void report(Checks *checks, Tally *tally, const Step *step, const DeclaredBuffer *buffer,
                   Extent extent) {
    uint8_t marks = place_marks(checks->run, step->place);
    uint64_t key = (uint64_t)(buffer - checks->model->assembly->buffers.items);
    if (tally_count(checks, tally, marks, key, step->op->code_index))
        return;
    FindingBuilder *builder = finding_warning(
        checks, "outside-buffer", marks, describe(checks, step, buffer, extent),
        say(checks->arena, "Give the .buffer more bytes, or check this instruction's offset and length."));
    finding_add_place(checks, builder, step->place);
    tally_start(checks, tally, marks, key, builder);
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    const Assembly *assembly = checks->model->assembly;
    const SourceLine *line = assembly ? checks->model->line_by_index[step->op->code_index] : NULL;
    for (uint32_t i = 0; line && i < footprint->count; i++) {
        const Region *region = &footprint->regions[i];
        const DeclaredBuffer *buffer = region->is_exact ? named_buffer(assembly, line, region) : NULL;
        Extent extent = region_extent(region);
        if (buffer && !holds(buffer, extent) && !lies_in_neighbour(assembly, buffer, extent)) {
            report(checks, state, step, buffer, extent);
            return;
        }
    }
}

const Rule OUTSIDE_BUFFER_RULE = {sizeof(Tally), .step = on_step, .only_accesses = true};
