// A budget in words.
#include "base/i18n.h"
#include "base/text.h"
#include "tiling/memory.h"
#include "tiling/plan.h"

int64_t memory_planned_bytes(const MemoryBudget *memory) {
    int64_t planned = memory->used;
    LIST_EACH (part, memory->parts)
        planned -= part->kind == PART_RESERVED ? part->bytes : 0;
    return planned;
}

int64_t memory_tilelang_excess(const Budget *budget, const MemoryBudget *memory) {
    return memory_planned_bytes(memory) + memory_reserved_bytes(budget->chip, memory->space) -
           memory->capacity;
}

const char *memory_verdict(Arena *arena, const MemoryBudget *memory) {
    if (memory->used > memory->capacity)
        return say(arena, "%s is over by %s bytes.", space_name(memory->space),
                   grouped(arena, (uint64_t)(memory->used - memory->capacity)));
    return say(arena, "%s fits, with %s bytes free.", space_name(memory->space),
               grouped(arena, (uint64_t)(memory->capacity - memory->used)));
}

const char *budget_verdict(Arena *arena, const Budget *budget) {
    if (budget->overflowing)
        return memory_verdict(arena, budget->overflowing);
    if (budget->refused)
        return say(arena, "The buffers fit, but the scratch of %s is not known.",
                   budget->refused->call.calculator->name);
    if (budget->doubtful)
        return say(arena, "The buffers fit, but the scratch of %s cannot be relied on.",
                   budget->doubtful->call.calculator->name);
    const MemoryBudget *fullest = budget->memories.items;
    LIST_EACH (memory, budget->memories)
        if (memory->used * fullest->capacity > fullest->used * memory->capacity)
            fullest = memory;
    return memory_verdict(arena, fullest);
}

static const char *note_on_rows(Arena *arena, const Plan *plan, const Budget *budget) {
    Text names = text_new(arena);
    LIST_EACH (buffer, plan->buffers) {
        const Shape *shape = &budget->scope.tensors.items[buffer - plan->buffers.items].written->shape;
        if (buffer->space == SPACE_UB && !buffer->pads_rows && shape->rank > 1 && shape_last(shape) > 1 &&
            shape_last(shape) % type_elements_in_block(buffer->type))
            text_printf(&names, "%s%s", names.count ? ", " : "", buffer->name);
    }
    return names.count
               ? say(arena,
                     "The rows of %s do not end on 32 bytes, and are counted as packed. A copy made row by "
                     "row pads each; if the kernel does that, pad the rows in the plan.",
                     text_string(&names))
               : NULL;
}

static const char *note_on_tilelang(Arena *arena, const Plan *plan, const Budget *budget) {
    bool uses_tilelang = false;
    LIST_EACH (call, plan->calls)
        uses_tilelang |= call->size == SIZE_TILELANG;
    const MemoryBudget *ub = &LIST_AT(budget->memories, 0);
    int64_t excess = memory_tilelang_excess(budget, ub);
    if (!uses_tilelang || ub->used <= ub->capacity || excess == ub->used - ub->capacity)
        return NULL;
    return excess > 0
               ? say(arena,
                     "TileLang does not keep the top 8 KiB free, so it will report being over by %s bytes.",
                     grouped(arena, (uint64_t)excess))
               : say(arena, "TileLang does not keep the top 8 KiB free, so it will compile this, and a call "
                            "may overwrite the buffer that lies there.");
}

static const char *note_on_fixed_call(Arena *arena, const Plan *plan, const BudgetCall *call) {
    for (const ParameterUse *use = call->call.calculator->parameters; use->parameter; use++) {
        const WrittenShape *written = call->call.arguments[use->parameter].written;
        if (written && shape_varying_sizes(written))
            return NULL;
    }
    return plan->variables.count
               ? say(arena, "%s uses no variable, so its scratch is the same for every tile that is tried.",
                     call_text(arena, &call->call))
               : NULL;
}

Strings budget_notes(Arena *arena, const Plan *plan, const Budget *budget) {
    Strings notes = {0};
    const char *rows = note_on_rows(arena, plan, budget);
    if (rows)
        LIST_ADD(arena, notes, rows);
    const char *tilelang = note_on_tilelang(arena, plan, budget);
    if (tilelang)
        LIST_ADD(arena, notes, tilelang);
    LIST_EACH (call, budget->calls) {
        const char *fixed = note_on_fixed_call(arena, plan, call);
        if (fixed)
            LIST_ADD(arena, notes, fixed);
    }
    size_t unshared = 0;
    LIST_EACH (call, plan->calls)
        unshared += call->shares == NONE;
    if (unshared > 1)
        LIST_ADD(arena, notes, say(arena, "The calls run one at a time, so they share the largest scratch."));
    if (plan->chip->family == FAMILY_A5)
        LIST_ADD(arena, notes,
                 say(arena, "This chip's UB has 256 KiB. The 8 KiB that are reserved are left out here."));
    return notes;
}
