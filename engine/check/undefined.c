#include "check/undefined.h"

#include "check/byte_map.h"
#include "trace/flow.h"
#include "trace/footprint.h"

#include <string.h>

enum { EFFORT = 100000000, MEMORY_EFFORT = 500, MAX_PIECES = 1 << 16, MAX_READING_TRACES = 32 };

typedef struct {
    ByteMap defined;
    uint32_t *sources; // for each block: where its undefined bytes came from, + 1; NULL until one has any
} FollowedMemory;

typedef struct {
    const Run *run;
    EscapeVisitor visit;
    void *user;
    uint64_t effort;
    uint32_t version;  // grows with every change
    uint32_t *idle_in; // for each distinct operation, a version that it does not change

    // Of the trace in hand.
    Arena *arena;
    FollowedMemory memories[SPACE_COUNT];
    LIST(UndefinedSource) sources;
    Map sources_by_instruction;
    Place place;
    const UnwrittenRead *reads, *reads_end; // of global memory, by the operation in hand
    bool has_heard_enough;
} Follower;

static FollowedMemory *memory_of(Follower *follower, Space space) {
    FollowedMemory *memory = &follower->memories[space];
    if (!memory->defined.words) {
        memory->defined =
            byte_map_new(follower->arena, space > SPACE_L0C ? 0 : chip_capacity(follower->run->chip, space));
        follower->effort -= MIN(follower->effort, MEMORY_EFFORT);
    }
    return memory;
}

// The first run of undefined bytes in the range; it is empty if there is none.
static Extent undefined_run(Follower *follower, Space space, Extent range) {
    follower->effort -= MIN(follower->effort, 1 + (size_t)(follower->reads_end - follower->reads) / 8);
    if (space == SPACE_GM) {
        for (const UnwrittenRead *read = follower->reads; read < follower->reads_end; read++)
            if (read->range.end > range.start && read->range.start < range.end)
                return (Extent){MAX(read->range.start, range.start), MIN(read->range.end, range.end)};
        return (Extent){range.end, range.end};
    }
    const ByteMap *defined = &memory_of(follower, space)->defined;
    range.start = byte_map_find(defined, range, false);
    return (Extent){range.start, byte_map_find(defined, range, true)};
}

typedef struct {
    uint64_t bytes, first; // that are undefined
    bool is_whole;
} Undefined;

static Extent piece_of(const Region *region, uint64_t index) {
    uint64_t start = region_piece(region, index);
    return (Extent){start, start + region->length};
}

static Undefined undefined_in(Follower *follower, const Region *given) {
    Undefined found = {0};
    Extent any = undefined_run(follower, given->space, region_extent(given));
    if (any.start == any.end || !given->is_exact)
        return found;
    Region region = region_ascending(given);
    uint64_t pieces = region_pieces(&region);
    for (uint64_t i = 0; i < pieces && pieces <= MAX_PIECES; i++) {
        for (Extent rest = piece_of(&region, i), run; rest.start < rest.end; rest.start = run.end) {
            run = undefined_run(follower, region.space, rest);
            found.first = found.bytes ? found.first : run.start;
            found.bytes += run.end - run.start;
        }
    }
    found.is_whole = found.bytes == pieces * region.length;
    return found;
}

// Where the undefined bytes of a region that is read came from, + 1. It is this read, if nothing put them
// there.
static uint32_t source_of(Follower *follower, Space space, Undefined undefined) {
    const uint32_t *sources = space == SPACE_GM ? NULL : memory_of(follower, space)->sources;
    if (sources && sources[undefined.first / BLOCK_BYTES])
        return sources[undefined.first / BLOCK_BYTES];
    uint32_t index = map_number(follower->arena, &follower->sources_by_instruction,
                                place_op(follower->run, follower->place)->code_index);
    if (index == follower->sources.count)
        LIST_ADD(follower->arena, follower->sources,
                 (UndefinedSource){follower->place, space, undefined.first, undefined.bytes});
    return index + 1;
}

