// The start and end of one core's part in a block.
#include "run/core.h"
#include "trace/repeats.h"

#include <string.h>

enum { ON_CHIP_LINES = 1 << 15 };

static void reset(Core *core, Machine *machine) {
    struct Stack *stack = core->stack;
    size_t lowest = core->stack_lowest_written;
    if (stack) {
        memset(stack->bytes + lowest, 0, STACK_BYTES - lowest);
        memset(stack->taints + lowest, 0, (STACK_BYTES - lowest) * sizeof(Taint));
    } else {
        stack = NEW(machine->scratch, struct Stack);
    }
    arena_free(core->arena);
    *core = (Core){.machine = machine, .stack = stack, .stack_lowest_written = STACK_BYTES};
    core->arena = arena_new(machine->scratch);
    core->ub = core->l1 = core->other_stacks = memory_new(core->arena, ON_CHIP_LINES);
    for (unsigned i = 0; i < POLL_HISTORY; i++)
        core->polls[i].op = NONE;
}

void core_start(Core *core, Machine *machine, Trace trace, uint32_t core_id) {
    Run *run = machine->run;
    CoreValues *kept = core->values;
    reset(core, machine);
    core->index = (uint32_t)run->traces.count;
    trace.alike = core->index;
    trace.first_after_assumed = trace.first_after_data = NONE;
    LIST_ADD(machine->arena, run->traces, trace);
    core->trace = trace;
    core->code_index = trace.entry;
    core->stack_address = STACKS + (uint64_t)core_id * STACK_BYTES;

    core->special[SPECIAL_BLOCK_ID] = trace.block;
    core->special[SPECIAL_BLOCK_DIM] = machine->launch->blocks;
    core->special_taints[SPECIAL_BLOCK_DIM] =
        machine->launch->blocks_assumed && !machine->ignores_assumed ? MARK_ASSUMED : 0;
    core->special[SPECIAL_SUB_BLOCK_ID] = trace.sub_block;
    core->special[SPECIAL_SUB_BLOCK_DIM] = run->cores_per_block[trace.kind];
    core->special[SPECIAL_CORE_ID] = core_id;
    core->special[SPECIAL_PARA_BASE] = launch_area_address(ARGUMENT_BLOCK);
    core->special[SPECIAL_MASK_LOW] = core->special[SPECIAL_MASK_HIGH] = UINT64_MAX;
    core->special_taints[SPECIAL_VECTOR_COUNT] = core->special_taints[SPECIAL_VECTOR_SUM] = MARK_DATA;
    core->special_taints[SPECIAL_SYSTEM_COUNTER] = MARK_DATA;
    if (machine->values)
        effects_start_core(core, kept);
    if (run->is_call) {
        core->x[0] = launch_area_address(ARGUMENT_BLOCK);
        core->x[STACK_POINTER] = core->stack_address + STACK_BYTES - PAGE_BYTES;
        core->x[LINK_REGISTER] = RETURN_TO_CALLER;
    }
}

static uint8_t changed_settings(const Core *core) {
    bool is_masked = (core->special[SPECIAL_MASK_LOW] & core->special[SPECIAL_MASK_HIGH]) != UINT64_MAX;
    return (core_modes(core) & MODE_COUNT ? LEFT_COUNT_MODE : 0) | (is_masked ? LEFT_MASK : 0) |
           (core_modes(core) & MODE_ATOMIC ? LEFT_ATOMIC : 0);
}

void core_stop(Core *core, Outcome outcome, uint8_t marks, const char *cause) {
    Trace *trace = &core->trace;
    core->state = CORE_STOPPED;
    core->stop_cause = cause;
    core->stop_marks = marks | (trace->first_after_assumed != NONE ? MARK_ASSUMED : 0) |
                       (trace->first_after_data != NONE ? MARK_DATA : 0);
    trace->outcome = outcome;
    trace->left_changed = outcome == OUTCOME_ENDS ? changed_settings(core) : 0;
    trace->last_index = core->code_index;
}

// Most traces are as long as the last, and a list that grows by steps is copied each time.
static size_t likely_need(size_t needed, size_t stretch, size_t last_needed) {
    const size_t least_share = 4, most_foreseen = 2 * MEBIBYTE;
    bool is_on_its_way = needed >= last_needed / least_share && last_needed <= most_foreseen;
    return (is_on_its_way ? MAX(needed, last_needed) : needed) + stretch;
}

