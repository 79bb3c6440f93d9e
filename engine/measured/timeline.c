#include "measured/timeline.h"

#include "base/i18n.h"
#include "base/inlining.h"
#include "base/lists.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// A track of one part, and the lane that it becomes.
typedef struct {
    uint64_t order;
    uint32_t part, track;
    const char *core;
} Placing;

typedef struct {
    Arena *arena, *scratch;
    const Profile *profile;
    Schedule *schedule;
    uint32_t **lanes; // by part and track; NONE for a track that is left out
    double origin;
} Making;

// Along the way that data takes through a core.
static uint64_t pipe_rank(Pipe pipe) {
    static const Pipe ORDER[] = {PIPE_SCALAR, PIPE_FLOWCTRL, PIPE_MTE2, PIPE_MTE1, PIPE_CUBE,
                                 PIPE_VECTOR, PIPE_FIXP,     PIPE_MTE3, PIPE_ALL};
    uint64_t rank = 0;
    while (rank < COUNT_OF(ORDER) && ORDER[rank] != pipe)
        rank++;
    return rank;
}

// The simulator's cores go by number, the cube core first; other groups follow in order of appearance.
static uint64_t group_rank(const char *core, uint32_t appearance) {
    uint32_t number, sub_block;
    CoreKind kind;
    uint64_t rank = core_name_parts(core, &number, &kind, &sub_block)
                        ? (uint64_t)number * 4 + (kind == CORE_CUBE ? 0 : 1 + MIN(sub_block, 2))
                        : UINT32_MAX;
    return rank << 24 | appearance;
}

static int compare_placings(const void *a, const void *b) {
    return COMPARE(((const Placing *)a)->order, ((const Placing *)b)->order);
}

static void add_lanes(Making *making, const char *only_core) {
    const Profile *profile = making->profile;
    LIST(Placing) placings = {0};
    Names groups = {0};
    making->lanes = NEW_ARRAY(making->scratch, uint32_t *, profile->parts.count);
    for (uint32_t part = 0; part < profile->parts.count; part++) {
        const Recording *recording = profile->parts.items[part].recording;
        size_t groups_of_earlier_parts = groups.list.count;
        making->lanes[part] = NEW_ARRAY(making->scratch, uint32_t, recording->tracks.count);
        for (uint32_t i = 0; i < recording->tracks.count; i++) {
            const Track *track = &recording->tracks.items[i];
            const char *core = track->core ? track->core : profile->parts.items[part].core;
            uint32_t group = names_add(making->scratch, &groups, core);
            uint64_t order =
                group_rank(core, group) << 4 | (recording->is_simulated ? pipe_rank(track->pipe) : 0);
            making->lanes[part][i] = NONE;
            if (group >= groups_of_earlier_parts && (!only_core || strcmp(core, only_core) == 0))
                LIST_ADD(making->scratch, placings, (Placing){order, part, i, core});
        }
    }
    LIST_SORT(making->scratch, placings, compare_placings);
    LIST_EACH (placing, placings) {
        const Track *track = &profile->parts.items[placing->part].recording->tracks.items[placing->track];
        making->lanes[placing->part][placing->track] =
            schedule_add_lane(making->arena, making->schedule, placing->core, track->name, track->pipe);
    }
}

static double to_cycles(const Making *making, const Recording *recording, double time) {
    if (recording->in_cycles)
        return time;
    double cycles = time * making->schedule->mhz;
    // Thousandths drop the noise of decimal times.
    return recording->is_simulated ? rint(cycles) : rint(cycles * 1000) / 1000;
}

static double find_origin(const Making *making) {
    double origin = INFINITY;
    for (size_t part = 0; part < making->profile->parts.count; part++) {
        const Recording *recording = making->profile->parts.items[part].recording;
        double first = recording->starts_at_zero ? 0 : INFINITY;
        LIST_EACH (span, recording->spans)
            if (making->lanes[part][span->track] != NONE)
                first = MIN(first, span->start);
        origin = MIN(origin, to_cycles(making, recording, first));
    }
    LIST_EACH (core, making->profile->logs) {
        const SimLog *log = core_logs_closed(core);
        if (log)
            origin = MIN(origin, (double)log->start);
    }
    return origin;
}

