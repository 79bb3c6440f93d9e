// Each pipe serves a first-in first-out queue. An item of length L issued at cycle t runs from t + 1 to
// t + 1 + L and retires a cycle later. Within a cycle all pipes retire, and then all issue.
#include "tasks/leaf_timing.h"

#include <string.h>

typedef struct {
    Indexes queue;
    size_t issued;
    bool is_busy;
} PipeState;

typedef struct {
    Arena *scratch;
    const TileFunction *function;
    LeafTiming *timing;
    TileUsers users;
    uint32_t *unretired; // for each tile, its writers
    uint32_t *missing;   // for each operation, the allocations and inputs that it waits for
    bool *queued;        // for each step
    PipeState pipes[TILE_PIPE_COUNT];
    int64_t now;
} Core;

static bool has_allocator(const Tile *tile) {
    return tile->memory <= MEMORY_L0C;
}

static bool takes_one_cycle(const char *opcode) {
    return strcmp(opcode, "RESHAPE") == 0 || strcmp(opcode, "VIEW") == 0 || strcmp(opcode, "ASSEMBLE") == 0 ||
           strstr(opcode, "CALL");
}

static LeafStep cost_op(const TileFunction *function, const TileOp *op, TileArch arch) {
    LeafStep step = {.pipe = tile_opcode_pipe(op->opcode), .cost.cycles = 1, .cause = NONE};
    step.is_unknown = step.pipe == TILE_PIPE_UNKNOWN;
    if (step.is_unknown || takes_one_cycle(op->opcode))
        return step;
    OperandSizes sizes = operand_sizes_new();
    LIST_EACH (operand, op->operands)
        operand_sizes_add(&sizes, function->tiles.items[*operand].shape);
    const TileType *type = op->operands.count ? function->tiles.items[op->operands.items[0]].type : NULL;
    TileCost cost = tile_cost(arch, op->opcode, type, sizes);
    step.is_unknown = cost.refusal || cost.cycles < 0;
    step.cost.quirks = cost.quirks;
    if (!step.is_unknown)
        step.cost = cost;
    return step;
}

static void enqueue(Core *core, uint32_t index, uint32_t cause) {
    if (core->queued[index])
        return;
    core->queued[index] = true;
    LeafStep *step = &core->timing->steps[index];
    step->cause = cause;
    step->reason = cause == NONE ? REASON_NONE : REASON_DEPENDENCY;
    LIST_ADD(core->scratch, core->pipes[step->pipe].queue, index);
}

// An operation with no producer and a global output, or none, does not even wait for its allocations.
static void admit(Core *core, uint32_t index) {
    const TileOp *op = &core->function->ops.items[index];
    bool has_producer = false, writes_global = op->input_count == op->operands.count;
    for (uint32_t i = 0; i < op->operands.count; i++) {
        uint32_t operand = op->operands.items[i];
        const Tile *tile = &core->function->tiles.items[operand];
        bool is_produced = i < op->input_count && core->unretired[operand];
        has_producer |= is_produced;
        writes_global |= i >= op->input_count && tile->memory == MEMORY_GLOBAL;
        core->missing[index] += is_produced + has_allocator(tile);
        if (has_allocator(tile))
            enqueue(core, (uint32_t)core->function->ops.count + operand, NONE);
    }
    if (!core->missing[index] || (!has_producer && writes_global))
        enqueue(core, index, NONE);
}

static void satisfy(Core *core, const Dag *users, uint32_t tile) {
    DAG_EACH (op, users, tile)
        core->missing[*op]--;
}

static void examine(Core *core, const Dag *users, uint32_t tile, uint32_t cause) {
    DAG_EACH (op, users, tile)
        if (!core->missing[*op])
            enqueue(core, *op, cause);
}

static void retire_allocation(Core *core, uint32_t step, uint32_t tile) {
    satisfy(core, &core->users.writers, tile);
    satisfy(core, &core->users.readers, tile);
    examine(core, &core->users.writers, tile, step);
    examine(core, &core->users.readers, tile, step);
}

