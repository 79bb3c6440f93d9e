#include "base/shown_text.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    uint32_t first, last;
} CodeRange;

static const CodeRange UNSHOWN[] = {
    {0x00, 0x1f},     {0x7f, 0x9f},     // controls
    {0x061c, 0x061c}, {0x200e, 0x200f}, // marks of direction
    {0x2028, 0x2029},                   // separators of lines and paragraphs
    {0x202a, 0x202e}, {0x2066, 0x2069}, // embeddings, overrides and isolates
    {0xfdd0, 0xfdef},                   // non-characters, as are the last two of each plane
};

// Chinese, Japanese and Korean, the full-width forms, and emoji.
static const CodeRange WIDE[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                                 {0xf900, 0xfaff}, {0xfe30, 0xfe6f},   {0xff01, 0xff60},
                                 {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

static bool is_among(uint32_t code, const CodeRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

static bool is_unshown(uint32_t code) {
    return (code & 0xffff) >= 0xfffe || is_among(code, UNSHOWN, COUNT_OF(UNSHOWN));
}

char *text_make_shown(char *text, bool keeps_lines) {

    for (char *at = text; *at;) {
        Utf8Character character = utf8_character(at);
        bool is_space = *at == '\t' || *at == '\n' || *at == '\r';
        if ((!character.is_valid || is_unshown(character.code)) && !(keeps_lines && *at == '\n'))
            memset(at, is_space ? ' ' : '?', character.bytes);
        at += character.bytes;
    }
    return text;
}

char *text_as_shown(Arena *arena, const char *text) {
    return text_make_shown(arena_string(arena, text), false);
}

static size_t columns_of(Utf8Character character) {
    return is_among(character.code, WIDE, COUNT_OF(WIDE)) ? 2 : 1;
}

size_t text_columns(const char *text) {
    size_t columns = 0;
    for (; *text; text += utf8_character(text).bytes)
        columns += columns_of(utf8_character(text));
    return columns;
}

const char *text_cut_to_columns(Arena *arena, const char *text, size_t columns) {
    if (text_columns(text) <= columns)
        return text;
    const char *end = text;
    for (size_t taken = columns_of(utf8_character(end)); taken < columns;
         taken += columns_of(utf8_character(end)))
        end += utf8_character(end).bytes;
    return format_string(arena, "%.*s…", (int)(end - text), text);
}
