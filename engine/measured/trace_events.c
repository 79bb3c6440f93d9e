#include "measured/trace_events.h"

#include "base/i18n.h"
#include "base/inlining.h"
#include "base/json.h"
#include "base/json_cursor.h"

#include <stdlib.h>

enum { EVENTS_PER_PROGRESS = 1 << 16, MAX_RESERVED_SPANS = 1 << 22 };
#define EPOCH_LIKE_MICROSECONDS 1e12

typedef struct {
    Slice phase, name, category, pid, tid, time, duration, id, binding;
    Slice args, args_name, pc;
    bool has_old_address;
} Fields;

typedef struct {
    Arena *arena, *scratch;
    JsonCursor cursor;
    const char *text;
    size_t size;
    TraceEvents events;
    Map process_by_id, thread_by_id, open_by_id, label_by_text;
    uint64_t time_base;
    double latest;
} Scan;

// Returns the cursor after the object that it stands on.
static JsonCursor scan_args(JsonCursor cursor, Fields *fields) {
    const char *start = cursor.at++;
    for (Slice key; json_next_key(&cursor, &key);) {
        Slice value = json_take_value(&cursor);
        if (slice_is(key, "name"))
            fields->args_name = value;
        else if (slice_is(key, "pc_addr") || slice_is(key, "addr"))
            fields->pc = value;
        fields->has_old_address |= slice_is(key, "addr");
    }
    fields->args = (Slice){start, (uint32_t)(cursor.at - start)};
    return cursor;
}

// By length first, since this runs for every member of every event.
static Slice *field_for(Fields *fields, Slice key) {
    if (key.length == 2)
        return slice_is(key, "ph")   ? &fields->phase
               : slice_is(key, "ts") ? &fields->time
               : slice_is(key, "id") ? &fields->id
               : slice_is(key, "bp") ? &fields->binding
                                     : NULL;
    if (key.length == 3)
        return slice_is(key, "pid")   ? &fields->pid
               : slice_is(key, "tid") ? &fields->tid
               : slice_is(key, "dur") ? &fields->duration
               : slice_is(key, "cat") ? &fields->category
               : slice_is(key, "id2") ? &fields->id
                                      : NULL;
    return slice_is(key, "name") ? &fields->name : NULL;
}

// The cursor is copied so that it can stay in registers.
static void scan_fields(JsonCursor *outer, Fields *fields) {
    JsonCursor cursor = *outer;
    for (Slice key; json_next_key(&cursor, &key);) {
        if (slice_is(key, "args") && json_peek(&cursor) == '{') {
            cursor = scan_args(cursor, fields);
            continue;
        }
        Slice value = json_take_value(&cursor), *field = field_for(fields, key);
        if (field)
            *field = value;
    }
    *outer = cursor;
}

static uint64_t hash_slice(uint64_t hash, Slice slice) {
    for (uint32_t i = 0; i < slice.length; i++)
        hash = (hash ^ (uint8_t)slice.start[i]) * 0x100000001b3U;
    return hash * 0x100000001b3U; // as for a NUL, so that "1", "23" differs from "12", "3"
}

static uint32_t process_of(Scan *scan, Slice pid) {
    uint32_t index = map_number(scan->scratch, &scan->process_by_id, hash_slice(1, pid));
    if (index == scan->events.processes.count)
        LIST_ADD(scan->scratch, scan->events.processes, (Process){pid});
    return index;
}

static ALWAYS_INLINE uint32_t thread_of(Scan *scan, const Fields *fields) {
    uint32_t index =
        map_number(scan->scratch, &scan->thread_by_id, hash_slice(hash_slice(1, fields->pid), fields->tid));
    recording_check_lanes(scan->arena, scan->events.recording->path, index + 1);
    if (index == scan->events.threads.count)
        LIST_ADD(scan->scratch, scan->events.threads, (Thread){process_of(scan, fields->pid), fields->tid});
    return index;
}

static uint32_t label_of(Scan *scan, Slice name) {
    uint64_t key = hash_slice(1, name);
    uint32_t label = map_get(&scan->label_by_text, key);
    if (label == NONE) {
        label = names_add(scan->arena, &scan->events.recording->labels, json_unescaped(scan->scratch, name));
        map_put(scan->scratch, &scan->label_by_text, key, label);
    }
    return label;
}

static uint32_t add_span(Scan *scan, const Fields *fields, double start, double end) {
    Recording *recording = scan->events.recording;
    RecordedSpan span = {.start = start,
                         .end = end,
                         .pc = fields->pc.length ? strtoull(fields->pc.start, NULL, 0) : 0,
                         .text = fields->args.start,
                         .text_length = fields->args.length,
                         .label = label_of(scan, fields->name),
                         .cause = NONE,
                         .track = (uint16_t)thread_of(scan, fields)};
    scan->events.has_old_addresses |= fields->has_old_address;
    LIST_ADD(scan->arena, recording->spans, span);
    scan->latest = MAX(scan->latest, end);
    return (uint32_t)recording->spans.count - 1;
}

static void end_span(Scan *scan, uint32_t index, double time) {
    if (index == NONE) {
        scan->events.passed_over++;
        return;
    }
    RecordedSpan *span = &scan->events.recording->spans.items[index];
    span->end = MAX(span->start, time);
    scan->latest = MAX(scan->latest, time);
}

