// All memory belongs to a tree of arenas, and is released with its arena. Allocation never returns NULL:
// it fails (base/failure.h), and whoever catches the failure frees the arena that the work was given.
// Work that must outlive a request is built in a child arena, which is adopted once it is complete.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;
typedef struct Failure Failure;

typedef void (*ProgressCallback)(void *user, const char *stage, double done, double total);

// What all arenas of one session share.
typedef struct Context {
    jmp_buf *recovery;
    Failure *failure;
    const struct Catalogue *catalogue; // NULL for English
    size_t memory_used, memory_limit;
    size_t allocations_until_failure; // tests only; 0 never fails
    ProgressCallback progress;
    void *progress_user;
    bool is_cancelled; // by that callback
} Context;

// NULL when memory is short: there is nothing yet that could catch a failure.
Arena *arena_new_root(Context *context);
Arena *arena_new(Arena *parent);
void arena_adopt(Arena *parent, Arena *child);
void arena_free(Arena *arena);
Context *arena_context(const Arena *arena);

// Zeroed, and aligned for any type.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
// `old` must come from this arena with `old_bytes` as its size. Added bytes are not zeroed.
void *arena_resize(Arena *arena, void *old, size_t old_bytes, size_t new_bytes)
    __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_substring(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));

// Reserves a slot for memory that a library allocates: `release` is called on it, unless it is still NULL.
void **arena_on_free(Arena *arena, void (*release)(void *));

// `stage` is shown to the user. `total` is 0 when it is not known. Fails if the user cancels.
void report_progress(Arena *arena, const char *stage, double done, double total);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define NONE UINT32_MAX // an index that names nothing
