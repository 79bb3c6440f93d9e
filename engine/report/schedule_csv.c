#include "report/schedule_export.h"

#include "base/shown_text.h"
#include "base/text.h"

#include <string.h>

// A spreadsheet runs a cell that starts with one of these. In an East Asian locale it also takes their
// full-width and small forms, and the minus sign.
static const char *const FORMULA_SIGNS[] = {"=",      "+",      "-",      "@",      "\uff1d",
                                            "\uff0b", "\uff0d", "\uff20", "\ufe66", "\ufe62",
                                            "\ufe63", "\ufe6b", "\u2212", NULL};
// What it may drop before such a sign: quotes, and spaces of any width.
static const char *const BLANKS[] = {"\"", " ", "\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff", NULL};

// The bytes of the word that the text starts with, or 0.
static size_t length_of_start(const char *text, const char *const *words) {
    for (; *words; words++)
        if (*text == **words && starts_with_word(text, *words))
            return strlen(*words);
    return 0;
}

// A spreadsheet that splits at semicolons may start a cell in the middle of ours, so an apostrophe goes
// before a formula's sign after those too.
static void add_text_cell(Text *text, Arena *scratch, const char *cell) {
    text_add(text, ",\"");
    bool may_start_cell = true;
    for (const char *next = text_as_shown(scratch, cell ? cell : ""); *next;) {
        if (may_start_cell && length_of_start(next, FORMULA_SIGNS))
            text_add_char(text, '\'');
        if (*next == '"')
            text_add_char(text, '"');
        size_t blank_bytes = may_start_cell ? length_of_start(next, BLANKS) : 0;
        may_start_cell = *next == ';' || blank_bytes;
        for (const char *end = next + MAX(blank_bytes, 1); next < end; next++)
            text_add_char(text, *next);
    }
    text_add_char(text, '"');
}

static const char *text_cells(Arena *arena, const char *first, const char *second) {
    Text text = text_new(arena);
    add_text_cell(&text, arena, first);
    if (second)
        add_text_cell(&text, arena, second);
    return text_string(&text);
}

// Names are few and rows are many, so each is made safe once.
typedef struct {
    Strings lanes, labels;
} NameCells;

static NameCells name_cells(Arena *arena, const Schedule *schedule) {
    NameCells cells = {0};
    LIST_EACH (lane, schedule->lanes)
        LIST_ADD(arena, cells.lanes, text_cells(arena, lane->group, lane->name ? lane->name : ""));
    LIST_EACH (label, schedule->labels.list)
        LIST_ADD(arena, cells.labels, text_cells(arena, *label, NULL));
    return cells;
}

static void add_row(Text *text, const NameCells *names, const Schedule *schedule, uint32_t index) {
    const Event *event = &schedule->events.items[index];
    text_printf(text, "%u%s%s", index, LIST_AT(names->lanes, event->lane),
                LIST_AT(names->labels, event->label));
    text_printf(text, ",%s,%s,%.15g,%.15g,", event_kind_name(event->kind), basis_name(schedule->basis),
                event->start, event->end);
    if (event->address != NONE)
        text_printf(text, "0x%x", event->address);
    text_printf(text, ",%s,", reason_name(event->reason));
    if (event->cause != NONE)
        text_printf(text, "%u", event->cause);
}

static void add_detail(Text *text, EventDescriber describer, uint32_t index) {
    if (!describer.describe) {
        text_add(text, ",\"\"");
        return;
    }
    Arena *scratch = arena_new(text->arena);
    add_text_cell(text, scratch, describer.describe(scratch, describer.user, index));
    arena_free(scratch);
}

char *schedule_to_csv(Arena *arena, const Schedule *schedule, EventDescriber describer, TextSink sink) {
    Arena *scratch = arena_new(arena);
    NameCells names = name_cells(scratch, schedule);
    Text text = text_new(arena);
    text_add(&text, "event,group,lane,label,kind,basis,start_cycle,end_cycle,address,reason,cause,detail\n");
    for (uint32_t i = 0; i < schedule->events.count; i++) {
        add_row(&text, &names, schedule, i);
        add_detail(&text, describer, i);
        text_add_char(&text, '\n');
        text_drain_if_full(&text, sink, i, (double)schedule->events.count);
    }
    text_drain(&text, sink);
    arena_free(scratch);
    return text_string(&text);
}
