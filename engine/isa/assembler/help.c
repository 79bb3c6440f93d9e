// Everything that a line can start with, for an editor's help and completion.
#include "isa/assembler/assembler.h"

#include <string.h>

static Json add_entry(Json entries, const char *name, const char *kind, const char *syntax,
                      const char *summary) {
    Json entry = json_add_object(entries, NULL);
    json_add_string(entry, "name", name);
    json_add_string(entry, "kind", kind);
    json_add_string(entry, "syntax", syntax);
    json_add_string(entry, "summary", summary);
    return entry;
}

static void add_rows(Json entries, Family family, CodeContext context) {
    Text syntax = text_new(entries.arena);
    for (uint16_t number = 0; (number = row_next(family, context, number));) {
        const Row *row = row_by_number(number);
        syntax.count = 0;
        row_syntax(&syntax, row);
        Json entry = add_entry(entries, arena_substring(entries.arena, row->name, strcspn(row->name, ".")),
                               "instruction", text_string(&syntax), row_summary(entries.arena, row));
        json_add_string(entry, "context", context_name(context));
        json_add_string(entry, "pipe", row->pipe == PIPE_NONE ? NULL : pipe_name(row->pipe));
    }
}

void assembly_help(Family family, Json entries) {
    for (const Keyword *const *list = KEYWORD_LISTS; *list; list++)
        for (const Keyword *keyword = *list; keyword->name; keyword++)
            add_entry(entries, keyword->name, *keyword->name == '.' ? "directive" : "pseudo", keyword->syntax,
                      translate(entries.arena, keyword->summary));
    for (CodeContext context = CONTEXT_MAIN; context < CONTEXT_COUNT; context++)
        add_rows(entries, family, context);
}
