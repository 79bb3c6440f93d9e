#include "report/schedule_export.h"

#include "base/json.h"
#include "base/shown_text.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

// Viewers count whole nanoseconds and want the events of a thread to nest, so those that overlap are dealt
// out over several threads of one name, as the vendor does.
enum { MAX_ROWS = 64, NANOSECONDS = 1000, CLOCK_WHEN_UNKNOWN = 1000 };

typedef struct {
    Arena *scratch;
    const Schedule *schedule;
    Text text;
    TextSink sink;
    uint32_t *processes; // by lane
    uint32_t *threads;   // by event
} Export;

static const char *quoted(Arena *arena, const char *text) {
    Json holder = json_new_object(arena);
    json_add_string(holder, "", text_as_shown(arena, text));
    return json_print(arena, holder.node->child, false);
}

static double nanoseconds(const Schedule *schedule, double cycles) {
    return round(cycles * NANOSECONDS / (schedule->mhz > 0 ? schedule->mhz : CLOCK_WHEN_UNKNOWN));
}

// At least 1, so that an arrow has something to hold on to.
static double length_of(const Schedule *schedule, const Event *event) {
    return MAX(1, nanoseconds(schedule, event->end) - nanoseconds(schedule, event->start));
}

// `more_args` is JSON members, each after a comma.
static void add_name(Export *export, const char *kind, uint32_t process, uint32_t thread, const char *name,
                     const char *more_args) {
    text_printf(
        &export->text,
        "%s\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s%s}},"
        "\n{\"ph\":\"M\",\"name\":\"%s_sort_index\",\"pid\":%u,\"tid\":%u,\"args\":{\"sort_index\":%u}}",
        process == 1 && thread == 0 ? "" : ",", kind, process, thread, quoted(export->scratch, name),
        more_args, kind, process, thread, thread ? thread : process);
}

// These go with the name of a lane's first thread: MindStudio Insight takes the file's first array for its
// events.
static const char *totals_of(const Export *export, const Lane *lane) {
    if (export->schedule->lacks_totals)
        return "";
    return format_string(export->scratch, ",\"pipe\":\"%s\",\"busy_cycles\":%.15g", pipe_name(lane->pipe),
                         lane->busy);
}

// Returns the number of threads that the lane takes.
static uint32_t deal_out(Export *export, const Lane *lane, uint32_t first_thread) {
    double ends[MAX_ROWS] = {0};
    uint32_t rows = 1;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const Event *event = &export->schedule->events.items[i];
        double start = nanoseconds(export->schedule, event->start);
        uint32_t row = 0;
        while (row + 1 < MAX_ROWS && ends[row] > start)
            row++;
        ends[row] = start + length_of(export->schedule, event);
        rows = MAX(rows, row + 1);
        export->threads[i] = first_thread + row;
    }
    return rows;
}

static void add_lanes(Export *export) {
    const Schedule *schedule = export->schedule;
    // Perfetto takes a thread whose number is its process's for the main one, so the two never meet.
    uint32_t process = 0, thread = (uint32_t)schedule->lanes.count + 1;
    LIST_EACH (lane, schedule->lanes) {
        if (lane == schedule->lanes.items || strcmp(lane->group, lane[-1].group) != 0)
            add_name(export, "process", ++process, 0, lane->group, "");
        export->processes[lane - schedule->lanes.items] = process;
        uint32_t rows = deal_out(export, lane, thread);
        for (uint32_t row = 0; row < rows; row++)
            add_name(export, "thread", process, thread++, lane->name, row ? "" : totals_of(export, lane));
        text_drain_if_full(&export->text, export->sink, 0, 1);
    }
}

static void add_place(Export *export, const char *phase, uint32_t index) {
    const Event *event = &export->schedule->events.items[index];
    text_printf(&export->text, ",\n{\"ph\":\"%s\",\"pid\":%u,\"tid\":%u,\"ts\":%.3f", phase,
                export->processes[event->lane], export->threads[index],
                nanoseconds(export->schedule, event->start) / NANOSECONDS);
}

