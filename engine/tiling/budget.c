// Lays a plan out in the chip's memories. Buffers follow each other, as TPipe places them. The APIs run one
// at a time and take their scratch from what is left, so only the largest scratch counts.
#include "base/failure.h"
#include "base/text.h"
#include "tiling/calculators/working.h"
#include "tiling/memory.h"
#include "tiling/plan.h"
#include "tiling/tilelang.h"

#define MAX_PART_BYTES ((int64_t)1 << 44) // so that sums stay exact in JSON

static bool is_cube_operand(Space space) {
    return space == SPACE_L0A || space == SPACE_L0B || space == SPACE_L0C;
}

static PlanTensor read_tensor(Arena *arena, const PlanBuffer *buffer, Terms variables) {
    Scanner scanner = scanner_new(arena, buffer->where, buffer->shape, variables);
    WrittenShape *written = shape_read_to_end(&scanner);
    written->buffer = buffer->name;
    Shape shape = written->shape;
    for (uint32_t i = 0; i < MAX(shape.rank, 1); i++)
        if (shape.sizes[i] < 1)
            fail(arena, "%s: the shape \"%s\" comes to %s, but every size must be 1 or more", buffer->where,
                 buffer->shape, shape_text(arena, &shape));
    return (PlanTensor){written, buffer->type};
}

static BudgetPart buffer_part(Arena *arena, const PlanBuffer *buffer, Shape shape) {
    int64_t *last = &shape.sizes[shape.rank - 1];
    if (buffer->pads_rows)
        *last = next_multiple(*last, type_elements_in_block(buffer->type));
    for (uint32_t i = 0; i < MIN(shape.rank, 2) && is_cube_operand(buffer->space); i++)
        *(last - i) = next_multiple(*(last - i), FRACTAL_SIDE);
    int64_t bits = figure_multiply(shape_elements(&shape), figure_of(type_bits(buffer->type))).exact;
    int64_t bytes = next_multiple(bits, BLOCK_BYTES * 8) / 8;
    if (bytes > MAX_PART_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: the tensor is larger than the limit of %s", buffer->where,
                byte_size(arena, MAX_PART_BYTES));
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

static int compare_larger_first(const void *a, const void *b) {
    return COMPARE(((const BudgetPart *)b)->bytes, ((const BudgetPart *)a)->bytes);
}

static BudgetPart scratch_part(Arena *arena, const char *name, const BudgetCall *call, int64_t bytes) {
    return (BudgetPart){PART_SCRATCH, name, call_text(arena, &call->call),
                        .bytes = (int64_t)round_up((uint64_t)MIN(bytes, MAX_PART_BYTES), BLOCK_BYTES),
                        .copies = 1};
}

// Of the calls that share with `host`, which may be NONE.
static void place_scratch(Arena *arena, const Plan *plan, const Budget *budget, MemoryBudget *memory,
                          uint32_t host, int64_t offset) {
    LIST(BudgetPart) parts = {0};
    LIST_EACH (call, budget->calls) {
        const PlanCall *planned = &plan->calls.items[call - budget->calls.items];
        if (call->scratch->is_usable && planned->shares == host)
            LIST_ADD(
                arena, parts,
                scratch_part(arena, say(arena, "%s scratch", call->call.calculator->name), call,
                             planned->size == SIZE_USEFUL ? call->scratch->useful : call->scratch->least));
    }
    LIST_SORT(arena, parts, compare_larger_first);
    LIST_EACH (part, parts) {
        part->shares = host != NONE          ? plan->buffers.items[host].name
                       : part == parts.items ? NULL
                                             : parts.items[0].name;
        place(arena, memory, *part, offset);
    }
}

// TileLang keeps one for each type, as large as its largest sort needs.
static void place_sort_buffers(Arena *arena, const Budget *budget, MemoryBudget *memory) {
    const BudgetCall *largest[TYPE_COUNT] = {0};
    LIST_EACH (call, budget->calls) {
        const BudgetCall **kept = &largest[call->call.arguments[ARG_TYPE_SIZE].type];
        if (call->own_bytes > (*kept ? (*kept)->own_bytes : 0))
            *kept = call;
    }
    for (size_t i = 0; i < COUNT_OF(largest); i++)
        if (largest[i])
            place(
                arena, memory,
                scratch_part(arena, say(arena, "TileLang's sort buffer"), largest[i], largest[i]->own_bytes),
                memory->used);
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
            BudgetPart part = buffer_part(arena, buffer, budget->scope.tensors.items[i].written->shape);
            part.shares = i == host ? NULL : plan->buffers.items[host].name;
            place(arena, memory, part, offset);
        }
        place_scratch(arena, plan, budget, memory, host, offset);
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
        BudgetCall entry = {call_from_text(arena, where, call->words, &budget->scope)};
        entry.scratch = call->size == SIZE_TILELANG
                            ? tilelang_scratch(arena, &entry.call, &entry.own_bytes)
                            : scratch_calculate(arena, &entry.call, plan->chip->architecture);
        LIST_ADD(arena, budget->calls, entry);
    }
    LIST_EACH (call, budget->calls) {
        if (!budget->refused && !call->scratch->is_usable)
            budget->refused = call;
        if (!budget->faulty && call->scratch->is_faulty)
            budget->faulty = call;
        if (!budget->doubtful && (call->scratch->is_faulty || call->scratch->may_need_more))
            budget->doubtful = call;
    }
}

Budget *plan_budget(Arena *arena, const Plan *plan, const PlanVariable *changed, int64_t value) {
    Budget *budget = NEW(arena, Budget);
    budget->chip = plan->chip;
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
        if (space == SPACE_UB) {
            place_scratch(arena, plan, budget, &memory, NONE, memory.used);
            place_sort_buffers(arena, budget, &memory);
        }
        place_reserve(arena, plan, budget, &memory);
        LIST_ADD(arena, budget->memories, memory);
    }
    LIST_EACH (memory, budget->memories)
        if (!budget->overflowing && memory->used > memory->capacity)
            budget->overflowing = memory;
    return budget;
}
