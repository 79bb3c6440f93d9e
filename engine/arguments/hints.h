// What the file and its companion say about the arguments, before anything runs.
#pragma once

#include "elf/companion.h"
#include "run/launch.h"

enum { POINTER_BYTES = 8 };

// A declared parameter, or a member of one that is passed by value, at its place in the argument block.
typedef struct {
    uint32_t offset, size;
    const char *name; // or NULL
    bool is_pointer;
    const Tensor *tensor; // what the companion says that it points to, or NULL
} ParameterPlace;

typedef struct {
    LIST(ParameterPlace) parameters; // as far as their layout is certain
    bool is_task;                    // it is called by a runtime, and not launched
    uint32_t blocks;                 // 0 unless recorded
    bool is_of_companion, lists_all; // the second: it counts its parameters
    uint32_t grid_offset;            // of Triton's three numbers; 0 if there are none
} ArgumentHints;

// `companion` may be NULL.
ArgumentHints hints_gather(Arena *arena, const KernelFile *file, const Kernel *kernel,
                           const Companion *companion);
// Those of the grid's numbers that are assumed are made to agree with the block count.
void hints_fit_grid(const ArgumentHints *hints, Launch *launch);
// The one that covers this offset, or NULL.
const ParameterPlace *hints_parameter_at(const ArgumentHints *hints, uint32_t offset);
// A launched kernel finishes on END, or never; an ordinary function returns.
bool function_is_launched(const KernelFile *file, const Function *function);
