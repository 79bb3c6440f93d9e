// Growable arrays: `typedef LIST(Event) Events;`. A zeroed list is empty. Always grow a list in one arena.
#pragma once

#include "base/arena.h"

#define LIST(Type)                                                                                           \
    struct {                                                                                                 \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                        \
        size_t count, capacity;                                                                              \
    }

void *list_grow(Arena *arena, void *items, size_t *capacity, size_t wanted, size_t item_bytes)
    __attribute__((returns_nonnull));

#define LIST_RESERVE(arena, list, wanted)                                                                    \
    ((wanted) > (list).capacity ? (void)((list).items = list_grow((arena), (list).items, &(list).capacity,   \
                                                                  (wanted), sizeof *(list).items))           \
                                : (void)0)

// The value must not read the list's own count.
#define LIST_ADD(arena, list, ...)                                                                           \
    do {                                                                                                     \
        LIST_RESERVE(arena, list, (list).count + 1);                                                         \
        (list).items[(list).count] = (__VA_ARGS__);                                                          \
        (list).count++;                                                                                      \
    } while (0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define LIST_EACH(item, list)                                                                                \
    for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef LIST(uint32_t) Indexes;
typedef LIST(const char *) Strings;

// Stable, so that every libc gives the same order; qsort is not.
void sort_stable(Arena *arena, void *items, size_t count, size_t item_bytes,
                 int (*compare)(const void *, const void *));

#define LIST_SORT(arena, list, compare)                                                                      \
    sort_stable((arena), (list).items, (list).count, sizeof *(list).items, (compare))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

// For an index that comes from elsewhere, such as a map. One out of range is our own mistake, and traps.
#define LIST_AT(list, index)                                                                                 \
    (*((list).items && (index) < (list).count ? (void)0 : __builtin_trap(), &(list).items[index]))
