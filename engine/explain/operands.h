#pragma once

#include "trace/footprint.h"
#include "trace/trace.h"

typedef struct {
    Space space;
    bool writes;
    Extent extent;
} Operand;

typedef struct {
    Operand items[FOOTPRINT_REGIONS];
    uint32_t count;
    bool is_complete;
} Operands;

// An operation's on-chip extents, reads first, with those that overlap joined.
// One that is in doubt and would pass the end of its memory is left out.
void on_chip_operands(const Run *run, const Op *op, Operands *operands);
