// Walks the outer levels of a JSON text, and makes a tree of one small part at a time.
// A whole program.json as one tree would take ten times the file's size.
#pragma once

#include "tasks/json_part.h"

typedef struct {
    Arena *arena;
    const char *name;
    const char *text, *at;
    PartBuilder builder;
    Arena *unusual;        // holds the last part that was left to cJSON
    size_t reported;       // bytes, as progress
    const char *parsing;   // the part that cJSON is reading, or NULL
    bool is_first;         // nothing of the container just entered has been read
    char key[64];          // of the current member; "" if it is longer
    const char *key_start; // in the text
} JsonCursor;

// Calls `read` with a cursor at the start of `text`. A syntax error names its line in the whole text.
void json_walk(Arena *arena, const char *name, const char *text, void (*read)(JsonCursor *, void *),
               void *state);

// `bracket` is '{' or '['. A null is passed over, and gives false; any other value fails.
bool cursor_enter(JsonCursor *cursor, char bracket);
// These leave the container when it ends. Each value must then be entered, parsed or skipped.
bool cursor_next_member(JsonCursor *cursor);
bool cursor_next_element(JsonCursor *cursor);
bool cursor_key_is(const JsonCursor *cursor, const char *key);
// A lasting copy, of any length.
const char *cursor_whole_key(const JsonCursor *cursor);
void cursor_skip(JsonCursor *cursor);
// Valid until the next value is parsed.
const cJSON *cursor_parse(JsonCursor *cursor);
// Parses each element of the array at the cursor.
void cursor_each(JsonCursor *cursor, void (*read)(const cJSON *, void *), void *state);

// For telling files apart: whether the text starts with `bracket`, and whether a key occurs near its start.
// Comments and fences above it are passed over, so that the reader can refuse them by their line.
bool json_starts_with(const char *text, char bracket);
bool json_mentions(const char *text, const char *quoted_key);