static void add_event(Export *export, uint32_t index, const char *label, EventDescriber describer) {
    const Event *event = &export->schedule->events.items[index];
    Text *text = &export->text;
    add_place(export, "X", index);
    text_printf(text, ",\"dur\":%.3f,\"name\":%s,\"args\":{\"start_cycle\":%.15g,\"cycles\":%.15g",
                length_of(export->schedule, event) / NANOSECONDS, label, event->start,
                event->end - event->start);
    if (event->kind != EVENT_WORK)
        text_printf(text, ",\"kind\":\"%s\"", event_kind_name(event->kind));
    if (event->reason != REASON_NONE)
        text_printf(text, ",\"reason\":\"%s\"", reason_name(event->reason));
    if (event->cause != NONE)
        text_printf(text, ",\"cause\":%u", event->cause);
    if (event->address != NONE)
        text_printf(text, ",\"pc_addr\":\"0x%x\"", event->address);
    Arena *scratch = arena_new(export->scratch);
    const char *detail = describer.describe ? describer.describe(scratch, describer.user, index) : NULL;
    if (detail)
        text_printf(text, ",\"detail\":%s", quoted(scratch, detail));
    arena_free(scratch);
    text_add(text, "}}");
}

static void add_arrow_end(Export *export, const char *phase, uint32_t at, uint32_t waiter) {
    const char *reason = reason_name(export->schedule->events.items[waiter].reason);
    add_place(export, phase, at);
    text_printf(&export->text, ",\"id\":%u,\"name\":\"%s\",\"cat\":\"%s\"}", waiter + 1, reason, reason);
}

// An arrow ends in a step, "t": in an operator's trace MindStudio Insight passes over the usual "f".
static void add_arrow(Export *export, uint32_t index) {
    const Event *event = &export->schedule->events.items[index];
    if (event->cause == NONE || event->reason == REASON_IN_ORDER || event->reason == REASON_ISSUE)
        return;
    add_arrow_end(export, "s", event->cause, index);
    add_arrow_end(export, "t", index, index);
}

char *schedule_to_chrome_trace(Arena *arena, const Schedule *schedule, TraceCaveats caveats,
                               EventDescriber describer, TextSink sink) {
    Arena *scratch = arena_new(arena);
    Export export = {scratch,
                     schedule,
                     text_new(arena),
                     sink,
                     NEW_ARRAY(scratch, uint32_t, schedule->lanes.count),
                     NEW_ARRAY(scratch, uint32_t, schedule->events.count)};
    // MindStudio Insight looks for "profilingType" before the first array.
    text_printf(&export.text,
                "{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":1,"
                "\"pipescope\":{\"basis\":\"%s\",\"mhz\":%.15g,\"cycles\":%.15g,\"ends_early\":%s,\"is_clock_"
                "assumed\":%s",
                basis_name(schedule->basis), schedule->mhz, schedule->cycles,
                caveats.ends_early ? "true" : "false", caveats.is_clock_assumed ? "true" : "false");
    LIST_EACH (gap, schedule->gaps)
        text_printf(&export.text, "%s{\"sample_start\":%.15g,\"start\":%.15g,\"end\":%.15g}",
                    gap == schedule->gaps.items ? ",\"gaps\":[" : ",", gap->sample_start, gap->start,
                    gap->end);
    text_printf(&export.text, "%s},\"traceEvents\":[", schedule->gaps.count ? "]" : "");
    add_lanes(&export);
    Strings labels = {0};
    LIST_EACH (label, schedule->labels.list)
        LIST_ADD(scratch, labels, quoted(scratch, *label));
    double count = (double)schedule->events.count;
    for (uint32_t i = 0; labels.items && i < schedule->events.count; i++) {
        add_event(&export, i, labels.items[schedule->events.items[i].label], describer);
        text_drain_if_full(&export.text, sink, i, 2 * count);
    }
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        add_arrow(&export, i);
        text_drain_if_full(&export.text, sink, count + i, 2 * count);
    }
    text_add(&export.text, "\n]}\n");
    text_drain(&export.text, sink);
    arena_free(scratch);
    return text_string(&export.text);
}
