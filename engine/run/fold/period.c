// A period repeats if it ends as it began, but for values that have moved by the strides that it assumed. By
// induction it then runs the same way for every trip in the range of its term.
#include "run/fold/folder.h"

#include <string.h>

enum { FEWEST_SAVED_INSTRUCTIONS = 600 };

static uint64_t memory_digest_of(Core *core) {
    if (core->state == CORE_STOPPED)
        return 0;
    uint64_t digest = hash_mix(memory_digest(&core->ub, 0, UINT64_MAX), 1);
    return hash_mix(hash_mix(digest, memory_digest(&core->l1, 0, UINT64_MAX)),
                    memory_digest(&core->other_stacks, 0, UINT64_MAX));
}

void period_begin(Folder *folder, const Proof *proof, PeriodStart *start) {
    for (uint32_t i = 0; i < shadow_core_count(proof->shadow); i++) {
        start->cores[i] = folder->cores[i];
        start->memory_digests[i] = memory_digest_of(&folder->cores[i]);
        for (const Proof *outer = folder->proofs; outer < proof; outer++)
            if (outer->shadow)
                memcpy(start->in_others[outer - folder->proofs][i], outer->shadow->of_core[i].x,
                       sizeof start->in_others[0][0]);
    }
}

#define SAME(member) (memcmp(&then->member, &now->member, sizeof now->member) == 0)

static bool has_same_settings(const Core *then, const Core *now) {
    return SAME(code_index) && SAME(state) && SAME(flag) && SAME(flag_taint) && SAME(special) &&
           SAME(special_taints) && SAME(loop_depth) && SAME(vector_addresses) && SAME(vector_address_marks) &&
           SAME(compare_mask_marks) && SAME(compare_mask) && SAME(parameter_marks) && SAME(parameter_words) &&
           SAME(parameters.words) && SAME(dropped_cache) && SAME(trace.first_after_assumed) &&
           SAME(trace.first_after_data) && SAME(trace.handovers.count) && now->state != CORE_POLLING;
}

static bool has_same_taint(const Core *then, const Core *now, unsigned index) {
    return (then->tainted >> index & 1) == (now->tainted >> index & 1) &&
           (!(now->tainted >> index & 1) || SAME(taints[index]));
}

#undef SAME

static bool registers_repeat(const DeltaShadow *shadow, uint32_t index, const Core *then) {
    const Core *now = &shadow->cores[index];
    const CoreShadow *own = &shadow->of_core[index];
    for (uint32_t carried = own->carried; carried; carried &= carried - 1) {
        unsigned r = (unsigned)__builtin_ctz(carried);
        uint64_t stride = then->x[r] - shadow->earlier[index].x[r];
        if (now->x[r] - then->x[r] != stride ||
            !is_same_delta(own->x[r], (Delta){(int64_t)stride, TERM_TRIP}) || !has_same_taint(then, now, r))
            return false;
    }
    return true;
}

static bool hardware_loops_repeat(DeltaShadow *shadow, uint32_t index, const Core *then) {
    const Core *now = &shadow->cores[index];
    for (unsigned i = 0; i < now->loop_depth; i++) {
        uint64_t left = now->loops[i].iterations_left, step = then->loops[i].iterations_left - left;
        if (now->loops[i].body != then->loops[i].body ||
            (step && (i >= shadow->of_core[index].least_loop_depth || (int64_t)step < 0)))
            return false;
        keep_within(&shadow->terms, (Delta){-(int64_t)step, TERM_TRIP}, left - 1, 0);
    }
    return true;
}

static uint64_t carried_now(const DeltaShadow *shadow, const Carried *carried) {
    return load_little_endian(shadow->cores[carried->core].stack->bytes + carried->offset, carried->size);
}

static Delta carried_delta(DeltaShadow *shadow, Carried carried) {
    Core *core = &shadow->cores[carried.core];
    return cells_load(shadow, core, core->stack_address + carried.offset, carried.size,
                      carried_now(shadow, &carried));
}

// A look at bytes that were written in part adds the rest to the list.
static bool stack_repeats(DeltaShadow *shadow) {
    for (size_t i = 0; i < shadow->carried.count; i++) {
        Carried carried = shadow->carried.items[i];
        if (carried_now(shadow, &carried) != carried.value + (uint64_t)carried.stride ||
            !is_same_delta(carried_delta(shadow, carried), (Delta){carried.stride, TERM_TRIP}) ||
            stack_taint_hash(&shadow->cores[carried.core], carried.offset, carried.size) !=
                carried.taint_hash)
            return false;
    }
    return true;
}

