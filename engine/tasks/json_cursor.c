#include "tasks/json_cursor.h"

#include "base/failure.h"
#include "base/json_text.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { PROGRESS_BYTES = 1 << 22, HEAD_BYTES = 1 << 18, CASE_BIT = 'a' - 'A' };

typedef struct {
    JsonCursor cursor;
    void (*read)(JsonCursor *, void *);
    void *state;
} Walk;

static _Noreturn void fail_at_byte(const JsonCursor *cursor, const char *at) {
    json_fail_on_syntax(cursor->arena, cursor->name, cursor->text, at, at + strlen(at));
}

// A failure's place is counted from the start of the part.
static const char *place_in_part(const char *part, const Failure *failure) {
    for (uint32_t line = 1; line < failure->line && *part; part++)
        line += *part == '\n';
    return part + MIN(failure->column - 1, strcspn(part, "\n"));
}

static void expect(JsonCursor *cursor, char character) {
    cursor->at = json_after_space(cursor->at);
    if (*cursor->at != character)
        fail_at_byte(cursor, cursor->at);
    cursor->at += character != 0;
}

static void walk_text(void *argument) {
    Walk *walk = argument;
    walk->read(&walk->cursor, walk->state);
    expect(&walk->cursor, 0);
}

void json_walk(Arena *arena, const char *name, const char *text, void (*read)(JsonCursor *, void *),
               void *state) {
    Walk walk = {{.arena = arena, .name = name, .text = text, .at = text, .builder.arena = arena_new(arena)},
                 read,
                 state};
    Failure failure;
    bool succeeded = attempt_input(arena, walk_text, &walk, &failure);
    arena_free(walk.cursor.builder.arena);
    if (!succeeded && walk.cursor.parsing && failure.line)
        fail_at_byte(&walk.cursor, place_in_part(walk.cursor.parsing, &failure));
    if (!succeeded)
        fail_again(arena, &failure);
}

// `closing` is a quote or a bracket, unless the text ended first.
static const char *past(const JsonCursor *cursor, const char *closing) {
    if (!*closing)
        fail_at_byte(cursor, closing);
    return closing + 1;
}

static const char *after_string(const JsonCursor *cursor, const char *at) {
    return past(cursor, json_string_end(at + 1));
}

void cursor_skip(JsonCursor *cursor) {
    const char *start = json_after_space(cursor->at);
    const char *at = *start == '"'                    ? after_string(cursor, start)
                     : *start == '{' || *start == '[' ? past(cursor, json_nested_end(start))
                                                      : start + strcspn(start, ",:]} \n\t\r");
    if (at == start)
        fail_at_byte(cursor, at);
    cursor->at = at;
}

static const cJSON *parse_unusual(JsonCursor *cursor) {
    const char *start = cursor->at;
    arena_free(cursor->unusual);
    cursor->unusual = arena_new(cursor->builder.arena);
    cursor_skip(cursor);
    cursor->parsing = start;
    const cJSON *part =
        json_parse_substring(cursor->unusual, cursor->name, start, (size_t)(cursor->at - start));
    cursor->parsing = NULL;
    return part;
}

const cJSON *cursor_parse(JsonCursor *cursor) {
    cursor->at = json_after_space(cursor->at);
    size_t done = (size_t)(cursor->at - cursor->text);
    if (done - cursor->reported > PROGRESS_BYTES) {
        cursor->reported = done;
        report_progress(cursor->arena, translate(cursor->arena, WORDS("Reading")), (double)done, 0);
    }
    const cJSON *part = part_build(&cursor->builder, &cursor->at);
    return part ? part : parse_unusual(cursor);
}

bool cursor_enter(JsonCursor *cursor, char bracket) {
    cursor->at = json_after_space(cursor->at);
    if (*cursor->at == bracket) {
        cursor->at++;
        cursor->is_first = true;
        return true;
    }
    if (cJSON_IsNull(cursor_parse(cursor)))
        return false;
    if (bracket == '[')
        fail(cursor->arena, "%s: \"%s\" must be an array", cursor->name, cursor->key);
    fail(cursor->arena, "%s: an object is expected in or after \"%s\"", cursor->name, cursor->key);
}

static bool next_item(JsonCursor *cursor, char closing) {
    bool is_first = cursor->is_first;
    cursor->is_first = false;
    cursor->at = json_after_space(cursor->at);
    if (*cursor->at == closing) {
        cursor->at++;
        return false;
    }
    if (!is_first)
        expect(cursor, ',');
    return true;
}

bool cursor_next_element(JsonCursor *cursor) {
    return next_item(cursor, ']');
}

bool cursor_next_member(JsonCursor *cursor) {
    if (!next_item(cursor, '}'))
        return false;
    expect(cursor, '"');
    const char *key = cursor->key_start = cursor->at;
    cursor->at = after_string(cursor, key - 1);
    size_t length = (size_t)(cursor->at - 1 - key);
    length = length < sizeof cursor->key ? length : 0;
    memcpy(cursor->key, key, length);
    cursor->key[length] = 0;
    expect(cursor, ':');
    return true;
}

const char *cursor_whole_key(const JsonCursor *cursor) {
    const char *start = cursor->key_start - 1, *end = after_string(cursor, start);
    Arena *scratch = arena_new(cursor->arena);
    const char *key =
        arena_string(cursor->arena,
                     json_parse_substring(scratch, cursor->name, start, (size_t)(end - start))->valuestring);
    arena_free(scratch);
    return key;
}

bool cursor_key_is(const JsonCursor *cursor, const char *key) {
    return same_word(cursor->key, key);
}

void cursor_each(JsonCursor *cursor, void (*read)(const cJSON *, void *), void *state) {
    if (cursor_enter(cursor, '['))
        while (cursor_next_element(cursor))
            read(cursor_parse(cursor), state);
}

bool json_starts_with(const char *text, char bracket) {
    if (!text)
        return false;
    for (text = json_after_space(text); starts_with_word(text, "//") || starts_with_word(text, "```");)
        text = json_after_space(text + strcspn(text, "\n"));
    return *text == bracket;
}

bool json_mentions(const char *text, const char *quoted_key) {
    for (const char *at = text; *at && at - text < HEAD_BYTES; at++)
        if (*at == '"' && (at[1] | CASE_BIT) == (quoted_key[1] | CASE_BIT) &&
            starts_with_word(at, quoted_key))
            return true;
    return false;
}
