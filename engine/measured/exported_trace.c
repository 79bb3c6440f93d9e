#include "measured/exported_trace.h"

#include "base/json.h"
#include "base/json_cursor.h"

#include <string.h>

enum { MAX_MHZ = 1000000, MAX_GAPS = 2000 };
#define MAX_CYCLES 1e15

static void restore_span(RecordedSpan *span, size_t span_count) {
    JsonCursor cursor = {span->text_length ? span->text + 1 : "}"};
    double cycles = 0, cause;
    for (Slice key; json_next_key(&cursor, &key);) {
        Slice value = json_take_value(&cursor);
        if (slice_is(key, "start_cycle") && !json_slice_number(value, 0, &span->start))
            span->start = 0;
        if (slice_is(key, "cycles") && !json_slice_number(value, 0, &cycles))
            cycles = 0;
        if (slice_is(key, "cause") && json_slice_number(value, 0, &cause) && cause >= 0 &&
            cause < (double)span_count)
            span->cause = (uint32_t)cause;
        for (EventKind kind = 0; slice_is(key, "kind") && kind < EVENT_KIND_COUNT; kind++)
            span->kind = slice_is(value, event_kind_name(kind)) ? kind : span->kind;
        for (Reason reason = 0; slice_is(key, "reason") && reason < REASON_COUNT; reason++)
            span->reason = slice_is(value, reason_name(reason)) ? reason : span->reason;
    }
    span->end = span->start + MAX(cycles, 0);
}

bool exported_trace_read_lane(Slice name_args, Track *track) {
    const char *arguments = name_args.length ? name_args.start : "";
    Slice name = json_find_value(arguments, "pipe");
    for (Pipe pipe = 0; name.start && pipe <= PIPE_NONE; pipe++)
        track->pipe = slice_is(name, pipe_name(pipe)) ? pipe : track->pipe;
    return json_slice_number(json_find_value(arguments, "busy_cycles"), 0, &track->busy);
}

static void restore_gaps(Arena *arena, Recording *recording, const cJSON *data) {
    const char *path = recording->path;
    JSON_EACH (json, json_array_or_null(arena, path, data, "gaps")) {
        Gap gap = {json_number_or(arena, path, json, "sample_start", 0),
                   json_number_or(arena, path, json, "start", 0),
                   json_number_or(arena, path, json, "end", 0)};
        if (gap.sample_start >= 0 && gap.start >= gap.sample_start + 1 && gap.end >= gap.start &&
            gap.end <= recording->cycles &&
            (!recording->gaps.count || gap.start > LIST_LAST(recording->gaps).end) &&
            recording->gaps.count < MAX_GAPS)
            LIST_ADD(arena, recording->gaps, gap);
    }
}

void exported_trace_restore(Arena *arena, Arena *scratch, Recording *recording, Slice own_data) {
    const cJSON *data =
        json_parse(scratch, recording->path, arena_substring(scratch, own_data.start, own_data.length));
    double mhz = json_number_or(scratch, recording->path, data, "mhz", 0);
    recording->mhz = mhz >= 1 && mhz <= MAX_MHZ ? mhz : 0;
    const char *basis = json_string_or(scratch, recording->path, data, "basis", "");
    for (Basis known = BASIS_MODELLED; known <= BASIS_ASSUMED; known++)
        if (strcmp(basis, basis_name(known)) == 0)
            recording->basis = known;
    recording->cycles = MIN(json_number_or(scratch, recording->path, data, "cycles", 0), MAX_CYCLES);
    recording->ends_early = json_bool_or(scratch, recording->path, data, "ends_early", false);
    recording->is_clock_assumed = json_bool_or(scratch, recording->path, data, "is_clock_assumed", false);
    restore_gaps(arena, recording, data);
    recording->in_cycles = true;
    recording->starts_at_zero = true;
    LIST_EACH (span, recording->spans)
        restore_span(span, recording->spans.count);
}
