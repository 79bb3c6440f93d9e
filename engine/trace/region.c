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

size_t extents_first_ending_after(Extents extents, uint64_t address) {
    size_t low = 0, high = extents.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (extents.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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

Region region_ascending(const Region *given) {
    Region region = *given;
    if (region_pieces(given) == 1)
        return region;
    region.base = region_extent(given).start;
    for (unsigned i = 0; i < REGION_DIMENSIONS; i++) {
        region.strides[i] = region.strides[i] < 0 ? -region.strides[i] : region.strides[i];
        for (unsigned at = i; at > 0 && region.strides[at] < region.strides[at - 1]; at--) {
            Region before = region;
            region.strides[at] = before.strides[at - 1], region.counts[at] = before.counts[at - 1];
            region.strides[at - 1] = before.strides[at], region.counts[at - 1] = before.counts[at];
        }
    }
    return region_merged(region);
}

uint64_t region_piece_at(const Region *region, uint64_t address) {
    Extent extent = region_extent(region);
    if (address < extent.start || address >= extent.end)
        return NO_PIECE;
    uint64_t pieces = region_pieces(region);
    while (pieces-- > 0 && address - region_piece(region, pieces) >= region->length)
        continue;
    return pieces;
}