// `source` is 0 for bytes that are defined.
static void set_source(Follower *follower, FollowedMemory *memory, Extent range, uint32_t source) {
    if (source && !memory->sources)
        memory->sources =
            NEW_ARRAY(follower->arena, uint32_t, (size_t)divide_up(memory->defined.size, BLOCK_BYTES));
    for (uint64_t block = range.start / BLOCK_BYTES;
         source && block * BLOCK_BYTES < MIN(range.end, memory->defined.size); block++)
        memory->sources[block] = source;
}

static void escape(Follower *follower, Extent range, uint32_t source, bool is_whole) {
    Escape found = {LIST_AT(follower->sources, source - 1), follower->place, range, is_whole};
    follower->has_heard_enough = follower->has_heard_enough || !follower->visit(follower->user, &found);
}

static void mark(Follower *follower, Space space, Extent range, uint32_t source) {
    FollowedMemory *memory = memory_of(follower, space);
    follower->version += byte_map_fill(&memory->defined, range, !source);
    follower->effort -= MIN(follower->effort, 1);
    set_source(follower, memory, range, source);
}

static void mark_region(Follower *follower, const Region *given, uint32_t source) {
    Extent extent = region_extent(given);
    if (given->space == SPACE_GM ||
        (!source && byte_map_find(&memory_of(follower, given->space)->defined, extent, false) == extent.end))
        return;
    Region region = region_ascending(given);
    uint64_t pieces = region_pieces(&region);
    if (pieces > MAX_PIECES || !region.is_exact)
        mark(follower, region.space, extent, 0);
    else
        for (uint64_t i = 0; i < pieces; i++)
            mark(follower, region.space, piece_of(&region, i), source);
}

static void mark_results(Follower *follower, const Footprint *footprint, uint32_t source) {
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count; region++)
        if (region->writes)
            mark_region(follower, region, source);
}

static void follow_copy(Follower *follower, const Instruction *instruction, const CopyOp *copy,
                        uint32_t source, bool is_whole) {
    mark_region(follower, &copy->to, 0);
    for (uint64_t i = 0; i < MIN(region_pieces(&copy->to), MAX_PIECES); i++) {
        CopiedPiece piece = copied_piece(instruction, copy, i);
        for (Extent rest = {piece.from, piece.from + piece.length}, run; rest.start < rest.end;
             rest.start = run.end) {
            run = undefined_run(follower, copy->from.space, rest);
            Extent moved = {run.start - piece.from + piece.to, run.end - piece.from + piece.to};
            if (run.start < run.end && copy->to.space == SPACE_GM)
                escape(follower, moved, source, is_whole);
            else if (run.start < run.end)
                mark(follower, copy->to.space, moved, source);
        }
    }
}

static void follow_elements(Follower *follower, const Instruction *instruction, const CopyOp *copy,
                            uint32_t source) {
    mark_region(follower, &copy->to, 0);
    for (uint64_t i = 0; i < MIN(region_pieces(&copy->from), MAX_PIECES) && follower->effort; i++) {
        Extent piece = piece_of(&copy->from, i);
        for (Extent rest = piece, run; rest.start < rest.end; rest.start = run.end) {
            run = undefined_run(follower, copy->from.space, rest);
            for (Extent moved; run.start < run.end; run.start += moved.end - moved.start) {
                moved = rearranged_element(instruction, copy, i, run.start - piece.start);
                mark(follower, copy->to.space, moved, source);
            }
        }
    }
}

// A bit for each of `count` lanes that has an undefined byte.
static uint32_t undefined_lanes(const ByteMap *defined, VectorOperand operand, uint32_t repeat,
                                uint32_t first, uint32_t count) {
    uint32_t size = type_bytes(operand.type), whole = (1U << size) - 1, lanes = 0;
    uint32_t bytes = byte_map_get(defined, lane_address(operand, repeat, first), count * size);
    if (bytes == 0 || bytes == UINT32_MAX)
        return bytes ? 0 : UINT32_MAX;
    for (uint32_t lane = 0; lane < count; lane++)
        lanes |= (uint32_t)((bytes >> lane * size & whole) != whole) << lane;
    return lanes;
}

