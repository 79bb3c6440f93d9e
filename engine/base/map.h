// Hash tables. Both kinds are empty when zeroed, and always grow in one arena.
#pragma once

#include "base/list.h"

// From 64-bit keys to indexes.
typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
} Map;

// NONE when absent.
uint32_t map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, uint32_t value);
// Numbers keys in order of arrival, so a new one gets the count of those before it.
uint32_t map_number(Arena *arena, Map *map, uint64_t key);
// For a map that is a set. False if the key was there already.
bool map_add_key(Arena *arena, Map *map, uint64_t key);

// Strings, each kept once and numbered in order of arrival.
typedef struct {
    Strings list;
    Map by_hash;
} Names;

uint32_t names_add(Arena *arena, Names *names, const char *text);
uint32_t names_add_substring(Arena *arena, Names *names, const char *text, size_t length);
// The copy that is kept. NULL for NULL.
const char *names_keep(Arena *arena, Names *names, const char *text);
// NONE when absent.
uint32_t names_find(const Names *names, const char *text);

uint64_t hash_bytes(const void *bytes, size_t size);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}
