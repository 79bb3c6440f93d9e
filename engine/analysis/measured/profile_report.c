// Reports the profile of any analysis that has one, and describes the events of its timeline.
#include "analysis/measured/profiles.h"
#include "base/i18n.h"
#include "base/json_cursor.h"
#include "base/text.h"
#include "measured/instruction_totals.h"
#include "report/profile_json.h"

#include <inttypes.h>

enum { MAX_ARGUMENTS = 40, MAX_ARGUMENT_BYTES = 2000 };

static void report(const Analysis *analysis, Json json) {
    const Profile *profile = analysis->profile;
    if (profile)
        profile_to_json(profile, json_object_member(json, "measured"));
}

static void describe_arguments(Arena *arena, const RecordedSpan *span, EventDetails *details) {
    JsonCursor cursor = {span->text_length ? span->text : ""};
    if (!json_take(&cursor, '{'))
        return;
    for (Slice key; details->details.count < MAX_ARGUMENTS && json_next_key(&cursor, &key);) {
        Slice value = json_take_value(&cursor);
        value.length = MIN(value.length, MAX_ARGUMENT_BYTES);
        if (value.length)
            details_add(arena, details, json_unescaped(arena, key), json_unescaped(arena, value));
    }
}

static void describe_instruction(Arena *arena, const Recording *recording, const RecordedSpan *span,
                                 EventDetails *details) {
    const char *operands = span_operands(arena, span);
    if (operands)
        details_add(arena, details, say(arena, "Operands"), operands);
    if (span->pc)
        details_add(arena, details, say(arena, "PC"), format_string(arena, "0x%" PRIx64, span->pc));
    if (recording->in_cycles && span->kind == EVENT_SYNC && span->end > span->start)
        details_add(arena, details, say(arena, "Since its issue"),
                    say(arena, "%.0f cycles", span->end - span->start));
    if (recording->in_cycles)
        details_add(arena, details, say(arena, "Logged at cycle"),
                    span->end > span->start ? format_string(arena, "%.0f \u2013 %.0f", span->start, span->end)
                                            : format_string(arena, "%.0f", span->end));
}

static void describe(Arena *arena, const Analysis *analysis, const Schedule *schedule, uint32_t index,
                     EventDetails *details) {
    const Profile *profile = analysis->profile;
    const Event *event = &schedule->events.items[index];
    const RecordedSpan *span = profile && schedule == profile->schedule ? profile_span(profile, event) : NULL;
    if (!span)
        return;
    const Recording *recording = profile->parts.items[event->owner].recording;
    if (recording->is_simulated)
        describe_instruction(arena, recording, span, details);
    else
        describe_arguments(arena, span, details);
    details_add(arena, details, say(arena, "File"), base_name(recording->path));
}

const Stage profile_stage = {.report = report, .describe = describe};
