// Two pipes take turns at one buffer: the writer cannot refill it until the reader has used up all that it
// wrote. The what-if sets each flag that guards such a reuse once at the start, which moves its edge back one
// iteration.
#include "findings/flag_balance.h"

enum { MIN_REUSES = 2, MAX_EXTENTS = 1 << 16 };
static const double MIN_GAIN = 0.02;

// The last time that a reading pipe caught up with a writing one.
typedef struct {
    uint32_t write, read;
    bool has_caught_up;
} Handoff;

typedef struct {
    Map seen;
    Extents list;
} ExtentSet;

typedef struct {
    ExtentSet used, reused;
    FindingBuilder writers;
    uint64_t reuses, counted_at;
    uint32_t writer_tracks; // a bit for each
    Pipe writer, reader;    // of the first reuse
} Memory;

typedef struct {
    Memory memories[SPACE_COUNT];
    bool is_waited_for[BALANCE_COUNT];
    Indexes barriers; // of all pipes, in loops
    Map has_barrier;
    bool feeds[CORE_TRACKS][CORE_TRACKS];
} KindOfCore;

typedef struct {
    KindOfCore kinds[CORE_KIND_COUNT];
    uint32_t last_write[BLOCK_TRACKS];
    Handoff handoffs[BLOCK_TRACKS][CORE_TRACKS]; // by writer, then reader
    const Footprint *footprint;
    uint64_t steps;
} Buffers;

static KindOfCore *kind_at(const Checks *checks, Buffers *buffers, const Step *step) {
    return &buffers->kinds[checks->run->traces.items[step->place.trace].kind];
}

static void add_extent(Checks *checks, ExtentSet *extents, const Region *region) {
    Extent extent = region_extent(region);
    uint64_t key = extent.start << 32 ^ extent.end;
    if (extents->list.count < MAX_EXTENTS && map_get(&extents->seen, key) == NONE) {
        map_put(checks->scratch, &extents->seen, key, 1);
        LIST_ADD(checks->scratch, extents->list, extent);
    }
}

static void start_block(Checks *checks, void *state) {
    (void)checks;
    Buffers *buffers = state;
    for (unsigned writer = 0; writer < BLOCK_TRACKS; writer++)
        for (unsigned reader = 0; reader < CORE_TRACKS; reader++)
            buffers->handoffs[writer][reader] = (Handoff){0};
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    Buffers *buffers = state;
    KindOfCore *kind = kind_at(checks, buffers, step);
    buffers->footprint = footprint;
    buffers->steps++;
    if (step->instruction->operation == OP_WAIT_FLAG)
        kind->is_waited_for[balance_index(step->instruction, step->op)] = true;
    uint32_t code_index = step->op->code_index;
    if (step->instruction->operation == OP_BARRIER && step->instruction->pipe == PIPE_ALL &&
        checks->run->executions[code_index] > checks->run->traces.count &&
        map_add_key(checks->scratch, &kind->has_barrier, code_index))
        LIST_ADD(checks->scratch, kind->barriers, code_index);
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count;
         region++) {
        if (region->writes && region->space != SPACE_GM) {
            buffers->last_write[step->track] = step->place.position;
            add_extent(checks, &kind->memories[region->space].used, region);
        }
    }
}

static void count_reuse(Checks *checks, Buffers *buffers, const Step *step, const Dependency *dependency) {
    Memory *memory = &kind_at(checks, buffers, step)->memories[dependency->space];
    const Footprint *footprint = buffers->footprint;
    if (memory->counted_at == buffers->steps)
        return;
    memory->counted_at = buffers->steps;
    if (memory->reuses++ == 0) {
        memory->writer = track_pipe(step->track);
        memory->reader = track_pipe(dependency->from_track);
        finding_add_place(checks, &memory->writers, step->place);
    }
    memory->writers.finding.count += checks->copies;
    memory->writer_tracks |= 1U << step->track % CORE_TRACKS;
    finding_add_instruction(checks, &memory->writers, step->op->code_index);
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count; region++)
        if (region->writes && region->space == dependency->space)
            add_extent(checks, &memory->reused, region);
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    Buffers *buffers = state;
    unsigned from = dependency->from_track % CORE_TRACKS, to = step->track % CORE_TRACKS;
    if (dependency->from.trace != step->place.trace || from == to || from == 0 || to == 0)
        return;
    if (dependency->hazard == READ_AFTER_WRITE)
        kind_at(checks, buffers, step)->feeds[from][to] = true;
    if (dependency->space == SPACE_GM)
        return;
    if (dependency->hazard == READ_AFTER_WRITE) {
        Handoff *handoff = &buffers->handoffs[dependency->from_track][to];
        uint32_t write = dependency->from.position;
        if (write > handoff->write || handoff->read == 0)
            *handoff =
                (Handoff){write, step->place.position, write == buffers->last_write[dependency->from_track]};
    } else if (dependency->hazard == WRITE_AFTER_READ) {
        const Handoff *handoff = &buffers->handoffs[step->track][from];
        if (handoff->has_caught_up && dependency->from.position > handoff->write && dependency->is_ordered &&
            step_follows(step, dependency->from_track, handoff->read))
            count_reuse(checks, buffers, step, dependency);
    }
}

