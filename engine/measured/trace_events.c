#include "measured/trace_events.h"

#include "base/failure.h"
#include "base/inlining.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/words.h"
#include "measured/json_scan.h"

#include <stdlib.h>

enum { EVENTS_PER_PROGRESS = 1 << 16, MOST_RESERVED_SPANS = 1 << 22 };
#define EPOCH_LIKE_MICROSECONDS 1e12

typedef struct {
    Slice phase, name, category, pid, tid, time, duration, id, binding;
    Slice args, args_name, pc;
    bool has_old_address;
} Fields;

typedef struct {
    Arena *arena, *scratch;
    Scanner scanner;
    const char *text;
    size_t size;
    TraceEvents events;
    Map process_by_id, thread_by_id, open_by_id, label_by_text;
    uint64_t time_base;
    double latest;
} Scan;

// Returns the scanner after the object that it stands on.
static Scanner scan_args(Scanner scanner, Fields *fields) {
    const char *start = scanner.at++;
    for (Slice key; scan_key(&scanner, &key);) {
        Slice value = scan_value(&scanner);
        if (SLICE_IS(key, "name"))
            fields->args_name = value;
        else if (SLICE_IS(key, "pc_addr") || SLICE_IS(key, "addr"))
            fields->pc = value;
        fields->has_old_address |= SLICE_IS(key, "addr");
    }
    fields->args = (Slice){start, (uint32_t)(scanner.at - start)};
    return scanner;
}

static Slice *field_for(Fields *fields, Slice key) {
    if (key.length == 2)
        return SLICE_IS(key, "ph")   ? &fields->phase
               : SLICE_IS(key, "ts") ? &fields->time
               : SLICE_IS(key, "id") ? &fields->id
               : SLICE_IS(key, "bp") ? &fields->binding
                                     : NULL;
    if (key.length == 3)
        return SLICE_IS(key, "pid")   ? &fields->pid
               : SLICE_IS(key, "tid") ? &fields->tid
               : SLICE_IS(key, "dur") ? &fields->duration
               : SLICE_IS(key, "cat") ? &fields->category
               : SLICE_IS(key, "id2") ? &fields->id
                                      : NULL;
    return SLICE_IS(key, "name") ? &fields->name : NULL;
}

// The scanner is copied so that it can stay in registers.
static void scan_fields(Scanner *outer, Fields *fields) {
    Scanner scanner = *outer;
    for (Slice key; scan_key(&scanner, &key);) {
        if (SLICE_IS(key, "args") && scan_peek(&scanner) == '{') {
            scanner = scan_args(scanner, fields);
            continue;
        }
        Slice value = scan_value(&scanner), *field = field_for(fields, key);
        if (field)
            *field = value;
    }
    *outer = scanner;
}

static uint64_t hash_slice(uint64_t hash, Slice slice) {
    for (uint32_t i = 0; i < slice.length; i++)
        hash = (hash ^ (uint8_t)slice.start[i]) * 0x100000001b3U;
    return hash_mix(hash, slice.length + 1);
}

static uint32_t process_of(Scan *scan, Slice pid) {
    uint64_t key = hash_slice(1, pid);
    uint32_t index = map_get(&scan->process_by_id, key);
    if (index != NONE)
        return index;
    map_put(scan->scratch, &scan->process_by_id, key, (uint32_t)scan->events.processes.count);
    LIST_ADD(scan->scratch, scan->events.processes, (Process){pid});
    return (uint32_t)scan->events.processes.count - 1;
}

static uint32_t thread_of(Scan *scan, const Fields *fields) {
    uint64_t key = hash_slice(hash_slice(1, fields->pid), fields->tid);
    uint32_t index = map_get(&scan->thread_by_id, key);
    if (index != NONE)
        return index;
    if (scan->events.threads.count == LIMIT_LANES)
        fail_as(scan->arena, FAILURE_LIMIT, "%s has more than the limit of %d lanes",
                scan->events.recording->path, LIMIT_LANES);
    map_put(scan->scratch, &scan->thread_by_id, key, (uint32_t)scan->events.threads.count);
    LIST_ADD(scan->scratch, scan->events.threads, (Thread){process_of(scan, fields->pid), fields->tid});
    return (uint32_t)scan->events.threads.count - 1;
}

static uint32_t label_of(Scan *scan, Slice name) {
    uint64_t key = hash_slice(1, name);
    uint32_t label = map_get(&scan->label_by_text, key);
    if (label == NONE) {
        label = names_add(scan->arena, &scan->events.recording->labels,
                          name.length ? slice_unescape(scan->scratch, name) : "");
        map_put(scan->scratch, &scan->label_by_text, key, label);
    }
    return label;
}

