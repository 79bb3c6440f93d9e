#include "base/json_keys.h"

#include "base/json_cursor.h"
#include "base/text.h"

#include <ctype.h>

enum { MAX_DEPTH = 5, MAX_KEY_BYTES = 64, MAX_PATHS = 1 << 16 };

typedef struct {
    Text path;
    size_t lengths[MAX_DEPTH]; // of the path, where each open bracket starts
    size_t depth;
    JsonKeys keys;
} KeyWalk;

static const char *after_remarks(const char *text) {
    text += strspn(text, " \t\n");
    while (MATCHES_ANY(starts_with_word, text, "//", "# ", "```")) {
        take_line(&text);
        text += strspn(text, " \t\n");
    }
    return text;
}

static void add_key(KeyWalk *walk, Slice key) {
    // Where keys are data there is no end to them, so the outer levels are given the most room.
    if (!walk->depth || walk->depth > MAX_DEPTH || walk->keys.paths.list.count >= MAX_PATHS / walk->depth)
        return;
    walk->path.count = walk->lengths[walk->depth - 1];
    text_add_char(&walk->path, '.');
    for (const char *at = key.start; at < key.start + MIN(key.length, MAX_KEY_BYTES); at++)
        text_add_char(&walk->path, *at == '.' || *at == '[' ? '_' : *at);
    names_add_substring(walk->path.arena, &walk->keys.paths, walk->path.items, walk->path.count);
}

static void read_string(KeyWalk *walk, JsonCursor *cursor) {
    Slice string = json_take_string(cursor);
    if (isalpha((unsigned char)*cursor->at))
        cursor->at--; // a quote is missing, and this one opens the next string
    else if (!strchr(",]}\"", json_peek(cursor)))
        add_key(walk, string);
}

static void open_bracket(KeyWalk *walk, char bracket) {
    if (++walk->depth > MAX_DEPTH)
        return;
    walk->lengths[walk->depth - 1] = walk->path.count;
    if (bracket == '[')
        text_add(&walk->path, "[]");
}

// An outermost bracket that is followed by more items was closed too early.
static void close_bracket(KeyWalk *walk, JsonCursor *cursor) {
    if (walk->depth == 1 && json_peek(cursor) && strchr("\",]}", *cursor->at))
        walk->keys.is_unbalanced = true;
    else if (--walk->depth < MAX_DEPTH)
        walk->path.count = walk->lengths[walk->depth];
}

JsonKeys json_keys(Arena *arena, const char *text, size_t max_bytes) {
    KeyWalk walk = {text_new(arena)};
    JsonCursor cursor = {after_remarks(text)};
    while (json_peek(&cursor) && (walk.depth || *cursor.at == '{' || *cursor.at == '[')) {
        if ((size_t)(cursor.at - text) > max_bytes) {
            walk.keys.is_partial = true;
            break;
        }
        char character = *cursor.at++;
        if (character == '"')
            read_string(&walk, &cursor);
        else if (character == '{' || character == '[')
            open_bracket(&walk, character);
        else if (character == '}' || character == ']')
            close_bracket(&walk, &cursor);
    }
    walk.keys.is_unbalanced |= walk.depth && !walk.keys.is_partial;
    return walk.keys;
}

static bool is_path(const char *found, const char *wanted) {
    for (; *wanted; wanted++) {
        if (*wanted == '*')
            found += strcspn(found, ".[");
        else if (tolower((unsigned char)*found++) != tolower((unsigned char)*wanted))
            return false;
    }
    return !*found;
}

bool json_has_key(const JsonKeys *keys, const char *path) {
    LIST_EACH (found, keys->paths.list)
        if (keys->ignores_places ? is_path(strrchr(*found, '.'), strrchr(path, '.')) : is_path(*found, path))
            return true;
    return false;
}
