// A device file with only what an analysis reads: no debug information, and no symbols but the functions.
#pragma once

#include "elf/elf.h"

// `unwanted` is NULL, or has a flag for each of the file's functions. Those lose their symbols, and their
// code becomes zeros, which cost a link almost nothing and leave every address as it was.
Bytes kernel_strip(Arena *arena, const KernelFile *file, const bool *unwanted);
