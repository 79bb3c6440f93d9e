// Keys and values in a log as people paste it: in any case, folded anywhere, quoted or set in bold.
#pragma once

#include "base/bytes.h"

// Where a key may begin, in a text that ends with a NUL. A value may run on past `end`.
typedef struct {
    const char *start, *end;
} Excerpt;

// What follows the last such words, or NULL.
const char *log_after_last(Excerpt excerpt, const char *words);
// Where the first such words begin, or NULL.
const char *log_find(Excerpt excerpt, const char *words);
// What follows the first or last "key:" or "key=", or NULL.
const char *log_value(Excerpt excerpt, const char *key);
const char *log_last_value(Excerpt excerpt, const char *key);

// These read at a value, which may be NULL, and return what follows it; NULL if it is not of their kind.
const char *log_read_hex(const char *at, uint64_t *number);
const char *log_read_decimal(const char *at, uint64_t *number);
const char *log_read_name(Arena *arena, const char *at, const char **name);
// What follows the next character if that is `mark`, else NULL.
const char *log_skip_mark(const char *at, char mark);

// With one space for each run of white space, and none at the ends.
const char *log_unfold(Arena *arena, Excerpt excerpt);
