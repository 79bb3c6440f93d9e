#include "report/schedule_export.h"

#include "base/text.h"

#include <string.h>

// A spreadsheet runs a cell that starts with one of = + - @. One that splits at semicolons may start a
// cell in the middle of ours, so an apostrophe goes before such a sign after those too.
static void add_text_cell(Text *text, const char *cell) {
    text_add(text, ",\"");
    bool may_start_cell = true;
    for (; cell && *cell; cell++) {
        if (may_start_cell && strchr("=+-@", *cell))
            text_add_char(text, '\'');
        if (*cell == '"')
            text_add_char(text, '"');
        text_add_char(text, (unsigned char)*cell < ' ' ? ' ' : *cell);
        may_start_cell = *cell == ';' || (may_start_cell && (*cell == '"' || (unsigned char)*cell <= ' '));
    }
    text_add_char(text, '"');
}

static void add_row(Text *text, const Schedule *schedule, uint32_t index) {
    const Event *event = &schedule->events.items[index];
    text_printf(text, "%u", index);
    add_text_cell(text, schedule->lanes.items[event->lane].group);
    add_text_cell(text, schedule->lanes.items[event->lane].name);
    add_text_cell(text, schedule->labels.list.items[event->label]);
    text_printf(text, ",%s,%s,%.15g,%.15g,", event_kind_name(event->kind), basis_name(schedule->basis),
                event->start, event->end);
    if (event->address != NONE)
        text_printf(text, "0x%x", event->address);
    text_printf(text, ",%s,", reason_name(event->reason));
    if (event->cause != NONE)
        text_printf(text, "%u", event->cause);
}

char *schedule_to_csv(Arena *arena, const Schedule *schedule, EventDescriber describer) {
    Text text = text_new(arena);
    text_add(&text, "event,group,lane,label,kind,basis,start_cycle,end_cycle,address,reason,cause,detail\n");
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        Arena *scratch = arena_new(arena);
        add_row(&text, schedule, i);
        add_text_cell(&text, describer.describe ? describer.describe(scratch, describer.user, i) : NULL);
        text_add_char(&text, '\n');
        arena_free(scratch);
    }
    return text_string(&text);
}
