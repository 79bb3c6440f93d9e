#include "explain/roofline.h"

#include "chip/units.h"
#include "trace/decoded_op.h"

// At its peak a pipe does a repeat or a step each cycle, and no step is part empty.
typedef struct {
    double operations, peak_operations, peak_cycles;
} Effort;

static void add_op(const Run *run, const Constants *constants, const Op *op, double times, Effort efforts[]) {
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    if (decoded.kind == DECODED_MATMUL) {
        const MatmulOp *matmul = &decoded.matmul;
        Effort *cube = &efforts[CORE_CUBE];
        cube->operations += times * matmul->m * matmul->k * matmul->n;
        cube->peak_operations +=
            times * (double)(round_up(matmul->m, FRACTAL_SIDE) * round_up(matmul->n, FRACTAL_SIDE)) *
            matmul->k;
        cube->peak_cycles += times * matmul->steps * (matmul->is_full_f32 ? constants->mmad_f32_step : 1);
    } else if (decoded.kind == DECODED_VECTOR) {
        Effort *vector = &efforts[CORE_VECTOR];
        vector->operations += times * decoded.vector.repeats * decoded.vector.lanes.per_repeat;
        vector->peak_operations = vector->operations;
        vector->peak_cycles += times * decoded.vector.repeats;
    }
}

static void sum_efforts(Arena *arena, const Run *run, const Constants *constants, Effort efforts[]) {
    Arena *scratch = arena_new(arena);
    const double *times = run_op_times(scratch, run);
    for (size_t i = 0; i < run->ops.count; i++)
        if (times[i] > 0)
            add_op(run, constants, &run->ops.items[i], times[i], efforts);
    arena_free(scratch);
}

Rooflines rooflines(Arena *arena, const Run *run, const Constants *constants, double cycles) {
    Rooflines lines = {0};
    double bytes = (double)(run->work.gm_read_bytes + run->work.gm_write_bytes);
    if (bytes == 0 || cycles <= 0)
        return lines;
    Effort efforts[CORE_KIND_COUNT] = {0};
    sum_efforts(arena, run, constants, efforts);
    uint32_t blocks = run_resident_blocks(run), chip_cores = run->chip->cores[CORE_CUBE];
    double of_cores = blocks * run_block_cores(run) *
                      (MAX(constants->l2_to_l1_rate, constants->ub_read_rate) + constants->write_rate);
    double l2 = MIN(constants->l2_rate_per_core * chip_cores, of_cores);
    double memory = MIN(constants->memory_rate_per_core * chip_cores, l2);
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++) {
        const Effort *effort = &efforts[kind];
        uint32_t cores = blocks * MAX(run->cores_per_block[kind], 1);
        if (effort->operations > 0 && effort->peak_cycles > 0)
            LIST_ADD(arena, lines,
                     (Roofline){kind == CORE_CUBE ? PIPE_CUBE : PIPE_VECTOR, cores, effort->operations, bytes,
                                effort->operations / cycles,
                                cores * effort->peak_operations / effort->peak_cycles, memory, l2});
    }
    return lines;
}
