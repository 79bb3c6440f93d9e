// Builds the cube and vector queues. For each sub-kernel a queue has: waits for the other queue; a flush, the
// call and a flush; the next one's preload; a barrier among its own cores; a signal to the other queue.
#include "fusion/fusion.h"

enum { CUBE_CACHE_UNITS = 16, VECTOR_CACHE_UNITS = 8, ENTRY_PRELOAD_UNITS = 8 };

typedef enum { MAX_PRELOAD, PRELOAD_BY_SIZE, PRELOAD_NONE } PreloadMode;

typedef struct {
    uint32_t kernel;
    uint32_t next[CORE_KIND_COUNT];      // the following step of each queue, or NONE
    uint32_t waits_for[CORE_KIND_COUNT]; // the step whose signal the queue waits for, or NONE
    bool signals[CORE_KIND_COUNT];
    bool has_full_barrier;
} Step;

typedef struct {
    Arena *arena;
    const Fusion *fusion;
    Step *steps;
    uint32_t count;
    uint32_t *step_of; // by sub-kernel
    uint32_t first[CORE_KIND_COUNT];
    Map awaited_in_memory; // event numbers that no signal can stand for
    Map received;
    Names symbols;
    bool *listed[FLUSH_LIST_COUNT]; // by symbol
    Queues queues;
} Builder;

static const SubKernel *kernel_at(const Builder *builder, uint32_t step) {
    return &builder->fusion->scope.kernels.items[builder->steps[step].kernel];
}

static void make_steps(Builder *builder) {
    builder->first[CORE_CUBE] = builder->first[CORE_VECTOR] = NONE;
    for (uint32_t i = builder->count; i-- > 0;) {
        Step *step = &builder->steps[i];
        step->kernel = builder->fusion->order.items[i];
        builder->step_of[step->kernel] = i;
        for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
            step->next[kind] = builder->first[kind];
            step->waits_for[kind] = NONE;
            if (kernel_at(builder, i)->per_block[kind])
                builder->first[kind] = i;
        }
    }
}

static bool is_forward(const Builder *builder, const KernelNeed *need, uint32_t step) {
    return need->kernel != NONE && builder->step_of[need->kernel] < step;
}

// A wait for a later signal implies all earlier ones, so only the latest is kept. `passed` is, for each
// queue, one more than the last of the other's steps that it knows to have ended.
static void plan_signals(Builder *builder, uint32_t index, uint32_t *passed) {
    const SubKernel *kernel = kernel_at(builder, index);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        uint32_t latest = 0;
        LIST_EACH (need, kernel->needs)
            if (is_forward(builder, need, index) &&
                builder->fusion->scope.kernels.items[need->kernel].per_block[other_kind(kind)])
                latest = MAX(latest, builder->step_of[need->kernel] + 1);
        if (!kernel->per_block[kind] || latest <= passed[kind])
            continue;
        passed[kind] = latest;
        builder->steps[index].waits_for[kind] = latest - 1;
        builder->steps[latest - 1].signals[other_kind(kind)] = true;
    }
}

static bool is_needed_by_next(const Builder *builder, uint32_t index) {
    LIST_EACH (need, kernel_at(builder, index + 1)->needs)
        if (need->kernel == builder->steps[index].kernel)
            return true;
    return false;
}

static void plan_synchronisation(Builder *builder) {
    bool syncs_all = options_number(builder->fusion->options, CAPTURED_SYNC_ALL, COMPILED_SYNC_ALL);
    uint32_t passed[CORE_KIND_COUNT] = {0};
    for (uint32_t i = 0; i < builder->count; i++) {
        plan_signals(builder, i, passed);
        LIST_EACH (need, kernel_at(builder, i)->needs)
            if (need->by_event)
                map_put(builder->arena,
                        is_forward(builder, need, i) ? &builder->received : &builder->awaited_in_memory,
                        need->event, 0);
        builder->steps[i].has_full_barrier =
            i + 1 < builder->count &&
            (syncs_all || (is_mixed(kernel_at(builder, i)) && is_mixed(kernel_at(builder, i + 1)) &&
                           is_needed_by_next(builder, i)));
        if (builder->steps[i].has_full_barrier)
            passed[CORE_CUBE] = passed[CORE_VECTOR] = i + 1;
    }
}

static void add(Builder *builder, CoreKind queue, TaskKind kind, uint32_t step, uint64_t value) {
    LIST_ADD(builder->arena, builder->queues.of[queue],
             (QueueTask){kind, builder->steps[step].kernel, value, NONE});
}

static PreloadMode preload_mode(const Builder *builder) {
    return options_number(builder->fusion->options, CAPTURED_PRELOAD, COMPILED_PRELOAD);
}

