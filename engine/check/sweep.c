// Cuts touches into ranges that have the same coverings throughout. A strided touch is unrolled a piece at a
// time, so memory follows the number of operations, and not of their bursts.
#include "check/touches.h"

typedef struct {
    Arena *arena;
    const Touches *touches;
    size_t next;          // in their list
    LIST(Covering) later; // a heap of the next pieces of those that have begun
    LIST(Covering) current;
} Sweep;

static Covering covering_of(const Sweep *sweep, const Touch *touch, uint64_t index) {
    const Region *pattern = &sweep->touches->patterns.items[touch->pattern];
    uint64_t start = touch->start + (index ? region_piece(pattern, index) : 0);
    return (Covering){touch, {start, start + pattern->length}, index};
}

static void put_off(Sweep *sweep, Covering covering) {
    LIST_ADD(sweep->arena, sweep->later, covering);
    Covering *heap = sweep->later.items;
    size_t at = sweep->later.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].piece.start > covering.piece.start; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = covering;
}

static Covering take_lowest(Sweep *sweep) {
    Covering *heap = sweep->later.items, lowest = heap[0], last = heap[--sweep->later.count];
    size_t at = 0;
    for (size_t child = 1; child < sweep->later.count; at = child, child = 2 * at + 1) {
        child += child + 1 < sweep->later.count && heap[child + 1].piece.start < heap[child].piece.start;
        if (heap[child].piece.start >= last.piece.start)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return lowest;
}

static uint64_t next_start(const Sweep *sweep) {
    const TouchList *list = &sweep->touches->list;
    return MIN(sweep->next < list->count ? list->items[sweep->next].start : UINT64_MAX,
               sweep->later.count ? sweep->later.items[0].piece.start : UINT64_MAX);
}

static void begin_at(Sweep *sweep, uint64_t address) {
    const TouchList *list = &sweep->touches->list;
    while (sweep->later.count && sweep->later.items[0].piece.start <= address)
        LIST_ADD(sweep->arena, sweep->current, take_lowest(sweep));
    for (; sweep->next < list->count && list->items[sweep->next].start <= address; sweep->next++)
        LIST_ADD(sweep->arena, sweep->current, covering_of(sweep, &list->items[sweep->next], 0));
}

static void end_at(Sweep *sweep, uint64_t address) {
    size_t kept = 0;
    LIST_EACH (covering, sweep->current) {
        const Region *pattern = &sweep->touches->patterns.items[covering->touch->pattern];
        if (covering->piece.end > address)
            sweep->current.items[kept++] = *covering;
        else if (pattern->counts[0] > 1 && covering->index + 1 < region_pieces(pattern))
            put_off(sweep, covering_of(sweep, covering->touch, covering->index + 1));
    }
    sweep->current.count = kept;
}

bool touches_sweep(Arena *arena, const Touches *touches, uint64_t effort, RangeVisitor visit, void *user) {
    enum { RANGE_EFFORT = 3 };
    Sweep sweep = {arena_new(arena), touches};
    Extent range = {0};
    while (effort > 0) {
        range.start = sweep.current.count ? range.end : next_start(&sweep);
        if (range.start == UINT64_MAX)
            break;
        begin_at(&sweep, range.start);
        range.end = next_start(&sweep);
        LIST_EACH (covering, sweep.current)
            range.end = MIN(range.end, covering->piece.end);
        uint64_t spent =
            RANGE_EFFORT + sweep.current.count + visit(user, range, sweep.current.items, sweep.current.count);
        effort -= MIN(effort, spent);
        end_at(&sweep, range.end);
    }
    arena_free(sweep.arena);
    return effort > 0 && touches->is_complete;
}
