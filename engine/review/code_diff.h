// Two kernels' code, aligned. A new compilation renames registers, so instructions of the same name are
// paired too, though less gladly than those that are the same throughout.
#pragma once

#include "kernel/kernel.h"
#include "schedule/compare.h"

typedef enum { CODE_SAME, CODE_CHANGED, CODE_REMOVED, CODE_ADDED } CodeChange;

typedef struct {
    CodeChange change;
    uint32_t code_indexes[VERSION_COUNT]; // NONE on the side that lacks the instruction
} CodeRow;

typedef LIST(CodeRow) CodeRows;

// Of each kernel's own functions, and any other that it ran.
CodeRows code_diff(Arena *arena, const KernelModel *const models[VERSION_COUNT]);
