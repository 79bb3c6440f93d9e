// Walks JSON text without building a tree, for files of a million objects. The text must end with a NUL.
// Values are only delimited, not checked, and the commas between them are optional, as in Chrome's traces.
// On a fault the cursor stops where it is.
#pragma once

#include "base/arena.h"
#include "base/inlining.h"
#include "base/slice.h"

typedef struct {
    const char *at;
    bool has_stopped;
} JsonCursor;

enum { JSON_SPACE = 1, JSON_ENDS_WORD = 2, JSON_STOPS_STRING = 4 };
extern const uint8_t JSON_CLASSES[256];

static ALWAYS_INLINE bool json_is(char character, uint8_t classes) {
    return JSON_CLASSES[(uint8_t)character] & classes;
}

// From after an opening quote to the closing one, or to the end of the text.
static ALWAYS_INLINE const char *json_string_end(const char *at) {
    for (;; at += 1 + (at[1] != 0)) {
        while (!json_is(*at, JSON_STOPS_STRING))
            at++;
        if (*at != '\\')
            return at;
    }
}

// From an opening bracket to the closing one, or to the end of the text.
const char *json_nested_end(const char *at);

static ALWAYS_INLINE char json_peek(JsonCursor *cursor) {
    while (json_is(*cursor->at, JSON_SPACE))
        cursor->at++;
    return *cursor->at;
}

static ALWAYS_INLINE bool json_take(JsonCursor *cursor, char character) {
    if (*cursor->at != character && json_peek(cursor) != character)
        return false;
    cursor->at++;
    return true;
}

// From after its opening quote. It comes without quotes, and still escaped.
static ALWAYS_INLINE Slice json_take_string(JsonCursor *cursor) {
    const char *start = cursor->at, *end = json_string_end(start);
    cursor->at = end;
    if (*end)
        cursor->at++;
    else
        cursor->has_stopped = true;
    return (Slice){start, (uint32_t)(end - start)};
}

static ALWAYS_INLINE Slice json_take_value(JsonCursor *cursor) {
    if (json_take(cursor, '"'))
        return json_take_string(cursor);
    const char *start = cursor->at, *end = start;
    if (*start == '{' || *start == '[') {
        end = json_nested_end(start);
        cursor->has_stopped |= !*end;
        end += *end != 0;
    } else {
        while (!json_is(*end, JSON_SPACE | JSON_ENDS_WORD))
            end++;
        cursor->has_stopped |= end == start;
    }
    cursor->at = end;
    return (Slice){start, (uint32_t)(end - start)};
}

// Returns what follows them. The value wraps if there are too many.
static ALWAYS_INLINE const char *json_take_digits(const char *at, uint64_t *value) {
    *value = 0;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) <= 9; at++)
        *value = *value * 10 + digit;
    return at;
}

// Inside an array or object: whether an item follows. If none does, the cursor leaves the container.
static inline bool json_next_item(JsonCursor *cursor, char closing) {
    json_take(cursor, ',');
    return !json_take(cursor, closing);
}

// Inside an object: the next key, leaving the cursor at its value. False at the object's end or on a fault.
static ALWAYS_INLINE bool json_next_key(JsonCursor *cursor, Slice *key) {
    if (cursor->has_stopped)
        return false;
    json_take(cursor, ',');
    if (!json_take(cursor, '"')) {
        cursor->has_stopped |= !json_take(cursor, '}');
        return false;
    }
    *key = json_take_string(cursor);
    if (!json_take(cursor, ':'))
        cursor->has_stopped = true;
    return !cursor->has_stopped;
}

// The value of a member of the object that `text` starts with; all zero if there is none.
Slice json_find_value(const char *text, const char *key);
// A value as plain text. A string with a bad escape stays as it is written.
const char *json_unescaped(Arena *arena, Slice value);
// The same for a string, into room for its bytes and a NUL. False for a bad escape.
bool json_unescape_into(Arena *arena, Slice string, char *plain);
// The number less `base`, which is taken off before rounding so that times since 1970 keep their fractions.
bool json_slice_number(Slice value, uint64_t base, double *number);
