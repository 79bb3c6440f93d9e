// The bytes that the operations in a trace's repeats touch over all their trips, as a few regions.
#pragma once

#include "trace/region.h"
#include "trace/repeats.h"

typedef struct {
    Region region;
    uint32_t position;    // of the operation with its last bytes
    const Repeat *repeat; // the innermost whose trips it does not yet cover
    uint8_t kind;         // only spans of one kind are joined
    bool is_scalar;
    bool moves;
} Span;

typedef LIST(Span) Spans;

// Spreads each over its trips. False if that makes too many.
bool spans_join(Arena *arena, const Trace *trace, Spans *spans);
