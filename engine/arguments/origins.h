// Gives a taint's origin its meaning: one byte of the launch, the unknown start of a buffer, or a set of
// four-byte words that went into a computed value.
#pragma once

#include "run/launch.h"
#include "run/memory.h"

enum { WORD_SET_SIZE = 512, ORIGIN_WORD_BYTES = 4 };

typedef struct {
    uint64_t bits[WORD_SET_SIZE / 64];
} WordSet;

typedef struct {
    uint32_t area, offset; // `offset` is NONE for the unknown start of a buffer
    uint32_t set;          // in Origins.sets, if it is computed
    bool is_computed;
} TaintOrigin;

typedef struct {
    uint32_t area, offset;
} Word;

typedef struct {
    Arena *arena;
    LIST(TaintOrigin) origins;
    LIST(WordSet) sets;
    LIST(Word) words; // numbered as they are first computed with
    Map words_by_place, origins_by_set, joins;
} Origins;

// `marks` alone once the origins are used up.
Taint origins_add(Origins *origins, uint32_t area, uint32_t offset, Taint marks);
Taint origins_join(Origins *origins, Taint a, Taint b);
// NULL for a taint with no origin.
const TaintOrigin *origins_of(const Origins *origins, Taint taint);
WordSet origins_words(Origins *origins, Taint taint);
// NONE if nothing was computed from it.
uint32_t origins_word_number(const Origins *origins, uint32_t area, uint32_t offset);

static inline bool word_set_has(const WordSet *set, uint32_t word) {
    return word < WORD_SET_SIZE && set->bits[word / 64] >> word % 64 & 1;
}