static void retire_op(Core *core, uint32_t index) {
    const TileOp *op = &core->function->ops.items[index];
    core->timing->cycles = core->now;
    for (size_t i = op->input_count; i < op->operands.count; i++)
        if (--core->unretired[op->operands.items[i]] == 0)
            satisfy(core, &core->users.readers, op->operands.items[i]);
    for (size_t i = op->input_count; i < op->operands.count; i++) {
        uint32_t tile = op->operands.items[i];
        if (core->unretired[tile] == 0) {
            examine(core, &core->users.readers, tile, index);
            core->unretired[tile] = NONE; // it may be listed again
        }
    }
}

static LeafStep *last_issued(const Core *core, const PipeState *pipe) {
    return &core->timing->steps[pipe->queue.items[pipe->issued - 1]];
}

static void retire(Core *core, PipeState *pipe) {
    if (!pipe->is_busy || last_issued(core, pipe)->end + 1 > core->now)
        return;
    pipe->is_busy = false;
    uint32_t step = pipe->queue.items[pipe->issued - 1], ops = (uint32_t)core->function->ops.count;
    if (step < ops)
        retire_op(core, step);
    else
        retire_allocation(core, step, step - ops);
}

static void issue(Core *core, PipeState *pipe) {
    if (pipe->is_busy || pipe->issued == pipe->queue.count)
        return;
    LeafStep *step = &core->timing->steps[pipe->queue.items[pipe->issued]];
    int64_t ready = step->cause == NONE ? 0 : core->timing->steps[step->cause].end + 1;
    if (ready < core->now) {
        step->cause = pipe->queue.items[pipe->issued - 1];
        step->reason = REASON_IN_ORDER;
    }
    step->ran = pipe->is_busy = true;
    step->start = core->now + 1;
    step->end = step->start + step->cost.cycles;
    pipe->issued++;
}

static void run(Core *core) {
    PipeState *end = core->pipes + TILE_PIPE_COUNT;
    while (core->now != INT64_MAX) {
        for (PipeState *pipe = core->pipes; pipe < end; pipe++)
            retire(core, pipe);
        int64_t next = INT64_MAX;
        for (PipeState *pipe = core->pipes; pipe < end; pipe++) {
            issue(core, pipe);
            if (pipe->is_busy)
                next = MIN(next, last_issued(core, pipe)->end + 1);
        }
        core->now = next;
    }
}

LeafTiming *leaf_time(Arena *arena, const TileFunction *function, TileArch arch) {
    size_t ops = function->ops.count, tiles = function->tiles.count;
    LeafTiming *timing = NEW(arena, LeafTiming);
    *timing = (LeafTiming){.function = function, .steps = NEW_ARRAY(arena, LeafStep, ops + tiles)};
    for (size_t i = 0; i < ops; i++)
        timing->steps[i] = cost_op(function, &function->ops.items[i], arch);
    for (size_t i = 0; i < tiles; i++)
        timing->steps[ops + i] =
            (LeafStep){.pipe = (TilePipe)function->tiles.items[i].memory, .cost.cycles = 1};
    Arena *scratch = arena_new(arena);
    Core core = {.scratch = scratch,
                 .function = function,
                 .timing = timing,
                 .users = tile_users(scratch, function),
                 .unretired = NEW_ARRAY(scratch, uint32_t, tiles),
                 .missing = NEW_ARRAY(scratch, uint32_t, ops),
                 .queued = NEW_ARRAY(scratch, bool, ops + tiles)};
    for (uint32_t tile = 0; tile < tiles; tile++)
        core.unretired[tile] = dag_out_degree(&core.users.writers, tile);
    for (uint32_t i = 0; i < ops; i++)
        admit(&core, i);
    run(&core);
    arena_free(scratch);
    for (const LeafStep *step = timing->steps; step < timing->steps + ops; step++) {
        timing->uses_cube |= step->pipe == TILE_PIPE_CUBE;
        timing->unknown_ops += step->is_unknown;
        timing->stuck_ops += !step->ran;
        timing->quirks |= step->cost.quirks;
    }
    return timing;
}