// Sets less waits within the core, as a sum of hashes.
static uint64_t flag_imbalance(const Core *core, size_t first, bool *is_supported) {
    const Run *run = core->machine->run;
    const Trace *trace = &core->trace;
    uint64_t sum = 0;
    for (size_t position = first; position < trace->ops.count; position++) {
        const Op *op = &run->ops.items[trace->ops.items[position]];
        const Instruction *instruction = run_instruction(run, op);
        if (!operation_has(instruction->operation, IS_NUMBERED))
            continue;
        SyncOp sync = sync_decode(instruction, op);
        bool is_flag = sync.operation == OP_SET_FLAG || sync.operation == OP_WAIT_FLAG;
        if (!is_flag && sync.operation != OP_GET_BUFFER && sync.operation != OP_RELEASE_BUFFER) {
            *is_supported &= sync.operation == OP_SET_CROSS_CORE || sync.operation == OP_WAIT_CROSS_CORE;
            continue;
        }
        uint64_t key = is_flag ? 1U << 24 | instruction->type << 16 | instruction->variant << 8 : 0;
        uint64_t hash = hash_mix(hash_mix(1, key | sync.number), 1);
        sum += sync.operation == OP_SET_FLAG || sync.operation == OP_RELEASE_BUFFER ? hash : 0 - hash;
    }
    return sum;
}

typedef struct {
    uint32_t sets[2][CROSS_CORE_FLAGS]; // for its own kind, and for the other
    uint32_t waits[CROSS_CORE_FLAGS];
} Signals;

static Signals signals_since(const Core *core, size_t first) {
    const Run *run = core->machine->run;
    Signals signals = {0};
    for (size_t position = first; position < core->trace.ops.count; position++) {
        SyncOp sync = run_sync(run, &run->ops.items[core->trace.ops.items[position]]);
        if (sync.operation == OP_SET_CROSS_CORE)
            signals.sets[sync.mode != CROSS_OWN_KIND][sync.number]++;
        else if (sync.operation == OP_WAIT_CROSS_CORE)
            signals.waits[sync.number]++;
    }
    return signals;
}

// Cores of one kind must signal alike, and wait as often as they are released.
static bool signals_balance(const DeltaShadow *shadow, const PeriodStart *start) {
    Signals of_kind[CORE_KIND_COUNT] = {0};
    bool is_balanced = true;
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++) {
        const Core *core = &shadow->cores[i];
        Signals signals = signals_since(core, start->cores[i].trace.ops.count);
        is_balanced &=
            core->trace.sub_block == 0 || memcmp(&signals, &of_kind[core->trace.kind], sizeof signals) == 0;
        of_kind[core->trace.kind] = signals;
    }
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        for (unsigned flag = 0; flag < CROSS_CORE_FLAGS; flag++)
            is_balanced &=
                of_kind[kind].waits[flag] == of_kind[kind].sets[0][flag] + of_kind[!kind].sets[1][flag];
    return is_balanced;
}

static bool has_run(const Core *then, const Core *now) {
    return now->trace.instructions != then->trace.instructions;
}

static bool repeats(DeltaShadow *shadow, const PeriodStart *start) {
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++) {
        const Core *then = &start->cores[i];
        Core *now = &shadow->cores[i];
        bool is_supported = true;
        if (!has_same_settings(then, now) && (has_run(then, now) || then->state != now->state))
            return false;
        if (has_run(then, now) &&
            (!registers_repeat(shadow, i, then) || !hardware_loops_repeat(shadow, i, then) ||
             flag_imbalance(now, then->trace.ops.count, &is_supported) || !is_supported ||
             memory_digest_of(now) != start->memory_digests[i]))
            return false;
    }
    return stack_repeats(shadow) && signals_balance(shadow, start) && !shadow->terms.has_failed;
}

// An outer proof survives the jump if the period leaves its deltas as it found them.
static bool keeps_deltas(DeltaShadow *outer, unsigned slot, const DeltaShadow *shadow,
                         const PeriodStart *start) {
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++)
        for (unsigned r = 0; r < REGISTER_COUNT; r++)
            if (shadow->of_core[i].carried >> r & 1 &&
                !is_same_delta(outer->of_core[i].x[r], start->in_others[slot][i][r]))
                return false;
    LIST_EACH (carried, shadow->carried)
        if (!is_same_delta(carried_delta(outer, *carried), carried->in_others[slot]))
            return false;
    return true;
}

