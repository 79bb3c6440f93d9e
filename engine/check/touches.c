#include "check/touches.h"

#include "check/spans.h"

#include <string.h>

enum { MAX_TOUCHES = 1 << 23, MAX_VISITS = 1 << 25 };

// What is worked out once for each distinct operation that is wanted.
typedef struct {
    Region region;
    TouchKind kind;
    bool is_scalar;
} Wanted;

enum { NOT_SEEN = 0, PASSED_OVER = 1, FLUSHES = 2, FIRST_WANTED = 3 };

typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    const uint8_t *wanted;
    Touches touches;
    uint32_t *interests; // by operation: one of those, or more for a later one in `seen`
    LIST(Wanted) seen;
    uint64_t visits;
    Spans spans;
    Map patterns_by_hash;
    uint32_t last_pattern;
    Map lines_by_address;  // may hold those of earlier traces, and flushed ones
    uint32_t first_cached; // no earlier line is still in the cache
} Collector;

static bool is_same_pattern(const Region *a, const Region *b) {
    return a->length == b->length && a->is_exact == b->is_exact &&
           !memcmp(a->counts, b->counts, sizeof a->counts) &&
           !memcmp(a->strides, b->strides, sizeof a->strides);
}

static uint32_t pattern_of(Collector *collector, Region region) {
    Touches *touches = &collector->touches;
    if (touches->patterns.count &&
        is_same_pattern(&touches->patterns.items[collector->last_pattern], &region))
        return collector->last_pattern;
    uint64_t hash = hash_mix(region.is_exact, region.length << 1);
    for (unsigned i = 0; i < REGION_DIMENSIONS; i++)
        hash = hash_mix(hash_mix(hash, region.counts[i]), (uint64_t)region.strides[i]);
    uint32_t index = map_get(&collector->patterns_by_hash, hash);
    if (index == NONE || !is_same_pattern(&LIST_AT(touches->patterns, index), &region)) {
        index = (uint32_t)touches->patterns.count;
        region.base = 0;
        LIST_ADD(collector->arena, touches->patterns, region);
        map_put(collector->scratch, &collector->patterns_by_hash, hash, index);
    }
    return collector->last_pattern = index;
}

// Repeats that interleave with the pieces below them become touches of their own.
static void add_touch(Collector *collector, Touch touch, const Region *given) {
    Region inner = region_ascending(given), outer = region_read(SPACE_GM, inner.base, 1);
    uint64_t span = inner.length;
    for (unsigned i = 0; i < REGION_DIMENSIONS && inner.counts[i] > 1; i++) {
        if ((uint64_t)inner.strides[i] >= span && outer.counts[0] == 1) {
            span += (inner.counts[i] - 1) * (uint64_t)inner.strides[i];
            continue;
        }
        outer = region_repeated(outer, inner.counts[i], inner.strides[i]);
        inner.counts[i] = 1, inner.strides[i] = 0;
    }
    Touches *touches = &collector->touches;
    touch.pattern = pattern_of(collector, inner);
    uint64_t copies = region_pieces(&outer);
    touches->is_complete &= copies <= MAX_TOUCHES - touches->list.count;
    for (uint64_t i = 0; i < copies && touches->is_complete; i++) {
        touch.start = region_piece(&outer, i);
        LIST_ADD(collector->arena, touches->list, touch);
    }
}

static CachedLine *cached_line(Collector *collector, uint64_t address) {
    uint32_t index = map_get(&collector->lines_by_address, address / CACHE_LINE_BYTES);
    CachedLine *line =
        index != NONE && index >= collector->first_cached ? &LIST_AT(collector->touches.lines, index) : NULL;
    return line && line->flush.position == NONE ? line : NULL;
}

static uint32_t cache_access(Collector *collector, Place place, const Region *region) {
    Touches *touches = &collector->touches;
    unsigned offset = region->base % CACHE_LINE_BYTES;
    CachedLine *line = cached_line(collector, region->base);
    if (!line) {
        map_put(collector->scratch, &collector->lines_by_address, region->base / CACHE_LINE_BYTES,
                (uint32_t)touches->lines.count);
        LIST_ADD(collector->arena, touches->lines,
                 (CachedLine){region->base - offset, 0, place, {place.trace, NONE}, {place.trace, NONE}});
        line = &LIST_LAST(touches->lines);
    }
    if (region->writes) {
        line->stored |= (((uint64_t)1 << region->length) - 1) << offset;
        line->store = line->store.position == NONE ? place : line->store;
    }
    return (uint32_t)(line - touches->lines.items);
}

