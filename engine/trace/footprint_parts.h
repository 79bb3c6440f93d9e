// Shared by the files that work out footprints.
#pragma once

#include "base/bytes.h"
#include "trace/footprint.h"

enum { BLOCK_BYTES = 32, FRACTAL_BYTES = 512 };

// One exact piece, with the alignment that its memory asks of pipes.
Region region_read(Space space, uint64_t address, uint64_t length);
Region region_written(Space space, uint64_t address, uint64_t length);
// In the next free dimension.
Region region_repeated(Region region, uint64_t count, int64_t stride);
// A later part of the same operand, which need not be aligned itself.
Region region_shifted(Region region, uint64_t bytes);
Region region_exact_if(Region region, bool is_exact);
// An empty region is left out.
void footprint_add(Footprint *footprint, Region region);
void footprint_doubt(Footprint *footprint);

void transfer_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void transfer_footprint_950(const Instruction *instruction, const Op *op, Footprint *footprint);
void mmad_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void fixpipe_footprint(const Instruction *instruction, const Op *op, Footprint *footprint);
void vector_footprint(const Instruction *instruction, const Op *op, const OpExtra *extra,
                      Footprint *footprint);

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
