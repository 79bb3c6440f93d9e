// Executes the scalar unit of every core of a launch, to traces.
#pragma once

#include "run/launch.h"
#include "run/memory.h"
#include "run/values.h"
#include "trace/trace.h"

typedef struct Core Core;

// Follows values through a run: it gives the launch's bytes their taints, and sees every instruction.
typedef struct {
    void *user;
    // Optional. The taint of a byte of an area, also of the `bytes_past_end` that follow it. `usual` has the
    // marks.
    Taint (*taint)(void *user, uint32_t area, uint32_t offset, Taint usual);
    uint32_t bytes_past_end;
    // Needed with `taint`: the taint of a value computed from two that differ and both have an origin.
    Taint (*join)(void *user, Taint a, Taint b);
    // Before the instruction runs (run/core.h shows the state). False stops the run as OUTCOME_LIMIT.
    bool (*step)(void *user, Core *core, const Instruction *instruction);
} RunHooks;

typedef struct {
    uint64_t instruction_limit; // 0 for the usual one, which counts only those that are not left out
    uint32_t block_limit;       // run only the first blocks of the launch; 0 for all
    const RunHooks *hooks;
    bool ignores_assumed; // treats assumed bytes as known, which is quicker
    // Not one of the search's tries, in which a number may still stand where a pointer belongs. A copy at a
    // null pointer is then a fault, and a run that reaches its limit is examined for an endless loop.
    bool is_for_verdict;
    const ValuesOptions *values; // NULL computes none
    FoldMode folding;
} RunOptions;

// Fails if the kernel uses argument or tiling bytes that the launch lacks, unless hooks taint them.
Run *run_launch(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                const Launch *launch, const RunOptions *options);

// Where an area of the launch lies in global memory.
uint64_t launch_area_address(uint32_t area);
