#include "explain/outline.h"
#include "trace/decoded_op.h"

#include "base/map.h"
#include "explain/path_cursor.h"

enum { MAX_CALL_DEPTH = 64, MAX_CALL_CHAINS = 20000 };

typedef struct {
    uint32_t loop, trip; // `trip` is NONE until this one does work
    uint32_t trips, left_out;
} ActiveLoop;

// A stretch is a basic block as reached by one chain of calls. They are numbered in order of first execution.
typedef struct {
    Arena *arena, *scratch;
    const Run *run;
    const Trace *trace;
    Outline outline;
    bool *starts_stretch; // by instruction
    Map chains, stretches, sites;
    Indexes stretch_indexes;
    Indexes calls; // the chain of each call that has not returned
    LoopNest nest;
    ActiveLoop active[MAX_LOOP_DEPTH];
    uint32_t depth;
} Reading;

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

static PathCursor start_reading(Reading *reading) {
    reading->calls.count = 0;
    return path_cursor(reading->run, reading->trace, OUTLINE_INSTRUCTIONS);
}

static uint32_t current_chain(const Reading *reading) {
    return reading->calls.count ? LIST_LAST(reading->calls) : NONE;
}

// Past the limits a call stays in its caller's chain, as recursion must.
static void follow_call(Reading *reading, const PathCursor *cursor) {
    Operation operation = cursor->instruction->operation;
    if (operation == OP_RET && reading->calls.count)
        reading->calls.count--;
    if (!operation_has(operation, CALLS))
        return;
    uint32_t chain = current_chain(reading);
    uint64_t key = pair(chain, cursor->code_index);
    if (map_get(&reading->chains, key) == NONE && reading->calls.count < MAX_CALL_DEPTH &&
        reading->chains.count < MAX_CALL_CHAINS)
        map_put(reading->scratch, &reading->chains, key, (uint32_t)reading->chains.count);
    if (map_get(&reading->chains, key) != NONE)
        chain = map_get(&reading->chains, key);
    LIST_ADD(reading->scratch, reading->calls, chain);
}

static uint32_t stretch_at(Reading *reading, uint32_t code_index) {
    uint64_t key = pair(current_chain(reading), code_index);
    uint32_t stretch = map_get(&reading->stretches, key);
    if (stretch != NONE)
        return stretch;
    map_put(reading->scratch, &reading->stretches, key, (uint32_t)reading->stretch_indexes.count);
    LIST_ADD(reading->scratch, reading->stretch_indexes, code_index);
    return (uint32_t)reading->stretch_indexes.count - 1;
}

static void mark_stretches(Reading *reading) {
    reading->starts_stretch = NEW_ARRAY(reading->scratch, bool, reading->run->program->code_words);
    bool follows_branch = true;
    for (PathCursor cursor = start_reading(reading); path_step(&cursor);) {
        reading->starts_stretch[cursor.code_index] |= follows_branch;
        follows_branch = path_is_branch(cursor.instruction->operation);
    }
}

static void find_loops(Reading *reading) {
    LIST(Indexes) successors = {0};
    Map edges = {0};
    uint32_t previous = NONE;
    for (PathCursor cursor = start_reading(reading); path_step(&cursor); follow_call(reading, &cursor)) {
        if (!reading->starts_stretch[cursor.code_index])
            continue;
        uint32_t stretch = stretch_at(reading, cursor.code_index);
        if (stretch == successors.count)
            LIST_ADD(reading->scratch, successors, (Indexes){0});
        if (previous < successors.count && map_get(&edges, pair(previous, stretch)) == NONE) {
            map_put(reading->scratch, &edges, pair(previous, stretch), 0);
            LIST_ADD(reading->scratch, successors.items[previous], stretch);
        }
        previous = stretch;
    }
    reading->nest = loop_nest(reading->scratch, successors.items, successors.count);
    LIST_EACH (loop, reading->nest.loops)
        LIST_ADD(reading->arena, reading->outline.loops,
                 (OutlineLoop){loop->parent, reading->stretch_indexes.items[loop->header], NONE, 0, 0});
}

static void leave_loops(Reading *reading, uint32_t depth) {
    while (reading->depth > depth) {
        const ActiveLoop *left = &reading->active[--reading->depth];
        OutlineLoop *loop = &reading->outline.loops.items[left->loop];
        if (left->trips)
            loop->fewest_trips = MIN(loop->fewest_trips, left->trips + left->left_out);
        loop->most_trips = MAX(loop->most_trips, left->trips + left->left_out);
    }
}

static void enter_stretch(Reading *reading, uint32_t stretch) {
    const NestedLoop *loops = reading->nest.loops.items;
    uint32_t innermost = reading->nest.loop_of[stretch], kept = innermost;
    while (kept != NONE &&
           (loops[kept].depth >= reading->depth || reading->active[loops[kept].depth].loop != kept))
        kept = loops[kept].parent;
    leave_loops(reading, kept == NONE ? 0 : loops[kept].depth + 1);
    if (innermost == NONE)
        return;
    for (uint32_t loop = innermost; loop != kept; loop = loops[loop].parent)
        reading->active[loops[loop].depth] = (ActiveLoop){loop, NONE, 0};
    reading->depth = loops[innermost].depth + 1;
    if (loops[innermost].header == stretch)
        reading->active[loops[innermost].depth].trip = NONE;
}

