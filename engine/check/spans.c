#include "check/spans.h"

#include <string.h>

enum { MAX_SPANS = 1 << 18 };

static int compare_spans(const void *a, const void *b) {
    const Span *left = a, *right = b;
    return left->repeat != right->repeat ? COMPARE(left->repeat->first, right->repeat->first)
                                         : COMPARE(left->region.base, right->region.base);
}

static bool continues(const Trace *trace, const Span *span, const Span *next) {
    const Region *a = &span->region, *b = &next->region;
    bool does = span->repeat == next->repeat && span->kind == next->kind &&
                span->is_scalar == next->is_scalar && a->base + a->length == b->base &&
                a->is_exact == b->is_exact && !memcmp(a->counts, b->counts, sizeof a->counts) &&
                !memcmp(a->strides, b->strides, sizeof a->strides);
    for (const Repeat *repeat = span->repeat; does && repeat; repeat = repeat_around(trace, repeat))
        does = repeat_stride(repeat, span->position) == repeat_stride(repeat, next->position);
    return does;
}

static void join_neighbours(Arena *arena, const Trace *trace, Spans *spans) {
    LIST_SORT(arena, *spans, compare_spans);
    size_t kept = 0;
    LIST_EACH (span, *spans) {
        Span *last = kept ? &spans->items[kept - 1] : NULL;
        if (last && continues(trace, last, span)) {
            last->region.length += span->region.length;
            last->position = span->position;
            last->moves = true;
        } else {
            spans->items[kept++] = *span;
        }
    }
    spans->count = kept;
}

// Bytes that two trips share count once here. They show where the trip after the repeat meets the span.
static void spread(Arena *arena, const Trace *trace, Span span, Spans *into) {
    int64_t stride = repeat_stride(span.repeat, span.position);
    uint32_t trips = stride ? span.repeat->trips : 1, copies = 1;
    span.moves |= stride != 0;
    span.repeat = repeat_around(trace, span.repeat);
    if (span.region.counts[REGION_DIMENSIONS - 1] == 1) {
        Region all = region_repeated(span.region, trips, stride);
        span.region = region_ascending(&all);
    } else {
        copies = (uint32_t)MIN((size_t)trips, MAX_SPANS + 1 - MIN(into->count, (size_t)MAX_SPANS));
    }
    for (; copies; copies--, span.region.base += (uint64_t)stride)
        LIST_ADD(arena, *into, span);
}

bool spans_join(Arena *arena, const Trace *trace, Spans *spans) {
    Arena *scratch = spans->count ? arena_new(arena) : NULL;
    Spans open = {0};
    bool fits = true;
    for (size_t first = 0; scratch && fits && first < spans->count;) {
        open.count = 0;
        size_t done = first;
        for (size_t i = first; i < spans->count; i++) {
            if (spans->items[i].repeat)
                LIST_ADD(scratch, open, spans->items[i]);
            else
                spans->items[done++] = spans->items[i];
        }
        first = spans->count = done;
        join_neighbours(scratch, trace, &open);
        LIST_EACH (span, open)
            spread(arena, trace, *span, spans);
        fits = spans->count <= MAX_SPANS;
    }
    arena_free(scratch);
    return fits;
}
