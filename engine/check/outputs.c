#include "check/outputs.h"

#include "check/touches.h"
#include "trace/places.h"

#include <string.h>

enum { MAX_RANGES = 1 << 22 };

typedef struct {
    Arena *arena;
    Extents ranges; // sorted and apart
    bool is_known;
} Written;

static uint64_t add_range(void *user, Extent range, Covering *coverings, size_t count) {
    (void)coverings, (void)count;
    Written *written = user;
    if (written->ranges.count && LIST_LAST(written->ranges).end == range.start)
        LIST_LAST(written->ranges).end = range.end;
    else
        LIST_ADD(written->arena, written->ranges, range);
    return written->ranges.count > MAX_RANGES ? LIMIT_SWEEP_EFFORT : 0;
}

static Written written_by(Arena *arena, const Run *run) {
    Arena *scratch = arena_new(arena);
    uint8_t *wanted = NEW_ARRAY(scratch, uint8_t, run->buffers.count);
    for (size_t i = 0; i < run->buffers.count; i++)
        wanted[i] = tensor_is_workspace(&run->buffers.items[i]) ? 0 : WANTS_WRITES | WANTS_GUESSED;
    Touches touches = touches_collect_joined(scratch, run, wanted);
    Written written = {arena};
    written.is_known = touches_sweep(scratch, &touches, LIMIT_SWEEP_EFFORT, add_range, &written);
    arena_free(scratch);
    return written;
}

static const Tensor *buffer_named(const Run *run, const char *name) {
    LIST_EACH (buffer, run->buffers)
        if (strcmp(buffer->name, name) == 0)
            return buffer;
    return NULL;
}

static const Tensor *counterpart(const Run *old, const Run *new, const Tensor *buffer) {
    const Tensor *named = buffer_named(new, buffer->name), *placed = run_buffer_at(new, buffer->address);
    return named ? named : placed && !buffer_named(old, placed->name) ? placed : NULL;
}

// The part of `range` that `written` lacks: its size, and its first address.
static UnwrittenOutput missing_from(Extents written, Extent range) {
    UnwrittenOutput missing = {.bytes = range.end - range.start, .first_offset = range.start};
    for (size_t i = extents_first_ending_after(written, range.start);
         i < written.count && written.items[i].start < range.end; i++) {
        missing.bytes -= MIN(written.items[i].end, range.end) - MAX(written.items[i].start, range.start);
        if (written.items[i].start <= missing.first_offset)
            missing.first_offset = written.items[i].end;
    }
    return missing;
}

static UnwrittenOutput unwritten_part(const Run *old, const Run *new, Extents written, Extent range) {
    const Tensor *buffer = run_buffer_at(old, range.start),
                 *other = buffer ? counterpart(old, new, buffer) : NULL;
    uint64_t old_base = buffer ? buffer->address : 0, base = other ? other->address : old_base;
    range = (Extent){range.start - old_base + base, range.end - old_base + base};
    UnwrittenOutput missing = missing_from(buffer && !other ? (Extents){0} : written, range);
    return (UnwrittenOutput){buffer ? buffer->name : "GM",
                             other && tensor_is_workspace(other) ? 0 : missing.bytes,
                             missing.first_offset - base};
}

OutputComparison outputs_compare(Arena *arena, const Run *old, const Run *new) {
    Arena *scratch = arena_new(arena);
    Written before = written_by(scratch, old), after = written_by(scratch, new);
    OutputComparison comparison = {.old_bytes = extents_covered(scratch, before.ranges),
                                   .new_bytes = extents_covered(scratch, after.ranges),
                                   .is_known = before.is_known && after.is_known};
    for (size_t i = 0; comparison.is_known && i < before.ranges.count; i++) {
        UnwrittenOutput part = unwritten_part(old, new, after.ranges, before.ranges.items[i]);
        if (comparison.unwritten.count && LIST_LAST(comparison.unwritten).buffer == part.buffer)
            LIST_LAST(comparison.unwritten).bytes += part.bytes;
        else if (part.bytes)
            LIST_ADD(arena, comparison.unwritten, part);
    }
    LIST_EACH (part, comparison.unwritten) {
        const Tensor *buffer = buffer_named(old, part->buffer);
        if (tensor_has_indexes(buffer))
            part->first_place =
                run_describe_address(arena, old, SPACE_GM, buffer->address + part->first_offset);
    }
    arena_free(scratch);
    return comparison;
}
