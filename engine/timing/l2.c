#include "timing/l2.h"

#include "base/bytes.h"
#include "base/inlining.h"

enum {
    GRANULE_LINES = 64,
    GROUP_GRANULES = 16,
    MAX_GROUPS = 1 << 17,
    MAX_PIECES = 4096,
    MAX_GRANULES = 1 << 20,
    PLENTY_TOUCHED = 1 << 26
};

// Lines that leave together.
typedef struct {
    uint64_t present;   // a bit for each line
    uint64_t filled_at; // L2.filled_bytes when it last took a line; 0 if it never has
    uint64_t newest;    // the lines that it then took
    Fetch fetch;        // of those
} Granule;

// Neighbours are kept together, so that a transfer seldom needs more than one look-up.
typedef struct GranuleGroup {
    Granule granules[GROUP_GRANULES];
} GranuleGroup;

static bool find_group(L2 *l2, uint64_t number) {
    uint32_t index = map_get(&l2->groups_by_number, number);
    if (index == NONE) {
        if (l2->granules_used == MAX_GRANULES || l2->groups.count == MAX_GROUPS)
            return false;
        index = (uint32_t)l2->groups.count;
        LIST_ADD(l2->arena, l2->groups, (GranuleGroup){0});
        map_put(l2->arena, &l2->groups_by_number, number, index);
    }
    l2->recent = &l2->groups.items[index];
    l2->recent_number = number;
    return true;
}

// NULL past the most that are followed.
ALWAYS_INLINE static Granule *granule_of(L2 *l2, uint64_t number) {
    bool is_recent = l2->recent && l2->recent_number == number / GROUP_GRANULES;
    if (l2->granules_touched >= 2 * PLENTY_TOUCHED ||
        (!is_recent && !find_group(l2, number / GROUP_GRANULES)))
        return NULL;
    Granule *granule = &l2->recent->granules[number % GROUP_GRANULES];
    if (!granule->filled_at) {
        if (l2->granules_used == MAX_GRANULES)
            return NULL;
        l2->granules_used++;
    }
    if (l2->filled_bytes - granule->filled_at > l2->capacity)
        granule->present = 0;
    return granule;
}

// Lines of one granule. The rows of a strided transfer are gathered, so that it is looked up once.
typedef struct {
    uint64_t granule, lines;
    uint64_t absent; // of all brought in so far
} Gathering;

static void begin_touch(L2 *l2) {
    l2->filled.count = 0;
    l2->awaited = (Fetch){0};
}

// Granules move as their list grows, so they are remembered by position.
static void remember_fill(L2 *l2, uint64_t number) {
    uint64_t group = (uint64_t)(l2->recent - l2->groups.items);
    LIST_ADD(l2->arena, l2->filled, (uint32_t)(group * GROUP_GRANULES + number % GROUP_GRANULES));
}

void l2_set_fetch(L2 *l2, Fetch fetch) {
    LIST_EACH (position, l2->filled)
        l2->groups.items[*position / GROUP_GRANULES].granules[*position % GROUP_GRANULES].fetch = fetch;
}

ALWAYS_INLINE static void bring_in(L2 *l2, Gathering *gathered) {
    Granule *granule = gathered->lines ? granule_of(l2, gathered->granule) : NULL;
    uint64_t missing = granule ? gathered->lines & ~granule->present : gathered->lines;
    if (granule && gathered->lines & granule->present & granule->newest &&
        granule->fetch.arrives > l2->awaited.arrives)
        l2->awaited = granule->fetch;
    if (missing) {
        uint64_t added = (uint64_t)__builtin_popcountll(missing);
        gathered->absent += added;
        l2->filled_bytes += added * L2_LINE_BYTES;
        if (granule) {
            *granule = (Granule){granule->present | missing, l2->filled_bytes, missing};
            remember_fill(l2, gathered->granule);
        }
    }
    gathered->lines = 0;
}

ALWAYS_INLINE static void gather(L2 *l2, Gathering *gathered, uint64_t first, uint64_t count) {
    for (uint64_t taken; count; first += taken, count -= taken) {
        taken = MIN(count, GRANULE_LINES - first % GRANULE_LINES);
        if (first / GRANULE_LINES != gathered->granule)
            bring_in(l2, gathered);
        gathered->granule = first / GRANULE_LINES;
        gathered->lines |= UINT64_MAX >> (GRANULE_LINES - taken) << first % GRANULE_LINES;
        l2->granules_touched++;
    }
}

uint64_t l2_touch_lines(L2 *l2, uint64_t first, uint64_t count) {
    begin_touch(l2);
    Gathering gathered = {0};
    gather(l2, &gathered, first, count);
    bring_in(l2, &gathered);
    return gathered.absent;
}

// `count` single lines, `step` apart.
ALWAYS_INLINE static void gather_spaced(L2 *l2, Gathering *gathered, uint64_t first, uint64_t step,
                                        uint64_t count) {
    for (uint64_t taken; count; first += taken * step, count -= taken) {
        gather(l2, gathered, first, 1);
        uint64_t line = first % GRANULE_LINES;
        for (taken = 1; taken < count && (line += step) < GRANULE_LINES; taken++)
            gathered->lines |= (uint64_t)1 << line;
        l2->granules_touched += taken - 1;
    }
}

// Returns how many lines the pieces touch.
ALWAYS_INLINE static uint64_t gather_row(L2 *l2, Gathering *gathered, uint64_t address, uint64_t length,
                                         int64_t stride, uint64_t pieces) {
    // As most tiles of a large matrix are.
    if (stride > 0 && stride % L2_LINE_BYTES == 0 && address % L2_LINE_BYTES + length <= L2_LINE_BYTES) {
        gather_spaced(l2, gathered, address / L2_LINE_BYTES, (uint64_t)stride / L2_LINE_BYTES, pieces);
        return pieces;
    }
    uint64_t total = 0;
    for (; pieces; pieces--, address += (uint64_t)stride) {
        uint64_t lines = divide_up(address % L2_LINE_BYTES + length, L2_LINE_BYTES);
        total += lines;
        gather(l2, gathered, address / L2_LINE_BYTES, lines);
    }
    return total;
}

LineCounts l2_touch_region(L2 *l2, const Region *region) {
    begin_touch(l2);
    Gathering gathered = {0};
    uint64_t all_lines = 0;
    uint64_t pieces = region_pieces(region), length = MIN(region->length, l2->capacity);
    if (region->strides[0] == (int64_t)length && pieces == region->counts[0] &&
        pieces * length <= l2->capacity)
        length *= pieces, pieces = 1;
    // Of very many pieces, in one transfer or in the whole launch, the first stand for all.
    uint64_t most = l2->granules_touched < PLENTY_TOUCHED ? MIN(MAX_PIECES, l2->capacity / length) : 1;
    uint64_t sampled = MAX(MIN(pieces, most), 1U);
    for (uint64_t piece = 0; piece < sampled; piece += region->counts[0])
        all_lines += gather_row(l2, &gathered, region_piece(region, piece), length, region->strides[0],
                                MIN(sampled - piece, region->counts[0]));
    bring_in(l2, &gathered);
    return (LineCounts){all_lines * pieces / sampled, gathered.absent * pieces / sampled};
}

LineCounts l2_touch_elsewhere(L2 *l2, uint64_t bytes) {
    begin_touch(l2);
    uint64_t lines = divide_up(bytes, L2_LINE_BYTES);
    l2->filled_bytes += lines * L2_LINE_BYTES;
    return (LineCounts){lines, lines};
}
