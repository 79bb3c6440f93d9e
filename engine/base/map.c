#include "base/map.h"

#include <string.h>

typedef struct MapSlot {
    uint64_t key;
    uint32_t value;
    bool used;
} MapSlot;

static inline MapSlot *slot_for(const Map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t index = (size_t)hash_mix(hash_mix(0, key), 0) & mask;
    while (map->slots[index].used && map->slots[index].key != key)
        index = (index + 1) & mask;
    return &map->slots[index];
}

uint32_t map_get(const Map *map, uint64_t key) {
    if (!map->count)
        return NONE;
    const MapSlot *slot = slot_for(map, key);
    return slot->used ? slot->value : NONE;
}

static void grow(Arena *arena, Map *map) {
    Map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.slots = NEW_ARRAY(arena, MapSlot, grown.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].used)
            *slot_for(&grown, map->slots[i].key) = map->slots[i];
    Map old = *map;
    *map = grown;
    if (old.slots)
        arena_resize(arena, old.slots, old.capacity * sizeof(MapSlot), 0);
}

void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value) {
    if (map->count >= map->capacity / 4 * 3)
        grow(arena, map);
    MapSlot *slot = slot_for(map, key);
    map->count += !slot->used;
    *slot = (MapSlot){key, value, true};
}

uint32_t map_number(Arena *arena, Map *map, uint64_t key) {
    const MapSlot *slot = map->count ? slot_for(map, key) : NULL;
    if (slot && slot->used)
        return slot->value;
    map_put(arena, map, key, (uint32_t)map->count);
    return (uint32_t)map->count - 1;
}

bool map_add_key(Arena *arena, Map *map, uint64_t key) {
    size_t count = map->count;
    return map_number(arena, map, key) == count;
}

uint64_t hash_bytes(const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t hash = hash_mix(0, size), word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash, word);
    }
    word = 0;
    if (size)
        memcpy(&word, next, size);
    return hash_mix(hash, word);
}

// Strings with one hash take successive keys. `key` ends on the match, or on the first free one.
static uint32_t find(const Names *names, const char *text, size_t length, uint64_t *key) {
    for (*key = hash_bytes(text, length);; ++*key) {
        uint32_t index = map_get(&names->by_hash, *key);
        if (index == NONE)
            return NONE;
        const char *known = names->list.items[index];
        if (strlen(known) == length && memcmp(known, text, length) == 0)
            return index;
    }
}

uint32_t names_add_substring(Arena *arena, Names *names, const char *text, size_t length) {
    const char *nul = memchr(text, 0, length);
    if (nul)
        length = (size_t)(nul - text);
    uint64_t key;
    uint32_t index = find(names, text, length, &key);
    if (index == NONE) {
        index = (uint32_t)names->list.count;
        LIST_ADD(arena, names->list, arena_substring(arena, text, length));
        map_put(arena, &names->by_hash, key, index);
    }
    return index;
}

uint32_t names_add(Arena *arena, Names *names, const char *text) {
    return names_add_substring(arena, names, text, strlen(text));
}

const char *names_keep(Arena *arena, Names *names, const char *text) {
    if (!text)
        return NULL;
    uint32_t index = names_add(arena, names, text);
    return names->list.items[index];
}

uint32_t names_find(const Names *names, const char *text) {
    uint64_t key;
    return find(names, text, strlen(text), &key);
}
