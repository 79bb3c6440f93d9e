#include "check/touches.h"

#include <string.h>

enum { MAX_TOUCHES = 1 << 23 };

typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    const uint8_t *wanted;
    Touches touches;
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
    return line && line->flush == NONE ? line : NULL;
}

static uint32_t cache_access(Collector *collector, Place place, const Region *region) {
    Touches *touches = &collector->touches;
    unsigned offset = region->base % CACHE_LINE_BYTES;
    CachedLine *line = cached_line(collector, region->base);
    if (!line) {
        map_put(collector->scratch, &collector->lines_by_address, region->base / CACHE_LINE_BYTES,
                (uint32_t)touches->lines.count);
        LIST_ADD(collector->arena, touches->lines,
                 (CachedLine){region->base - offset, 0, place.trace, place.position, NONE, NONE});
        line = &LIST_LAST(touches->lines);
    }
    if (region->writes) {
        line->stored |= (((uint64_t)1 << region->length) - 1) << offset;
        line->store = MIN(line->store, place.position);
    }
    return (uint32_t)(line - touches->lines.items);
}

static void flush_cache(Collector *collector, Place place, const Instruction *instruction, const Op *op) {
    Touches *touches = &collector->touches;
    // One at an address from tensor contents may be for any line.
    if (instruction->variant || rests_on_data(op)) {
        for (; collector->first_cached < touches->lines.count; collector->first_cached++) {
            CachedLine *line = &touches->lines.items[collector->first_cached];
            line->flush = MIN(line->flush, place.position);
        }
        return;
    }
    CachedLine *line = cached_line(collector, access_decode(instruction, op).address);
    if (line)
        line->flush = place.position;
}

static bool is_wanted(const Collector *collector, const Op *op, Region *region) {
    const Run *run = collector->run;
    const Tensor *buffer = op_global_region(run, op, region) ? run_buffer_near(run, region->base) : NULL;
    unsigned needed = (region->writes ? WANTS_WRITES : WANTS_READS) | (rests_on_data(op) ? WANTS_GUESSED : 0);
    return buffer && !run->polls[op->code_index] &&
           (collector->wanted[buffer - run->buffers.items] & needed) == needed;
}

// `is_passed_over` remembers, for each distinct operation, that it is of no interest.
static void collect_trace(Collector *collector, uint32_t index, bool *is_passed_over) {
    const Run *run = collector->run;
    const Trace *trace = &run->traces.items[index];
    collector->first_cached = (uint32_t)collector->touches.lines.count;
    for (Place place = {index, 0}; place.position < trace->ops.count; place.position++) {
        uint32_t number = trace->ops.items[place.position];
        if (is_passed_over[number])
            continue;
        const Op *op = &run->ops.items[number];
        const Instruction *instruction = run_instruction(run, op);
        Region region = {0};
        if (instruction->operation == OP_DCCI) {
            flush_cache(collector, place, instruction, op);
        } else if (is_wanted(collector, op, &region)) {
            bool is_scalar = path_is_access(instruction->operation);
            TouchKind kind = !region.writes            ? TOUCH_READ
                             : op->modes & MODE_ATOMIC ? TOUCH_ATOMIC
                                                       : TOUCH_WRITE;
            uint32_t line = is_scalar ? cache_access(collector, place, &region) : NONE;
            add_touch(collector, (Touch){.place = place, .line = line, .kind = kind}, &region);
        } else {
            is_passed_over[number] = true;
        }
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
            uint32_t *flush = &LIST_AT(touches->lines, line).flush;
            if (*flush == NONE)
                LIST_ADD(collector->arena, touches->unsent, (UnsentMessage){store, poll});
            *flush = MIN(*flush, store.position);
        }
    }
}

static int compare_starts(const void *a, const void *b) {
    return COMPARE(((const Touch *)a)->start, ((const Touch *)b)->start);
}

Touches touches_collect(Arena *arena, const Run *run, const uint8_t *wanted) {
    Collector collector = {arena, arena_new(arena), run, wanted, .touches.is_complete = true};
    bool *is_passed_over = NEW_ARRAY(collector.scratch, bool, run->ops.count);
    for (uint32_t i = 0; i < run->traces.count && collector.touches.is_complete; i++)
        collect_trace(&collector, i, is_passed_over);
    if (collector.touches.lines.count)
        settle_messages(&collector);
    arena_free(collector.scratch);
    LIST_SORT(arena, collector.touches.list, compare_starts);
    return collector.touches;
}

Touches touches_of_lines(Arena *arena, const Touches *touches) {
    Touches lines = {.lines = {touches->lines.items, touches->lines.count},
                     .is_complete = touches->is_complete};
    LIST_EACH (line, touches->lines)
        if (line->stored)
            LIST_ADD(arena, lines.list,
                     (Touch){line->address,
                             {line->trace, line->store},
                             (uint32_t)touches->patterns.count,
                             (uint32_t)(line - touches->lines.items),
                             TOUCH_WRITE_BACK});
    if (lines.list.count == 0)
        return lines;
    LIST_EACH (pattern, touches->patterns)
        LIST_ADD(arena, lines.patterns, *pattern);
    LIST_ADD(arena, lines.patterns, region_written(SPACE_GM, 0, CACHE_LINE_BYTES));
    LIST_EACH (touch, touches->list)
        if (touch->line == NONE && touch->kind != TOUCH_READ)
            LIST_ADD(arena, lines.list, *touch);
    LIST_SORT(arena, lines.list, compare_starts);
    return lines;
}
