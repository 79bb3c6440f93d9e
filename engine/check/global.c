#include "check/conflicts.h"
#include "chip/units.h"

enum { MAX_LISTED = 1 << 18 };

typedef struct {
    ConflictFinder finder;
    const Tensor *buffer; // in hand
    Extent bounds;        // of that: everything, if its size is not known
    uint64_t covered;     // the end of its last written range
    Covering last_write;
    bool needs_trips; // a touch that stands for many meets another
} Surveyor;

static Coverage *coverage_of(const Surveyor *surveyor, const Tensor *buffer) {
    return &surveyor->finder.check->coverage[buffer - surveyor->finder.run->buffers.items];
}

static void add_gap(Surveyor *surveyor, uint64_t end) {
    Extent gap = {surveyor->covered, end};
    if (gap.start >= gap.end || surveyor->bounds.end == UINT64_MAX)
        return;
    Coverage *coverage = coverage_of(surveyor, surveyor->buffer);
    const Covering *before = &surveyor->last_write;
    if (coverage->gap_count++ == 0) {
        coverage->first_gap = gap;
        coverage->before_gap = before->touch ? before->touch->place : (Place){NONE, 0};
    }
    coverage->last_gap = gap;
    coverage->gap_bytes += gap.end - gap.start;
    coverage->rounded_gaps += before->touch && gap.end - gap.start < BLOCK_BYTES &&
                              (before->piece.end - before->piece.start) % BLOCK_BYTES == 0;
}

// Ends the buffers before it.
static void advance_to(Surveyor *surveyor, const Tensor *buffer) {
    const Run *run = surveyor->finder.run;
    while (!surveyor->buffer || surveyor->buffer < buffer) {
        if (surveyor->buffer)
            add_gap(surveyor, surveyor->bounds.end);
        const Tensor *next = surveyor->buffer = surveyor->buffer ? surveyor->buffer + 1 : run->buffers.items;
        uint64_t size;
        if (next == run->buffers.items + run->buffers.count)
            return;
        surveyor->bounds = tensor_size(next, &size) ? (Extent){next->address, next->address + size}
                                                    : (Extent){0, UINT64_MAX};
        surveyor->covered = surveyor->bounds.start;
        surveyor->last_write.touch = NULL;
        coverage_of(surveyor, next)->before_gap.trace = NONE;
    }
}

static void cover(Surveyor *surveyor, Extent range, const Covering *write, size_t writes) {
    Coverage *coverage = coverage_of(surveyor, surveyor->buffer);
    Extents *rewritten = &surveyor->finder.check->rewritten;
    add_gap(surveyor, range.start);
    surveyor->covered = range.end;
    surveyor->last_write = *write;
    if (coverage->before_gap.trace == NONE)
        coverage->before_gap = write->touch->place;
    coverage->written_bytes += range.end - range.start;
    // The terms of ranges that touch cancel.
    coverage->written_hash += hash_mix(hash_mix(0, range.end), 1) - hash_mix(hash_mix(0, range.start), 1);
    if (writes == 1)
        return;
    coverage->rewritten_bytes += range.end - range.start;
    // Past the limit the last one grows, which can hide a finding but not invent one.
    if (rewritten->count && (LIST_LAST(*rewritten).end == range.start || rewritten->count == MAX_LISTED))
        LIST_LAST(*rewritten).end = range.end;
    else
        LIST_ADD(surveyor->finder.arena, *rewritten, range);
}

static void add_unwritten_read(Surveyor *surveyor, Extent range, const Touch *touch) {
    GlobalCheck *check = surveyor->finder.check;
    if (check->unwritten_reads.count < MAX_LISTED)
        LIST_ADD(surveyor->finder.arena, check->unwritten_reads,
                 (UnwrittenRead){touch->place, range, touch->kind == TOUCH_ATOMIC,
                                 place_rank(surveyor->finder.run, touch->place)});
}

