#include "measured/instruction_totals.h"

#include "base/i18n.h"
#include "base/json_cursor.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_ROWS = 200000 };

typedef struct {
    const Event *first;
    double executions, cycles;
} Total;

typedef LIST(Total) Totals;

const char *span_operands(Arena *arena, const RecordedSpan *span) {
    const char *text = span->text_length ? arena_substring(arena, span->text, span->text_length) : NULL;
    if (!text || *text != '{')
        return text;
    Slice detail = json_find_value(text, "detail");
    return detail.length ? json_unescaped(arena, detail) : NULL;
}

static int compare_totals(const void *a, const void *b) {
    return COMPARE(((const Total *)b)->cycles, ((const Total *)a)->cycles);
}

static Totals add_up(Arena *scratch, const Profile *profile) {
    const Schedule *schedule = profile->schedule;
    Totals totals = {0};
    Map by_key = {0};
    LIST_EACH (event, schedule->events) {
        if (event->kind == EVENT_SUMMARY)
            continue;
        uint64_t key = event->label;
        double cycles = event->end - event->start;
        if (profile->origin == ORIGIN_SIMULATOR) {
            const RecordedSpan *span = profile_span(profile, event);
            if (event->kind == EVENT_STALL)
                continue;
            key = hash_mix(hash_mix(hash_mix(0, key), span->pc), schedule->lanes.items[event->lane].pipe);
            bool in_cycles = profile->parts.items[event->owner].recording->in_cycles;
            cycles = round((span->end - span->start) * (in_cycles ? 1 : schedule->mhz));
        }
        uint32_t index = map_number(scratch, &by_key, key);
        if (index == totals.count)
            LIST_ADD(scratch, totals, (Total){event});
        Total *total = &LIST_AT(totals, index);
        total->executions++;
        total->cycles += cycles;
    }
    LIST_SORT(scratch, totals, compare_totals);
    return totals;
}

static void add_row(Arena *arena, Table *table, const Profile *profile, const Total *total) {
    const Schedule *schedule = profile->schedule;
    Cell *cell = table_add_row(arena, table);
    (cell++)->text = schedule->labels.list.items[total->first->label];
    if (profile->origin != ORIGIN_SIMULATOR) {
        *cell++ = cell_from_number(total->executions);
        *cell = cell_from_number(total->cycles / schedule->mhz);
        return;
    }
    const RecordedSpan *span = profile_span(profile, total->first);
    (cell++)->text = span->pc ? format_string(arena, "0x%" PRIx64, span->pc) : NULL;
    (cell++)->text = schedule->lanes.items[total->first->lane].name;
    *cell++ = cell_from_number(total->executions);
    *cell++ = total->first->kind == EVENT_UNKNOWN && total->cycles == 0 ? (Cell){0}
                                                                        : cell_from_number(total->cycles);
    cell->text = span_operands(arena, span);
}

const Table *instruction_totals(Arena *arena, const Profile *profile) {
    static const char *const INSTRUCTION_COLUMNS[] = {"instr",  "addr",   "pipe", "call_count",
                                                      "cycles", "detail", NULL};
    static const char *const EVENT_COLUMNS[] = {"name", "count", "time(us)", NULL};
    bool is_simulated = profile->origin == ORIGIN_SIMULATOR;
    const char *title = is_simulated ? say(arena, "Instructions")
                        : schedule_is_partial(profile->schedule)
                            ? say(arena, "Events by name, without those left out")
                            : say(arena, "Events by name");
    Table *table = table_new(arena, title, NULL, is_simulated ? TABLE_INSTRUCTIONS : TABLE_OTHER);
    for (const char *const *column = is_simulated ? INSTRUCTION_COLUMNS : EVENT_COLUMNS; *column; column++)
        LIST_ADD(arena, table->columns, *column);
    Arena *scratch = arena_new(arena);
    Totals totals = add_up(scratch, profile);
    for (size_t i = 0; i < MIN(totals.count, MAX_ROWS); i++)
        add_row(arena, table, profile, &totals.items[i]);
    if (totals.count > MAX_ROWS)
        table->note = say(arena, "Only the %s longest are listed.", grouped(arena, MAX_ROWS));
    arena_free(scratch);
    return table;
}