// A flag or barrier of the simulator's lasts from its issue; here it stands where it took effect.
STAYS_A_CALL static void set_event(Event *event, const Making *making, uint32_t part, uint32_t index,
                                   uint32_t label) {
    const Recording *recording = making->profile->parts.items[part].recording;
    const RecordedSpan *span = &recording->spans.items[index];
    double end = to_cycles(making, recording, span->end) - making->origin;
    bool stands_at_end = recording->is_simulated && span->kind == EVENT_SYNC;
    *event =
        (Event){.start = stands_at_end ? end : to_cycles(making, recording, span->start) - making->origin,
                .end = end,
                .cause = NONE,
                .address = span->pc ? (uint32_t)MIN(span->pc, NONE) : NONE,
                .kind = span->kind,
                .reason = span->reason,
                .label = label,
                .lane = (uint16_t)making->lanes[part][span->track],
                .owner = part,
                .subject = index};
}

// Makes room, and gives the index of each track's first event. Events that go straight to their lane's
// part of the list leave little for schedule_finish to move.
static uint32_t *reserve_events(const Making *making, Arena *scratch, uint32_t part) {
    const Recording *recording = making->profile->parts.items[part].recording;
    uint32_t *next = NEW_ARRAY(scratch, uint32_t, recording->tracks.count);
    LIST_EACH (span, recording->spans)
        next[span->track] += making->lanes[part][span->track] != NONE;
    size_t total = making->schedule->events.count;
    for (size_t track = 0; track < recording->tracks.count; track++) {
        total += next[track];
        next[track] = (uint32_t)total - next[track];
    }
    LIST_RESERVE(making->arena, making->schedule->events, total);
    making->schedule->events.count = total;
    return next;
}

static void add_events(Making *making, uint32_t part) {
    const Recording *recording = making->profile->parts.items[part].recording;
    Schedule *schedule = making->schedule;
    Arena *scratch = arena_new(making->scratch);
    uint32_t *labels = new_unset_indexes(scratch, recording->labels.list.count);
    uint32_t *events = NEW_ARRAY(scratch, uint32_t, recording->spans.count);
    uint32_t *next_event = reserve_events(making, scratch, part);
    for (uint32_t i = 0; i < recording->spans.count; i++) {
        const RecordedSpan *span = &recording->spans.items[i];
        events[i] = making->lanes[part][span->track] == NONE ? NONE : next_event[span->track]++;
        if (events[i] == NONE)
            continue;
        if (labels[span->label] == NONE)
            labels[span->label] =
                names_add(making->arena, &schedule->labels, recording->labels.list.items[span->label]);
        set_event(&schedule->events.items[events[i]], making, part, i, labels[span->label]);
    }
    for (uint32_t i = 0; i < recording->spans.count; i++) {
        const RecordedSpan *span = &recording->spans.items[i];
        if (span->cause == NONE || events[i] == NONE || events[span->cause] == NONE)
            continue;
        Event *event = &schedule->events.items[events[i]];
        if (schedule->events.items[events[span->cause]].start <= event->start)
            event->cause = events[span->cause];
    }
    arena_free(scratch);
}

static void add_overhead(Making *making, uint32_t lane, const char *label, double start, double end) {
    if (end <= start)
        return;
    Event event = schedule_event(making->arena, making->schedule, (uint16_t)lane, label,
                                 start - making->origin, end - making->origin);
    event.kind = EVENT_STALL;
    event.reason = REASON_OVERHEAD;
    schedule_add(making->arena, making->schedule, event);
}

