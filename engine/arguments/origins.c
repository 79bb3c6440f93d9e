#include "arguments/origins.h"

static Taint add(Origins *origins, TaintOrigin origin) {
    if (origins->origins.count + 1 == TAINT_ORIGINS)
        return 0;
    LIST_ADD(origins->arena, origins->origins, origin);
    return (Taint)(origins->origins.count << TAINT_ORIGIN_SHIFT);
}

Taint origins_add(Origins *origins, uint32_t area, uint32_t offset, Taint marks) {
    const size_t kept_for_sets = TAINT_ORIGINS / 3;
    return origins->origins.count + kept_for_sets < TAINT_ORIGINS
               ? add(origins, (TaintOrigin){area, offset, NONE, false}) | marks
               : marks;
}

const TaintOrigin *origins_of(const Origins *origins, Taint taint) {
    return taint > TAINT_MARKS ? &origins->origins.items[(taint >> TAINT_ORIGIN_SHIFT) - 1] : NULL;
}

static uint64_t place_key(uint32_t area, uint32_t offset) {
    return (uint64_t)area << 32 | offset / ORIGIN_WORD_BYTES;
}

uint32_t origins_word_number(const Origins *origins, uint32_t area, uint32_t offset) {
    return map_get(&origins->words_by_place, place_key(area, offset));
}

static WordSet set_of_one(Origins *origins, const TaintOrigin *origin) {
    WordSet set = {0};
    uint32_t word = origins_word_number(origins, origin->area, origin->offset);
    if (word == NONE && origin->offset != NONE && origins->words.count < WORD_SET_SIZE) {
        word = (uint32_t)origins->words.count;
        LIST_ADD(origins->arena, origins->words,
                 (Word){origin->area, origin->offset - origin->offset % ORIGIN_WORD_BYTES});
        map_put(origins->arena, &origins->words_by_place, place_key(origin->area, origin->offset), word);
    }
    if (word != NONE)
        set.bits[word / 64] = (uint64_t)1 << word % 64;
    return set;
}

WordSet origins_words(Origins *origins, Taint taint) {
    const TaintOrigin *origin = origins_of(origins, taint);
    if (!origin)
        return (WordSet){0};
    return origin->is_computed ? origins->sets.items[origin->set] : set_of_one(origins, origin);
}

static Taint taint_of_union(Origins *origins, Taint a, Taint b) {
    WordSet set = origins_words(origins, a), other = origins_words(origins, b);
    for (size_t i = 0; i < COUNT_OF(set.bits); i++)
        set.bits[i] |= other.bits[i];
    uint64_t hash = hash_bytes(&set, sizeof set);
    uint32_t known = map_get(&origins->origins_by_set, hash);
    if (known != NONE)
        return (Taint)known;
    Taint taint = add(origins, (TaintOrigin){.set = (uint32_t)origins->sets.count, .is_computed = true});
    if (taint) {
        LIST_ADD(origins->arena, origins->sets, set);
        map_put(origins->arena, &origins->origins_by_set, hash, taint);
    }
    return taint;
}

Taint origins_join(Origins *origins, Taint a, Taint b) {
    uint64_t key = (uint64_t)(MIN(a, b) >> TAINT_ORIGIN_SHIFT) << 16 | MAX(a, b) >> TAINT_ORIGIN_SHIFT;
    uint32_t joined = map_get(&origins->joins, key);
    if (joined == NONE) {
        joined = taint_of_union(origins, a, b);
        map_put(origins->arena, &origins->joins, key, joined);
    }
    return (Taint)(joined | ((a | b) & TAINT_MARKS));
}
