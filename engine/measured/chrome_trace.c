#include "measured/chrome_trace.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/json_cursor.h"
#include "base/text.h"
#include "measured/core_logs.h"
#include "measured/exported_trace.h"
#include "measured/trace_events.h"

#include <math.h>
#include <string.h>

enum { MAX_ROW_DEPTH = 31, MIN_MHZ = 1001, MAX_MHZ = 3000 };

// Times are decimal, so the sum of two may pass the next start by a rounding error.
#define ROUNDING_MICROSECONDS 1e-6

typedef struct {
    Arena *arena, *scratch;
    TraceEvents events;
    Recording *recording;
    Indexes *by_thread; // each thread's spans by start, the outer before the inner
} Reading;

typedef struct {
    double start, end;
    uint32_t span;
} Place;

static int compare_places(const void *a, const void *b) {
    const Place *left = a, *right = b;
    return left->start != right->start ? COMPARE(left->start, right->start) : COMPARE(right->end, left->end);
}

static void sort_threads(Reading *reading) {
    const RecordedSpan *spans = reading->recording->spans.items;
    reading->by_thread = NEW_ARRAY(reading->scratch, Indexes, reading->events.threads.count);
    for (uint32_t i = 0; i < reading->recording->spans.count; i++)
        LIST_ADD(reading->scratch, reading->by_thread[spans[i].track], i);
    LIST(Place) places = {0};
    for (size_t thread = 0; thread < reading->events.threads.count; thread++) {
        places.count = 0;
        LIST_EACH (index, reading->by_thread[thread])
            LIST_ADD(reading->scratch, places, (Place){spans[*index].start, spans[*index].end, *index});
        LIST_SORT(reading->scratch, places, compare_places);
        for (size_t i = 0; i < places.count; i++)
            reading->by_thread[thread].items[i] = places.items[i].span;
    }
}

static uint32_t span_at(const Reading *reading, const FlowPoint *point) {
    Indexes spans = reading->by_thread[point->thread];
    size_t low = 0, high = spans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        double start = reading->recording->spans.items[spans.items[middle]].start;
        if (point->binds_to_next ? start < point->time : start <= point->time)
            low = middle + 1;
        else
            high = middle;
    }
    if (point->binds_to_next)
        return low < spans.count ? spans.items[low] : NONE;
    return low > 0 ? spans.items[low - 1] : NONE;
}

static int compare_points(const void *a, const void *b) {
    const FlowPoint *left = a, *right = b;
    if (left->flow != right->flow)
        return COMPARE(left->flow, right->flow);
    return left->time != right->time ? COMPARE(left->time, right->time)
                                     : COMPARE(right->starts, left->starts);
}

static void link_flows(Reading *reading) {
    LIST_SORT(reading->scratch, reading->events.flow_points, compare_points);
    for (size_t i = 1; i < reading->events.flow_points.count; i++) {
        const FlowPoint *to = &reading->events.flow_points.items[i], *from = to - 1;
        if (to->starts || to->flow != from->flow)
            continue;
        uint32_t cause = span_at(reading, from), effect = span_at(reading, to);
        if (cause == NONE || effect == NONE || cause == effect)
            continue;
        reading->recording->spans.items[effect].cause = cause;
        reading->recording->spans.items[effect].reason = REASON_DEPENDENCY;
    }
}

static const char *name_or_id(Arena *arena, const char *name, Slice id) {
    return name ? name : id.length ? json_unescaped(arena, id) : "0";
}

// The simulator's trace of one core has a process for each pipe; its other forms have one for each core.
static Track track_of(const Reading *reading, const Thread *thread) {
    Arena *arena = reading->arena;
    const Process *process = &reading->events.processes.items[thread->process];
    Track track = {name_or_id(arena, process->name, process->id), name_or_id(arena, thread->name, thread->id),
                   PIPE_NONE};
    bool is_simulated = reading->recording->is_simulated;
    const char *core = is_simulated ? core_name_in(arena, track.core) : NULL;
    if (track_for_pipe(track.name, strlen(track.name), &track) || core) {
        bool is_pipe = is_simulated && track_for_pipe(track.core, strlen(track.core), &track);
        track.core = is_pipe ? NULL : core ? core : track.core;
    } else if (is_simulated) {
        track = (Track){NULL, track.core, PIPE_NONE};
        track_for_pipe(track.name, strlen(track.name), &track);
    } else {
        if (!process->name && track.core[0] >= '0' && track.core[0] <= '9')
            track.core = say(arena, "process %s", track.core);
        if (!thread->name && track.name[0] >= '0' && track.name[0] <= '9')
            track.name = say(arena, "thread %s", track.name);
    }
    return track;
}

static void add_track(Reading *reading, Track track) {
    recording_check_lanes(reading->arena, reading->recording->path, reading->recording->tracks.count + 1);
    LIST_ADD(reading->arena, reading->recording->tracks, track);
}

// Calls within calls would hide each other in one lane, so each depth gets its own.
static void add_rows(Reading *reading, size_t thread, Track track) {
    Recording *recording = reading->recording;
    size_t first = recording->tracks.count;
    double ends[MAX_ROW_DEPTH + 1];
    size_t depth = 0;
    LIST_EACH (index, reading->by_thread[thread]) {
        RecordedSpan *span = &recording->spans.items[*index];
        while (depth > 0 && ends[depth - 1] <= span->start + ROUNDING_MICROSECONDS)
            depth--;
        depth = MIN(depth, MAX_ROW_DEPTH);
        if (first + depth == recording->tracks.count) {
            const char *name = depth ? say(reading->arena, "%s, depth %zu", track.name, depth) : track.name;
            add_track(reading, (Track){track.core, name, track.pipe});
        }
        span->track = (uint16_t)(first + depth);
        ends[depth++] = span->end;
    }
}

