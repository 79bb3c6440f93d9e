// Cutting option text into pieces.
#pragma once

#include "base/list.h"

// A copy without the white space at both ends.
char *trimmed(Arena *arena, const char *text, size_t length);
// Letters, digits and the characters of `others`.
bool is_made_of(const char *text, const char *others);
// The trimmed pieces between separators, empty ones included.
Strings split_trimmed(Arena *arena, const char *text, char separator);
