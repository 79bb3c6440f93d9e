// Pipes compute nothing here, so what they write becomes tensor data. The exceptions are small copies and
// fills of bytes that we know: tiling data and messages between cores travel that way.
#include "run/fold/fold.h"
#include "trace/footprint.h"

#include <string.h>

enum {
    MAX_READ_BYTES = 65536,
    MAX_WRITTEN_BYTES = 8192,
    MAX_FILLED_BYTES = 4096,
    MAX_POLLED_BYTES = 8192,
    MAX_PIECES = 1024
};
enum { BYTES_PER_EFFORT = 16 };

static void forget_region(Core *core, const Region *region) {
    Memory *memory = core_memory(core, region->space);
    Extent extent = region_extent(region);
    if (!memory || !memory_holds_any(memory, extent.start, extent.end))
        return;
    uint64_t pieces = region_pieces(region);
    core->machine->run->effort += MIN(pieces, (uint64_t)MAX_PIECES);
    if (pieces > MAX_PIECES)
        memory_forget(memory, extent.start, extent.end);
    else
        for (uint64_t i = 0; i < pieces; i++)
            memory_forget(memory, region_piece(region, i), region_piece(region, i) + region->length);
    if (region->space == SPACE_GM)
        core->machine->memory_version++;
}

static bool is_small(const Region *region, uint64_t most_bytes) {
    return region->length <= most_bytes &&
           region_pieces(region) <= MIN(MAX_PIECES, most_bytes / region->length);
}

static void copy_piece(Core *core, const Region *from, const Region *to, uint64_t piece, uint8_t marks) {
    uint64_t source = region_piece(from, piece), target = region_piece(to, piece);
    size_t length = (size_t)MIN(from->length, to->length);
    core->machine->run->effort += 1 + length / BYTES_PER_EFFORT;
    uint8_t bytes[CACHE_LINE_BYTES];
    Taint taints[CACHE_LINE_BYTES];
    for (size_t done = 0, part; done < length; done += part) {
        part = MIN(length - done, sizeof bytes);
        memory_read(core_memory(core, from->space), source + done, part, bytes, taints);
        for (size_t i = 0; i < part; i++)
            taints[i] |= taints[i] == MARK_DATA ? 0 : marks;
        memory_write(core_memory(core, to->space), target + done, part, bytes, taints);
    }
    memory_forget(core_memory(core, to->space), target + length, target + to->length);
    if (core->machine->folding.is_following)
        fold_note_copy(core, from->space, source, to->space, target, length);
    if (from->space == SPACE_GM)
        messages_note_read(core, source, length);
    if (to->space == SPACE_GM)
        messages_note_write(core, target, length);
}

static bool propagate_copy(Core *core, uint32_t index, const Footprint *footprint) {
    const Op *op = &core->machine->run->ops.items[index];
    const Region *from = &footprint->regions[0], *to = &footprint->regions[1];
    if (footprint->count < 2 || !to->writes || !core_memory(core, from->space) ||
        !core_memory(core, to->space) ||
        !is_small(from, to->space == SPACE_GM ? MAX_WRITTEN_BYTES : MAX_READ_BYTES) ||
        region_pieces(from) != region_pieces(to) || (to->space == SPACE_GM && op->modes & MODE_ATOMIC))
        return false;
    Extent source = region_extent(from);
    if (from->space == SPACE_GM)
        fold_note_read(core, source);
    if (from->space == SPACE_GM && source.end - source.start <= MAX_READ_BYTES)
        image_touch(core->machine, source.start, source.end);
    if (from->space == SPACE_GM && to->space == SPACE_UB && is_small(from, MAX_POLLED_BYTES))
        messages_note_poll(core, index);
    if (!memory_holds_any(core_memory(core, from->space), source.start, source.end))
        return false;
    for (uint64_t piece = 0; piece < region_pieces(from); piece++)
        copy_piece(core, from, to, piece, op->address_marks);
    return true;
}

static bool can_fill(const Region *region) {
    return region->is_exact && is_small(region, MAX_FILLED_BYTES);
}

static bool propagate_fill(Core *core, const Region *region, uint64_t value, size_t element_bytes,
                           Taint taint) {
    Memory *memory = core_memory(core, region->space);
    if (!memory || taint & MARK_DATA || !can_fill(region))
        return false;
    uint8_t bytes[CACHE_LINE_BYTES];
    Taint taints[CACHE_LINE_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(value >> 8 * (i % element_bytes));
        taints[i] = taint;
    }
    core->machine->run->effort += region_pieces(region) * (1 + region->length / BYTES_PER_EFFORT);
    for (uint64_t piece = 0; piece < region_pieces(region); piece++)
        for (size_t done = 0; done < region->length; done += sizeof bytes)
            memory_write(memory, region_piece(region, piece) + done,
                         (size_t)MIN(region->length - done, sizeof bytes), bytes, taints);
    return true;
}

static bool propagate_write(Core *core, const Instruction *instruction, const Region *region) {
    size_t size = type_bytes(instruction->result_type);
    if (instruction->operation == OP_FILL)
        return propagate_fill(core, region, core->special[SPECIAL_FILL_VALUE], size,
                              core->special_taints[SPECIAL_FILL_VALUE]);
    return vector_form(instruction) == FORM_DUPLICATE &&
           propagate_fill(core, region, core->x[instruction->n], size,
                          taint_of_registers(core, 1U << instruction->n));
}

static void propagate_writes(Core *core, const Instruction *instruction, const Footprint *footprint) {
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count; region++)
        if (region->writes && !propagate_write(core, instruction, region))
            forget_region(core, region);
}

// The compare mask can hold the address of VSEL's bit array.
static void propagate_compare_mask(Core *core, const Instruction *instruction) {
    if (vector_form(instruction) == FORM_COMPARE)
        core->compare_mask_marks = MARK_DATA;
    if (vector_form(instruction) != FORM_LOAD_MASK)
        return;
    Taint taints[sizeof core->compare_mask];
    memory_read(&core->ub, core->x[instruction->d], sizeof core->compare_mask, (uint8_t *)core->compare_mask,
                taints);
    core->compare_mask_marks = (taints[0] | taints[1] | taints[2] | taints[3]) & TAINT_MARKS;
}

void propagation_foresee(const Run *run, const Op *op, OpFacts *facts) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++) {
        Extent extent = region_extent(region);
        if (!region->writes || region->space != SPACE_UB || extent.start >= extent.end)
            continue;
        facts->ub_pages_written |=
            bit_range(MIN(extent.start / PAGE_BYTES, 63U), MIN((extent.end - 1) / PAGE_BYTES, 63U));
        facts->may_fill |= vector_form(run_instruction(run, op)) == FORM_DUPLICATE && can_fill(region);
    }
}

void propagate_vector_work(Core *core, const Instruction *instruction, uint32_t index) {
    const Run *run = core->machine->run;
    propagate_compare_mask(core, instruction);
    if (!may_change_known_bytes(core, index))
        return;
    Footprint footprint;
    op_footprint(run, &run->ops.items[index], &footprint);
    propagate_writes(core, instruction, &footprint);
}

void propagate_transfer(Core *core, const Instruction *instruction, uint32_t index,
                        const DecodedOp *decoded) {
    Footprint footprint;
    decoded_footprint(decoded, &footprint);
    bool is_copy = instruction->operation == OP_COPY || instruction->operation == OP_COPY_ALIGNED;
    if (!is_copy || !propagate_copy(core, index, &footprint))
        propagate_writes(core, instruction, &footprint);
}
