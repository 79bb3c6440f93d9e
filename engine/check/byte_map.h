// A bit for each byte of an on-chip memory. Bytes past its end count as set, and cannot be changed.
#pragma once

#include "trace/region.h"

typedef struct {
    uint64_t *words;
    uint64_t size;
} ByteMap;

// All clear.
ByteMap byte_map_new(Arena *arena, uint64_t size);
// The first byte of the range whose bit is `value`, or its end.
uint64_t byte_map_find(const ByteMap *map, Extent range, bool value);
// False if all were so already.
bool byte_map_fill(ByteMap *map, Extent range, bool value);
// Of at most 32 bytes, the lowest first.
uint32_t byte_map_get(const ByteMap *map, uint64_t start, unsigned count);
// Only the bytes whose bit in `chosen` is set. False if all were so already.
bool byte_map_put(ByteMap *map, uint64_t start, uint32_t values, uint32_t chosen);