static void move_stack(Folder *folder, const Proof *proof, uint64_t skipped) {
    LIST_EACH (carried, proof->shadow->carried) {
        Core *core = &folder->cores[carried->core];
        uint64_t value = carried->value + (uint64_t)carried->stride * (skipped + 1);
        if (!carried->stride)
            continue;
        store_little_endian(core->stack->bytes + carried->offset, value, carried->size);
        for (const Proof *outer = folder->proofs; outer < proof; outer++) {
            Moving moving = {value, carried->in_others[outer - folder->proofs]};
            if (outer->shadow && moving.delta.scale && (carried->size & (carried->size - 1)))
                outer->shadow->terms.has_failed = true;
            else if (outer->shadow && moving.delta.scale)
                cells_store(outer->shadow, core, core->stack_address + carried->offset, carried->size,
                            moving);
        }
    }
}

static void move_core(Core *core, const CoreShadow *own, const Core *then, Repeat repeat) {
    Machine *machine = core->machine;
    Trace *trace = &core->trace;
    uint64_t skipped = repeat.trips - 1;
    repeat.first = (uint32_t)then->trace.ops.count, repeat.end = (uint32_t)trace->ops.count;
    repeat.path_first = (uint32_t)then->trace.path.count, repeat.path_end = (uint32_t)trace->path.count;
    repeat.first_instruction = then->trace.kept_instructions,
    repeat.end_instruction = trace->kept_instructions;
    repeat.instructions = trace->instructions - then->trace.instructions;
    repeat.strides =
        own->ops.count ? arena_copy(machine->arena, own->ops.items, own->ops.count * sizeof(OpDeltas)) : NULL;
    LIST_ADD(machine->arena, trace->repeats, repeat);
    machine->trace_bytes += sizeof repeat + own->ops.count * sizeof(OpDeltas);
    trace->instructions += repeat.instructions * skipped;
    trace->stored_hash += (trace->stored_hash - then->trace.stored_hash) * skipped;
    for (unsigned r = 0; r < REGISTER_COUNT; r++)
        core->x[r] += own->carried >> r & 1 ? (uint64_t)own->x[r].scale * skipped : 0;
    for (unsigned i = 0; i < core->loop_depth; i++)
        core->loops[i].iterations_left -=
            (then->loops[i].iterations_left - core->loops[i].iterations_left) * skipped;
}

static void jump(Folder *folder, Proof *proof, const PeriodStart *start, uint32_t trips) {
    DeltaShadow *shadow = proof->shadow;
    Repeat repeat = {.trips = trips, .serial = (uint32_t)proof->serial};
    for (Proof *outer = folder->proofs; outer < proof; outer++) {
        unsigned slot = (unsigned)(outer - folder->proofs);
        if (!outer->shadow)
            continue;
        proof->spoilt |= (uint32_t)!keeps_deltas(outer->shadow, slot, shadow, start) << slot;
        outer->instances = MAX(outer->instances, proof->instances * trips);
        LIST_EACH (executions, shadow->added.executions)
            shadow_count(outer->shadow, executions->code_index, executions->count * (trips - 1));
    }
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++)
        repeat.cores += has_run(&start->cores[i], &folder->cores[i]);
    for (uint32_t i = 0; i < shadow_core_count(shadow); i++)
        if (has_run(&start->cores[i], &folder->cores[i]))
            move_core(&folder->cores[i], &shadow->of_core[i], &start->cores[i], repeat);
    move_stack(folder, proof, trips - 1);
    totals_add_counts(folder->machine->run, &shadow->added, trips - 1);
    totals_add_work(folder->machine->run, &shadow->added, trips - 1);
}

bool period_fold(Folder *folder, Proof *proof, const PeriodStart *start) {
    DeltaShadow *shadow = proof->shadow;
    if (proof->unsettled || !repeats(shadow, start))
        return false;
    shadow_close_totals(shadow);
    // The last trip in the range is left to run.
    const int64_t first[] = {0, 0}, last[] = {shadow->terms.list.items[TERM_TRIP].high, 0};
    uint64_t trips = (uint64_t)last[TERM_TRIP];
    if (trips > fold_instructions_left(folder->machine) / shadow->added.instructions)
        return false; // it is endless, or as good as that
    trips = MIN(trips, UINT32_MAX / proof->instances);
    if (trips < FEWEST_TRIPS ||
        (folder->machine->folding.mode != FOLD_ALWAYS &&
         (trips - 1) * shadow->added.instructions < FEWEST_SAVED_INSTRUCTIONS) ||
        !reaches_repeat(shadow, first, last))
        return false;
    reaches_blur(shadow, first, last);
    jump(folder, proof, start, (uint32_t)trips);
    return true;
}
