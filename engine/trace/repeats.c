#include "trace/repeats.h"

#include "base/map.h"
#include "trace/decode/moving.h"

#include <string.h>

static uint64_t moved(Delta delta, int64_t term) {
    return (uint64_t)delta.scale * (uint64_t)term;
}

static uint64_t shift_of(const Run *run, Place place, bool is_address) {
    const Trace *trace = &run->traces.items[place.trace];
    uint64_t shift = 0;
    if (trace->deltas) {
        Delta delta =
            is_address ? trace->deltas[place.position].address : trace->deltas[place.position].number;
        shift = moved(delta, trace->terms[delta.term]);
    }
    for (const Repeat *repeat = position_repeat(trace, place.position); repeat && place.instance;
         place.instance /= repeat->trips, repeat = repeat_around(trace, repeat)) {
        const OpDeltas *strides = &repeat->strides[place.position - repeat->first];
        shift += moved(is_address ? strides->address : strides->number, place.instance % repeat->trips);
    }
    return shift;
}

uint64_t place_shift(const Run *run, Place place) {
    return shift_of(run, place, true);
}

Op op_at(const Run *run, Place place) {
    Op op = *place_op(run, place);
    uint64_t address = shift_of(run, place, true), number = shift_of(run, place, false);
    if (address)
        *op_slot(&op, global_address_slot(run_instruction(run, &op), &op)) += address;
    if (number)
        *op_slot(&op, number_slot(run_instruction(run, &op))) += number;
    return op;
}

uint64_t place_rank(const Run *run, Place place) {
    const Trace *trace = &run->traces.items[place.trace];
    uint64_t rank = trace->standings ? trace->standings[place.position].rank : place.position;
    for (const Repeat *repeat = position_repeat(trace, place.position); repeat && place.instance;
         place.instance /= repeat->trips, repeat = repeat_around(trace, repeat))
        rank += place.instance % repeat->trips * repeat->ops;
    return rank;
}

// How many instances of the position one instance of the repeat has. NULL stands for the whole trace.
static uint32_t instances_within(const Trace *trace, const Repeat *repeat, uint32_t position) {
    const Repeat *innermost = position_repeat(trace, position);
    return innermost == repeat ? 1 : repeat_instances(innermost) / repeat_instances(repeat);
}

// On the way to `next`: the repeat that goes round again first, or NULL. `place` gets the new instance of
// that, or else of `*around`, which holds both positions.
static const Repeat *next_trip(const Trace *trace, Place *place, uint32_t next, const Repeat **around) {
    for (*around = position_repeat(trace, place->position); *around && next >= (*around)->end;
         *around = repeat_around(trace, *around)) {
        if (++place->instance % (*around)->trips)
            return *around;
        place->instance = place->instance / (*around)->trips - 1;
    }
    return NULL;
}

Place place_after(const Run *run, Place place) {
    const Trace *trace = &run->traces.items[place.trace];
    const Repeat *around, *again = next_trip(trace, &place, place.position + 1, &around);
    place.position = again ? again->first : place.position + 1;
    place.instance *= instances_within(trace, around, place.position);
    return place;
}

Place place_before(const Run *run, Place place) {
    const Trace *trace = &run->traces.items[place.trace];
    const Repeat *around = position_repeat(trace, place.position);
    while (around && place.position == around->first && place.instance % around->trips == 0) {
        place.instance /= around->trips;
        around = repeat_around(trace, around);
    }
    bool goes_back = around && place.position == around->first;
    place.position = (goes_back ? around->end : place.position) - 1;
    place.instance = (place.instance + !goes_back) * instances_within(trace, around, place.position) - 1;
    return place;
}

static uint32_t global_position(const Trace *trace, size_t index) {
    return index < trace->global_positions.count ? trace->global_positions.items[index]
                                                 : (uint32_t)trace->ops.count;
}

GlobalWalk global_walk(const Run *run, uint32_t trace) {
    const Trace *walked = &run->traces.items[trace];
    return (GlobalWalk){walked, 0, {trace, global_position(walked, 0)}};
}

GlobalWalk global_walk_of_trip(const Run *run, uint32_t trace, const Repeat *repeat, uint32_t instance) {
    const Trace *walked = &run->traces.items[trace];
    uint32_t position = global_position(walked, repeat->first_global);
    return (GlobalWalk){walked,
                        repeat->first_global,
                        {trace, position, instance * instances_within(walked, repeat, position)}};
}

void global_walk_on(GlobalWalk *walk) {
    const Trace *trace = walk->trace;
    const Repeat *around,
        *again = next_trip(trace, &walk->place, global_position(trace, ++walk->index), &around);
    walk->index = again ? again->first_global : walk->index;
    walk->place.position = global_position(trace, walk->index);
    walk->place.instance *= instances_within(trace, around, walk->place.position);
}

void global_walk_skip(GlobalWalk *walk, const Repeat *repeat) {
    const Trace *trace = walk->trace;
    const Repeat *around = repeat_around(trace, repeat);
    uint32_t outer = walk->place.instance / instances_within(trace, around, walk->place.position);
    while (global_position(trace, walk->index + 1) < repeat->end)
        walk->index++;
    walk->place.position = global_position(trace, walk->index);
    walk->place.instance = (outer + 1) * instances_within(trace, around, walk->place.position) - 1;
}

// For each term of the traces that share one's deltas: those in which it is least and greatest.
typedef struct {
    uint32_t lowest[MAX_TRACE_TERMS], highest[MAX_TRACE_TERMS];
} Extremes;

