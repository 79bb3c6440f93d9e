// Gives a label's origin its meaning: one byte of the launch, the unknown start of a buffer, or a set of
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
} Origin;

typedef struct {
    uint32_t area, offset;
} Word;

typedef struct {
    Arena *arena;
    LIST(Origin) origins;
    LIST(WordSet) sets;
    LIST(Word) words; // numbered as they are first computed with
    Map words_by_place, origins_by_set, joins;
} Origins;

// `marks` alone once the origins are used up.
Label origins_add(Origins *origins, uint32_t area, uint32_t offset, Label marks);
Label origins_join(Origins *origins, Label a, Label b);
// NULL for a label with no origin.
const Origin *origins_of(const Origins *origins, Label label);
WordSet origins_words(Origins *origins, Label label);
// NONE if nothing was computed from it.
uint32_t origins_word_number(const Origins *origins, uint32_t area, uint32_t offset);

static inline bool word_set_has(const WordSet *set, uint32_t word) {
    return word < WORD_SET_SIZE && set->bits[word / 64] >> word % 64 & 1;
}
