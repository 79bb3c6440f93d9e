// A timeline as one vendor file, or one pair of logs, has it: in its own unit, and in any order.
#pragma once

#include "base/failure.h"
#include "base/limits.h"
#include "base/slice.h"
#include "schedule/schedule.h"

typedef struct {
    const char *core; // NULL if the file is of one core and does not say which
    const char *name;
    Pipe pipe;
    double busy; // if the recording `has_totals`
} Track;

typedef struct {
    double start, end;
    uint64_t pc;      // absolute; 0 when there is none
    const char *text; // a log's operands, or a trace event's `args` as JSON
    uint32_t text_length;
    uint32_t label;
    uint32_t cause; // another span, or NONE
    uint16_t track;
    uint8_t kind, reason;
} RecordedSpan;

typedef struct {
    const char *path;
    bool in_cycles;    // else microseconds
    bool is_simulated; // its events are instructions, from the vendor's simulator
    bool is_cut_off;
    bool starts_at_zero; // else its first event does
    bool lacks_lengths;  // from one log of a pair
    Basis basis;         // a trace that we exported keeps its own
    double mhz;          // 0 if the file does not tell
    // A trace that we exported states its cycles and its tracks' busy times, with those of events left out.
    bool has_totals;
    double cycles;
    LIST(Gap) gaps;
    bool is_clock_assumed;
    bool ends_early; // the file is whole, but its run was not
    LIST(Track) tracks;
    LIST(RecordedSpan) spans;
    Names labels;
    Strings notes;
} Recording;

static inline void recording_check_lanes(Arena *arena, const char *path, size_t count) {
    if (count > LIMIT_LANES)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d lanes", path, LIMIT_LANES);
}

// The track for any of the vendor's spellings of a pipe. False for another name.
bool track_for_pipe(const char *name, size_t length, Track *track);
// What follows `key` in the text, up to a comma, space or quote. Empty if the key is not there.
Slice operand_value(Slice text, const char *key);
// The pipe that a SET_FLAG or WAIT_FLAG runs on, by its operands; PIPE_NONE for anything else.
Pipe flag_pipe(const char *name, Slice operands);
// Marks flags and barriers as such, and makes each set the cause of its wait.
void recording_link_flags(Arena *arena, Recording *recording);