Places run_extreme_places(Arena *arena, const Run *run) {
    const Trace *traces = run->traces.items;
    LIST(Extremes) all = {0};
    Map by_model = {0};
    for (uint32_t i = 0; i < run->traces.count; i++) {
        uint32_t index = traces[i].deltas ? map_number(arena, &by_model, traces[i].model) : NONE;
        bool is_first = index == all.count;
        if (is_first)
            LIST_ADD(arena, all, (Extremes){0});
        for (uint32_t term = 0; index != NONE && term < traces[i].term_count; term++) {
            uint32_t *lowest = &LIST_AT(all, index).lowest[term],
                     *highest = &LIST_AT(all, index).highest[term];
            *lowest = is_first || traces[i].terms[term] < traces[*lowest].terms[term] ? i : *lowest;
            *highest = is_first || traces[i].terms[term] > traces[*highest].terms[term] ? i : *highest;
        }
    }
    Places places = {0};
    LIST_EACH (extremes, all) {
        const Trace *any = &traces[extremes->lowest[0]];
        LIST_EACH (position, any->global_positions) {
            LIST_ADD(arena, places,
                     (Place){extremes->lowest[any->deltas[*position].address.term], *position});
            LIST_ADD(arena, places,
                     (Place){extremes->highest[any->deltas[*position].address.term], *position});
        }
    }
    return places;
}

static int compare_starts(const void *a, const void *b) {
    const Repeat *left = a, *right = b;
    int by_start = COMPARE(left->first_instruction, right->first_instruction);
    return by_start ? by_start : COMPARE(right->end_instruction, left->end_instruction);
}

static void nest_repeats(Trace *trace) {
    const Repeat *around = NULL;
    uint32_t global = 0;
    LIST_EACH (repeat, trace->repeats) {
        while (around && around->end_instruction <= repeat->first_instruction)
            around = repeat_around(trace, around);
        while (global_position(trace, global) < repeat->first)
            global++;
        repeat->parent = around ? (uint32_t)(around - trace->repeats.items) : NONE;
        repeat->instances = repeat->trips * repeat_instances(around);
        repeat->first_global = global;
        repeat->ops = repeat->end - repeat->first;
        around = repeat;
    }
}

void trace_settle_repeats(Arena *arena, Trace *trace) {
    if (trace->repeats.count == 0)
        return;
    LIST_SORT(arena, trace->repeats, compare_starts);
    nest_repeats(trace);
    // Each rank first holds the step to it from the one before.
    Standing *standings = NEW_ARRAY(arena, Standing, trace->ops.count + 1);
    for (size_t position = 0; position <= trace->ops.count; position++)
        standings[position] = (Standing){position > 0, NONE};
    for (size_t i = trace->repeats.count; i-- > 0;) {
        const Repeat *repeat = &trace->repeats.items[i];
        standings[repeat->end].rank += (repeat->trips - 1) * repeat->ops;
        if (repeat->parent != NONE)
            trace->repeats.items[repeat->parent].ops += (repeat->trips - 1) * repeat->ops;
        for (uint32_t position = repeat->first; position < repeat->end; position++)
            if (standings[position].repeat == NONE)
                standings[position].repeat = (uint32_t)i;
    }
    for (size_t position = 1; position <= trace->ops.count; position++)
        standings[position].rank += standings[position - 1].rank;
    trace->standings = standings;
}

static Indexes unfolded_ops(Arena *arena, const Trace *trace) {
    size_t count = (size_t)trace_operations(trace);
    Indexes ops = {NEW_ARRAY(arena, uint32_t, count), count};
    for (size_t position = 0; position < trace->ops.count; position++)
        ops.items[trace->standings[position].rank] = trace->ops.items[position];
    for (size_t i = trace->repeats.count; i-- > 0;) {
        const Repeat *repeat = &trace->repeats.items[i];
        uint32_t *first = ops.items + trace->standings[repeat->first].rank;
        for (uint32_t trip = 1; repeat->ops && trip < repeat->trips; trip++)
            memcpy(first + trip * repeat->ops, first, (size_t)repeat->ops * sizeof *first);
    }
    return ops;
}

static uint32_t ranked(const Run *run, uint32_t trace, uint32_t position) {
    return position == NONE ? NONE : (uint32_t)place_rank(run, (Place){trace, position});
}

static void unfold_trace(Arena *arena, const Run *run, uint32_t index, Trace *traces) {
    Trace *trace = &traces[index];
    if (trace->standings)
        trace->ops = trace->alike == index ? unfolded_ops(arena, trace) : traces[trace->alike].ops;
    trace->first_after_assumed = ranked(run, index, trace->first_after_assumed);
    trace->first_after_data = ranked(run, index, trace->first_after_data);
    if (trace->handovers.count)
        trace->handovers.items =
            arena_copy(arena, trace->handovers.items, trace->handovers.count * sizeof(Handover));
    LIST_EACH (handover, trace->handovers)
        *handover = (Handover){ranked(run, index, handover->position), handover->writer,
                               ranked(run, handover->writer, handover->writer_position)};
    trace->repeats.count = trace->global_positions.count = 0;
    trace->standings = NULL;
    trace->deltas = NULL;
}

const Run *run_unfolded(Arena *arena, const Run *run, uint64_t most) {
    uint64_t operations = 0;
    for (uint32_t i = 0; i < run->traces.count; i++) {
        const Trace *trace = &run->traces.items[i];
        operations += trace->alike == i && trace->standings ? trace_operations(trace) : 0;
    }
    if (operations == 0 || operations > most)
        return operations ? NULL : run;
    Run *unfolded = arena_copy(arena, run, sizeof *run);
    unfolded->traces.items = arena_copy(arena, run->traces.items, run->traces.count * sizeof(Trace));
    // The first of those that are alike to end need not be the first in the list.
    for (unsigned pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < run->traces.count; i++)
            if ((run->traces.items[i].alike != i) == pass)
                unfold_trace(arena, run, i, unfolded->traces.items);
    return unfolded;
}
