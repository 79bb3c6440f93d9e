#include "check/byte_map.h"

enum { WORD_BITS = 64 };

ByteMap byte_map_new(Arena *arena, uint64_t size) {
    return (ByteMap){NEW_ARRAY(arena, uint64_t, (size_t)(size / WORD_BITS + 2)), size};
}

// The bits of the range in the word that holds `at`, from there on.
static uint64_t bits_from(uint64_t at, uint64_t end) {
    uint64_t in_word = end - (at - at % WORD_BITS);
    return UINT64_MAX << at % WORD_BITS & (in_word < WORD_BITS ? ((uint64_t)1 << in_word) - 1 : UINT64_MAX);
}

uint64_t byte_map_find(const ByteMap *map, Extent range, bool value) {
    uint64_t end = MIN(range.end, map->size), flip = value ? 0 : UINT64_MAX;
    for (uint64_t word = range.start / WORD_BITS; word * WORD_BITS < end; word++) {
        uint64_t found = map->words[word] ^ flip;
        if (found && (found &= bits_from(MAX(range.start, word * WORD_BITS), end)))
            return word * WORD_BITS + (uint64_t)__builtin_ctzll(found);
    }
    return value ? MIN(MAX(range.start, end), range.end) : range.end;
}

bool byte_map_fill(ByteMap *map, Extent range, bool value) {
    uint64_t end = MIN(range.end, map->size), first = byte_map_find(map, range, !value);
    for (uint64_t at = first; at < end; at += WORD_BITS - at % WORD_BITS) {
        uint64_t *word = &map->words[at / WORD_BITS];
        *word = value ? *word | bits_from(at, end) : *word & ~bits_from(at, end);
    }
    return first < end;
}

uint32_t byte_map_get(const ByteMap *map, uint64_t start, unsigned count) {
    if (start + count > map->size)
        return (uint32_t)(((uint64_t)1 << count) - 1);
    const uint64_t *words = &map->words[start / WORD_BITS];
    unsigned shift = start % WORD_BITS;
    return (uint32_t)((words[0] >> shift | (shift ? words[1] << (WORD_BITS - shift) : 0)) &
                      (((uint64_t)1 << count) - 1));
}

bool byte_map_put(ByteMap *map, uint64_t start, uint32_t values, uint32_t chosen) {
    unsigned count = chosen ? 32 - (unsigned)__builtin_clz(chosen) : 0;
    if (start + count > map->size)
        return false;
    uint64_t changes = (byte_map_get(map, start, count) ^ values) & chosen;
    uint64_t *words = &map->words[start / WORD_BITS];
    unsigned shift = start % WORD_BITS;
    words[0] ^= changes << shift;
    words[1] ^= shift ? changes >> (WORD_BITS - shift) : 0;
    return changes != 0;
}
