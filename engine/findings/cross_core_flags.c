// The counter of a flag between cores passes its limit, or is not back at 0 when the kernel ends.
#include "findings/rule.h"
#include "trace/cross_core.h"

// What one core's sets add to another's counter.
typedef struct {
    uint32_t sets;
    uint64_t all_sets, most_ahead;
    uint64_t unheld; // sets in trips that are left out, and that nothing holds back
    uint32_t taken;
    Place last, first_too_many;
} Contribution;

typedef struct {
    Indexes waits; // their positions
    uint64_t all_waits;
    Contribution from[BLOCK_CORES];
} Counter;

typedef struct {
    Tally overflows, leftovers;
    uint8_t marks;
    bool has_sets;
    Counter counters[BLOCK_CORES][CROSS_CORE_FLAGS];
} Flags;

static uint32_t waits_before(const Counter *counter, uint32_t position) {
    size_t count = counter->waits.count, least = count - MIN(count, CROSS_CORE_COUNTER_LIMIT + 1U);
    while (count > least && counter->waits.items[count - 1] >= position)
        count--;
    return (uint32_t)count;
}

static bool waits_in(const Run *run, uint32_t trace, const Repeat *repeat) {
    for (Place place = {trace, repeat->first}; place.position < repeat->end; place.position++)
        if (run_instruction(run, place_op(run, place))->operation == OP_WAIT_CROSS_CORE)
            return true;
    return false;
}

// How many of the set's instances are left out of repeats in which its core never waits.
static uint32_t unheld_instances(const Run *run, Place set) {
    const Trace *trace = &run->traces.items[set.trace];
    uint32_t instances = 1;
    for (const Repeat *repeat = position_repeat(trace, set.position);
         repeat && !waits_in(run, set.trace, repeat); repeat = repeat_around(trace, repeat))
        instances *= repeat->trips;
    return instances - 1;
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    (void)footprint;
    Flags *flags = state;
    Operation operation = step->instruction->operation;
    if (operation != OP_SET_CROSS_CORE && operation != OP_WAIT_CROSS_CORE)
        return;
    SyncOp sync = step_sync(step);
    uint32_t core = step->track / CORE_TRACKS;
    const Trace *traces = &checks->run->traces.items[checks->block->first];
    flags->marks |= checks->order_marks;
    flags->has_sets = true;
    uint32_t instances = position_instances(&traces[core], step->place.position);
    if (operation == OP_WAIT_CROSS_CORE) {
        flags->counters[core][sync.number].all_waits += instances;
        LIST_ADD(checks->scratch, flags->counters[core][sync.number].waits, step->place.position);
        return;
    }
    for (uint32_t to = 0; to < checks->block->count; to++) {
        if ((traces[to].kind != traces[core].kind) != (sync.mode == CROSS_OTHER_KIND))
            continue;
        Counter *counter = &flags->counters[to][sync.number];
        Contribution *own = &counter->from[core];
        uint32_t taken = waits_before(counter, step->clock->finished[track_of(to, PIPE_SCALAR)]);
        own->sets++;
        own->all_sets += instances;
        own->unheld = (taken == own->taken ? own->unheld : 0) + unheld_instances(checks->run, step->place);
        own->taken = taken;
        uint64_t ahead = own->sets - MIN(own->sets, taken) + own->unheld;
        if (ahead > CROSS_CORE_COUNTER_LIMIT && own->most_ahead <= CROSS_CORE_COUNTER_LIMIT)
            own->first_too_many = step->place;
        own->most_ahead = MAX(own->most_ahead, ahead);
        own->last = step->place;
    }
}

