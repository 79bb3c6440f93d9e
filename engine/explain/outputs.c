#include "explain/outputs.h"

#include "base/text.h"
#include "trace/decoded_op.h"
#include "trace/places.h"

#include <string.h>

enum { MAX_RANGES = 1 << 23, MAX_PIECES = 1 << 27 };

#define ADDRESS_MASK (((uint64_t)1 << 48) - 1)

typedef struct {
    Extents ranges; // sorted and apart, once it is complete
    uint64_t pieces;
    bool is_known;
} Written;

static bool is_workspace(const Tensor *buffer) {
    return buffer &&
           (buffer->role ? buffer->role == ROLE_WORKSPACE : word_in(buffer->name, "workspace") != NULL);
}

static void add_region(Arena *arena, Written *written, Region region) {
    region = region_merged(region_merged(region));
    uint64_t pieces = region_pieces(&region);
    written->is_known &= pieces <= MAX_PIECES - written->pieces;
    for (uint64_t i = 0; i < pieces && written->is_known; i++, written->pieces++) {
        uint64_t start = region_piece(&region, i) & ADDRESS_MASK;
        if (written->ranges.count && LIST_LAST(written->ranges).end == start)
            LIST_LAST(written->ranges).end += region.length;
        else
            LIST_ADD(arena, written->ranges, (Extent){start, start + region.length});
        if (written->ranges.count == MAX_RANGES) {
            extents_merge(arena, &written->ranges);
            written->is_known = written->ranges.count < MAX_RANGES / 2;
        }
    }
}

static Written written_by(Arena *arena, const Run *run) {
    Written written = {.is_known = true};
    LIST_EACH (op, run->ops) {
        DecodedOp decoded;
        op_decode(run, op, &decoded);
        Region region = decoded.kind == DECODED_COPY     ? decoded.copy.to
                        : decoded.kind == DECODED_ACCESS ? region_accessed(decoded.access)
                                                         : (Region){0};
        if (region.space == SPACE_GM && region.writes && region.length &&
            !is_workspace(run_buffer_at(run, region.base)))
            add_region(arena, &written, region);
    }
    extents_merge(arena, &written.ranges);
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

static size_t first_ending_after(Extents ranges, uint64_t address) {
    size_t low = 0, high = ranges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The part of `range` that `written` lacks: its size, and its first address.
static UnwrittenOutput missing_from(Extents written, Extent range) {
    UnwrittenOutput missing = {.bytes = range.end - range.start, .first_offset = range.start};
    for (size_t i = first_ending_after(written, range.start);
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
    return (UnwrittenOutput){buffer ? buffer->name : "GM", is_workspace(other) ? 0 : missing.bytes,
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
