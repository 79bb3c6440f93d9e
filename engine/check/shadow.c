#include "check/shadow.h"

#include <string.h>

// A new page counts as much work as its memory is worth, so that a bound on work bounds memory too.
enum { PAGE_BYTES = 16384, NEW_PAGE_WORK = 64, NEW_SPAN_WORK = 4, SPANS_MOVED_PER_WORK = 16 };

static ShadowPage *page_numbered(Shadow *shadow, uint64_t number, uint64_t *work) {
    uint32_t index = map_get(&shadow->by_number, number);
    if (index != NONE)
        return &shadow->pages.items[index];
    ShadowPage page = {0};
    LIST_ADD(shadow->arena, page, (ShadowSpan){0, PAGE_BYTES});
    map_put(shadow->arena, &shadow->by_number, number, (uint32_t)shadow->pages.count);
    LIST_ADD(shadow->arena, shadow->pages, page);
    *work += NEW_PAGE_WORK;
    return &LIST_LAST(shadow->pages);
}

// The index of the span that starts at `offset`, which is split off if need be.
static size_t boundary(Shadow *shadow, ShadowPage *page, uint32_t offset, uint64_t *work) {
    size_t low = 0, high = page->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (page->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == page->count || page->items[low].start == offset)
        return low;
    LIST_RESERVE(shadow->arena, *page, page->count + 1);
    memmove(page->items + low + 1, page->items + low, (page->count - low) * sizeof(ShadowSpan));
    *work += NEW_SPAN_WORK + (page->count - low) / SPANS_MOVED_PER_WORK;
    page->count++;
    page->items[low].end = page->items[low + 1].start = offset;
    return low + 1;
}

// With more readers than places, the last place is reused.
static void add_reader(ShadowSpan *span, Access access) {
    unsigned i = 0;
    while (i + 1 < SPAN_READERS && span->readers[i].is_present && span->readers[i].track != access.track)
        i++;
    span->readers[i] = access;
}

uint64_t shadow_access(Shadow *shadow, uint64_t address, uint64_t length, Access access, bool writes,
                       SpanVisitor visit, void *user) {
    uint64_t work = 0;
    while (length > 0) {
        uint32_t start = address % PAGE_BYTES, end = (uint32_t)MIN(PAGE_BYTES, start + length);
        ShadowPage *page = page_numbered(shadow, address / PAGE_BYTES, &work);
        size_t first = boundary(shadow, page, start, &work), last = boundary(shadow, page, end, &work);
        for (size_t i = first; i < last; i++) {
            visit(user, &page->items[i], address - start + page->items[i].start);
            if (!writes)
                add_reader(&page->items[i], access);
        }
        work += last - first;
        if (writes)
            page->items[first] = (ShadowSpan){start, end, access};
        if (writes && last - first > 1) {
            memmove(page->items + first + 1, page->items + last, (page->count - last) * sizeof(ShadowSpan));
            work += (page->count - last) / SPANS_MOVED_PER_WORK;
            page->count -= last - first - 1;
        }
        address += end - start;
        length -= end - start;
    }
    return work;
}
