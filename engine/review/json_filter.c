#include "review/json_filter.h"

#include "base/json_cursor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum { KEEP_LISTED, KEEP_LISTED_AND_NUMBERS, KEEP_ALL } Keeping;

// An object or array that is being copied.
typedef struct {
    char closing;
    Keeping keeping;
    bool has_items;
} Level;

typedef struct {
    Redactor *redactor;
    const JsonFilter *filter;
    Arena *scratch;
    JsonCursor cursor;
    LIST(Level) levels;
    Text copy;
} Copier;

void text_add_quoted(Text *text, const char *string) {
    Arena *scratch = arena_new(text->arena);
    cJSON item = {.type = cJSON_String, .valuestring = arena_string(scratch, string)};
    text_add(text, json_print(scratch, &item, false));
    arena_free(scratch);
}

static bool is_listed(const char *const *names, Slice key) {
    for (; names && *names; names++)
        if (tolower((unsigned char)**names) == tolower((unsigned char)*key.start) &&
            strlen(*names) == key.length && starts_with_word(key.start, *names))
            return true;
    return false;
}

static bool is_number_or_keyword(Slice value) {
    char *end;
    (void)strtod(value.start, &end);
    return (value.length && end == value.start + value.length) || slice_is(value, "true") ||
           slice_is(value, "false") || slice_is(value, "null");
}

static void copy_string(Copier *copier, Slice string) {
    if (!memchr(string.start, '/', string.length) && !memchr(string.start, '\\', string.length)) {
        text_add_bytes(&copier->copy, string.start - 1, string.length + 2); // with its quotes
        return;
    }
    Arena *scratch = arena_new(copier->scratch);
    text_add_quoted(&copier->copy, redact(copier->redactor, scratch, json_unescaped(scratch, string)));
    arena_free(scratch);
}

// An object or array is only opened.
static void copy_value(Copier *copier, Keeping keeping) {
    char first = json_peek(&copier->cursor);
    if (first == '{' || first == '[') {
        copier->cursor.at++;
        text_add_char(&copier->copy, first);
        LIST_ADD(copier->scratch, copier->levels, (Level){first == '{' ? '}' : ']', keeping});
        return;
    }
    Slice value = json_take_value(&copier->cursor);
    if (copier->cursor.has_stopped)
        return;
    if (first == '"')
        copy_string(copier, value);
    else if (is_number_or_keyword(value))
        text_add_bytes(&copier->copy, value.start, value.length);
    else
        text_add(&copier->copy, "null");
}

static void start_item(Copier *copier) {
    Level *level = &LIST_LAST(copier->levels);
    if (level->has_items)
        text_add_char(&copier->copy, ',');
    level->has_items = true;
}

static Keeping keeping_below(const Copier *copier, Slice key) {
    if (LIST_LAST(copier->levels).keeping == KEEP_ALL || is_listed(copier->filter->tables, key))
        return KEEP_ALL;
    return is_listed(copier->filter->numbers, key) ? KEEP_LISTED_AND_NUMBERS : KEEP_LISTED;
}

static bool is_kept(const Copier *copier, Slice key) {
    JsonCursor ahead = copier->cursor;
    return is_listed(copier->filter->members, key) || keeping_below(copier, key) != KEEP_LISTED ||
           (copier->filter->is_keyed && copier->levels.count == 1) ||
           (LIST_LAST(copier->levels).keeping == KEEP_LISTED_AND_NUMBERS &&
            is_number_or_keyword(json_take_value(&ahead)));
}

static void copy_member(Copier *copier) {
    Slice key;
    if (!json_next_key(&copier->cursor, &key))
        return;
    if (!is_kept(copier, key)) {
        json_take_value(&copier->cursor);
        return;
    }
    start_item(copier);
    copy_string(copier, key);
    text_add_char(&copier->copy, ':');
    copy_value(copier, keeping_below(copier, key));
}

static void copy_next(Copier *copier) {
    Level level = LIST_LAST(copier->levels);
    if (!json_next_item(&copier->cursor, level.closing)) {
        text_add_char(&copier->copy, level.closing);
        copier->levels.count--;
    } else if (!json_peek(&copier->cursor)) {
        copier->cursor.has_stopped = true;
    } else if (level.closing == '}') {
        copy_member(copier);
    } else {
        start_item(copier);
        copy_value(copier, level.keeping);
    }
}

const char *json_filter_text(Redactor *redactor, const JsonFilter *filter, const char *text) {
    Copier copier = {redactor, filter, arena_new(redactor->arena), {text}, .copy = text_new(redactor->arena)};
    copy_value(&copier, KEEP_LISTED);
    while (copier.levels.count && !copier.cursor.has_stopped)
        copy_next(&copier);
    arena_free(copier.scratch);
    return text_string(&copier.copy);
}

void json_add_filtered(Json parent, Redactor *redactor, const JsonFilter *filter, const cJSON *object) {
    if (!cJSON_IsObject(object))
        return;
    const char *text = json_filter_text(redactor, filter, json_print(parent.arena, object, false));
    JSON_EACH (member, json_parse(parent.arena, "JSON", text))
        json_add_copy(parent, member->string, member);
}
