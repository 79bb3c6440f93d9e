#include "check/dependencies.h"

#include "check/shadow.h"
#include "trace/places.h"

// A larger region is followed as its extent on chip, and not at all in global memory.
enum { MAX_PIECES = 1 << 16, MAX_GLOBAL_BYTES = 1 << 26, SEARCHED_DEPENDENCIES = 8 };

typedef struct {
    Arena *arena;
    const Run *run;
    Block block;
    const DependencyVisitor *visitor;
    uint64_t effort;
    Shadow shadows[BLOCK_CORES][SPACE_COUNT]; // global memory is the first core's
    Map written_areas;
    Footprint footprint;

    // Of the operation in hand.
    const Step *step;
    const Region *region;
    LIST(Dependency) found;
    Map found_by_key; // may hold stale indexes
} Search;

static uint64_t area_of(uint64_t global_address) {
    return global_address >> 32;
}

// Most of what a kernel reads from global memory it never writes, and such reads need no record.
static void find_written_areas(Search *search, const Trace *trace) {
    LIST_EACH (index, trace->ops) {
        const Op *op = &search->run->ops.items[*index];
        const Instruction *instruction = run_instruction(search->run, op);
        if (transfer_destination(instruction) != SPACE_GM && !operation_has(instruction->operation, STORES))
            continue;
        DecodedOp decoded;
        op_decode(search->run, op, &decoded);
        if (decoded.kind == DECODED_COPY)
            map_put(search->arena, &search->written_areas, area_of(decoded.copy.to.base), 1);
        else if (decoded.access.space == SPACE_GM)
            map_put(search->arena, &search->written_areas, area_of(decoded.access.address), 1);
    }
}

static bool may_be_written(const Search *search, uint64_t global_address) {
    for (uint64_t area = area_of(global_address) - 1; area != area_of(global_address) + 2; area++)
        if (map_get(&search->written_areas, area) != NONE)
            return true;
    return false;
}

static bool is_ordered(const Search *search, const Dependency *dependency) {
    const Step *step = search->step;
    if (step_follows(step, dependency->from_track, dependency->from.position))
        return true;
    if (dependency->space != SPACE_L0C || dependency->from_track == step->track)
        return false;
    const Op *earlier = place_op(search->run, dependency->from);
    return uses_unit_flag(step->instruction, step->op) &&
           uses_unit_flag(run_instruction(search->run, earlier), earlier);
}

static uint64_t dependency_key(const Dependency *dependency) {
    return (uint64_t)dependency->from.position << 32 | dependency->from_track << 16 |
           dependency->hazard << 8 | dependency->space;
}

// The first few are searched directly, which is all that most operations have.
static Dependency *find_same(Search *search, uint64_t key) {
    for (size_t i = 0; i < MIN(search->found.count, SEARCHED_DEPENDENCIES); i++)
        if (dependency_key(&search->found.items[i]) == key)
            return &search->found.items[i];
    if (search->found.count < SEARCHED_DEPENDENCIES)
        return NULL;
    uint32_t index = map_get(&search->found_by_key, key);
    if (index < search->found.count && dependency_key(&search->found.items[index]) == key)
        return &search->found.items[index];
    map_put(search->arena, &search->found_by_key, key, (uint32_t)search->found.count);
    return NULL;
}

static void depend(Search *search, Access earlier, Hazard hazard, uint64_t address, uint64_t bytes) {
    const Step *step = search->step;
    if (!earlier.is_present || (earlier.track == step->track && earlier.position == step->place.position))
        return;
    Dependency dependency = {{search->block.first + earlier.track / CORE_TRACKS, earlier.position},
                             earlier.track,
                             hazard,
                             search->region->space,
                             address,
                             bytes,
                             earlier.is_exact && search->region->is_exact};
    Dependency *same = find_same(search, dependency_key(&dependency));
    if (!same) {
        dependency.is_ordered = is_ordered(search, &dependency);
        LIST_ADD(search->arena, search->found, dependency);
    } else if (dependency.is_exact && !same->is_exact) {
        dependency.is_ordered = same->is_ordered;
        *same = dependency;
    } else if (dependency.is_exact == same->is_exact) {
        same->address = MIN(same->address, address);
        same->bytes += bytes;
    }
}

static void visit_span(void *user, const ShadowSpan *span, uint64_t address) {
    Search *search = user;
    bool writes = search->region->writes;
    for (unsigned i = 0; writes && i < SPAN_READERS; i++)
        depend(search, span->readers[i], WRITE_AFTER_READ, address, span->end - span->start);
    depend(search, span->writer, writes ? WRITE_AFTER_WRITE : READ_AFTER_WRITE, address,
           span->end - span->start);
}

