// Members that several of PyPTO's files have in common.
#pragma once

#include "base/json.h"
#include "tasks/topo_cache.h"

// A 64-bit value, as a number or a string. `key` names it in a failure.
uint64_t id_from_json(Arena *arena, const char *file, const char *key, const cJSON *item);
uint64_t id_member(Arena *arena, const char *file, const cJSON *object, const char *key);
uint64_t id_member_or(Arena *arena, const char *file, const cJSON *object, const char *key,
                      uint64_t fallback);
// Empty if the member is absent.
Words words_from_json(Arena *arena, const char *file, const char *key, const cJSON *array);
Words words_member(Arena *arena, const char *file, const cJSON *object, const char *key);
// From a number or a name; TASK_CORE_UNKNOWN for anything else.
TaskCore core_from_json(const cJSON *core);
// A string, the first string of a list, or an object's "label". NULL if it is absent or empty.
const char *label_from_json(const cJSON *label);
