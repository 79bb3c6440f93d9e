// One look at each distinct operation, which is all that bounds need: a repeat lies between trips that are
// kept.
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

bool is_stray(const Tensor *buffer, const Region *region) {
    Extent extent = region_extent(region);
    uint64_t size;
    return (region->writes && buffer->role == ROLE_INPUT) ||
           (tensor_size(buffer, &size) &&
            (extent.start < buffer->address || extent.end > buffer->address + size));
}

static void add_use(Arena *arena, const Run *run, const Op *op, BufferUses *uses) {
    Region region;
    bool is_global = op_global_region(run, op, &region);
    // A size from tensor contents is 0 here, and so is a pointer.
    const Tensor *buffer = is_global ? run_buffer_near(run, region.base) : NULL;
    if (!buffer) {
        if (may_write_unseen(run_instruction(run, op), op) || (is_global && rests_on_data(op)))
            note_unknown(run, uses, !is_global || region.writes);
        return;
    }
    BufferUse *use = &uses->buffers[buffer - run->buffers.items];
    BufferSide *side = region.writes ? &use->writes : &use->reads;
    side->is_used = true;
    side->is_by_scalar |= path_is_access(run_instruction(run, op)->operation);
    side->is_partly_unknown |= rests_on_data(op) || run->program->family != FAMILY_A2;
    if (rests_on_data(op))
        return;
    uint64_t end = region_extent(&region).end;
    side->reach = MAX(side->reach, end - MIN(end, buffer->address));
    side->marks |= op->address_marks | op->shape_marks | (region.is_exact ? 0 : MARK_INEXACT);
    if (!is_stray(buffer, &region))
        return;
    uses->strays = uses->strays ? uses->strays : NEW_ARRAY(arena, bool, run->program->code_words);
    uses->strays[op->code_index] = use->has_stray = true;
}

BufferUses buffer_uses(Arena *arena, const Run *run) {
    BufferUses uses = {NEW_ARRAY(arena, BufferUse, run->buffers.count)};
    LIST_EACH (op, run->ops)
        add_use(arena, run, op, &uses);
    Arena *scratch = arena_new(arena);
    Places extremes = run_extreme_places(scratch, run);
    LIST_EACH (place, extremes) {
        Op op = op_at(run, *place);
        add_use(arena, run, &op, &uses);
    }
    arena_free(scratch);
    return uses;
}
