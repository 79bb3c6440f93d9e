// Builds cJSON trees of a file's small parts, one after another in the same memory. cJSON itself spends most
// of its time on allocating. Only plain, valid JSON is built here, so cJSON still decides all else.
#pragma once

#include "base/json.h"

typedef struct {
    Arena *arena;
    cJSON *nodes;
    char *characters;
    size_t capacity; // in nodes
} PartBuilder;

// The tree that json_parse would give for the value at `*at`, which moves past it. It is valid until the next
// is built. NULL, with `*at` unmoved, for bad JSON, deep nesting and rare escapes.
const cJSON *part_build(PartBuilder *builder, const char **at);
