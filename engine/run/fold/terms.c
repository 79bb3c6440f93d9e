#include "run/fold/terms.h"

#include "run/arithmetic.h"
#include "run/memory.h"

#include "base/bytes.h"

enum { MAX_TERMS = 1024, LARGEST_MULTIPLE = 32 };
// A block's number soon carries out of a narrower field, or into a lower one.
enum { WIDE_FIELD_BITS = 15, HIGH_FIELD_BIT = 24 };

FoldTerms terms_new(Arena *arena, bool is_for_blocks) {
    FoldTerms terms = {arena, is_for_blocks};
    for (unsigned i = 0; i < 2; i++)
        LIST_ADD(arena, terms.list, (FoldTerm){TERM_GIVEN, .low = -UNBOUNDED, .high = UNBOUNDED});
    return terms;
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

void keep_within(FoldTerms *terms, Delta delta, uint64_t fall, uint64_t rise) {
    if (!delta.scale)
        return;
    FoldTerm *term = &terms->list.items[delta.term];
    uint64_t down = MIN(delta.scale > 0 ? fall : rise, (uint64_t)UNBOUNDED) / magnitude(delta.scale);
    uint64_t up = MIN(delta.scale > 0 ? rise : fall, (uint64_t)UNBOUNDED) / magnitude(delta.scale);
    term->low = MAX(term->low, -(int64_t)down);
    term->high = MIN(term->high, (int64_t)up);
    terms->has_failed |= terms->is_for_blocks ? delta.term == TERM_BLOCK && term->high == 0
                                              : delta.term == TERM_OPAQUE || term->high < FEWEST_TRIPS;
}

static bool is_same_term(const FoldTerm *a, const FoldTerm *b) {
    bool is_same =
        a->kind == b->kind && a->from == b->from && a->width == b->width && a->instruction == b->instruction;
    for (size_t i = 0; i < COUNT_OF(a->operands); i++)
        is_same &= a->operands[i].value == b->operands[i].value &&
                   is_same_delta(a->operands[i].delta, b->operands[i].delta);
    return is_same;
}

static Delta delta_of_term(FoldTerms *terms, FoldTerm term) {
    if (!terms->is_for_blocks)
        return (Delta){1, TERM_OPAQUE};
    terms->holds_values |= term.kind != TERM_SUM;
    uint64_t hash = hash_mix(term.kind | term.from << 8 | term.width << 16,
                             term.instruction ? term.instruction->word : 0);
    for (const Moving *operand = term.operands; operand < term.operands + COUNT_OF(term.operands); operand++)
        hash = hash_mix(hash_mix(hash_mix(hash, operand->value), (uint64_t)operand->delta.scale),
                        operand->delta.term);
    uint32_t index = map_get(&terms->by_hash, hash);
    if (index != NONE && is_same_term(&LIST_AT(terms->list, index), &term))
        return (Delta){1, index};
    terms->has_failed |= terms->list.count == MAX_TERMS;
    term.low = INT64_MIN, term.high = INT64_MAX;
    map_put(terms->arena, &terms->by_hash, hash, (uint32_t)terms->list.count);
    LIST_ADD(terms->arena, terms->list, term);
    return (Delta){1, (uint32_t)terms->list.count - 1};
}

Delta delta_sum(FoldTerms *terms, Delta a, Delta b) {
    if (!a.scale || !b.scale)
        return a.scale ? a : b;
    if (a.term == b.term && (terms->is_for_blocks || a.term != TERM_OPAQUE))
        return delta_times((Delta){1, a.term}, (uint64_t)a.scale + (uint64_t)b.scale);
    return delta_of_term(terms, (FoldTerm){TERM_SUM, .operands = {{0, a.term < b.term ? a : b},
                                                                  {0, a.term < b.term ? b : a}}});
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}

// The value must stay between 0 and `last`. A loop in which it soon wraps round needs a longer period.
static void keep_unwrapped(FoldTerms *terms, Moving moving, uint64_t last) {
    if (!terms->is_for_blocks && moving.delta.scale && last < UINT64_MAX) {
        uint64_t multiple = (last + 1) / common_divisor(magnitude(moving.delta.scale), last + 1);
        if (multiple <= LARGEST_MULTIPLE) {
            terms->wanted_multiple = multiple;
            terms->has_failed = true;
        }
    }
    keep_within(terms, moving.delta, moving.value, last - moving.value);
}

// The scale is cut into signed parts, one below the field and one in it, and neither may carry.
Delta delta_of_field(FoldTerms *terms, Moving whole, unsigned from, unsigned width, bool is_linear) {
    if (!whole.delta.scale || width == 64)
        return whole.delta;
    if (!terms->is_for_blocks && whole.delta.term == TERM_OPAQUE)
        return (Delta){1, TERM_OPAQUE};
    uint64_t scale = (uint64_t)whole.delta.scale;
    int64_t below = from ? sign_extend(scale, from) : 0;
    Delta inside = delta_times((Delta){1, whole.delta.term},
                               (uint64_t)sign_extend((scale - (uint64_t)below) >> from, width));
    if (terms->is_for_blocks && !is_linear &&
        ((below && from < HIGH_FIELD_BIT) || (inside.scale && width < WIDE_FIELD_BITS))) {
        whole.value = bits(whole.value, from + width - 1, 0);
        return delta_of_term(terms, (FoldTerm){TERM_FIELD, from, width, .operands = {whole}});
    }
    if (below)
        keep_unwrapped(terms, (Moving){bits(whole.value, from - 1, 0), {below, whole.delta.term}},
                       bit_range(0, from - 1));
    keep_unwrapped(terms, (Moving){bits(whole.value, from + width - 1, from), inside},
                   bit_range(0, width - 1));
    return inside;
}

Delta delta_of_masked(FoldTerms *terms, Moving whole, uint64_t mask) {
    Delta sum = STILL;
    while (mask && whole.delta.scale) {
        unsigned from = (unsigned)__builtin_ctzll(mask);
        unsigned width = ~(mask >> from) ? (unsigned)__builtin_ctzll(~(mask >> from)) : 64;
        sum = delta_sum(terms, sum,
                        delta_times(delta_of_field(terms, whole, from, width, false), (uint64_t)1 << from));
        mask &= ~bit_range(from, from + width - 1);
    }
    return sum;
}

Delta delta_of_result(FoldTerms *terms, const Instruction *instruction, Moving old, Moving left,
                      Moving right) {
    return delta_of_term(terms,
                         (FoldTerm){TERM_RESULT, .instruction = instruction, .operands = {old, left, right}});
}

Delta delta_of_division(FoldTerms *terms, const Instruction *instruction, Moving dividend, uint64_t divisor) {
    Delta delta = dividend.delta;
    bool is_plain = (int64_t)divisor > 0 && (int64_t)dividend.value >= 0 &&
                    (terms->is_for_blocks || delta.term == TERM_TRIP);
    bool is_whole = is_plain && magnitude(delta.scale) % divisor == 0,
         is_quotient = instruction->operation == OP_DIV;
    if (is_whole) {
        keep_within(terms, delta, dividend.value, INT64_MAX - dividend.value);
        return is_quotient ? (Delta){delta.scale / (int64_t)divisor, delta.term} : STILL;
    }
    if (!is_plain || terms->is_for_blocks)
        return delta_of_result(terms, instruction, (Moving){0}, dividend, (Moving){divisor});
    keep_unwrapped(terms, (Moving){dividend.value % divisor, delta}, divisor - 1);
    return is_quotient ? STILL : delta;
}

void keep_comparison(FoldTerms *terms, bool is_signed, Condition condition, Moving left, Moving right) {
    uint64_t bias = (uint64_t)is_signed << 63, a = left.value ^ bias, b = right.value ^ bias;
    Delta lead = delta_sum(terms, left.delta, delta_times(right.delta, UINT64_MAX));
    if (condition == CONDITION_EQ || condition == CONDITION_NE) {
        uint64_t apart = a - b; // it must not pass 0, whichever way round
        keep_within(terms, lead, apart ? apart - 1 : 0, apart ? ~apart : 0);
        return;
    }
    keep_within(terms, left.delta, a, ~a);
    keep_within(terms, right.delta, b, ~b);
    bool equal_is_low = condition == CONDITION_GT || condition == CONDITION_LE;
    if (a < b || (a == b && equal_is_low))
        keep_within(terms, lead, UINT64_MAX, b - a - !equal_is_low);
    else
        keep_within(terms, lead, a - b - equal_is_low, UINT64_MAX);
}

static uint64_t value_of(const FoldTerm *term, const uint64_t *operands) {
    return term->kind == TERM_SUM ? operands[0] + operands[1]
           : term->kind == TERM_FIELD
               ? bits(operands[0], term->from + term->width - 1, term->from)
               : arithmetic_result(term->instruction, operands[0], operands[1], operands[2]);
}

bool terms_evaluate(const FoldTerms *terms, int64_t *values) {
    for (size_t i = 0; i < terms->list.count; i++) {
        const FoldTerm *term = &terms->list.items[i];
        uint64_t then[COUNT_OF(term->operands)], now[COUNT_OF(term->operands)];
        for (size_t k = 0; k < COUNT_OF(term->operands); k++) {
            Delta delta = term->operands[k].delta;
            then[k] = term->operands[k].value;
            now[k] = then[k] + (uint64_t)delta.scale * (uint64_t)values[delta.term];
        }
        if (term->kind != TERM_GIVEN)
            values[i] = (int64_t)(value_of(term, now) - value_of(term, then));
        if (values[i] < term->low || values[i] > term->high)
            return false;
    }
    return true;
}