void core_make_room(Core *core, uint32_t instructions) {
    Machine *machine = core->machine;
    Trace *trace = &core->trace;
    uint32_t ended = machine->last_ended[trace->kind];
    const Trace *last = ended ? &machine->run->traces.items[ended - 1] : trace;
    size_t ops = likely_need(trace->ops.count, instructions, last->ops.count);
    size_t path = likely_need(trace->path.count, (size_t)instructions * PATH_NUMBER_BYTES, last->path.count);
    LIST_RESERVE(machine->arena, trace->ops, ops);
    LIST_RESERVE(machine->arena, trace->path, path);
}

static bool same_repeats(const Trace *a, const Trace *b) {
    bool is_same = a->repeats.count == b->repeats.count;
    for (size_t i = 0; is_same && i < a->repeats.count; i++) {
        const Repeat *left = &a->repeats.items[i], *right = &b->repeats.items[i];
        is_same = left->first_instruction == right->first_instruction &&
                  left->end_instruction == right->end_instruction && left->trips == right->trips;
    }
    return is_same;
}

static bool same_path(const Trace *a, const Trace *b) {
    return a->entry == b->entry && same_repeats(a, b) && a->instructions == b->instructions &&
           a->ops.count == b->ops.count && a->path.count == b->path.count &&
           (!a->path.count || memcmp(a->path.items, b->path.items, a->path.count) == 0);
}

// Four chains of multiplications take no longer than one.
enum { HASH_LANES = 4 };

static uint64_t hash_of_trace(const Trace *trace, const OpFacts *facts) {
    uint64_t lanes[HASH_LANES] = {trace->kind, trace->first_after_assumed, trace->first_after_data,
                                  trace->instructions},
             word;
    const uint8_t *path = trace->path.items;
    size_t op = 0, path_left = trace->path.count;
    while (op + HASH_LANES <= trace->ops.count)
        for (unsigned lane = 0; lane < HASH_LANES; lane++)
            lanes[lane] = hash_mix(lanes[lane] + 1, facts[trace->ops.items[op++]].local_hash);
    for (; path_left >= sizeof lanes; path_left -= sizeof lanes) {
        for (unsigned lane = 0; lane < HASH_LANES; lane++, path += sizeof word) {
            memcpy(&word, path, sizeof word);
            lanes[lane] = hash_mix(lanes[lane] + 1, word);
        }
    }
    uint64_t hash = hash_mix(hash_bytes(lanes, sizeof lanes), hash_bytes(path, path_left));
    for (; op < trace->ops.count; op++)
        hash = hash_mix(hash, facts[trace->ops.items[op]].local_hash);
    return hash;
}

// Traces that are alike share one path.
static void share_or_trim_path(Core *core) {
    Machine *machine = core->machine;
    Trace *trace = &core->trace;
    uint64_t hash = hash_of_trace(trace, machine->facts.items);
    uint32_t earlier = map_get(&machine->traces_by_hash, hash);
    bool shares = earlier != NONE && same_path(trace, &machine->run->traces.items[earlier]);
    trace->path.items =
        arena_resize(machine->arena, trace->path.items, trace->path.capacity, shares ? 0 : trace->path.count);
    trace->path.capacity = trace->path.count;
    if (shares) {
        trace->path.items = machine->run->traces.items[earlier].path.items;
        trace->alike = earlier;
        machine->trace_bytes -= trace->path.count;
    } else {
        map_put(machine->scratch, &machine->traces_by_hash, hash, core->index);
    }
}

void core_hand_in_trace(Core *core) {
    Machine *machine = core->machine;
    Run *run = machine->run;
    Trace *trace = &core->trace;
    for (uint32_t position = 0; position < trace->ops.count; position++)
        if (machine->facts.items[trace->ops.items[position]].is_global)
            LIST_ADD(machine->arena, trace->global_positions, position);
    trace_settle_repeats(machine->arena, trace);
    trace->workload = hash_mix(trace->kind, trace->instructions);
    for (uint32_t position = 0; position < trace->ops.count; position++)
        trace->workload +=
            machine->facts.items[trace->ops.items[position]].local_hash * position_instances(trace, position);
    share_or_trim_path(core);
    if (trace->ops.capacity * sizeof(uint32_t) > PAGE_BYTES) {
        trace->ops.items =
            arena_resize(machine->arena, trace->ops.items, trace->ops.capacity * sizeof(uint32_t),
                         trace->ops.count * sizeof(uint32_t));
        trace->ops.capacity = trace->ops.count;
    }
    run->traces.items[core->index] = *trace;
    machine->last_ended[trace->kind] = core->index + 1;
    if (run->outcome == OUTCOME_ENDS && trace->outcome != OUTCOME_ENDS) {
        run->outcome = trace->outcome;
        run->stop_cause = core->stop_cause;
        run->stop_marks = core->stop_marks;
        run->stop_trace = core->index;
    }
}