static uint32_t add_span(Scan *scan, const Fields *fields, double start, double end) {
    Recording *recording = scan->events.recording;
    Span span = {.start = start,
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
    Span *span = &scan->events.recording->spans.items[index];
    span->end = MAX(span->start, time);
    scan->latest = MAX(scan->latest, time);
}

static void add_timed(Scan *scan, const Fields *fields, char phase, double time) {
    double duration = 0;
    if (phase == 'X' || phase == 'i' || phase == 'I' || phase == 'R' || phase == 'n') {
        if (!slice_number(fields->duration, 0, &duration))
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
    bool is_process = SLICE_IS(fields->name, "process_name");
    if (!fields->args_name.length || (!is_process && !SLICE_IS(fields->name, "thread_name")))
        return;
    uint32_t index = is_process ? process_of(scan, fields->pid) : thread_of(scan, fields);
    *(is_process ? &scan->events.processes.items[index].name : &scan->events.threads.items[index].name) =
        slice_unescape(scan->arena, fields->args_name);
    if (!is_process)
        scan->events.threads.items[index].name_args = fields->args;
}

static void add_event(Scan *scan, const Fields *fields) {
    char phase = fields->phase.length ? fields->phase.start[0] : 0;
    double time;
    if (phase == 'M') {
        add_name(scan, fields);
    } else if (slice_number(fields->time, scan->time_base, &time)) {
        bool is_first =
            !scan->time_base && !scan->events.recording->spans.count && !scan->events.flow_points.count;
        if (is_first && time > EPOCH_LIKE_MICROSECONDS && time < (double)INT64_MAX / 2) {
            scan->time_base = (uint64_t)time;
            slice_number(fields->time, scan->time_base, &time);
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
        (double)recording->spans.count * (double)scan->size / (double)(scan->scanner.at - scan->text);
    LIST_RESERVE(scan->arena, recording->spans, (size_t)MIN(expected, MOST_RESERVED_SPANS));
}

// False on a fault.
STAYS_A_CALL static bool scan_event(Scan *scan) {
    Fields fields = {0};
    scan_fields(&scan->scanner, &fields);
    if (scan->scanner.has_stopped)
        return false;
    add_event(scan, &fields);
    scan_take(&scan->scanner, ',');
    return true;
}

// The format lets a bare array end without its bracket, so that a program may be stopped while it writes.
static void scan_event_array(Scan *scan, bool may_stay_open) {
    Scanner *scanner = &scan->scanner;
    const char *stage = say(scan->scratch, "Reading the trace");
    for (uint32_t count = 1; !scan_take(scanner, ']'); count++) {
        if (!scan_take(scanner, '{')) {
            scanner->has_stopped = *scanner->at || !may_stay_open;
            return;
        }
        if (!scan_event(scan))
            return;
        if (count == EVENTS_PER_PROGRESS)
            reserve_spans(scan);
        if (count % EVENTS_PER_PROGRESS == 0)
            report_progress(scan->arena, stage, (double)(scanner->at - scan->text), (double)scan->size);
    }
}

static void scan_document(Scan *scan) {
    Scanner *scanner = &scan->scanner;
    if (scan_take(scanner, '[')) {
        scan_event_array(scan, true);
        return;
    }
    scan_take(scanner, '{');
    for (Slice key; scan_key(scanner, &key);) {
        if (SLICE_IS(key, "traceEvents") && scan_take(scanner, '[')) {
            scan_event_array(scan, false);
            continue;
        }
        Slice value = scan_value(scanner);
        scan->events.is_operator_trace |= SLICE_IS(key, "profilingType") && SLICE_IS(value, "op");
        if (SLICE_IS(key, "pipescope") && !scanner->has_stopped)
            scan->events.own_data = value;
    }
}

static _Noreturn void fail_where_stopped(const Scan *scan) {
    uint32_t line = 1, column = 1;
    text_move_place(scan->text, scan->scanner.at, &line, &column);
    fail_at(scan->arena, line, column, "%s: line %u, column %u: the trace is not valid JSON here",
            scan->events.recording->path, line, column);
}

TraceEvents trace_events_scan(Arena *arena, Arena *scratch, const char *path, const char *text, size_t size) {
    Recording *recording = NEW(arena, Recording);
    *recording = (Recording){.path = path, .basis = BASIS_MEASURED};
    Scan scan = {arena, scratch, {text}, text, size, {.recording = recording}};
    scan_document(&scan);
    if (scan.scanner.has_stopped && scan_peek(&scan.scanner))
        fail_where_stopped(&scan);
    recording->is_cut_off = scan.scanner.has_stopped;
    LIST_EACH (thread, scan.events.threads)
        LIST_EACH (open, thread->open)
            end_span(&scan, *open, scan.latest);
    return scan.events;
}
