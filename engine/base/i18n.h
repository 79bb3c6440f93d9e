// Text for people. The English wording is the key into a language's catalogue, so it must be a literal
// at the call of `say`, `fail`, `fail_as` or `fail_at`, or be wrapped in N_ where it stands in a table.
// Write whole sentences, not pieces to be joined: other languages order them differently.
#pragma once

#include "base/arena.h"

#define N_(english) english

typedef struct {
    const char *english, *translated;
} Translation;

// Sorted by `english`, in strcmp order.
typedef struct Catalogue {
    const Translation *entries;
    size_t count;
} Catalogue;

// In the session's language; the English itself where there is no entry.
const char *translate(Arena *arena, const char *english) __attribute__((format_arg(2)));
char *say(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));

// "1,234,567"
char *grouped(Arena *arena, uint64_t number);
// "512 B", "1.5 KiB", "6 GiB"
char *byte_size(Arena *arena, uint64_t bytes);