static uint32_t current_trip(Reading *reading, Pipe pipe) {
    uint32_t trip = NONE;
    for (ActiveLoop *active = reading->active; active < reading->active + reading->depth; active++) {
        if (active->trip == NONE) {
            active->trip = (uint32_t)reading->outline.trips.count;
            LIST_ADD(reading->arena, reading->outline.trips, (Trip){active->loop, trip, active->trips});
            active->trips++;
        }
        reading->outline.loops.items[active->loop].pipes |= 1U << pipe;
        trip = active->trip;
    }
    return trip;
}

// Flags, barriers and writes of masks and registers only order or prepare work.
static bool is_work(const Instruction *instruction) {
    Operation operation = instruction->operation;
    return operation_has(operation, MOVES_DATA | LOADS | STORES) || operation == OP_VECTOR_FUNCTION ||
           operation == OP_OPAQUE;
}

static bool differ_in_size(const Run *run, const Op *a, const Op *b) {
    DecodedOp first, second;
    op_decode(run, a, &first);
    op_decode(run, b, &second);
    switch (first.kind) {
    case DECODED_COPY: return first.copy.bytes != second.copy.bytes || first.copy.rows != second.copy.rows;
    case DECODED_VECTOR: return first.vector.repeats != second.vector.repeats;
    case DECODED_MATMUL:
        return first.matmul.m != second.matmul.m || first.matmul.k != second.matmul.k ||
               first.matmul.n != second.matmul.n;
    default: return false;
    }
}

static Occurrence occurrence_of(Reading *reading, const PathCursor *cursor, const Op *op) {
    if (!is_work(cursor->instruction))
        return (Occurrence){NONE, NONE};
    Outline *outline = &reading->outline;
    uint64_t key = pair(current_chain(reading), cursor->code_index);
    uint32_t index = map_get(&reading->sites, key);
    if (index == NONE) {
        index = (uint32_t)outline->sites.count;
        map_put(reading->scratch, &reading->sites, key, index);
        uint32_t loop = reading->depth ? reading->active[reading->depth - 1].loop : NONE;
        LIST_ADD(reading->arena, outline->sites, (Site){op, cursor->instruction->pipe, loop});
    }
    Site *site = &outline->sites.items[index];
    site->varies = site->varies || (op != site->first_op && differ_in_size(reading->run, op, site->first_op));
    return (Occurrence){index, current_trip(reading, site->pipe)};
}

// The outermost loop that went round in the repeat does so in each of its trips.
static void count_left_out(Reading *reading, const Repeat *repeat, size_t first_trip) {
    for (ActiveLoop *active = reading->active; active < reading->active + reading->depth; active++) {
        uint32_t trips = 0;
        for (size_t i = first_trip; i < reading->outline.trips.count; i++)
            trips += reading->outline.trips.items[i].loop == active->loop;
        active->left_out += trips * (repeat->trips - 1);
        if (trips)
            return;
    }
}

static void place_operations(Reading *reading) {
    Outline *outline = &reading->outline;
    const Indexes *ops = &reading->trace->ops;
    const Repeat *repeats = reading->trace->repeats.items, *within = NULL;
    size_t *first_trips = NEW_ARRAY(reading->scratch, size_t, reading->trace->repeats.count), opened = 0;
    for (PathCursor cursor = start_reading(reading); path_step(&cursor); follow_call(reading, &cursor)) {
        for (; within && within->end_instruction < cursor.done;
             within = repeat_around(reading->trace, within))
            count_left_out(reading, within, first_trips[within - repeats]);
        for (within = cursor.repeat; opened < cursor.next_repeat; opened++)
            first_trips[opened] = outline->trips.count;
        if (reading->starts_stretch[cursor.code_index])
            enter_stretch(reading, stretch_at(reading, cursor.code_index));
        if (!cursor.is_op || outline->occurrences.count == ops->count)
            continue;
        const Op *op = &reading->run->ops.items[ops->items[outline->occurrences.count]];
        Occurrence occurrence = occurrence_of(reading, &cursor, op);
        LIST_ADD(reading->arena, outline->occurrences, occurrence);
    }
    leave_loops(reading, 0);
}

Outline trace_outline(Arena *arena, const Run *run, const Trace *trace) {
    Reading reading = {arena, arena_new(arena), run, trace};
    mark_stretches(&reading);
    find_loops(&reading);
    place_operations(&reading);
    reading.outline.is_cut = trace->kept_instructions > OUTLINE_INSTRUCTIONS;
    arena_free(reading.scratch);
    return reading.outline;
}
