// Lays a plan out in the chip's memories. Buffers follow each other, as TPipe places them. The APIs run one
// at a time and take their scratch from what is left, so only the largest scratch counts.
#include "base/failure.h"
#include "base/text.h"
#include "tiling/calculators/working.h"
#include "tiling/memory.h"
#include "tiling/plan.h"

#define MOST_PART_BYTES ((int64_t)1 << 44) // so that sums stay exact in JSON

static bool is_cube_operand(Space space) {
    return space == SPACE_L0A || space == SPACE_L0B || space == SPACE_L0C;
}

static int64_t elements_in_block(DataType type) {
    return BLOCK_BYTES * 8 / type_bits(type);
}

static Tensor read_tensor(Arena *arena, const PlanBuffer *buffer, Terms variables) {
    Shape shape = shape_from_text(arena, buffer->where, buffer->shape, variables);
    for (uint32_t i = 0; i < MAX(shape.rank, 1); i++)
        if (shape.sizes[i] < 1)
            fail(arena, "%s: the shape \"%s\" comes to %s, but every size must be 1 or more", buffer->where,
                 buffer->shape, shape_text(arena, &shape));
    return (Tensor){buffer->name, shape, buffer->type};
}

static BudgetPart buffer_part(Arena *arena, const PlanBuffer *buffer, Shape shape) {
    int64_t *last = &shape.sizes[shape.rank - 1];
    if (buffer->pads_rows)
        *last = next_multiple(*last, elements_in_block(buffer->type));
    for (uint32_t i = 0; i < MIN(shape.rank, 2) && is_cube_operand(buffer->space); i++)
        *(last - i) = next_multiple(*(last - i), FRACTAL_SIDE);
    int64_t bits = figure_multiply(shape_elements(&shape), figure_of(type_bits(buffer->type))).exact;
    int64_t bytes = next_multiple(bits, BLOCK_BYTES * 8) / 8;
    if (bytes > MOST_PART_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: the tensor is larger than the limit of %s", buffer->where,
                byte_size(arena, MOST_PART_BYTES));
    const char *detail = format_string(arena, "%s %s", shape_text(arena, &shape), type_name(buffer->type));
    if (buffer->depth > 1)
        detail = format_string(arena, "%s: %u × %s", detail, buffer->depth, grouped(arena, (uint64_t)bytes));
    return (BudgetPart){PART_BUFFER, buffer->name, detail, .bytes = bytes * buffer->depth,
                        .copies = buffer->depth};
}

static void place(Arena *arena, MemoryBudget *memory, BudgetPart part, int64_t offset) {
    part.offset = offset;
    memory->used = MAX(memory->used, offset + part.bytes);
    LIST_ADD(arena, memory->parts, part);
}

static void place_buffers(Arena *arena, const Plan *plan, const Budget *budget, MemoryBudget *memory) {
    for (uint32_t host = 0; host < plan->buffers.count; host++) {
        if (plan->buffers.items[host].space != memory->space || plan->buffers.items[host].shares != NONE)
            continue;
        int64_t offset = memory->used;
        for (uint32_t i = host; i < plan->buffers.count; i++) {
            const PlanBuffer *buffer = &plan->buffers.items[i];
            if (i != host && buffer->shares != host)
                continue;
            BudgetPart part = buffer_part(arena, buffer, budget->scope.tensors.items[i].shape);
            part.shares = i == host ? NULL : plan->buffers.items[host].name;
            place(arena, memory, part, offset);
        }
    }
}

static int compare_larger_first(const void *a, const void *b) {
    return COMPARE(((const BudgetPart *)b)->bytes, ((const BudgetPart *)a)->bytes);
}

static void place_scratch(Arena *arena, const Plan *plan, const Budget *budget, MemoryBudget *memory) {
    LIST(BudgetPart) parts = {0};
    LIST_EACH (call, budget->calls) {
        if (!call->scratch->is_usable)
            continue;
        bool wants_max = plan->calls.items[call - budget->calls.items].wants_max;
        int64_t bytes = MIN(wants_max ? call->scratch->useful : call->scratch->least, MOST_PART_BYTES);
        LIST_ADD(arena, parts,
                 (BudgetPart){PART_SCRATCH, say(arena, "%s scratch", call->call.calculator->name),
                              call_words(arena, &call->call),
                              .bytes = (int64_t)round_up((uint64_t)bytes, BLOCK_BYTES), .copies = 1});
    }
    LIST_SORT(arena, parts, compare_larger_first);
    int64_t offset = memory->used;
    LIST_EACH (part, parts) {
        part->shares = part == parts.items ? NULL : parts.items[0].name;
        place(arena, memory, *part, offset);
    }
}

