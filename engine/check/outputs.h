// Whether one run writes all the output that another does.
#pragma once

#include "trace/trace.h"

typedef struct {
    const char *buffer;
    uint64_t bytes, first_offset;
    const char *first_place; // the same, as "y[3, 0]"; NULL if the tensor is not known
} UnwrittenOutput;

typedef struct {
    LIST(UnwrittenOutput) unwritten; // for each buffer that has any
    uint64_t old_bytes, new_bytes;   // each counted once, however often it is written
    bool is_known;                   // false: the writes are too many, or not all are known
} OutputComparison;

// Buffers are matched by name, else by place. A workspace is no output.
OutputComparison outputs_compare(Arena *arena, const Run *old, const Run *new);
