// The bytes that an operation reads and writes.
#pragma once

#include "trace/decoded_op.h"

enum { FOOTPRINT_REGIONS = 40 };

// A masked operand is several regions. No region is empty.
typedef struct {
    Region regions[FOOTPRINT_REGIONS];
    uint32_t count;
    bool is_complete; // false: it touches other bytes too, which are not known
} Footprint;

void decoded_footprint(const DecodedOp *decoded, Footprint *footprint);
void op_footprint(const Run *run, const Op *op, Footprint *footprint);