static uint32_t bytes_of_lanes(uint32_t lanes, uint32_t size) {
    uint32_t bytes = 0;
    for (; lanes; lanes &= lanes - 1)
        bytes |= ((1U << size) - 1) << (unsigned)__builtin_ctz(lanes) * size;
    return bytes;
}

static void follow_lanes(Follower *follower, const VectorOp *vector, const VectorOperand *sources,
                         unsigned count, uint32_t source) {
    FollowedMemory *ub = memory_of(follower, SPACE_UB);
    uint32_t size = type_bytes(vector->to.type), chunk = BLOCK_BYTES / vector->element_bytes;
    uint32_t repeats = MIN(lanes_repeats(&vector->lanes), (uint32_t)MAX_PIECES);
    follower->effort -= MIN(follower->effort, (uint64_t)repeats * REPEAT_BLOCKS * 2);
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        for (uint32_t first = 0; first < vector->lanes.per_repeat; first += chunk) {
            uint32_t enabled = lanes_enabled(&vector->lanes, repeat, first, chunk), undefined = 0;
            for (unsigned i = 0; enabled && i < count; i++)
                undefined |= undefined_lanes(&ub->defined, sources[i], repeat, first, chunk) & enabled;
            uint64_t to = lane_address(vector->to, repeat, first);
            follower->version += byte_map_put(&ub->defined, to, ~bytes_of_lanes(undefined, size),
                                              bytes_of_lanes(enabled, size));
            set_source(follower, ub, (Extent){to, to + 1}, undefined ? source : 0);
        }
    }
}

// Each repeat gives one result, of `result_bytes`.
static void follow_reduction(Follower *follower, const VectorOp *vector, uint64_t result_bytes,
                             uint32_t source) {
    const ByteMap *defined = &memory_of(follower, SPACE_UB)->defined;
    uint32_t chunk = BLOCK_BYTES / vector->element_bytes;
    for (uint32_t repeat = 0; repeat < MIN(lanes_repeats(&vector->lanes), (uint32_t)MAX_PIECES); repeat++) {
        uint32_t undefined = 0;
        for (uint32_t first = 0; first < vector->lanes.per_repeat; first += chunk)
            undefined |= undefined_lanes(defined, vector->from[0], repeat, first, chunk) &
                         lanes_enabled(&vector->lanes, repeat, first, chunk);
        uint64_t to =
            (uint32_t)vector->to.address + (uint64_t)repeat * vector->to.repeat_stride * result_bytes;
        mark(follower, SPACE_UB, (Extent){to, to + result_bytes}, undefined ? source : 0);
    }
}

// Whether a row of A, or a column of B, has an undefined term. It has a block in each of its fractals.
static bool has_undefined_term(Follower *follower, Space space, uint64_t first, uint64_t stride,
                               uint64_t bytes) {
    for (uint64_t done = 0; done < bytes; done += BLOCK_BYTES, first += stride) {
        Extent run = undefined_run(follower, space, (Extent){first, first + MIN(bytes - done, BLOCK_BYTES)});
        if (run.start < run.end)
            return true;
    }
    return false;
}

