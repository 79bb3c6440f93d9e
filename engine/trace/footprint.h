// The bytes that an operation reads and writes.
#pragma once

#include "base/list.h"
#include "trace/op.h"

enum { REGION_DIMENSIONS = 3 };

// Pieces of `length` bytes at base + i * strides[0] + j * strides[1] + k * strides[2], with i the fastest.
typedef struct {
    Space space;
    bool writes;
    bool is_exact;      // false: some of these bytes may not be touched, so no error may rest on them
    uint16_t alignment; // that `base` must have; 1 for none
    uint64_t base, length;
    uint32_t counts[REGION_DIMENSIONS]; // at least 1
    int64_t strides[REGION_DIMENSIONS];
} Region;

enum { FOOTPRINT_REGIONS = 40 };

// A masked operand is several regions. No region is empty.
typedef struct {
    Region regions[FOOTPRINT_REGIONS];
    uint32_t count;
    bool is_complete; // false: it touches other bytes too, which are not known
} Footprint;

// `extra` is NULL when the operation has none.
void op_footprint(Family family, const Instruction *instruction, const Op *op, const OpExtra *extra,
                  Footprint *footprint);

// From the lowest byte to one past the highest.
typedef struct {
    uint64_t start, end;
} Extent;

typedef LIST(Extent) Extents;

// Sorts them, and joins those that touch.
void extents_merge(Arena *arena, Extents *extents);
// How many bytes lie in at least one. Sorts them.
uint64_t extents_covered(Arena *arena, Extents extents);

Extent region_extent(const Region *region);
uint64_t region_pieces(const Region *region);
// The address of piece `index`, below region_pieces.
uint64_t region_piece(const Region *region, uint64_t index);
// The same bytes in fewer pieces: those that touch or repeat each other are joined.
Region region_merged(Region region);
