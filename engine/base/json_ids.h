// Ids, hashes and other values of 64 bits, as numbers or strings. `file` and `key` name them in a failure.
#pragma once

#include "base/json.h"
#include "base/lists.h"

uint64_t id_from_json(Arena *arena, const char *file, const char *key, const cJSON *item);
uint64_t id_member(Arena *arena, const char *file, const cJSON *object, const char *key);
uint64_t id_member_or(Arena *arena, const char *file, const cJSON *object, const char *key,
                      uint64_t fallback);
// Empty if the member is absent.
Numbers numbers_from_json(Arena *arena, const char *file, const char *key, const cJSON *array);
Numbers numbers_member(Arena *arena, const char *file, const cJSON *object, const char *key);