// An undefined term spoils its row or column of the result, and no other.
static void follow_product(Follower *follower, const MatmulOp *matmul, const Footprint *footprint,
                           uint32_t source) {
    uint64_t bytes = (uint64_t)matmul->k * type_bits(matmul->type) / 8,
             group = round_up(matmul->m, FRACTAL_SIDE) * L0C_ROW_BYTES;
    uint64_t groups = divide_up(matmul->n, FRACTAL_SIDE);
    if (matmul->start != START_FROM_RESULT)
        mark_results(follower, footprint, 0);
    else if (undefined_in(follower, &footprint->regions[footprint->count - 1]).is_whole)
        mark_results(follower, footprint, source);
    for (uint64_t row = 0; row < matmul->m; row++) {
        uint64_t first =
            matmul->left + row / FRACTAL_SIDE * matmul->left_stride + row % FRACTAL_SIDE * BLOCK_BYTES;
        Region results = region_written(SPACE_L0C, matmul->result + row * L0C_ROW_BYTES, L0C_ROW_BYTES);
        results = region_repeated(results, groups, (int64_t)group);
        if (has_undefined_term(follower, SPACE_L0A, first, matmul->m == 1 ? BLOCK_BYTES : FRACTAL_BYTES,
                               bytes))
            mark_region(follower, &results, source);
    }
    for (uint64_t column = 0; column < matmul->n; column++) {
        uint64_t tile = column / FRACTAL_SIDE, in_tile = column % FRACTAL_SIDE;
        Region results =
            region_written(SPACE_L0C, matmul->result + tile * group + in_tile * sizeof(float), sizeof(float));
        results = region_repeated(results, matmul->m, L0C_ROW_BYTES);
        if (has_undefined_term(follower, SPACE_L0B,
                               matmul->right + tile * FRACTAL_BYTES + in_tile * BLOCK_BYTES,
                               groups * FRACTAL_BYTES, bytes))
            mark_region(follower, &results, source);
    }
}

// A mask of zeros or ones, or a product with 0, gives a whole number whatever the other operand holds.
static bool may_hide_source(const VectorOp *vector) {
    return vector->opcode == VECTOR_VAND || vector->opcode == VECTOR_VOR ||
           (type_is_integer(vector->to.type) &&
            (vector->opcode == VECTOR_VSUB || (vector->opcode == VECTOR_VMULS && !vector->scalar)));
}

static void follow_undefined(Follower *follower, const DecodedOp *decoded, const Footprint *footprint,
                             uint32_t source, bool is_whole) {
    const Instruction *instruction = run_instruction(follower->run, place_op(follower->run, follower->place));
    const Region *last = &footprint->regions[footprint->count - 1];
    const VectorOp *vector = decoded->kind == DECODED_VECTOR ? &decoded->vector : NULL;
    VectorOperand sources[MAX_LANE_SOURCES];
    unsigned count = lane_sources(decoded, sources);
    if (decoded->kind == DECODED_ACCESS) {
        escape(follower, (Extent){0}, source, is_whole);
    } else if (copy_keeps_bytes(instruction, decoded)) {
        follow_copy(follower, instruction, &decoded->copy, source, is_whole);
    } else if (!is_whole && copy_rearranges(instruction, decoded)) {
        follow_elements(follower, instruction, &decoded->copy, source);
    } else if (decoded->kind == DECODED_COPY && decoded->copy.to.space == SPACE_GM) {
        if (is_whole || (instruction->operation == OP_FIXPIPE && decoded->copy.fixpipe.is_row_major))
            escape(follower, piece_of(&decoded->copy.to, 0), source, is_whole);
    } else if (decoded->kind == DECODED_MATMUL && last->is_exact) {
        follow_product(follower, &decoded->matmul, footprint, source);
    } else if (vector && count && !may_hide_source(vector)) {
        follow_lanes(follower, vector, sources, count, source);
    } else if (vector && last->writes &&
               (vector->form == FORM_REDUCE_SUM || vector->form == FORM_REDUCE_EXTREME)) {
        follow_reduction(follower, vector, last->length, source);
    } else {
        mark_results(follower, footprint, is_whole && footprint->is_complete && !count ? source : 0);
    }
}

static void define_all(Follower *follower) {
    for (Space space = SPACE_UB; space <= SPACE_L0C; space++)
        mark(follower, space, (Extent){0, UINT32_MAX}, 0);
}

