// The values that a sweep tries.
#pragma once

#include "base/list.h"

enum { LIMIT_SWEEP_POINTS = 1000 };

// Numbers and ranges between commas: "1,2,4", "1..48", "0..4096+512", "64..65536x2".
Strings sweep_values_read(Arena *arena, const char *text);
// Halves and doubles of the present value, up to `most`.
Strings sweep_values_around(Arena *arena, uint64_t value, uint64_t most);
// The same for a number that need not be whole.
Strings sweep_fractions_around(Arena *arena, double value);
// From one block to two for each core, with the steps where a second round starts.
Strings sweep_values_of_blocks(Arena *arena, uint32_t blocks, uint32_t cores);
