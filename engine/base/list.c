#include "base/list.h"

#include <string.h>

void *list_grow(Arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
    size_t grown = MAX(wanted, *capacity + *capacity / 2 + 8);
    size_t bytes;
    if (__builtin_mul_overflow(grown, item_bytes, &bytes))
        bytes = SIZE_MAX; // refused by the arena
    items = arena_resize(arena, items, *capacity * item_bytes, bytes);
    *capacity = grown;
    return items;
}

static void merge(char *into, const char *left, const char *middle, const char *end, size_t item_bytes,
                  int (*compare)(const void *, const void *)) {
    const char *right = middle;
    for (; left < middle && right < end; into += item_bytes) {
        const char **next = compare(right, left) < 0 ? &right : &left;
        memcpy(into, *next, item_bytes);
        *next += item_bytes;
    }
    memcpy(into, left, (size_t)(middle - left));
    memcpy(into + (middle - left), right, (size_t)(end - right));
}

void sort_stable(Arena *arena, void *items, size_t count, size_t item_bytes,
                 int (*compare)(const void *, const void *)) {
    char *from = items;
    size_t sorted = 1;
    while (sorted < count && compare(from + (sorted - 1) * item_bytes, from + sorted * item_bytes) <= 0)
        sorted++;
    if (sorted >= count)
        return;
    Arena *scratch = arena_new(arena);
    char *into = arena_alloc(scratch, count, item_bytes);
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first < count; first += 2 * width)
            merge(into + first * item_bytes, from + first * item_bytes,
                  from + MIN(first + width, count) * item_bytes,
                  from + MIN(first + 2 * width, count) * item_bytes, item_bytes, compare);
        char *merged = into;
        into = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, count * item_bytes);
    arena_free(scratch);
}
