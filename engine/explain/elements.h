// Numbers in memory: where they lie, of what type, and the first few of them.
#pragma once

#include "trace/footprint.h"
#include "values/memories.h"

enum { SHOWN_ELEMENTS = 8, HELD_EXTENTS = 256 };

typedef struct {
    Region region;
    DataType type; // TYPE_NONE for bytes
    uint64_t count;
    uint32_t shown; // 0 until they are read
    uint64_t first[SHOWN_ELEMENTS];
} Elements;

// Types of less than a byte, or that hold no plain number, become bytes.
Elements elements_in(Region region, DataType type);
void elements_read(Elements *elements, Memories *memories);

static inline uint32_t element_size(DataType type) {
    return MAX(type_bytes(type), 1U);
}

// The type as which an operation takes one region of its footprint. TYPE_NONE if it only moves the bits.
DataType operand_type(const DecodedOp *decoded, const Region *region);
bool vector_moves_bits(const VectorOp *vector);

// Carries types from tensors and arithmetic to the transfers between them, through one core's operations.
typedef struct {
    const Run *run;
    DataType *buffer_types; // as Run.buffers; those that are not known are learnt
    struct {
        Space space;
        Extent extent;
        DataType type;
        uint32_t buffer; // that it is a copy of, or NONE
    } held[HELD_EXTENTS];
    size_t writes; // of which `held` has the latest
} TypeFlow;

TypeFlow *type_flow_new(Arena *arena, const Run *run);
// Gives the type of each region of the footprint, or TYPE_NONE.
void type_flow_step(TypeFlow *flow, const DecodedOp *decoded, const Footprint *footprint,
                    DataType types[FOOTPRINT_REGIONS]);