static void flush_cache(Collector *collector, Place place) {
    Touches *touches = &collector->touches;
    const Op *op = place_op(collector->run, place);
    const Instruction *instruction = run_instruction(collector->run, op);
    // One at an address from tensor contents may be for any line.
    if (instruction->variant || rests_on_data(op)) {
        for (; collector->first_cached < touches->lines.count; collector->first_cached++) {
            CachedLine *line = &touches->lines.items[collector->first_cached];
            line->flush = line->flush.position == NONE ? place : line->flush;
        }
        return;
    }
    CachedLine *line =
        cached_line(collector, access_decode(instruction, op).address + place_shift(collector->run, place));
    if (line)
        line->flush = place;
}

static bool is_wanted(const Collector *collector, const Op *op, Region *region) {
    const Run *run = collector->run;
    const Tensor *buffer = op_global_region(run, op, region) ? run_buffer_near(run, region->base) : NULL;
    unsigned needed = (region->writes ? WANTS_WRITES : WANTS_READS) | (rests_on_data(op) ? WANTS_GUESSED : 0);
    return buffer && !run->polls[op->code_index] &&
           (collector->wanted[buffer - run->buffers.items] & needed) == needed;
}

// Trips and blocks stay in the buffer of the operation that is kept.
static uint32_t interest_in(Collector *collector, const Trace *trace, uint32_t position) {
    const Run *run = collector->run;
    uint32_t *interest = &collector->interests[trace->ops.items[position]];
    if (*interest != NOT_SEEN)
        return *interest;
    const Op *op = &run->ops.items[trace->ops.items[position]];
    Operation operation = run_instruction(run, op)->operation;
    Wanted wanted = {.is_scalar = path_is_access(operation)};
    if (operation == OP_DCCI || !is_wanted(collector, op, &wanted.region))
        return *interest = operation == OP_DCCI ? FLUSHES : PASSED_OVER;
    wanted.kind = !wanted.region.writes ? TOUCH_READ : op->modes & MODE_ATOMIC ? TOUCH_ATOMIC : TOUCH_WRITE;
    // Only what may come again is worth keeping.
    if (!collector->seen.count || run->left_out)
        LIST_ADD(collector->scratch, collector->seen, wanted);
    LIST_LAST(collector->seen) = wanted;
    uint32_t found = FIRST_WANTED + (uint32_t)collector->seen.count - 1;
    *interest = run->left_out ? found : NOT_SEEN;
    return found;
}

static Wanted wanted_at(const Collector *collector, uint32_t interest, Place place) {
    Wanted wanted = LIST_AT(collector->seen, interest - FIRST_WANTED);
    wanted.region.base += place_shift(collector->run, place);
    return wanted;
}

static void collect_place(Collector *collector, uint32_t interest, Place place) {
    if (interest == FLUSHES)
        flush_cache(collector, place);
    if (interest < FIRST_WANTED)
        return;
    Wanted wanted = wanted_at(collector, interest, place);
    uint32_t line = wanted.is_scalar ? cache_access(collector, place, &wanted.region) : NONE;
    add_touch(collector,
              (Touch){.place = place, .line = line, .kind = wanted.kind, .is_scalar = wanted.is_scalar},
              &wanted.region);
}

static bool is_of_interest(Collector *collector, const Trace *trace, const Repeat *repeat) {
    for (size_t i = repeat->first_global;
         i < trace->global_positions.count && trace->global_positions.items[i] < repeat->end; i++)
        if (interest_in(collector, trace, trace->global_positions.items[i]) != PASSED_OVER)
            return true;
    return false;
}

static void collect_trace(Collector *collector, uint32_t index) {
    const Trace *trace = &collector->run->traces.items[index];
    const Repeat *of_interest = NULL;
    EACH_GLOBAL (walk, collector->run, index) {
        const Repeat *repeat = position_repeat(trace, walk.place.position);
        collector->touches.is_complete &= ++collector->visits < MAX_VISITS;
        if (!collector->touches.is_complete)
            return;
        if (repeat && repeat != of_interest && !is_of_interest(collector, trace, repeat)) {
            global_walk_skip(&walk, repeat);
            continue;
        }
        of_interest = repeat;
        collect_place(collector, interest_in(collector, trace, walk.place.position), walk.place);
    }
}

static void collect_joined(Collector *collector, uint32_t index) {
    const Trace *trace = &collector->run->traces.items[index];
    Touches *touches = &collector->touches;
    collector->spans.count = 0;
    LIST_EACH (position, trace->global_positions) {
        uint32_t interest = interest_in(collector, trace, *position);
        const Repeat *repeat = position_repeat(trace, *position);
        if (!repeat) {
            collect_place(collector, interest, (Place){index, *position});
        } else if (interest >= FIRST_WANTED) {
            Wanted wanted = wanted_at(collector, interest, (Place){index, *position});
            LIST_ADD(
                collector->scratch, collector->spans,
                (Span){region_ascending(&wanted.region), *position, repeat, wanted.kind, wanted.is_scalar});
            touches->lacks_trips = true;
        }
    }
    touches->is_complete &= spans_join(collector->scratch, trace, &collector->spans);
    LIST_EACH (span, collector->spans) {
        Touch touch = {.place = {index, span->position},
                       .line = NONE,
                       .kind = span->kind,
                       .is_scalar = span->is_scalar,
                       .is_joined = span->moves};
        if (span->is_scalar) {
            Extent extent = region_extent(&span->region);
            touch.start = extent.start - extent.start % CACHE_LINE_BYTES;
            touch.is_joined = true;
            LIST_ADD(collector->arena, touches->cached_spans,
                     (struct CachedSpan){touch, round_up(extent.end, CACHE_LINE_BYTES)});
        }
        add_touch(collector, touch, &span->region);
    }
}

