#include "base/list.h"

#include "base/limits.h"

#include <string.h>

void *list_grow(Arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
    // WebAssembly copies a list each time that it grows, so it doubles until the spare room would matter.
    size_t step = *capacity * item_bytes < 32 * MEBIBYTE ? *capacity : *capacity / 2;
    size_t grown = MAX(wanted, *capacity + step + 8);
    size_t bytes;
    if (__builtin_mul_overflow(grown, item_bytes, &bytes))
        bytes = SIZE_MAX; // refused by the arena
    items = arena_resize(arena, items, *capacity * item_bytes, bytes);
    *capacity = grown;
    return items;
}

// Merges two sorted neighbours. The left one moves to `spare` first.
static void merge(char *into, const char *right, const char *end, char *spare, size_t item_bytes,
                  int (*compare)(const void *, const void *)) {
    while (compare(right, into) >= 0)
        into += item_bytes;
    const char *left = spare, *left_end = spare + (right - into);
    memcpy(spare, into, (size_t)(right - into));
    for (; left < left_end && right < end; into += item_bytes) {
        const char **next = compare(right, left) < 0 ? &right : &left;
        memcpy(into, *next, item_bytes);
        *next += item_bytes;
    }
    memcpy(into, left, (size_t)(left_end - left));
}

// Neighbours that are in order are left alone, so a list that is nearly sorted takes linear time.
void sort_stable(Arena *arena, void *items, size_t count, size_t item_bytes,
                 int (*compare)(const void *, const void *)) {
    Arena *scratch = NULL;
    char *spare = NULL;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t middle = width; middle < count; middle += 2 * width) {
            char *right = (char *)items + middle * item_bytes;
            if (compare(right, right - item_bytes) >= 0)
                continue;
            if (!spare)
                spare = arena_alloc(scratch = arena_new(arena), count, item_bytes);
            merge(right - width * item_bytes, right, right + MIN(width, count - middle) * item_bytes, spare,
                  item_bytes, compare);
        }
    }
    arena_free(scratch);
}
