// Shared by the files that work out footprints.
#pragma once

#include "base/bytes.h"
#include "chip/units.h"
#include "trace/footprint.h"

// One exact piece, with the alignment that its memory asks of pipes.
static inline Region region_read(Space space, uint64_t address, uint64_t length) {
    static const uint16_t ALIGNMENTS[SPACE_COUNT] = {
        [SPACE_NONE] = 1, [SPACE_GM] = 1,          [SPACE_UB] = 32,
        [SPACE_L1] = 32,  [SPACE_L0A] = 512,       [SPACE_L0B] = 512,
        [SPACE_L0C] = 64, [SPACE_BIAS_TABLE] = 64, [SPACE_FIXPIPE_BUFFER] = 64};
    return (Region){.space = space,
                    .is_exact = true,
                    .alignment = ALIGNMENTS[space],
                    .base = space == SPACE_GM ? address : (uint32_t)address,
                    .length = length,
                    .counts = {1, 1, 1}};
}

static inline Region region_written(Space space, uint64_t address, uint64_t length) {
    Region region = region_read(space, address, length);
    region.writes = true;
    return region;
}

// In the next free dimension. Constant indexes let the compiler keep the region in registers.
static inline Region region_repeated(Region region, uint64_t count, int64_t stride) {
    stride = count > 1 ? stride : 0;
    if (region.counts[0] == 1)
        region.counts[0] = (uint32_t)count, region.strides[0] = stride;
    else if (region.counts[1] == 1)
        region.counts[1] = (uint32_t)count, region.strides[1] = stride;
    else
        region.counts[2] = (uint32_t)count, region.strides[2] = stride;
    return region;
}

// A later part of the same operand, which need not be aligned itself.
static inline Region region_shifted(Region region, uint64_t bytes) {
    region.base += bytes;
    if (bytes % region.alignment != 0)
        region.alignment = 1;
    return region;
}

static inline Region region_exact_if(Region region, bool is_exact) {
    region.is_exact = region.is_exact && is_exact;
    return region;
}

// An empty region is left out.
static inline void footprint_add(Footprint *footprint, Region region) {
    if (region.length == 0 || region.counts[0] == 0 || region.counts[1] == 0 || region.counts[2] == 0)
        return;
    if (region.space == SPACE_NONE || footprint->count == FOOTPRINT_REGIONS)
        footprint->is_complete = false;
    else
        footprint->regions[footprint->count++] = region;
}

void footprint_doubt(Footprint *footprint);

void transfer_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void transfer_footprint_950(const Instruction *instruction, const Op *op, Footprint *footprint);
void mmad_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void fixpipe_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void vector_footprint(const Instruction *instruction, const Op *op, const OpExtra *extra,
                      Footprint *footprint);

// Of the widest operand, which decides how many elements a repeat holds.
uint32_t vector_element_bytes(const Instruction *instruction);

// The elements that a vector instruction works on.
typedef struct {
    uint32_t per_repeat;
    uint32_t repeats; // that follow `mask`
    uint64_t mask[2];
    uint32_t tail; // in count mode: the elements of one more, partial repeat
} Elements;

Elements elements_selected(const Op *op, uint32_t per_repeat);
Elements elements_all(uint32_t per_repeat, uint32_t repeats);
// One past the highest element that the mask enables.
uint32_t elements_reach(const Elements *elements);
// Whether the mask enables every element below its reach.
bool elements_are_leading(const Elements *elements);

// Block j of repeat r is at address + 32 * (r * repeat_stride + j * block_stride).
typedef struct {
    uint64_t address;
    uint32_t element_bits, block_stride, repeat_stride;
    bool writes;
} StridedOperand;

void footprint_add_strided(Footprint *footprint, StridedOperand operand, const Elements *elements);