static void add_preload(Builder *builder, CoreKind queue, uint32_t step) {
    if (step == NONE)
        return;
    PreloadMode mode = preload_mode(builder);
    uint64_t bytes = kernel_at(builder, step)->code_bytes[queue];
    uint64_t units = bytes ? divide_up(bytes, PRELOAD_UNIT_BYTES) : UNKNOWN_UNITS;
    uint64_t most = queue == CORE_CUBE ? CUBE_CACHE_UNITS : VECTOR_CACHE_UNITS;
    if (builder->fusion->options->captured) // with no code to fetch, the task stays and fetches the arguments
        add(builder, queue, TASK_PRELOAD, step,
            mode == PRELOAD_NONE  ? 0
            : mode == MAX_PRELOAD ? most
            : bytes               ? MIN(units, most)
                                  : units);
    else if (mode == PRELOAD_BY_SIZE)
        add(builder, queue, TASK_PRELOAD, step, units);
    else if (mode == MAX_PRELOAD && step == builder->first[queue])
        add(builder, queue, TASK_PRELOAD, step, ENTRY_PRELOAD_UNITS);
}

// Once for each symbol, however often it is called: that is the work which options_add_warnings has limited.
static void match_lists(Builder *builder) {
    Arena *arena = builder->arena;
    const FusionOptions *options = builder->fusion->options;
    LIST_EACH (kernel, builder->fusion->scope.kernels)
        names_add(arena, &builder->symbols, kernel->name);
    Strings symbols = builder->symbols.list;
    for (FlushList list = 0; list < FLUSH_LIST_COUNT; list++) {
        bool *listed = builder->listed[list] = NEW_ARRAY(arena, bool, symbols.count);
        Strings entries = options_flush_list(arena, options, list);
        LIST_EACH (entry, entries)
            for (size_t i = 0; i < symbols.count; i++)
                listed[i] = listed[i] || options_entry_matches(arena, options, *entry, symbols.items[i]);
    }
}

static bool is_listed(const Builder *builder, FlushList list, const SubKernel *kernel) {
    return builder->listed[list][names_find(&builder->symbols, kernel->name)];
}

typedef struct {
    bool before, after;
} Flushes;

static Flushes flushes_of(const Builder *builder, const SubKernel *kernel) {
    const FusionOptions *options = builder->fusion->options;
    bool before = is_listed(builder, FLUSH_BEFORE, kernel), after = is_listed(builder, FLUSH_AFTER, kernel);
    bool is_disabled = is_listed(builder, FLUSH_DISABLE, kernel);
    if (options->captured)
        return (Flushes){before, after || !is_disabled};
    return (Flushes){!is_disabled && (before || kernel->flushes_before),
                     (!is_disabled && (after || kernel->flushes_after)) ||
                         options_compiled_number(options, COMPILED_FLUSH_ALL)};
}

static void add_call(Builder *builder, CoreKind queue, uint32_t index, Flushes flushes) {
    const Step *step = &builder->steps[index];
    bool is_captured = builder->fusion->options->captured;
    if (step->waits_for[queue] != NONE)
        add(builder, queue, TASK_WAIT, step->waits_for[queue], 0);
    LIST_EACH (need, kernel_at(builder, index)->needs)
        if (!is_forward(builder, need, index))
            add(builder, queue, TASK_AWAIT, index, need->event);
    if (!is_captured)
        add_preload(builder, queue, step->next[queue]);
    if (flushes.before)
        add(builder, queue, TASK_FLUSH_BEFORE, index, 0);
    add(builder, queue, TASK_KERNEL, index, 0);
    if (flushes.after)
        add(builder, queue, TASK_FLUSH_AFTER, index, 0);
    if (is_captured)
        add_preload(builder, queue, step->next[queue]);
}

static void add_ending(Builder *builder, CoreKind queue, uint32_t index) {
    const Step *step = &builder->steps[index];
    const SubKernel *kernel = kernel_at(builder, index);
    bool runs_here = kernel->per_block[queue];
    if (step->has_full_barrier && builder->first[queue] != NONE)
        add(builder, queue, TASK_FULL_BARRIER, index, 0);
    else if (runs_here && (step->next[queue] != NONE || step->signals[queue] || kernel->sends.count))
        add(builder, queue, TASK_BARRIER, index, 0);
    if (step->signals[queue])
        add(builder, queue, TASK_SIGNAL, index, 0);
    LIST_EACH (event, kernel->sends) {
        bool is_in_memory = map_get(&builder->received, *event) == NONE ||
                            map_get(&builder->awaited_in_memory, *event) != NONE;
        if (is_in_memory && runs_here && (queue == CORE_VECTOR || !is_mixed(kernel)))
            add(builder, queue, TASK_NOTIFY, index, *event);
    }
}

Queues fusion_queues(Arena *arena, const Fusion *fusion) {
    uint32_t count = (uint32_t)fusion->order.count;
    Builder builder = {arena, fusion, NEW_ARRAY(arena, Step, count), count,
                       NEW_ARRAY(arena, uint32_t, count)};
    match_lists(&builder);
    make_steps(&builder);
    plan_synchronisation(&builder);
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        add_preload(&builder, queue, builder.first[queue]);
    for (uint32_t i = 0; i < count; i++) {
        Flushes flushes = flushes_of(&builder, kernel_at(&builder, i));
        for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++) {
            if (kernel_at(&builder, i)->per_block[queue])
                add_call(&builder, queue, i, flushes);
            add_ending(&builder, queue, i);
        }
    }
    return builder.queues;
}