// Reads that are sure to come before the first write. One that may or may not is a race.
static void find_early_reads(Surveyor *surveyor, Extent range) {
    const ConflictFinder *finder = &surveyor->finder;
    const Party *first = finder->parties.items, *end = first + finder->parties.count, *write = first;
    while (write < end && write->covering.touch->kind != TOUCH_WRITE)
        write++;
    for (const Party *party = first; party < write; party++) {
        if (write == end || party_precedes(finder, party, write))
            add_unwritten_read(surveyor, range, party->covering.touch);
        if (party->covering.touch->kind == TOUCH_ATOMIC)
            return;
    }
}

static bool starts_unwritten(const Surveyor *surveyor) {
    const Run *run = surveyor->finder.run;
    const Tensor *buffer = surveyor->buffer;
    // A task shares its tensors with other tasks.
    return (buffer->role == ROLE_OUTPUT || buffer->role == ROLE_WORKSPACE) && !run->is_call &&
           !surveyor->finder.check->uses.buffers[buffer - run->buffers.items].writes.is_partly_unknown;
}

static uint64_t visit_bytes(void *user, Extent range, Covering *coverings, size_t count) {
    Surveyor *surveyor = user;
    const Tensor *buffer = run_buffer_near(surveyor->finder.run, range.start);
    if (!buffer)
        return 0;
    advance_to(surveyor, buffer);
    size_t of_kind[TOUCH_WRITE_BACK] = {0};
    const Covering *write = NULL;
    bool is_joined = false;
    for (const Covering *covering = coverings; covering < coverings + count; covering++) {
        of_kind[covering->touch->kind]++;
        is_joined |= covering->touch->is_joined;
        write = covering->touch->kind == TOUCH_READ ? write : covering;
    }
    bool needs_order = count > 1 && of_kind[TOUCH_READ] < count && of_kind[TOUCH_ATOMIC] < count;
    surveyor->needs_trips |= is_joined && count > 1 && write;
    uint64_t effort =
        needs_order && !is_joined ? find_conflicts(&surveyor->finder, range, coverings, count) : 0;
    Extent inside = {MAX(range.start, surveyor->bounds.start), MIN(range.end, surveyor->bounds.end)};
    if (inside.start >= inside.end)
        return effort;
    if (write)
        cover(surveyor, inside, write, count - of_kind[TOUCH_READ]);
    if (of_kind[TOUCH_WRITE] == count || (needs_order && is_joined) || !starts_unwritten(surveyor))
        return effort;
    if (needs_order)
        find_early_reads(surveyor, inside);
    else
        for (size_t i = 0; i < (write ? 1 : count); i++)
            add_unwritten_read(surveyor, inside, coverings[i].touch);
    return effort;
}

static uint64_t visit_line(void *user, Extent range, Covering *coverings, size_t count) {
    Surveyor *surveyor = user;
    bool is_cached = false, is_joined = false, writes = false, is_of_one_cache = true;
    for (const Covering *covering = coverings; covering < coverings + count; covering++) {
        const Touch *touch = covering->touch;
        is_cached |= touch->is_scalar;
        is_joined |= touch->is_joined;
        writes |= touch->kind != TOUCH_READ;
        is_of_one_cache &= touch->is_scalar && touch->place.trace == coverings->touch->place.trace;
    }
    if (is_of_one_cache || !is_cached || !writes || !run_buffer_near(surveyor->finder.run, range.start))
        return 0;
    surveyor->needs_trips |= is_joined;
    return is_joined ? 0 : find_conflicts(&surveyor->finder, range, coverings, count);
}

static int compare_places(const void *a, const void *b) {
    const UnwrittenRead *left = a, *right = b;
    return left->place.trace != right->place.trace ? COMPARE(left->place.trace, right->place.trace)
                                                   : COMPARE(left->rank, right->rank);
}

