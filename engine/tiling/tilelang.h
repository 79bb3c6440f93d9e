// The scratch that TileLang allocates for a call, with Ascend C as its target. It does not ask the vendor's
// functions, and has rules of its own.
#pragma once

#include "tiling/scratch.h"

// That of `tmp_ub`, which all calls share. `own_bytes` is the size of the further buffer that a sort gets.
const Scratch *tilelang_scratch(Arena *arena, const ScratchCall *call, int64_t *own_bytes);
