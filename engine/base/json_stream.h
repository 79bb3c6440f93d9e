// A large JSON file, read with a cursor along its outer levels and as a tree for one small part at a time.
// A whole program.json as one tree would take ten times the file's size. Faults fail, with their line.
#pragma once

#include "base/json.h"
#include "base/json_cursor.h"

typedef struct {
    Arena *arena, *scratch;
    const char *name, *text;
    JsonCursor cursor;
    const char *value; // where that of the current member starts
    Slice written_key;
    char key[64];    // the same as a string; "" if it is longer
    size_t reported; // bytes, as progress
    char *room;      // for the latest part
    size_t room_used, room_size;
} JsonStream;

JsonStream json_stream_open(Arena *arena, const char *name, const char *text);
// Fails if more text follows.
void json_stream_close(JsonStream *stream);

// `bracket` is '{' or '['. A null is passed over, and gives false; any other value fails.
bool json_stream_enter(JsonStream *stream, char bracket);
// In an object that was entered. A value that was not read is passed over.
bool json_stream_next_member(JsonStream *stream);
// The tree that json_parse would give for the next value. It is valid until another is made.
const cJSON *json_stream_part(JsonStream *stream);
// Each element in turn of the array that is the file, or the current member. NULL after the last.
const cJSON *json_stream_next_row(JsonStream *stream);
