#include "base/json_ids.h"

#include "base/failure.h"

uint64_t id_from_json(Arena *arena, const char *file, const char *key, const cJSON *item) {
    uint64_t value;
    if (!item)
        fail(arena, "%s: \"%s\" is missing", file, key);
    if (!json_integer(item, &value))
        fail(arena, "%s: \"%s\" must hold whole numbers of at most 64 bits", file, key);
    return value;
}

uint64_t id_member(Arena *arena, const char *file, const cJSON *object, const char *key) {
    return id_from_json(arena, file, key, json_get(object, key));
}

uint64_t id_member_or(Arena *arena, const char *file, const cJSON *object, const char *key,
                      uint64_t fallback) {
    const cJSON *member = json_get(object, key);
    return member ? id_from_json(arena, file, key, member) : fallback;
}

Numbers numbers_from_json(Arena *arena, const char *file, const char *key, const cJSON *array) {
    if (array && !cJSON_IsArray(array) && !cJSON_IsNull(array))
        fail(arena, "%s: \"%s\" must be an array", file, key);
    Numbers numbers = {0};
    JSON_EACH (item, array)
        LIST_ADD(arena, numbers, id_from_json(arena, file, key, item));
    return numbers;
}

Numbers numbers_member(Arena *arena, const char *file, const cJSON *object, const char *key) {
    return numbers_from_json(arena, file, key, json_get(object, key));
}
