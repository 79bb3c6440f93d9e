#include "fusion/fusion.h"

// As wide as the widest sub-kernel, at 1:1 or 1:2.
static void choose_cores(Fusion *fusion) {
    uint32_t *cores = fusion->cores, ratio = 1;
    LIST_EACH (kernel, fusion->scope.kernels) {
        ratio = MAX(ratio, kernel->per_block[CORE_VECTOR]);
        for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
            cores[kind] = MAX(cores[kind], kernel->blocks * kernel->per_block[kind]);
    }
    if (cores[CORE_CUBE] && cores[CORE_VECTOR]) {
        ratio = cores[CORE_VECTOR] > cores[CORE_CUBE] ? 2 : ratio;
        cores[CORE_CUBE] = MAX(cores[CORE_CUBE], (uint32_t)divide_up(cores[CORE_VECTOR], ratio));
        cores[CORE_VECTOR] = cores[CORE_CUBE] * ratio;
    }
    uint32_t cubes = options_compiled_number(fusion->options, COMPILED_CUBE_CORES),
             vectors = options_compiled_number(fusion->options, COMPILED_VECTOR_CORES);
    if (cubes || vectors) {
        cores[CORE_CUBE] = cubes;
        cores[CORE_VECTOR] = vectors;
    }
}

static Queues copy_of(Arena *arena, Queues queues) {
    Queues copy = {0};
    for (CoreKind queue = 0; queue < CORE_KIND_COUNT; queue++)
        LIST_EACH (task, queues.of[queue])
            LIST_ADD(arena, copy.of[queue], *task);
    return copy;
}

void fusion_model(Arena *arena, Fusion *fusion) {
    LIST_EACH (kernel, fusion->scope.kernels)
        if (kernel->time_origin == KERNEL_TIME_ASSUMED)
            kernel->microseconds = fusion->costs.microseconds[COST_UNKNOWN_KERNEL];
    choose_cores(fusion);
    uint32_t recorded = fusion->scope.kernels.items[0].copies;
    fusion->copies = recorded && fusion->keeps_dumped_queues
                         ? recorded
                         : options_number(fusion->options, CAPTURED_SPLIT, COMPILED_SPLIT);
    fusion->order = fusion_order(arena, fusion);
    fusion->queues =
        fusion->keeps_dumped_queues ? copy_of(arena, fusion->scope.dumped) : fusion_queues(arena, fusion);
    FusionCosts free_flushes = fusion->costs;
    free_flushes.microseconds[COST_FLUSH] = 0;
    Arena *scratch = arena_new(arena);
    fusion->cycles_without_flushes = fusion_schedule(scratch, fusion, free_flushes)->cycles;
    arena_free(scratch);
    fusion->fused = fusion_schedule(arena, fusion, fusion->costs);
    fusion->separate = separate_schedule(arena, fusion);
}
