// Shared by the files that work out footprints.
#pragma once

#include "chip/units.h"
#include "trace/footprint.h"

// An empty region is left out.
static inline void footprint_add(Footprint *footprint, Region region) {
    if (region.length == 0 || region.counts[0] == 0 || region.counts[1] == 0 || region.counts[2] == 0)
        return;
    if (region.space == SPACE_NONE || footprint->count == FOOTPRINT_REGIONS)
        footprint->is_complete = false;
    else
        footprint->regions[footprint->count++] = region;
}

void vector_footprint(const VectorOp *vector, Footprint *footprint);
void footprint_add_strided(Footprint *footprint, VectorOperand operand, bool writes, const Lanes *lanes);
// One past the highest lane that the mask enables.
uint32_t lanes_reach(const Lanes *lanes);
// Whether the mask enables every lane below its reach.
bool lanes_are_leading(const Lanes *lanes);
