// What Triton and TileLang leave beside a kernel in their caches (docs/inputs.md). Each file tells a part of
// a companion. These formats are not ours and change, so one that is not understood tells nothing.
#pragma once

#include "elf/companion.h"

// Both must be quick on any text.
bool triton_is_ir(const char *text);
bool tilelang_is_source(const char *text);

// NAME.ttadapter gives the arguments as they are passed. NAME.ttir gives only their names.
const Companion *triton_read_ir(Arena *arena, const char *text);
// NAME.json gives the chip.
const Companion *triton_read_metadata(Arena *arena, const char *name, const char *text);
// kernel.cu or wrapped_kernel.cu gives the arguments and the block count.
const Companion *tilelang_read(Arena *arena, const char *text);

// Adds what `whole` lacks.
void companion_join(Arena *arena, Companion *whole, const Companion *part);
