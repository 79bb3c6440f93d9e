// Reads a tiling struct as people paste it: plain C or C++, the BEGIN_TILING_DATA_DEF macros, or bare
// members.
#pragma once

#include "run/launch.h"

enum { LIMIT_STRUCT_MEMBERS = 4096, LIMIT_TILING_BYTES = 64 << 10, LIMIT_STRUCT_TEXT_BYTES = 1 << 20 };

typedef struct {
    LaunchLabels members; // flattened, with names such as "cube.M" and "shape[2]"
    uint32_t size, alignment;
    uint32_t cube_offset; // of its first TCubeTiling, or NONE
    bool lacks_alignment; // one is stated that cannot be computed, so it can only stand first
    bool has_conditions;  // members under #if, which are all counted
} TilingStruct;

// The last struct of the text, which may use those before it. A failure names the line.
TilingStruct tiling_struct_read(Arena *arena, const char *name, const char *text);
// The vendor's TCubeTiling.
TilingStruct tiling_struct_of_matmul(Arena *arena);