// Flags that lead to a writer and carry no data: they only hand buffers back.
static Edits preset_reuse_flags(Checks *checks, const KindOfCore *kind, CoreKind core,
                                uint32_t writer_tracks) {
    Edits edits = {0};
    for (unsigned flag = 0; flag < BALANCE_COUNT; flag++) {
        unsigned from = flag / FLAG_NUMBERS / CORE_TRACKS, to = flag / FLAG_NUMBERS % CORE_TRACKS;
        if (kind->is_waited_for[flag] && from != 0 && writer_tracks >> to & 1 && !kind->feeds[from][to])
            LIST_ADD(
                checks->arena, edits,
                (Edit){EDIT_PRESET_FLAG, NONE, core, track_pipe(from), track_pipe(to), flag % FLAG_NUMBERS});
    }
    return edits;
}

static uint64_t doubled_bytes(Checks *checks, Memory *memory) {
    return extents_covered(checks->scratch, memory->used.list) +
           extents_covered(checks->scratch, memory->reused.list);
}

static bool fits_twice(Checks *checks, Memory *memory, Space space) {
    return doubled_bytes(checks, memory) <= chip_capacity(checks->run->chip, space);
}

static const char *remedy_for(Checks *checks, Memory *memory, Space space) {
    Arena *arena = checks->arena;
    uint64_t doubled = doubled_bytes(checks, memory), capacity = chip_capacity(checks->run->chip, space);
    const char *how = remedy_text(arena, checks->authorship, REMEDY_DOUBLE_BUFFERS);
    const Authorship *authorship = checks->authorship;
    uint64_t most = 0;
    LIST_EACH (writer, memory->writers.code_indexes)
        most = MAX(most, checks->run->executions[*writer]);
    uint32_t cores = checks->run->cores_per_block[space == SPACE_UB ? CORE_VECTOR : CORE_CUBE];
    if (most <= (uint64_t)checks->run->blocks * cores && !authorship->has_queues)
        how = authorship->dialect == DIALECT_PYPTO
                  ? say(arena, "Make the repeated steps one pl.pipeline loop with stage=2, or give their "
                               "tiles addresses of their own in the generated C++.")
                  : say(arena,
                        "Give each step buffers of its own, so that it need not wait for the one before.");
    else if (authorship->dialect == DIALECT_ASCEND_C && !authorship->has_queues && !checks->model->assembly)
        how = say(arena,
                  "Give each tile two buffers and use them in turn, each with an event number of its own.");
    if (is_in_matmul_api(checks->authorship, memory->writers.code_indexes.items[0]))
        how = say(arena, "Choose baseM, baseN and baseK with SetFixSplit so that the Matmul tiling has %s.",
                  space == SPACE_L0C  ? "dbL0C = 2"
                  : space == SPACE_L1 ? "depthA1 = 2 * stepKa, depthB1 = 2 * stepKb"
                                      : "dbL0A = dbL0B = 2");
    if (doubled <= capacity)
        return say(arena, "%s They fit: %s of %s in %s.", how, byte_size(arena, doubled),
                   byte_size(arena, capacity), space_name(space));
    return say(arena, "%s Halve the tile first: at this size they would overflow %s by %s bytes.", how,
               space_name(space), grouped(arena, doubled - capacity));
}

static void report(Checks *checks, Memory *memory, Space space, Edits edits, Indexes barriers) {
    Arena *arena = checks->arena;
    FindingBuilder *builder = finding_advice(
        checks, "no-double-buffering",
        say(arena,
            "%s and %s take turns, because they share single buffers (%s of %s) that can be "
            "refilled only once they are read.",
            pipe_name(memory->writer), pipe_name(memory->reader),
            byte_size(arena, extents_covered(checks->scratch, memory->reused.list)), space_name(space)),
        remedy_for(checks, memory, space));
    builder->code_indexes = memory->writers.code_indexes;
    builder->places = memory->writers.places;
    builder->finding.count = memory->writers.finding.count;
    builder->what_if.edits = edits;
    // Flags would take the place of barriers that keep the turns. Pipes that run free are the most that
    // gives.
    LIST_EACH (barrier, barriers)
        finding_add_edit(checks, builder, (Edit){EDIT_DROP, *barrier});
    builder->finding.is_upper_bound = barriers.count > 0 || !fits_twice(checks, memory, space);
    if (builder->what_if.edits.count > 0)
        finding_offer(checks, builder, space_name(space),
                      say(arena, "With double buffering in %s", space_name(space)), MIN_GAIN);
}

// The same flags guard L0A and L0B, so the fuller one speaks for both.
static void keep_fuller_operand(Checks *checks, Memory *left, Memory *right) {
    if (left->reuses >= MIN_REUSES && right->reuses >= MIN_REUSES)
        (doubled_bytes(checks, left) >= doubled_bytes(checks, right) ? right : left)->reuses = 0;
}

static void report_core(Checks *checks, KindOfCore *kind, CoreKind core) {
    bool has_advice = false;
    keep_fuller_operand(checks, &kind->memories[SPACE_L0A], &kind->memories[SPACE_L0B]);
    for (Space space = SPACE_UB; space <= SPACE_L0C; space++) {
        if (kind->memories[space].reuses < MIN_REUSES)
            continue;
        // With no flags, barriers keep the turns. That is said once.
        Edits edits = preset_reuse_flags(checks, kind, core, kind->memories[space].writer_tracks);
        if (edits.count > 0 || !has_advice)
            report(checks, &kind->memories[space], space, edits,
                   checks->authorship->uses_matmul_api ? (Indexes){0} : kind->barriers);
        has_advice = true;
    }
}

static void finish(Checks *checks, void *state) {
    for (CoreKind core = 0; core < CORE_KIND_COUNT; core++)
        report_core(checks, &((Buffers *)state)->kinds[core], core);
}

const Rule DOUBLE_BUFFERING_RULE = {sizeof(Buffers), true,          start_block,
                                    on_step,         on_dependency, .finish = finish};
