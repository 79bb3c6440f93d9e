#include "fusion/pieces.h"

#include <ctype.h>
#include <string.h>

char *trimmed(Arena *arena, const char *text, size_t length) {
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return arena_substring(arena, text, length);
}

bool is_made_of(const char *text, const char *others) {
    for (; *text; text++)
        if (!isalnum((unsigned char)*text) && !strchr(others, *text))
            return false;
    return true;
}

Strings split_trimmed(Arena *arena, const char *text, char separator) {
    Strings pieces = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        LIST_ADD(arena, pieces, trimmed(arena, text, (size_t)(end - text)));
    LIST_ADD(arena, pieces, trimmed(arena, text, strlen(text)));
    return pieces;
}