// Threads that only keep overlapping events of one lane apart are joined again.
static void add_joined_tracks(Reading *reading) {
    uint32_t *tracks = NEW_ARRAY(reading->scratch, uint32_t, reading->events.threads.count);
    Names names = {0};
    uint32_t stated_lanes = 0; // of a trace that we exported; they stay apart even where they have one name
    for (size_t i = 0; i < reading->events.threads.count; i++) {
        const Thread *thread = &reading->events.threads.items[i];
        Track track = track_of(reading, thread);
        if (reading->events.own_data.length && exported_trace_read_lane(thread->name_args, &track)) {
            track.name = thread->name;
            stated_lanes++;
        }
        const char *key = stated_lanes ? format_string(reading->scratch, "%u", stated_lanes)
                                       : format_string(reading->scratch, "%s\n%s",
                                                       track.core ? track.core : "", track.name);
        tracks[i] = names_add(reading->scratch, &names, key);
        if (tracks[i] == reading->recording->tracks.count)
            add_track(reading, track);
    }
    LIST_EACH (span, reading->recording->spans)
        span->track = (uint16_t)tracks[span->track];
    reading->recording->has_totals = stated_lanes == reading->recording->tracks.count;
}

// trace.json does not state its clock, but gives SET_FLAG the length of one cycle, unrounded.
static double clock_from_flags(const Recording *recording) {
    uint32_t label = names_find(&recording->labels, "SET_FLAG");
    LIST_EACH (span, recording->spans) {
        double mhz = span->label == label && span->end > span->start ? 1 / (span->end - span->start) : 0;
        if (mhz >= MIN_MHZ && mhz <= MAX_MHZ && fabs(mhz - round(mhz)) < 0.01)
            return round(mhz);
    }
    return 0;
}

static void finish_simulated(Reading *reading) {
    Recording *recording = reading->recording;
    add_joined_tracks(reading);
    uint32_t miss = names_add(reading->arena, &recording->labels, say(reading->arena, "cache miss"));
    LIST_EACH (span, recording->spans) {
        if (recording->in_cycles) // dump2trace counts both the first cycle and the last
            span->end = MAX(span->start, span->end - 1);
        if (strcmp(recording->tracks.items[span->track].name, "CACHEMISS") == 0) {
            span->kind = EVENT_STALL;
            span->label = miss;
        }
    }
    recording_link_flags(reading->arena, recording);
    recording->mhz = recording->in_cycles ? 0 : clock_from_flags(recording);
}

static bool has_overlaps(const Reading *reading) {
    double *ends = NEW_ARRAY(reading->scratch, double, reading->events.threads.count);
    LIST_EACH (span, reading->recording->spans) {
        if (span->start + ROUNDING_MICROSECONDS < ends[span->track])
            return true;
        ends[span->track] = span->end;
    }
    return false;
}

static void finish_other(Reading *reading) {
    if (!reading->events.flow_points.count && !has_overlaps(reading)) {
        LIST_EACH (thread, reading->events.threads)
            add_track(reading, track_of(reading, thread));
        return;
    }
    sort_threads(reading);
    link_flows(reading);
    for (size_t i = 0; i < reading->events.threads.count; i++)
        add_rows(reading, i, track_of(reading, &reading->events.threads.items[i]));
}

static bool has_pipe_threads(const TraceEvents *events) {
    LIST_EACH (thread, events->threads)
        if (track_for_pipe(thread->id.start, thread->id.length, &(Track){0}))
            return true;
    return false;
}

static void add_notes(Arena *arena, Recording *recording, uint32_t passed_over) {
    if (recording->is_cut_off)
        LIST_ADD(arena, recording->notes,
                 say(arena, "%s is cut off after %s events, so it is shown as far as it goes.",
                     recording->path, grouped(arena, recording->spans.count)));
    if (recording->ends_early)
        LIST_ADD(arena, recording->notes,
                 say(arena, "%s was exported from a timeline that ends early, so its times are lower bounds.",
                     recording->path));
    if (passed_over)
        LIST_ADD(arena, recording->notes,
                 say(arena, "Counters, samples and incomplete events of %s are not shown: %s.",
                     recording->path, grouped(arena, passed_over)));
}

Recording *chrome_trace_read(Arena *arena, const char *path, const char *text, size_t size) {
    Reading reading = {.arena = arena, .scratch = arena_new(arena)};
    reading.events = trace_events_scan(arena, reading.scratch, path, text, size);
    Recording *recording = reading.recording = reading.events.recording;
    if (recording->spans.count == 0 && recording->is_cut_off)
        fail(arena, "%s is cut off before the end of its first event", path);
    if (recording->spans.count == 0)
        fail(arena, "%s is a trace with no events to show", path);
    const TraceEvents *events = &reading.events;
    recording->in_cycles =
        !events->is_operator_trace && events->has_old_addresses && has_pipe_threads(events);
    recording->is_simulated = !events->own_data.length && (events->is_operator_trace || recording->in_cycles);
    if (events->own_data.length) {
        add_joined_tracks(&reading);
        exported_trace_restore(arena, reading.scratch, recording, events->own_data);
    } else if (recording->is_simulated) {
        finish_simulated(&reading);
    } else {
        finish_other(&reading);
    }
    add_notes(arena, recording, events->passed_over);
    arena_free(reading.scratch);
    return recording;
}
