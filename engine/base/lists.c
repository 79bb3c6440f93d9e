#include "base/lists.h"

#include <string.h>

int compare_words(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint32_t *new_unset_indexes(Arena *arena, size_t count) {
    return memset(NEW_ARRAY(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

void strings_add(Arena *arena, Strings *strings, const char *string) {
    if (string)
        LIST_ADD(arena, *strings, string);
}

void strings_add_all(Arena *arena, Strings *strings, Strings more) {
    LIST_EACH (string, more)
        strings_add(arena, strings, *string);
}
