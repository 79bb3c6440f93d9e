// Common lists, and what is often done with them.
#pragma once

#include "base/list.h"

typedef LIST(uint64_t) Numbers;

int compare_words(const void *a, const void *b);
// Each is NONE.
uint32_t *new_unset_indexes(Arena *arena, size_t count);
// Adds nothing for NULL.
void strings_add(Arena *arena, Strings *strings, const char *string);
void strings_add_all(Arena *arena, Strings *strings, Strings more);