// Most of what a kernel reads it never writes, and such reads need no record.
static const uint8_t *wanted_accesses(Arena *arena, const Run *run, const BufferUse *uses) {
    uint8_t *wanted = NEW_ARRAY(arena, uint8_t, run->buffers.count);
    for (size_t i = 0; i < run->buffers.count; i++) {
        TensorRole role = run->buffers.items[i].role;
        if (uses[i].writes.is_used || role == ROLE_OUTPUT || role == ROLE_WORKSPACE)
            wanted[i] = WANTS_READS | WANTS_WRITES;
    }
    return wanted;
}

static void add_unsent_messages(Arena *arena, const Run *run, const Touches *touches, GlobalCheck *check) {
    Region region;
    const UnsentMessage *first = touches->unsent.items;
    if (touches->unsent.count == 0 || !op_global_region(run, place_op(run, first->store), &region))
        return;
    Conflict conflict = {
        CONFLICT_UNFLUSHED,
        READ_AFTER_WRITE,
        OTHER_BLOCK,
        place_marks(run, first->store),
        .buffer = (uint32_t)(run_buffer_near(run, region.base) - run->buffers.items),
        .count = touches->unsent.count,
        .samples = {{first->store, first->poll, {NONE}, region.base, region.length, region.length}}};
    LIST_ADD(arena, check->conflicts, conflict);
}

static GlobalCheck *check_touches(Arena *arena, const Run *run, BufferUses uses, const Touches *touches) {
    GlobalCheck *check = NEW(arena, GlobalCheck);
    *check = (GlobalCheck){uses, NEW_ARRAY(arena, Coverage, run->buffers.count), .has_order = true};
    Arena *scratch = arena_new(arena);
    Surveyor surveyor = {{arena, scratch, run, touches, check}};
    ConflictFinder *finder = &surveyor.finder;
    check->has_coverage =
        touches->is_complete && touches_sweep(scratch, touches, LIMIT_SWEEP_EFFORT, visit_bytes, &surveyor);
    advance_to(&surveyor, run->buffers.items + run->buffers.count);
    add_unsent_messages(arena, run, touches, check);
    Touches lines = touches_of_lines(scratch, touches);
    finder->touches = &lines;
    bool has_lines =
        check->has_coverage && touches_sweep(scratch, &lines, LIMIT_SWEEP_EFFORT, visit_line, &surveyor);
    check->has_order &=
        has_lines && !surveyor.needs_trips && (!finder->order || chip_order_is_complete(finder->order));
    if (!check->has_order)
        check->unwritten_reads.count = 0;
    LIST_SORT(arena, check->unwritten_reads, compare_places);
    arena_free(scratch);
    return check;
}

static bool is_clean(const Run *run, const GlobalCheck *check) {
    for (size_t i = 0; i < run->buffers.count; i++)
        if (check->coverage[i].gap_count && check->coverage[i].written_bytes &&
            !tensor_is_workspace(&run->buffers.items[i]))
            return false;
    return check->has_order && check->conflicts.count == 0 && check->unwritten_reads.count == 0;
}

// Joined trips can show that all is well. What is not is told of each trip by itself, if they are few enough.
const GlobalCheck *check_global_memory(Arena *arena, const Run *run) {
    BufferUses uses = buffer_uses(arena, run);
    if (run->buffers.count == 0)
        return arena_copy(arena, &(GlobalCheck){uses, .has_coverage = true, .has_order = true},
                          sizeof(GlobalCheck));
    const uint8_t *wanted = wanted_accesses(arena, run, uses.buffers);
    Arena *scratch = arena_new(arena);
    Touches touches = touches_collect_joined(scratch, run, wanted);
    GlobalCheck *check = check_touches(arena, run, uses, &touches);
    if (touches.lacks_trips && !is_clean(run, check)) {
        arena_free(scratch);
        touches = touches_collect(scratch = arena_new(arena), run, wanted);
        check->has_order &= check->conflicts.count == 0 && check->unwritten_reads.count == 0;
        check->conflicts.count = check->unwritten_reads.count = 0;
        check = touches.is_complete ? check_touches(arena, run, uses, &touches) : check;
    }
    arena_free(scratch);
    return check;
}
