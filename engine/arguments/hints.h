// What the file and its companion say about the arguments, before anything runs.
#pragma once

#include "elf/companion.h"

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
} ArgumentHints;

// `companion` may be NULL.
ArgumentHints hints_gather(Arena *arena, const KernelFile *file, const Kernel *kernel,
                           const Companion *companion);
// The one that covers this offset, or NULL.
const ParameterPlace *hints_parameter_at(const ArgumentHints *hints, uint32_t offset);
// A launched kernel finishes on END, or never; an ordinary function returns.
bool function_is_launched(const KernelFile *file, const Function *function);