// A core starts before its first instruction, and stops after its last.
static void add_core_ends(Making *making, uint32_t part, const SimLog *log) {
    const Recording *recording = making->profile->parts.items[part].recording;
    double first = INFINITY, last = 0;
    uint32_t top_lane = NONE;
    LIST_EACH (span, recording->spans) {
        first = MIN(first, span->start);
        last = MAX(last, span->end);
        top_lane = MIN(top_lane, making->lanes[part][span->track]);
    }
    add_overhead(making, top_lane, say(making->arena, "core starts"), (double)log->start, first);
    add_overhead(making, top_lane, say(making->arena, "core stops"), last, (double)log->tick);
}

static void restore_totals(const Making *making, uint32_t part) {
    const Recording *recording = making->profile->parts.items[part].recording;
    Schedule *schedule = making->schedule;
    schedule->cycles = MAX(schedule->cycles, recording->cycles);
    if (making->profile->parts.count == 1) {
        LIST_EACH (gap, recording->gaps)
            LIST_ADD(making->arena, schedule->gaps, *gap);
        schedule_weigh_gaps(making->arena, schedule);
    }
    for (uint32_t i = 0; recording->has_totals && i < recording->tracks.count; i++)
        if (making->lanes[part][i] != NONE)
            schedule->lanes.items[making->lanes[part][i]].busy =
                MAX(0, MIN(recording->tracks.items[i].busy, schedule->cycles));
}

Schedule *timeline_make(Arena *arena, const Profile *profile, const char *only_core, double mhz) {
    Basis basis = profile->parts.items[0].recording->basis;
    const char *title = basis == BASIS_MEASURED ? say(arena, "Measured") : say(arena, "Exported");
    Making making = {arena, arena_new(arena), profile, schedule_new(arena, "measured", title, basis, mhz)};
    add_lanes(&making, only_core);
    making.origin = find_origin(&making);
    for (uint32_t part = 0; part < profile->parts.count; part++) {
        add_events(&making, part);
        // The parts that come from logs are first, and in their order.
        const SimLog *log = part < profile->logs.count ? core_logs_closed(&profile->logs.items[part]) : NULL;
        if (log)
            add_core_ends(&making, part, log);
    }
    schedule_finish(arena, making.schedule);
    for (uint32_t part = 0; part < profile->parts.count; part++)
        restore_totals(&making, part);
    arena_free(making.scratch);
    return making.schedule;
}

static CoreTimes core_of_lanes(const Profile *profile, const Lane *first, const Lane *end) {
    CoreTimes core = core_times_new(first->group, CORE_VECTOR);
    bool is_named = core_name_parts(core.name, &core.number, &core.kind, &core.sub_block);
    const CoreLogs *logs = profile_logs_of(profile, core.name);
    const SimLog *closed = logs ? core_logs_closed(logs) : NULL;
    double start = INFINITY, finish = 0;
    for (const Lane *lane = first; lane < end; lane++) {
        for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
            start = MIN(start, profile->schedule->events.items[i].start);
            finish = MAX(finish, profile->schedule->events.items[i].end);
        }
        if (!is_named && (lane->pipe == PIPE_CUBE || lane->pipe == PIPE_MTE1 || lane->pipe == PIPE_FIXP))
            core.kind = CORE_CUBE;
        // On the 950 a vector function's lane covers the lanes of its parts.
        if (!logs || !logs->recording->lacks_lengths)
            core.measured.busy[lane->pipe] = MAX(core.measured.busy[lane->pipe], lane->busy);
    }
    core.number = is_named ? core.number : NONE;
    core.block = closed ? closed->block : NONE;
    core.measured.cycles = closed ? (double)(closed->tick - closed->start) : MAX(finish - start, 0);
    return core;
}

Cores timeline_cores(Arena *arena, const Profile *profile) {
    Cores cores = {0};
    const Lane *first = profile->schedule->lanes.items, *end = first + profile->schedule->lanes.count;
    while (first < end) {
        const Lane *next = first;
        while (next < end && strcmp(next->group, first->group) == 0)
            next++;
        LIST_ADD(arena, cores, core_of_lanes(profile, first, next));
        first = next;
    }
    return cores;
}
