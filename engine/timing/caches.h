// The scalar unit's caches: which lines they hold, and from when.
#pragma once

#include "base/arena.h"

enum { CACHE_SETS = 128, CODE_SETS = 64, CACHE_WAYS = 4 };

typedef struct {
    uint64_t tag;    // 0 for none
    int64_t ready;   // for loads
    int64_t arrives; // later than that, if a store asked for it
    bool dirty;
} CacheLine;

// The newest line of a set comes first.
typedef struct {
    CacheLine sets[CACHE_SETS][CACHE_WAYS];
    uint64_t used_sets[CACHE_SETS / 64]; // a bit for each
} ScalarCache;

static inline CacheLine *cache_find(ScalarCache *cache, unsigned set, uint64_t tag) {
    for (unsigned way = 0; way < CACHE_WAYS; way++)
        if (cache->sets[set][way].tag == tag)
            return &cache->sets[set][way];
    return NULL;
}

static inline CacheLine *code_cache_find(ScalarCache *cache, uint32_t line) {
    return cache_find(cache, line % CODE_SETS, line + 1);
}

// A line of data is named as in a trace's path: its number, above two bits of PathAccess.
static inline unsigned data_cache_set(uint64_t line) {
    return (line >> 2) % CACHE_SETS;
}

static inline CacheLine *data_cache_find(ScalarCache *cache, uint64_t line) {
    return cache_find(cache, data_cache_set(line), line + 1);
}

static inline CacheLine *cache_fill(ScalarCache *cache, unsigned set, uint64_t tag, int64_t ready) {
    CacheLine *lines = cache->sets[set];
    cache->used_sets[set / 64] |= (uint64_t)1 << set % 64;
    for (unsigned way = CACHE_WAYS - 1; way > 0; way--)
        lines[way] = lines[way - 1];
    lines[0] = (CacheLine){tag, ready, ready, false};
    return lines;
}

// Returns whether any line was dirty.
static inline bool cache_empty(ScalarCache *cache) {
    bool was_dirty = false;
    for (unsigned word = 0; word < COUNT_OF(cache->used_sets); word++) {
        for (uint64_t *sets = &cache->used_sets[word]; *sets; *sets &= *sets - 1) {
            CacheLine *lines = cache->sets[word * 64 + (unsigned)__builtin_ctzll(*sets)];
            for (unsigned way = 0; way < CACHE_WAYS; way++) {
                was_dirty |= lines[way].dirty;
                lines[way] = (CacheLine){0};
            }
        }
    }
    return was_dirty;
}