static void spend(Search *search, uint64_t work) {
    search->effort -= MIN(search->effort, work);
}

static void access_region(Search *search, const Region *given) {
    Region region = region_merged(region_merged(*given));
    bool is_global = region.space == SPACE_GM;
    uint64_t limit = is_global ? UINT64_MAX : chip_capacity(search->run->chip, region.space);
    uint64_t pieces = region_pieces(&region);
    if (is_global && (pieces > MAX_PIECES || region.length > MAX_GLOBAL_BYTES)) {
        search->footprint.is_complete = false;
        return;
    }
    if (is_global && !region.writes && !may_be_written(search, region.base))
        return;
    if (pieces > MAX_PIECES) {
        Extent extent = region_extent(&region);
        region = (Region){region.space, region.writes, false, 1, extent.start, extent.end - extent.start,
                          {1, 1, 1}};
        pieces = 1;
    }
    const Step *step = search->step;
    Shadow *shadow = &search->shadows[is_global ? 0 : step->track / CORE_TRACKS][region.space];
    Access access = {step->place.position, (uint8_t)step->track, true, region.is_exact};
    search->region = &region;
    for (uint64_t i = 0; i < pieces && search->effort > 0; i++) {
        uint64_t address = region_piece(&region, i);
        uint64_t length = address < limit ? MIN(region.length, limit - address) : 0;
        spend(search, 1 + shadow_access(shadow, address, length, access, region.writes, visit_span, search));
    }
    search->region = NULL;
}

static bool visit_step(void *user, const Step *step) {
    Search *search = user;
    const DependencyVisitor *visitor = search->visitor;
    Footprint *footprint = &search->footprint;
    op_footprint(search->run, step->op, footprint);
    search->step = step;
    search->found.count = 0;
    for (unsigned writes = 0; writes < 2; writes++)
        for (uint32_t i = 0; i < footprint->count; i++)
            if (footprint->regions[i].writes == writes)
                access_region(search, &footprint->regions[i]);
    spend(search, 1);
    if (search->effort == 0 || (visitor->step && !visitor->step(visitor->user, step, footprint)))
        return false;
    if (visitor->dependency)
        LIST_EACH (dependency, search->found)
            visitor->dependency(visitor->user, step, dependency);
    return true;
}

bool dependencies_walk(Arena *arena, const Run *run, Block block, const DependencyVisitor *visitor) {
    Arena *scratch = arena_new(arena);
    Search *search = NEW(scratch, Search);
    *search = (Search){scratch, run, block, visitor, visitor->effort ? *visitor->effort : DEPENDENCY_EFFORT};
    for (uint32_t core = 0; core < block.count; core++) {
        for (unsigned space = 0; space < SPACE_COUNT; space++)
            search->shadows[core][space].arena = scratch;
        find_written_areas(search, &run->traces.items[block.first + core]);
    }
    bool reached_all = order_walk(scratch, run, block, NULL, visit_step, search);
    if (visitor->effort)
        *visitor->effort = search->effort;
    arena_free(scratch);
    return reached_all;
}

// Empty if it has none.
static Region region_holding(const Run *run, const Op *op, const Dependency *dependency) {
    Footprint footprint;
    op_footprint(run, op, &footprint);
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++) {
        Extent extent = region_extent(region);
        if (region->space == dependency->space && extent.start <= dependency->address &&
            dependency->address < extent.end)
            return region_merged(region_merged(*region));
    }
    return region_read(SPACE_NONE, 0, 0);
}

// The shared bytes lie in each of these regions, so one with no more bytes than they is exactly them.
const char *dependency_place(Arena *arena, const Run *run, Place later, const Dependency *dependency) {
    const Op ops[] = {op_at(run, dependency->from), op_at(run, later)};
    Region before = region_holding(run, &ops[0], dependency),
           after = region_holding(run, &ops[1], dependency);
    uint64_t end = MIN(region_extent(&before).end, region_extent(&after).end);
    const Region regions[] = {before, after,
                              region_read(dependency->space, dependency->address, end - dependency->address)};
    const char *place = NULL;
    for (size_t i = 0; !place && i < COUNT_OF(regions); i++)
        if (region_pieces(&regions[i]) * regions[i].length == dependency->bytes)
            place = run_tensor_place(arena, run, &regions[i]);
    return place ? place : run_describe_address(arena, run, dependency->space, dependency->address);
}