static void follow_op(Follower *follower, const Op *op) {
    DecodedOp decoded;
    Footprint footprint;
    op_decode(follower->run, op, &decoded);
    decoded_footprint(&decoded, &footprint);
    bool writes_on_chip = decoded.kind == DECODED_COPY ? decoded.copy.to.space != SPACE_GM
                          : decoded.kind == DECODED_ACCESS
                              ? decoded.access.writes && decoded.access.space != SPACE_GM
                              : decoded.kind != DECODED_SYNC && decoded.kind != DECODED_OTHER;
    bool is_gathered =
        decoded.kind == DECODED_COPY && decoded.copy.from.space == SPACE_GM && !(op->shape_marks & MARK_DATA);
    if ((!footprint.is_complete && footprint.count == 0) ||
        (rests_on_data(op) && writes_on_chip && !is_gathered)) {
        define_all(follower);
        return;
    }
    uint32_t source = 0;
    bool is_whole = true;
    for (const Region *region = footprint.regions;
         region < footprint.regions + footprint.count && !rests_on_data(op); region++) {
        if (region->writes)
            continue;
        Undefined undefined = undefined_in(follower, region);
        is_whole &= undefined.is_whole;
        if (undefined.bytes && !source)
            source = source_of(follower, region->space, undefined);
    }
    if (source)
        follow_undefined(follower, &decoded, &footprint, source, is_whole);
    else
        mark_results(follower, &footprint, 0);
}

// `reads` are the trace's own, in order.
static void follow_trace(Follower *follower, uint32_t index, const UnwrittenRead *reads,
                         const UnwrittenRead *end) {
    const Trace *trace = &follower->run->traces.items[index];
    memset(follower->memories, 0, sizeof follower->memories);
    memset(&follower->sources, 0, sizeof follower->sources);
    follower->sources_by_instruction = (Map){0};
    follower->has_heard_enough = false;
    follower->version++;
    follower->reads_end = reads;
    // Past a branch on tensor contents, the other way might have written them.
    size_t count = MIN(trace->ops.count, trace->first_after_data);
    // On the chip one trip of a repeat is like another, but not in what it reads from global memory.
    for (Place place = {index}; place.position < count && follower->effort && !follower->has_heard_enough;
         place = follower->reads_end < end ? place_after(follower->run, place)
                                           : (Place){index, place.position + 1}) {
        uint32_t number = trace->ops.items[place.position], version = follower->version;
        for (follower->reads = follower->reads_end;
             follower->reads_end < end && is_same_place(follower->reads_end->place, place);)
            follower->reads_end++;
        follower->effort -= place.instance > 0;
        if (follower->idle_in[number] == version && follower->reads == follower->reads_end)
            continue;
        follower->place = place;
        Op op = op_at(follower->run, place);
        follow_op(follower, &op);
        follower->idle_in[number] = follower->reads == follower->reads_end ? version : 0;
    }
}

bool follow_undefined_bytes(Arena *arena, const Run *run, const GlobalCheck *global, EscapeVisitor visit,
                            void *user) {
    Arena *scratch = arena_new(arena);
    Follower follower = {run, visit, user, EFFORT, .idle_in = NEW_ARRAY(scratch, uint32_t, run->ops.count)};
    const UnwrittenRead *none = NEW(scratch, UnwrittenRead);
    const UnwrittenRead *next = global->unwritten_reads.count ? global->unwritten_reads.items : none,
                        *end = next + global->unwritten_reads.count;
    for (uint32_t index = 0, reading = 0; index < run->traces.count && follower.effort; index++) {
        const UnwrittenRead *own = next;
        while (next < end && next->place.trace == index)
            next++;
        if (run->traces.items[index].alike != index &&
            (own == next || (next < end && reading++ >= MAX_READING_TRACES)))
            continue;
        follower.arena = arena_new(scratch);
        follow_trace(&follower, index, own, next);
        arena_free(follower.arena);
    }
    arena_free(scratch);
    return follower.effort > 0;
}
