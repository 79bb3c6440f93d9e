// Bytes at regular distances in one memory.
#pragma once

#include "base/list.h"
#include "chip/chip.h"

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

// From the lowest byte to one past the highest.
typedef struct {
    uint64_t start, end;
} Extent;

typedef LIST(Extent) Extents;

// Sorts them, and joins those that touch.
void extents_merge(Arena *arena, Extents *extents);
// Of those that are sorted and apart; their count if none does.
size_t extents_first_ending_after(Extents extents, uint64_t address);
// How many bytes lie in at least one. Sorts them.
uint64_t extents_covered(Arena *arena, Extents extents);

Extent region_extent(const Region *region);
uint64_t region_pieces(const Region *region);
// The address of piece `index`, below region_pieces.
uint64_t region_piece(const Region *region, uint64_t index);
// The same bytes in fewer pieces: those that touch or repeat each other are joined.
Region region_merged(Region region);
// The same bytes from the lowest up, in as few pieces as can be, with the shortest stride first.
Region region_ascending(const Region *region);
// The index of the last piece that holds the byte, or NO_PIECE.
uint64_t region_piece_at(const Region *region, uint64_t address);

#define NO_PIECE UINT64_MAX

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