static void report_overflow(Checks *checks, Flags *flags, uint32_t core, unsigned number, Place set) {
    Arena *arena = checks->arena;
    const Timing *timing = checks->model->timing;
    bool is_modelled = timing && timing->traces[checks->block->first + core].overflowed_flags >> number & 1;
    uint32_t group = (uint32_t)flags->marks << 1 | is_modelled;
    if (tally_count(checks, &flags->overflows, group, number, place_op(checks->run, set)->code_index))
        return;
    const char *who = place_text(checks, set),
               *waiter =
                   trace_name(arena, checks->run, &checks->run->traces.items[checks->block->first + core]);
    FindingBuilder *builder = (is_modelled ? finding_fault : finding_warning)(
        checks, "flag-overflow", flags->marks,
        is_modelled
            ? say(arena,
                  "%s gets more than %d sets of cross-core flag %u ahead of %s, which overflows its counter.",
                  who, CROSS_CORE_COUNTER_LIMIT, number, waiter)
            : say(arena,
                  "Nothing keeps %s from getting more than %d sets of cross-core flag %u ahead of %s. That "
                  "would overflow its counter, though the modelled times stay within it.",
                  who, CROSS_CORE_COUNTER_LIMIT, number, waiter),
        say(arena, "Add a flag in the other direction, and wait for it at least once in every 15 sets."));
    finding_add_place(checks, builder, set);
    tally_start(checks, &flags->overflows, group, number, builder);
}

static void report_leftover(Checks *checks, Flags *flags, uint32_t core, unsigned number,
                            const Contribution *most) {
    Arena *arena = checks->arena;
    if (tally_count(checks, &flags->leftovers, flags->marks, 0,
                    place_op(checks->run, most->last)->code_index))
        return;
    FindingBuilder *builder = finding_warning(
        checks, "flag-left-set", flags->marks,
        say(arena,
            "The kernel ends with cross-core flag %u still set: %s takes %zu of its %u sets, so a wait in "
            "the next kernel may pass too early.",
            number, trace_name(arena, checks->run, &checks->run->traces.items[checks->block->first + core]),
            (size_t)MIN(flags->counters[core][number].all_waits, (uint64_t)UINT32_MAX),
            (uint32_t)MIN(most->all_sets, (uint64_t)UINT32_MAX)),
        say(arena, "Give every CrossCoreSetFlag a CrossCoreWaitFlag before the kernel returns, or leave out "
                   "the last sets."));
    finding_add_place(checks, builder, most->last);
    tally_start(checks, &flags->leftovers, flags->marks, 0, builder);
}

// A cube core's set reaches both vector cores. The Matmul API means it for one, and runs right.
static bool is_for_sibling(const Checks *checks, const Flags *flags, uint32_t core, unsigned number) {
    const Trace *traces = &checks->run->traces.items[checks->block->first];
    for (uint32_t other = 0; other < checks->block->count && flags->counters[core][number].waits.count == 0;
         other++)
        if (traces[other].kind == traces[core].kind && flags->counters[other][number].waits.count > 0)
            return true;
    return false;
}

// The counter grows once all who take part have set it.
static void judge_counter(Checks *checks, Flags *flags, uint32_t core, unsigned number) {
    const Counter *counter = &flags->counters[core][number];
    const Contribution *most = NULL, *slowest = NULL;
    for (const Contribution *from = counter->from; from < counter->from + BLOCK_CORES; from++) {
        if (from->sets == 0)
            continue;
        most = !most || from->sets > most->sets ? from : most;
        slowest = !slowest || from->most_ahead < slowest->most_ahead ? from : slowest;
    }
    if (!most || !slowest || is_for_sibling(checks, flags, core, number))
        return;
    if (slowest->most_ahead > CROSS_CORE_COUNTER_LIMIT)
        report_overflow(checks, flags, core, number, slowest->first_too_many);
    if (most->sets > counter->waits.count)
        report_leftover(checks, flags, core, number, most);
}

static void end_block(Checks *checks, void *state) {
    Flags *flags = state;
    bool is_whole =
        checks->model->outcome == OUTCOME_ENDS && checks->saw_all && !checks->run->is_one_core_of_many;
    for (unsigned i = 0; flags->has_sets && i < BLOCK_CORES * CROSS_CORE_FLAGS; i++)
        if (is_whole && i / CROSS_CORE_FLAGS < checks->block->count)
            judge_counter(checks, flags, i / CROSS_CORE_FLAGS, i % CROSS_CORE_FLAGS);
    if (flags->has_sets)
        *flags = (Flags){flags->overflows, flags->leftovers};
}

const Rule CROSS_CORE_FLAGS_RULE = {sizeof(Flags), .step = on_step, .end_block = end_block};