static void settle_messages(Collector *collector) {
    const Run *run = collector->run;
    Touches *touches = &collector->touches;
    Map lines_by_store = {0};
    for (uint32_t index = 0; index < run->traces.count; index++) {
        LIST_EACH (handover, run->traces.items[index].handovers) {
            Place poll = {index, handover->position}, store = {handover->writer, handover->writer_position};
            if (!run->polls[place_op(run, poll)->code_index] || place_pipe(run, store) != PIPE_SCALAR)
                continue;
            if (lines_by_store.count == 0)
                LIST_EACH (touch, touches->list)
                    if (touch->line != NONE && touch->kind != TOUCH_READ)
                        map_put(collector->scratch, &lines_by_store,
                                position_key(touch->place.trace, touch->place.position), touch->line);
            uint32_t line = map_get(&lines_by_store, position_key(store.trace, store.position));
            if (line == NONE)
                continue;
            Place *flush = &LIST_AT(touches->lines, line).flush;
            if (flush->position == NONE)
                LIST_ADD(collector->arena, touches->unsent, (UnsentMessage){store, poll});
            *flush = flush->position < store.position ? *flush : store;
        }
    }
}

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Touch *)a)->start, ((const Touch *)b)->start);
}

static bool are_too_many(Collector *collector) {
    uint64_t count = 0;
    LIST_EACH (trace, collector->run->traces)
        LIST_EACH (position, trace->global_positions)
            count += interest_in(collector, trace, *position) >= FIRST_WANTED
                         ? position_instances(trace, *position)
                         : 0;
    return count > MAX_TOUCHES;
}

static Touches collect(Arena *arena, const Run *run, const uint8_t *wanted,
                       void (*collect_one)(Collector *, uint32_t)) {
    Collector collector = {arena, arena_new(arena), run, wanted};
    collector.interests = NEW_ARRAY(collector.scratch, uint32_t, run->ops.count);
    collector.touches.is_complete =
        collect_one == collect_joined || !run->left_out || !are_too_many(&collector);
    for (uint32_t i = 0; i < run->traces.count && collector.touches.is_complete; i++) {
        collector.first_cached = (uint32_t)collector.touches.lines.count;
        collect_one(&collector, i);
    }
    if (collector.touches.lines.count)
        settle_messages(&collector);
    arena_free(collector.scratch);
    LIST_SORT(arena, collector.touches.list, compare_starts);
    return collector.touches;
}

Touches touches_collect(Arena *arena, const Run *run, const uint8_t *wanted) {
    return collect(arena, run, wanted, collect_trace);
}

Touches touches_collect_joined(Arena *arena, const Run *run, const uint8_t *wanted) {
    return collect(arena, run, wanted, collect_joined);
}

Touches touches_of_lines(Arena *arena, const Touches *touches) {
    Touches lines = {.lines = {touches->lines.items, touches->lines.count},
                     .is_complete = touches->is_complete,
                     .lacks_trips = touches->lacks_trips};
    LIST_EACH (line, touches->lines)
        if (line->stored)
            LIST_ADD(arena, lines.list,
                     (Touch){line->address, line->store, (uint32_t)touches->patterns.count,
                             (uint32_t)(line - touches->lines.items), TOUCH_WRITE_BACK, true});
    if (lines.list.count == 0 && touches->cached_spans.count == 0)
        return lines;
    LIST_EACH (pattern, touches->patterns)
        LIST_ADD(arena, lines.patterns, *pattern);
    LIST_ADD(arena, lines.patterns, region_written(SPACE_GM, 0, CACHE_LINE_BYTES));
    LIST_EACH (span, touches->cached_spans) {
        Touch touch = span->touch;
        touch.kind = touch.kind == TOUCH_READ ? TOUCH_READ : TOUCH_WRITE_BACK;
        touch.pattern = (uint32_t)lines.patterns.count;
        LIST_ADD(arena, lines.patterns, region_written(SPACE_GM, 0, span->end - touch.start));
        LIST_ADD(arena, lines.list, touch);
    }
    LIST_EACH (touch, touches->list)
        if (!touch->is_scalar && touch->kind != TOUCH_READ)
            LIST_ADD(arena, lines.list, *touch);
    LIST_SORT(arena, lines.list, compare_starts);
    return lines;
}
