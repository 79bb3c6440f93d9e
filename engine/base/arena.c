#include "base/arena.h"

#include "base/failure.h"
#include "base/limits.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer every allocation is a block of its own, so that an overrun is seen.
#if defined(PIPESCOPE_SANITIZE)
enum { OWN_BLOCK_BYTES = 0 };
#else
enum { OWN_BLOCK_BYTES = 4096 };
#endif
enum { SHARED_BLOCK_BYTES = 32768, ALIGNMENT = 16 };

typedef struct Block {
    alignas(ALIGNMENT) struct Block *previous;
    struct Block *next;
    size_t bytes;
} Block;

typedef struct Cleanup {
    struct Cleanup *next;
    void (*release)(void *);
    void *memory;
} Cleanup;

struct Arena {
    Context *context;
    Arena *parent, *first_child, *previous_sibling, *next_sibling;
    Block *blocks;
    Cleanup *cleanups;
    char *free_start;
    size_t free_bytes;
};

static _Noreturn void fail_on_limit(Arena *arena) {
    fail_as(arena, FAILURE_MEMORY, "out of memory (the limit is %zu MiB)",
            arena->context->memory_limit / MEBIBYTE);
}

static void check_budget(Arena *arena, size_t more_bytes) {
    Context *context = arena->context;
    bool injected = context->allocations_until_failure && --context->allocations_until_failure == 0;
    if (injected || more_bytes > context->memory_limit ||
        context->memory_used > context->memory_limit - more_bytes)
        fail_on_limit(arena);
}

static void link_block(Arena *arena, Block *block) {
    if (block->previous)
        block->previous->next = block;
    else
        arena->blocks = block;
    if (block->next)
        block->next->previous = block;
}

static void *new_block(Arena *arena, size_t bytes, bool is_zeroed) {
    check_budget(arena, bytes);
    Block *block = is_zeroed ? calloc(1, sizeof(Block) + bytes) : malloc(sizeof(Block) + bytes);
    if (!block)
        fail_for_memory(arena);
    *block = (Block){.next = arena->blocks, .bytes = bytes};
    link_block(arena, block);
    arena->context->memory_used += bytes;
    return block + 1;
}

static void detach(Arena *arena) {
    if (arena->previous_sibling)
        arena->previous_sibling->next_sibling = arena->next_sibling;
    else if (arena->parent)
        arena->parent->first_child = arena->next_sibling;
    if (arena->next_sibling)
        arena->next_sibling->previous_sibling = arena->previous_sibling;
    arena->parent = arena->previous_sibling = arena->next_sibling = NULL;
}

Arena *arena_new_root(Context *context) {
    Arena *arena = calloc(1, sizeof(Arena));
    if (arena)
        arena->context = context;
    return arena;
}

Arena *arena_new(Arena *parent) {
    check_budget(parent, sizeof(Arena));
    Arena *arena = arena_new_root(parent->context);
    if (!arena)
        fail_for_memory(parent);
    arena_adopt(parent, arena);
    return arena;
}

void arena_adopt(Arena *parent, Arena *child) {
    detach(child);
    child->parent = parent;
    child->next_sibling = parent->first_child;
    if (parent->first_child)
        parent->first_child->previous_sibling = child;
    parent->first_child = child;
}

static void free_childless(Arena *arena) {
    for (Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->memory)
            cleanup->release(cleanup->memory);
    for (Block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        arena->context->memory_used -= block->bytes;
        free(block);
    }
    free(arena);
}

void arena_free(Arena *arena) {
    if (arena)
        detach(arena);
    while (arena) {
        Arena *child = arena->first_child;
        if (child) {
            arena->first_child = child->next_sibling;
            arena = child;
        } else {
            Arena *parent = arena->parent;
            free_childless(arena);
            arena = parent;
        }
    }
}

Context *arena_context(const Arena *arena) {
    return arena->context;
}

static bool has_own_block(size_t bytes) {
    return bytes + 1 > OWN_BLOCK_BYTES || bytes == SIZE_MAX;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        fail_on_limit(arena);
    if (has_own_block(bytes))
        return new_block(arena, bytes, true);
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > arena->free_bytes || !arena->free_start) {
        arena->free_start = new_block(arena, SHARED_BLOCK_BYTES, true);
        arena->free_bytes = SHARED_BLOCK_BYTES;
    }
    void *memory = arena->free_start;
    arena->free_start += bytes;
    arena->free_bytes -= bytes;
    return memory;
}

// For memory that is about to be written: WebAssembly's calloc must zero even fresh pages.
static void *alloc_unzeroed(Arena *arena, size_t bytes) {
    return has_own_block(bytes) ? new_block(arena, bytes, false) : arena_alloc(arena, bytes, 1);
}

static void *resize_own_block(Arena *arena, Block *block, size_t bytes) {
    size_t old_bytes = block->bytes;
    if (bytes > old_bytes)
        check_budget(arena, bytes - old_bytes);
    Block *moved = realloc(block, sizeof(Block) + bytes);
    if (!moved)
        fail_for_memory(arena);
    moved->bytes = bytes;
    link_block(arena, moved);
    arena->context->memory_used += bytes - old_bytes;
    return moved + 1;
}

void *arena_resize(Arena *arena, void *old, size_t old_bytes, size_t new_bytes) {
    if (old && has_own_block(old_bytes))
        return resize_own_block(arena, (Block *)old - 1, new_bytes);
    void *memory = alloc_unzeroed(arena, new_bytes);
    if (old)
        memcpy(memory, old, MIN(old_bytes, new_bytes));
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = alloc_unzeroed(arena, size);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

char *arena_substring(Arena *arena, const char *text, size_t length) {
    char *copy = alloc_unzeroed(arena, length + 1);
    copy[length] = 0;
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_substring(arena, text, strlen(text));
}

void **arena_on_free(Arena *arena, void (*release)(void *)) {
    Cleanup *cleanup = NEW(arena, Cleanup);
    *cleanup = (Cleanup){.next = arena->cleanups, .release = release};
    arena->cleanups = cleanup;
    return &cleanup->memory;
}

void report_progress(Arena *arena, const char *stage, double done, double total) {
    Context *context = arena->context;
    if (context->progress)
        context->progress(context->progress_user, stage, done, total);
    if (context->is_cancelled)
        fail_as(arena, FAILURE_CANCELLED, "the request was cancelled");
}
