// One look at each distinct operation, which is all that bounds need.
#include "check/touches.h"

bool op_global_region(const Run *run, const Op *op, Region *region) {
    const Instruction *instruction = run_instruction(run, op);
    if (operation_has(instruction->operation, LOADS | STORES)) {
        *region = region_accessed(access_decode(instruction, op));
        return region->space == SPACE_GM;
    }
    if (transfer_source(instruction) != SPACE_GM && transfer_destination(instruction) != SPACE_GM)
        return false;
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    *region = region_exact_if(decoded.copy.to.space == SPACE_GM ? decoded.copy.to : decoded.copy.from,
                              decoded.is_exact);
    return region->length > 0 && region_pieces(region) > 0;
}

static void note_unknown(const Run *run, BufferUses *uses, bool writes) {
    for (BufferUse *use = uses->buffers; use < uses->buffers + run->buffers.count; use++)
        (writes ? &use->writes : &use->reads)->is_partly_unknown = true;
}

static bool may_write_unseen(const Instruction *instruction, const Op *op) {
    return instruction->operation == OP_OPAQUE ||
           (transfer_destination(instruction) == SPACE_GM && rests_on_data(op));
}

BufferUses buffer_uses(Arena *arena, const Run *run) {
    BufferUses uses = {NEW_ARRAY(arena, BufferUse, run->buffers.count)};
    uint64_t *sizes = NEW_ARRAY(arena, uint64_t, run->buffers.count);
    for (size_t i = 0; i < run->buffers.count; i++)
        if (!tensor_size(&run->buffers.items[i], &sizes[i]))
            sizes[i] = UINT64_MAX;
    LIST_EACH (op, run->ops) {
        Region region;
        bool is_global = op_global_region(run, op, &region);
        // A size from tensor contents is 0 here, and so is a pointer.
        const Tensor *buffer = is_global ? run_buffer_near(run, region.base) : NULL;
        if (!buffer) {
            if (may_write_unseen(run_instruction(run, op), op) || (is_global && rests_on_data(op)))
                note_unknown(run, &uses, !is_global || region.writes);
            continue;
        }
        size_t index = (size_t)(buffer - run->buffers.items);
        BufferSide *side = region.writes ? &uses.buffers[index].writes : &uses.buffers[index].reads;
        side->is_used = true;
        side->is_by_scalar |= path_is_access(run_instruction(run, op)->operation);
        side->is_partly_unknown |= rests_on_data(op) || run->program->family != FAMILY_A2;
        if (rests_on_data(op))
            continue;
        Extent extent = region_extent(&region);
        uint64_t reach = extent.end - MIN(extent.end, buffer->address);
        side->reach = MAX(side->reach, reach);
        side->marks |= op->address_marks | op->shape_marks | (region.is_exact ? 0 : MARK_INEXACT);
        bool is_outside =
            sizes[index] != UINT64_MAX && (extent.start < buffer->address || reach > sizes[index]);
        if (is_outside || (region.writes && buffer->role == ROLE_INPUT))
            LIST_ADD(arena, uses.strays, (uint32_t)(op - run->ops.items));
    }
    return uses;
}
