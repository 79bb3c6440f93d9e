// Who last wrote and read each byte, kept as spans of bytes with the same history.
#pragma once

#include "base/map.h"

enum { SPAN_READERS = 3 }; // no on-chip memory is read by more pipes

typedef struct {
    uint32_t position;
    uint8_t track;
    bool is_present, is_exact;
} Access;

typedef struct {
    uint32_t start, end; // within its page
    Access writer;
    Access readers[SPAN_READERS]; // since that write: the last of each track
} ShadowSpan;

typedef LIST(ShadowSpan) ShadowPage; // sorted, and with no gap

typedef struct {
    Arena *arena;
    Map by_number;
    LIST(ShadowPage) pages;
} Shadow;

// `address` is that of the span's first byte.
typedef void (*SpanVisitor)(void *user, const ShadowSpan *span, uint64_t address);

// Shows the history of each part of the range, then records the access. Returns how much work that was.
uint64_t shadow_access(Shadow *shadow, uint64_t address, uint64_t length, Access access, bool writes,
                       SpanVisitor visit, void *user);
