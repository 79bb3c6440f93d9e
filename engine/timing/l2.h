// Which lines of global memory L2 holds.
//
// Not modelled: its sets and replacement (the oldest data leaves), and cache hints.
#pragma once

#include "base/map.h"
#include "trace/footprint.h"

enum { L2_LINE_BYTES = 512 };

// When lines were asked of main memory, and when they come.
typedef struct {
    int64_t asked, arrives;
} Fetch;

typedef struct {
    Arena *arena;
    uint64_t capacity;
    uint64_t filled_bytes; // that have entered it so far
    uint64_t granules_touched;
    uint32_t granules_used;
    Map groups_by_number;
    LIST(struct GranuleGroup) groups;
    struct GranuleGroup *recent;
    uint64_t recent_number;
    Indexes filled; // the granules that the last touch brought lines into
    Fetch awaited;  // the last to arrive of the lines that it found present
} L2;

typedef struct {
    uint64_t lines, absent;
} LineCounts;

// These bring lines in, and count those that were absent.
uint64_t l2_touch_lines(L2 *l2, uint64_t first, uint64_t count);
LineCounts l2_touch_region(L2 *l2, const Region *region);
// For bytes whose address is not known.
LineCounts l2_touch_elsewhere(L2 *l2, uint64_t bytes);
// The lines that the last touch brought in come by this fetch. Otherwise they are there at once.
void l2_set_fetch(L2 *l2, Fetch fetch);

static inline bool l2_has_room(const L2 *l2) {
    return l2->filled_bytes <= l2->capacity;
}
