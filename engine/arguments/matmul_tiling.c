#include "arguments/matmul_tiling.h"

#include "base/failure.h"
#include "run/run.h"

enum { FRACTAL = 16, TILE_SIDE = 128, TILE_DEPTH = 64, IS_BIAS_OFFSET = 60, PROBE_INSTRUCTIONS = 2000000 };

bool uses_matmul_api(const Program *program) {
    const int workspace_cleared = 15; // the flag that the vector cores first wait for
    for (const Instruction *instruction = program->code; instruction < program->code + program->code_words;
         instruction++)
        if (instruction->operation == OP_WAIT_CROSS_CORE && instruction->flags & HAS_IMMEDIATE &&
            instruction->immediate == workspace_cleared)
            return true;
    return false;
}

uint32_t matmul_callers(const Kernel *kernel) {
    if (kernel->entries[CORE_CUBE] == NONE)
        return 2; // it can only be the vector half of a mixed kernel
    return MAX(kernel->vectors_per_block, 1U);
}

static uint32_t base_size(uint32_t size, uint32_t most) {
    return (uint32_t)MIN(round_up(size, FRACTAL), most);
}

static uint32_t share_of(uint32_t size, uint32_t parts, uint32_t unit) {
    return (uint32_t)MIN(round_up(divide_up(size, parts), unit), size);
}

bool matmul_is_even(MatmulShares shares) {
    return shares.m % shares.core_m == 0 && shares.n % shares.core_n == 0;
}

static uint64_t tiles_of(MatmulShares shares) {
    return divide_up(shares.core_m, TILE_SIDE) * divide_up(shares.core_n, TILE_SIDE);
}

// The largest share sets the time. Of equals, take one that leaves no tail, and then one that reads less.
static bool is_better(MatmulShares a, MatmulShares b) {
    if (tiles_of(a) != tiles_of(b))
        return tiles_of(a) < tiles_of(b);
    return matmul_is_even(a) != matmul_is_even(b) ? matmul_is_even(a)
                                                  : a.core_m + a.core_n <= b.core_m + b.core_n;
}

MatmulShares matmul_shares(const uint32_t shape[3], uint32_t blocks, uint32_t callers) {
    MatmulShares best = {shape[0], shape[1], shape[2], shape[0], shape[1]};
    if (blocks == 1) { // one cube core does it all, whatever the grid
        best.core_m = share_of(best.m, callers, FRACTAL);
        return best;
    }
    for (uint32_t cores = blocks * callers, rows = 1; rows <= cores; rows++) {
        MatmulShares shares = best;
        shares.core_m = share_of(best.m, rows, TILE_SIDE);
        shares.core_n = share_of(best.n, cores / rows, TILE_SIDE);
        best = is_better(shares, best) ? shares : best;
    }
    return best;
}

uint32_t matmul_used_cores(MatmulShares shares) {
    return (uint32_t)(divide_up(shares.m, shares.core_m) * divide_up(shares.n, shares.core_n));
}

void matmul_tiling_fill(uint8_t *bytes, MatmulShares shares) {
    uint32_t has_bias = bytes[IS_BIAS_OFFSET] != 0;
    // clang-format off
    const uint32_t fields[MATMUL_TILING_FIELDS] = {
        matmul_used_cores(shares),                                   // usedCoreNum
        shares.m, shares.n, shares.k, shares.k,                      // M, N, Ka, Kb
        shares.core_m, shares.core_n, shares.k,                      // singleCoreM, N, K
        base_size(shares.core_m, TILE_SIDE),                         // baseM
        base_size(shares.core_n, TILE_SIDE),                         // baseN
        base_size(shares.k, TILE_DEPTH),                             // baseK
        2, 2, 1, 1,                                                  // depthA1, depthB1, stepM, stepN
        has_bias, 0, 1,                                              // isBias, transLength, iterateOrder
        0, 0, 0, 0,                                                  // shareMode, and the shared sizes
        1, 1, 1, 1,                                                  // batchM, batchN, singleBatchM, singleBatchN
        1, 1, 0, 0,                                                  // stepKa, stepKb, and the UB caches
        2, 2, 1,                                                     // dbL0A, dbL0B, dbL0C
    };
    // clang-format on
    for (size_t i = 0; i < MATMUL_TILING_FIELDS; i++)
        store_little_endian(bytes + 4 * i, fields[i], 4);
}

typedef struct {
    Arena *arena;
    const LaunchTarget *target;
    Launch *launch;
    uint8_t *tiling;
    bool ignores_shares;
} Probe;

// What the first block multiplies of a small product in so many shares; 0 if it does not end.
static uint64_t first_block_macs(const Probe *probe, uint32_t count) {
    const LaunchTarget *target = probe->target;
    uint32_t m = 4 * TILE_SIDE;
    matmul_tiling_fill(probe->tiling, (MatmulShares){m, TILE_SIDE, TILE_DEPTH, m / count, TILE_SIDE});
    const Run *run = run_launch(probe->arena, target->program, target->kernel, target->chip, probe->launch,
                                &(RunOptions){PROBE_INSTRUCTIONS, 1, .ignores_assumed = true});
    return run->outcome == OUTCOME_ENDS ? run->work.macs : 0;
}

static void run_probe(void *argument) {
    Probe *probe = argument;
    uint32_t callers = matmul_callers(probe->target->kernel);
    uint64_t whole = first_block_macs(probe, callers);
    probe->ignores_shares = whole && first_block_macs(probe, 2 * callers) == whole;
}

bool matmul_ignores_shares(Arena *arena, const LaunchTarget *target, const Launch *launch,
                           TilingPlace place) {
    Arena *scratch = arena_new(arena);
    Probe probe = {scratch, target, launch_copy(scratch, launch)};
    probe.tiling = probe.launch->areas.items[place.area].bytes.items + place.offset;
    Failure ignored; // the launch's own run reports it
    attempt_input(scratch, run_probe, &probe, &ignored);
    arena_free(scratch);
    return probe.ignores_shares;
}
