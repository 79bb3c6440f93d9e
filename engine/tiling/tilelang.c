#include "tiling/tilelang.h"

#include "base/text.h"
#include "tiling/calculators/working.h"

typedef struct {
    const char *api;
    const char *formula; // of n elements with t bytes each
    uint8_t own_copies;  // of the source, in a further buffer
} Rule;

// Those with 0 are single instructions in TileLang.
static const Rule RULES[] = {
    {"Power", "max(2 * n * t, 1152)"},
    {"Sin", "2 * n * t"},
    {"Cos", "2 * n * t"},
    {"Clamp", "n * t"},
    {"Sigmoid", "n * t"},
    {"Xor", "n * t"},
    {"Round", "max(n * t, 256)"},
    {"Broadcast", "n * t / 4"},
    {"ReduceSum", "n * t"},
    {"ReduceMax", "n * t"},
    {"ReduceMin", "n * t"},
    {"Sort", "8 * n * t", 8},
    {"TopK", "4 * n", 4},
    {"Select", "0"},
    {"Exp", "0"},
    {"Log", "0"},
};

// Of the source; for Broadcast, of the destination.
static int64_t given_size(Working *working) {
    const Argument *arguments = working->call->arguments;
    const char *meaning = N_("elements");
    if (arguments[ARG_DST].given || arguments[ARG_SHAPE].given)
        return given_elements(working, "n", arguments[ARG_DST].given ? ARG_DST : ARG_SHAPE, meaning);
    Figure count = arguments[ARG_N].given ? figure_of(number_of(working, ARG_N))
                                          : figure_multiply(figure_of(number_of(working, ARG_INNER)),
                                                            figure_of(number_of(working, ARG_OUTER)));
    given(working, "n", count.exact, meaning);
    return count.exact;
}

static int64_t given_element_bytes(Working *working) {
    if (!working->call->arguments[ARG_DTYPE].given)
        return given_type_size(working);
    int64_t bytes = (int64_t)divide_up(type_bits(type_of(working, ARG_DTYPE)), 8);
    given(working, "t", bytes, N_("bytes in an element"));
    return bytes;
}

const Scratch *tilelang_scratch(Arena *arena, const ScratchCall *call, int64_t *own_bytes) {
    Scratch *scratch = NEW(arena, Scratch);
    Working working = {arena, call, ARCH_910B, scratch};
    const Rule *rule = RULES;
    while (rule < RULES + COUNT_OF(RULES) && !same_word(rule->api, call->calculator->name))
        rule++;
    int64_t elements = given_size(&working), bytes = given_element_bytes(&working);
    if (rule == RULES + COUNT_OF(RULES) || elements < 1 || bytes < 1) {
        remark(&working, REMARK_REFUSAL, "tilelang",
               say(arena, "What TileLang allocates for this call is not known."));
        scratch->status = SCRATCH_REJECTED;
        return scratch;
    }
    set_size(&working, rule->formula);
    remark(&working, REMARK_NOTE, "tilelang",
           say(arena, "This is what TileLang allocates, and not what the vendor's function returns."));
    *own_bytes =
        figure_multiply(figure_of(elements), figure_multiply(figure_of(bytes), figure_of(rule->own_copies)))
            .exact;
    return scratch;
}