static void add_timed(Scan *scan, const Fields *fields, char phase, double time) {
    double duration;
    if (phase == 'X' || phase == 'i' || phase == 'I' || phase == 'R' || phase == 'n') {
        if (!json_slice_number(fields->duration, 0, &duration))
            duration = 0;
        add_span(scan, fields, time, time + MAX(duration, 0));
    } else if (phase == 'B' || phase == 'E') {
        uint32_t thread = thread_of(scan, fields);
        Indexes *open = &scan->events.threads.items[thread].open;
        if (phase == 'B')
            LIST_ADD(scan->scratch, *open, add_span(scan, fields, time, time));
        else
            end_span(scan, open->count ? open->items[--open->count] : NONE, time);
    } else if (phase == 'b' || phase == 'e') {
        uint64_t key = hash_slice(hash_slice(hash_slice(1, fields->id), fields->category), fields->name);
        if (phase == 'e')
            end_span(scan, map_get(&scan->open_by_id, key), time);
        map_put(scan->scratch, &scan->open_by_id, key,
                phase == 'b' ? add_span(scan, fields, time, time) : NONE);
    } else if (phase == 's' || phase == 't' || phase == 'f') {
        FlowPoint point = {hash_slice(hash_slice(1, fields->id), fields->category), time,
                           thread_of(scan, fields), phase == 's', phase == 'f' && !fields->binding.length};
        LIST_ADD(scan->scratch, scan->events.flow_points, point);
    } else {
        scan->events.passed_over++;
    }
}

static void add_name(Scan *scan, const Fields *fields) {
    bool is_process = slice_is(fields->name, "process_name");
    if (!fields->args_name.length || (!is_process && !slice_is(fields->name, "thread_name")))
        return;
    uint32_t index = is_process ? process_of(scan, fields->pid) : thread_of(scan, fields);
    *(is_process ? &scan->events.processes.items[index].name : &scan->events.threads.items[index].name) =
        json_unescaped(scan->arena, fields->args_name);
    if (!is_process)
        scan->events.threads.items[index].name_args = fields->args;
}

static void add_event(Scan *scan, const Fields *fields) {
    char phase = fields->phase.length ? fields->phase.start[0] : 0;
    double time;
    if (phase == 'M') {
        add_name(scan, fields);
    } else if (json_slice_number(fields->time, scan->time_base, &time)) {
        bool is_first =
            !scan->time_base && !scan->events.recording->spans.count && !scan->events.flow_points.count;
        if (is_first && time > EPOCH_LIKE_MICROSECONDS && time < (double)INT64_MAX / 2) {
            scan->time_base = (uint64_t)time;
            json_slice_number(fields->time, scan->time_base, &time);
        }
        add_timed(scan, fields, phase, time);
    } else {
        scan->events.passed_over += phase != 0;
    }
}

// Growing the list step by step would copy it several times over.
static void reserve_spans(Scan *scan) {
    Recording *recording = scan->events.recording;
    double expected =
        (double)recording->spans.count * (double)scan->size / (double)(scan->cursor.at - scan->text);
    LIST_RESERVE(scan->arena, recording->spans, (size_t)MIN(expected, MAX_RESERVED_SPANS));
}

// False on a fault.
STAYS_A_CALL static bool scan_event(Scan *scan) {
    Fields fields = {0};
    scan_fields(&scan->cursor, &fields);
    if (scan->cursor.has_stopped)
        return false;
    add_event(scan, &fields);
    json_take(&scan->cursor, ',');
    return true;
}

// The format lets a bare array end without its bracket, so that a program may be stopped while it writes.
static void scan_event_array(Scan *scan, bool may_stay_open) {
    JsonCursor *cursor = &scan->cursor;
    const char *stage = say(scan->scratch, "Reading the trace");
    for (uint32_t count = 1; !json_take(cursor, ']'); count++) {
        if (!json_take(cursor, '{')) {
            cursor->has_stopped = *cursor->at || !may_stay_open;
            return;
        }
        if (!scan_event(scan))
            return;
        if (count == EVENTS_PER_PROGRESS)
            reserve_spans(scan);
        if (count % EVENTS_PER_PROGRESS == 0)
            report_progress(scan->arena, stage, (double)(cursor->at - scan->text), (double)scan->size);
    }
}

static void scan_document(Scan *scan) {
    JsonCursor *cursor = &scan->cursor;
    if (json_take(cursor, '[')) {
        scan_event_array(scan, true);
        return;
    }
    json_take(cursor, '{');
    for (Slice key; json_next_key(cursor, &key);) {
        if (slice_is(key, "traceEvents") && json_take(cursor, '[')) {
            scan_event_array(scan, false);
            continue;
        }
        Slice value = json_take_value(cursor);
        scan->events.is_operator_trace |= slice_is(key, "profilingType") && slice_is(value, "op");
        if (slice_is(key, "pipescope") && !cursor->has_stopped)
            scan->events.own_data = value;
    }
}

TraceEvents trace_events_scan(Arena *arena, Arena *scratch, const char *path, const char *text, size_t size) {
    Recording *recording = NEW(arena, Recording);
    *recording = (Recording){.path = path, .basis = BASIS_MEASURED};
    Scan scan = {arena, scratch, {text}, text, size, {.recording = recording}};
    scan_document(&scan);
    if (scan.cursor.has_stopped && json_peek(&scan.cursor))
        json_fail_at(arena, path, text, scan.cursor.at);
    recording->is_cut_off = scan.cursor.has_stopped;
    LIST_EACH (thread, scan.events.threads)
        LIST_EACH (open, thread->open)
            end_span(&scan, *open, scan.latest);
    return scan.events;
}
