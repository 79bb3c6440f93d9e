// A device file with only what an analysis reads: no debug information, and no symbols but the functions.
#pragma once

#include "elf/elf.h"
#include "review/exposure.h"

// `unwanted` is NULL, or has a flag for each of the file's functions. Those lose their symbols, and their
// code becomes zeros, which cost a link almost nothing and leave every address as it was.
Bytes kernel_strip(Arena *arena, const KernelFile *file, const bool *unwanted);
// The paths and words that a stripped file still holds, in its code, its constant data and its symbols.
void expose_kernel(Arena *arena, Exposures *exposures, const char *name, const KernelFile *file);
