// How the values of a stretch of execution depend on what differs between its runs.
//
// A stretch is executed once. Each value is then what it was, plus a Delta, and each decision narrows the
// range of a term. Another run whose terms all lie in their ranges provably takes the same way.
#pragma once

#include "base/map.h"
#include "trace/trace.h"

// A loop has one term, the trip, and what is no multiple of that is opaque. Blocks differ in their number and
// their place on the chip, and other terms are computed from those.
enum { TERM_TRIP = 0, TERM_OPAQUE = 1 };
enum { TERM_BLOCK = 0, TERM_PLACE = 1 };

typedef struct {
    uint64_t value;
    Delta delta;
} Moving;

typedef struct {
    enum { TERM_GIVEN, TERM_SUM, TERM_FIELD, TERM_RESULT } kind;
    unsigned from, width;           // of a field
    const Instruction *instruction; // of a result, whose operands are Xd, Xn and Xm
    Moving operands[3];
    int64_t low, high;
} FoldTerm;

typedef struct {
    Arena *arena;
    bool is_for_blocks;
    LIST(FoldTerm) list;
    Map by_hash;
    bool has_failed;
    bool holds_values;        // a term was made that is right only for its operands' present values
    uint64_t wanted_multiple; // a loop would do better with a period so many times as long; or 0
} FoldTerms;

// A loop must go round this often for a proof to be of use.
enum { FEWEST_TRIPS = 4 };
#define UNBOUNDED ((int64_t)1 << 61)

static const Delta STILL = {0};

FoldTerms terms_new(Arena *arena, bool is_for_blocks);
// Of blocks, from the first two. False if one is out of its range.
bool terms_evaluate(const FoldTerms *terms, int64_t *values);

static inline bool is_same_delta(Delta a, Delta b) {
    return a.scale == b.scale && (a.term == b.term || !a.scale);
}

static inline Delta delta_times(Delta delta, uint64_t factor) {
    uint64_t scale = (uint64_t)delta.scale * factor;
    return (Delta){(int64_t)scale, scale ? delta.term : 0};
}

Delta delta_sum(FoldTerms *terms, Delta a, Delta b);
// Of `width` bits from bit `from` on. If `is_linear`, it narrows ranges rather than make a term.
Delta delta_of_field(FoldTerms *terms, Moving whole, unsigned from, unsigned width, bool is_linear);
// Of the bits in `mask`, where they stand.
Delta delta_of_masked(FoldTerms *terms, Moving whole, uint64_t mask);
// Of an integer quotient or remainder, by a divisor that does not move.
Delta delta_of_division(FoldTerms *terms, const Instruction *instruction, Moving dividend, uint64_t divisor);
// Of any instruction that run/arithmetic.h computes.
Delta delta_of_result(FoldTerms *terms, const Instruction *instruction, Moving old, Moving left,
                      Moving right);

// The value may fall and rise by at most so much.
void keep_within(FoldTerms *terms, Delta delta, uint64_t fall, uint64_t rise);
// The comparison of integers must go as it does now.
void keep_comparison(FoldTerms *terms, bool is_signed, Condition condition, Moving left, Moving right);

static inline void keep_still(FoldTerms *terms, Delta delta) {
    if (delta.scale)
        keep_within(terms, delta, 0, 0);
}
