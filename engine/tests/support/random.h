// Seeded choices, the same on every machine.
#pragma once

#include "base/map.h"

// From 0 to `count` - 1.
static inline uint32_t pick(uint64_t *seed, uint32_t count) {
    *seed = hash_mix(*seed, 1);
    return (uint32_t)(*seed >> 20) % count;
}
