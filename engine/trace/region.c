#include "trace/region.h"

static uint64_t saturated_sum(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t saturated_product(uint64_t a, uint64_t b) {
    if ((a | b) >> 32 == 0)
        return a * b;
    return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Extent *)a)->start, ((const Extent *)b)->start);
}

void extents_merge(Arena *arena, Extents *extents) {
    LIST_SORT(arena, *extents, compare_starts);
    size_t kept = 0;
    LIST_EACH (extent, *extents) {
        if (kept && extent->start <= extents->items[kept - 1].end)
            extents->items[kept - 1].end = MAX(extents->items[kept - 1].end, extent->end);
        else
            extents->items[kept++] = *extent;
    }
    extents->count = kept;
}

uint64_t extents_covered(Arena *arena, Extents extents) {
    uint64_t bytes = 0, reached = 0;
    LIST_SORT(arena, extents, compare_starts);
    LIST_EACH (extent, extents) {
        bytes += MAX(reached, extent->end) - MAX(reached, extent->start);
        reached = MAX(reached, extent->end);
    }
    return bytes;
}

Extent region_extent(const Region *region) {
    Extent extent = {region->base, saturated_sum(region->base, region->length)};
    for (unsigned i = 0; i < REGION_DIMENSIONS; i++) {
        uint64_t stride = (uint64_t)region->strides[i];
        if (region->strides[i] >= 0)
            extent.end = saturated_sum(extent.end, saturated_product(region->counts[i] - 1, stride));
        else
            extent.start -= MIN(extent.start, saturated_product(region->counts[i] - 1, 0 - stride));
    }
    return extent;
}

uint64_t region_pieces(const Region *region) {
    return saturated_product((uint64_t)region->counts[0] * region->counts[1], region->counts[2]);
}

uint64_t region_piece(const Region *region, uint64_t index) {
    uint64_t address = region->base;
    for (unsigned i = 0; i < REGION_DIMENSIONS && index > 0; i++) {
        address += index % region->counts[i] * (uint64_t)region->strides[i];
        index /= region->counts[i];
    }
    return address;
}

Region region_merged(Region region) {
    Region merged = region;
    unsigned used = 0;
    for (unsigned i = 0; i < REGION_DIMENSIONS; i++) {
        merged.counts[i] = 1;
        merged.strides[i] = 0;
    }
    for (unsigned i = 0; i < REGION_DIMENSIONS; i++) {
        uint64_t stride = (uint64_t)region.strides[i];
        if (region.counts[i] <= 1 || stride == 0)
            continue;
        if (region.strides[i] > 0 && stride <= merged.length) {
            merged.length = saturated_sum(merged.length, saturated_product(region.counts[i] - 1, stride));
        } else {
            merged.counts[used] = region.counts[i];
            merged.strides[used++] = region.strides[i];
        }
    }
    return merged;
}