static const char *why_api_reserve(Arena *arena, const Plan *plan, const Budget *budget) {
    if (!memory_has_api_reserve(plan->chip) || plan->api_reserve == RESERVE_NEVER)
        return NULL;
    LIST_EACH (call, budget->calls)
        if (api_uses_reserve(call->call.calculator->name))
            return say(arena, "%s keeps data in the top 8 KiB", call->call.calculator->name);
    return plan->api_reserve == RESERVE_ALWAYS ? say(arena, "the top 8 KiB, for Select and others") : NULL;
}

static void place_reserve(Arena *arena, const Plan *plan, const Budget *budget, MemoryBudget *memory) {
    const char *reason = memory->space == SPACE_UB ? why_api_reserve(arena, plan, budget) : NULL;
    int64_t bytes = reason ? API_RESERVE_BYTES : memory_reserved_bytes(plan->chip, memory->space);
    if (bytes == 0)
        return;
    LIST_ADD(arena, memory->parts,
             (BudgetPart){PART_RESERVED, say(arena, "Reserved"),
                          reason ? reason : say(arena, "withheld by the tiling API"),
                          MAX(memory->used, memory->capacity - bytes), bytes, 1});
    memory->used += bytes;
}

static void read_calls(Arena *arena, const Plan *plan, Budget *budget) {
    LIST_EACH (call, plan->calls) {
        const char *where = say(arena, "%s: call %zu", plan->where, budget->calls.count + 1);
        BudgetCall entry = {call_from_words(arena, where, call->words, &budget->scope)};
        entry.scratch = scratch_calculate(arena, &entry.call, plan->chip->architecture);
        LIST_ADD(arena, budget->calls, entry);
    }
    LIST_EACH (call, budget->calls) {
        if (!budget->refused && !call->scratch->is_usable)
            budget->refused = call;
        if (!budget->faulty && call->scratch->is_faulty)
            budget->faulty = call;
    }
}

Budget *plan_budget(Arena *arena, const Plan *plan, const PlanVariable *changed, int64_t value) {
    Budget *budget = NEW(arena, Budget);
    CallScope *scope = &budget->scope;
    LIST_EACH (variable, plan->variables)
        LIST_ADD(arena, scope->variables,
                 (Term){variable->name, figure_of(variable == changed ? value : variable->value)});
    LIST_EACH (buffer, plan->buffers)
        LIST_ADD(arena, scope->tensors, read_tensor(arena, buffer, scope->variables));
    read_calls(arena, plan, budget);
    for (Space space = SPACE_UB; space <= SPACE_L0C; space++) {
        MemoryBudget memory = {space, chip_capacity(plan->chip, space)};
        place_buffers(arena, plan, budget, &memory);
        if (space == SPACE_UB)
            place_scratch(arena, plan, budget, &memory);
        place_reserve(arena, plan, budget, &memory);
        LIST_ADD(arena, budget->memories, memory);
    }
    LIST_EACH (memory, budget->memories)
        if (!budget->overflowing && memory->used > memory->capacity)
            budget->overflowing = memory;
    return budget;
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
    const MemoryBudget *fullest = budget->memories.items;
    LIST_EACH (memory, budget->memories)
        if (memory->used * fullest->capacity > fullest->used * memory->capacity)
            fullest = memory;
    return memory_verdict(arena, fullest);
}

static const char *note_on_rows(Arena *arena, const Plan *plan, const Budget *budget) {
    Text names = text_new(arena);
    LIST_EACH (buffer, plan->buffers) {
        const Shape *shape = &budget->scope.tensors.items[buffer - plan->buffers.items].shape;
        if (buffer->space == SPACE_UB && !buffer->pads_rows && shape->rank > 1 && shape_last(shape) > 1 &&
            shape_last(shape) % elements_in_block(buffer->type))
            text_printf(&names, "%s%s", names.count ? ", " : "", buffer->name);
    }
    return names.count
               ? say(arena,
                     "The rows of %s do not end on 32 bytes, and are counted as packed. A copy made row by "
                     "row pads each; if the kernel does that, pad the rows in the plan.",
                     text_string(&names))
               : NULL;
}

Strings budget_notes(Arena *arena, const Plan *plan, const Budget *budget) {
    Strings notes = {0};
    const char *rows = note_on_rows(arena, plan, budget);
    if (rows)
        LIST_ADD(arena, notes, rows);
    if (budget->calls.count > 1)
        LIST_ADD(arena, notes, say(arena, "The calls run one at a time, so they share the largest scratch."));
    if (plan->chip->family == FAMILY_A5)
        LIST_ADD(arena, notes,
                 say(arena, "This chip's UB has 256 KiB. The 8 KiB that are reserved are left out here."));
    return notes;
}
