// The keys of a JSON text, by which its kind is told. Slips are passed over, so that the file's reader can
// name them.
#pragma once

#include "base/map.h"

typedef struct {
    Names paths;         // in jq's form, such as ".functions[].name"; none if the text is not JSON
    bool is_partial;     // the text goes on past what was looked at
    bool is_unbalanced;  // a bracket is missing or stray, so keys may stand elsewhere than was meant
    bool ignores_places; // for the caller to set: only the last key of a path then counts
} JsonKeys;

JsonKeys json_keys(Arena *arena, const char *text, size_t max_bytes);
// Ignores letter case. A star stands for any one key.
bool json_has_key(const JsonKeys *keys, const char *path);
