// What each operation of the 910B's pipes does to the memories (docs/values.md).
#pragma once

#include "values/memories.h"
#include "values/numbers.h"

// What vector work leaves for the scalar unit.
typedef enum { RESULT_NONE, RESULT_SUM, RESULT_KEPT_COUNT, RESULT_EXTREME, RESULT_MERGED_COUNTS } ResultKind;

enum { WORK_ARRAYS = 8, WORK_ARRAY_BYTES = 1 << 18 };

// Room to work in, which all cores can share. It keeps nothing from one operation to the next.
typedef struct {
    void *arrays[WORK_ARRAYS];
    void *products; // for the cube, once it is used
    Arena *arena;
} Workbench;

Workbench workbench_new(Arena *arena);

// One operation, as it takes effect.
typedef struct {
    Memories *memories;
    Workbench *bench;
    Arithmetic arithmetic;
    ResultKind result_kind;
    uint64_t result;
} Computation;

// False, with nothing written, if what it computes is not known.
bool compute_op(Computation *computation, const DecodedOp *decoded);
// What that costs us, in instructions' worth.
uint64_t compute_effort(const DecodedOp *decoded);

#define FROM_PADDING UINT64_MAX

// Where a load for the cube takes a byte that it writes from. Its elements must be whole bytes.
uint64_t cube_load_source(const CopyOp *copy, uint64_t address);
