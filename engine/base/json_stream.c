// Trees are built here, one after another in the same memory, since cJSON spends most of its time allocating.
#include "base/json_stream.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"

#include <stdalign.h>
#include <stdlib.h>

enum { PROGRESS_BYTES = 1 << 22 };

static _Noreturn void fail_here(const JsonStream *stream, const char *at) {
    json_fail_on_syntax(stream->arena, stream->name, stream->text, at);
}

JsonStream json_stream_open(Arena *arena, const char *name, const char *text) {
    return (JsonStream){arena, arena_new(arena), name, text, {text}, .value = text};
}

void json_stream_close(JsonStream *stream) {
    if (json_peek(&stream->cursor))
        fail_here(stream, stream->cursor.at);
    arena_free(stream->scratch);
}

// --- Trees. The cursor is a copy of the stream's, so that it can stay in registers.

// A part that outgrows the room goes on in a larger one, which later parts then use.
static ALWAYS_INLINE void *take_room(JsonStream *stream, size_t bytes) {
    bytes = (bytes + alignof(cJSON) - 1) / alignof(cJSON) * alignof(cJSON);
    if (bytes > stream->room_size - stream->room_used) {
        stream->room_size = 2 * (stream->room_size + bytes); // a multiple of the alignment
        stream->room = arena_alloc(stream->scratch, stream->room_size, 1);
        stream->room_used = 0;
    }
    stream->room_used += bytes;
    return stream->room + stream->room_used - bytes;
}

static char *keep_text(JsonStream *stream, Slice text) {
    char *plain = take_room(stream, text.length + 1);
    if (!json_unescape_into(stream->arena, text, plain))
        fail_here(stream, text.start[text.length] ? text.start - 1 : text.start + text.length);
    return plain;
}

// From after its opening quote. Most strings have no escape, and are copied as they are passed.
static ALWAYS_INLINE char *read_string(JsonStream *stream, JsonCursor *cursor) {
    char *copy = stream->room + stream->room_used;
    size_t length = 0, room = stream->room_size - stream->room_used;
    for (; length < room && !json_is(cursor->at[length], JSON_STOPS_STRING); length++)
        copy[length] = cursor->at[length];
    if (length == room || cursor->at[length] != '"')
        return keep_text(stream, json_take_string(cursor));
    copy[length] = 0;
    cursor->at += length + 1;
    return take_room(stream, length + 1);
}

static ALWAYS_INLINE void read_number(JsonStream *stream, JsonCursor *cursor, cJSON *node) {
    const char *start = cursor->at, *digits = start + (*start == '-');
    uint64_t value;
    char *end = (char *)json_take_digits(digits, &value);
    node->type = cJSON_Number;
    node->valueint = -(*start == '-'); // so that -0 is printed with its sign, as by json_parse
    if (end > start && (*end == '.' || *end == 'e' || *end == 'E')) {
        node->valuedouble = strtod(start, &end);
    } else if (end - digits <= JSON_MAX_EXACT_DIGITS) {
        node->valuedouble = *start == '-' ? -(double)(int64_t)value : (double)(int64_t)value;
    } else {
        node->type = cJSON_String;
        node->valuestring = keep_text(stream, (Slice){start, (uint32_t)(end - start)});
    }
    if (end <= digits)
        fail_here(stream, start);
    cursor->at = end;
}

// An array or object is only opened.
static ALWAYS_INLINE void read_value(JsonStream *stream, JsonCursor *cursor, cJSON *node) {
    char first = json_peek(cursor);
    if (first == '"') {
        node->type = cJSON_String;
        cursor->at++;
        node->valuestring = read_string(stream, cursor);
    } else if (first == '{' || first == '[') {
        node->type = first == '{' ? cJSON_Object : cJSON_Array;
        cursor->at++;
    } else if (first == 't' || first == 'f' || first == 'n') {
        Slice word = json_take_value(cursor);
        node->type = first == 't' ? cJSON_True : first == 'f' ? cJSON_False : cJSON_NULL;
        if (!slice_is(word, "true") && !slice_is(word, "false") && !slice_is(word, "null"))
            fail_here(stream, word.start);
    } else {
        read_number(stream, cursor, node);
    }
}

static ALWAYS_INLINE void expect(const JsonStream *stream, JsonCursor *cursor, char character) {
    if (!json_take(cursor, character))
        fail_here(stream, cursor->at);
}

static ALWAYS_INLINE bool take_closing(JsonCursor *cursor, const cJSON *container) {
    return json_take(cursor, container->type == cJSON_Object ? '}' : ']');
}

// Commas are not optional here: "1 024" must not read as two numbers.
static const cJSON *read_tree(JsonStream *stream) {
    JsonCursor cursor = stream->cursor;
    cJSON *open[LIMIT_JSON_DEPTH], *root, **link = &root;
    for (size_t depth = 0;;) {
        cJSON *node = *link = take_room(stream, sizeof *node);
        *node = (cJSON){0};
        if (depth && open[depth - 1]->type == cJSON_Object) {
            expect(stream, &cursor, '"');
            node->string = read_string(stream, &cursor);
            expect(stream, &cursor, ':');
        }
        read_value(stream, &cursor, node);
        if (node->type & (cJSON_Object | cJSON_Array) && !take_closing(&cursor, node)) {
            if (depth == LIMIT_JSON_DEPTH)
                json_fail_on_depth(stream->arena, stream->name);
            open[depth++] = node;
            link = &node->child;
            continue;
        }
        while (depth && take_closing(&cursor, open[depth - 1]))
            node = open[--depth];
        if (!depth)
            break;
        expect(stream, &cursor, ',');
        link = &node->next;
    }
    stream->cursor.at = cursor.at;
    return root;
}

const cJSON *json_stream_part(JsonStream *stream) {
    size_t done = (size_t)(stream->cursor.at - stream->text);
    if (done - stream->reported > PROGRESS_BYTES) {
        stream->reported = done;
        report_progress(stream->arena, translate(stream->arena, N_("Reading")), (double)done, 0);
    }
    stream->room_used = 0;
    return read_tree(stream);
}

// --- The outer levels

bool json_stream_enter(JsonStream *stream, char bracket) {
    if (json_take(&stream->cursor, bracket))
        return true;
    if (cJSON_IsNull(json_stream_part(stream)))
        return false;
    if (bracket == '[')
        fail(stream->arena, "%s: \"%s\" must be an array", stream->name, stream->key);
    fail(stream->arena, "%s: an object is expected in or after \"%s\"", stream->name, stream->key);
}

bool json_stream_next_member(JsonStream *stream) {
    JsonCursor *cursor = &stream->cursor;
    if (cursor->at == stream->value)
        json_take_value(cursor);
    if (!json_next_key(cursor, &stream->written_key)) {
        if (cursor->has_stopped)
            fail_here(stream, cursor->at);
        return false;
    }
    size_t length = stream->written_key.length < sizeof stream->key ? stream->written_key.length : 0;
    memcpy(stream->key, stream->written_key.start, length);
    stream->key[length] = 0;
    stream->value = cursor->at;
    return true;
}

const cJSON *json_stream_next_row(JsonStream *stream) {
    if (stream->cursor.at == stream->value && !json_stream_enter(stream, '['))
        return NULL;
    return json_next_item(&stream->cursor, ']') ? json_stream_part(stream) : NULL;
}
