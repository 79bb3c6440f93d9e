// The .json that an operator build writes beside each kernel file.
#pragma once

#include "elf/elf.h"
#include "tensor/tensor.h"

typedef struct {
    const char *file_name;   // of the kernel file, without its suffix
    const char *kernel_name; // what every kernel's name starts with
    uint32_t blocks;         // 0 when chosen at launch
    uint32_t tiling_bytes;   // room for tiling data, which may be more than is used; 0 when there is none
    uint32_t pointers;       // before the tiling pointer: the tensors, then the workspaces; 0 if not listed
    uint32_t workspaces;
    bool syncs_across_cores;
    LIST(Tensor) tensors; // inputs, then outputs; empty when the build did not list them
} Companion;

const Companion *companion_read(Arena *arena, const char *name, const char *text);
// 0 if it is for another file; more for each of the file's name and its kernels' names that agrees.
int companion_fit(const Companion *companion, const KernelFile *file);
