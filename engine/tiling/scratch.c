#include "tiling/scratch.h"

#include "base/text.h"
#include "tiling/calculators/working.h"

enum { MAX_MENDS = 12 };

static bool has_negative_size(const ScratchCall *call) {
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++) {
        const Argument *argument = &call->arguments[use->parameter];
        for (uint32_t i = 0; i < argument->shape.rank; i++)
            if (argument->shape.sizes[i] < 0)
                return true;
    }
    return false;
}

static void remark_on_wrap(Working *working, Figure size, const char *code, const char *name) {
    Arena *arena = working->arena;
    if (size.exact != size.vendor)
        remark(working, REMARK_TRAP, code,
               say(arena,
                   "The vendor's 32-bit arithmetic wraps: it gives %s = %s, where the formula gives %s.",
                   name, grouped(arena, size.vendor), grouped(arena, (uint64_t)size.exact)));
}

static void remark_on_traps(Working *working) {
    Scratch *scratch = working->result;
    if (has_negative_size(working->call) || scratch->min.exact < 0 || scratch->max.exact < 0) {
        scratch->is_usable = false;
        remark(working, REMARK_TRAP, "unknown_dimension",
               say(working->arena,
                   "A size is unknown or negative. The vendor's code computes with it all the "
                   "same, so these figures mean nothing."));
        return;
    }
    remark_on_wrap(working, scratch->min, "min_wrapped", "min");
    remark_on_wrap(working, scratch->max, "max_wrapped", "max");
    if (scratch->min.exact > scratch->max.exact)
        remark(
            working, REMARK_TRAP, "min_above_max",
            say(working->arena,
                "The minimum is above the maximum. The kernel relies on the minimum, so allocate %s bytes.",
                grouped(working->arena, (uint64_t)scratch->min.exact)));
}

Scratch *scratch_calculate(Arena *arena, const ScratchCall *call, uint32_t architecture) {
    Scratch *scratch = NEW(arena, Scratch);
    scratch->mended = *call;
    Working working = {.arena = arena, .call = call, .architecture = architecture, .result = scratch};
    call->calculator->calculate(&working);
    if (scratch->status < SCRATCH_REJECTED)
        remark_on_traps(&working);
    return scratch;
}

const ScratchCall *scratch_nearest(Arena *arena, const Scratch *scratch, uint32_t architecture) {
    for (int round = 0; round < MAX_MENDS && scratch->is_faulty; round++) {
        const ScratchCall *call = &scratch->mended;
        scratch = scratch_calculate(arena, call, architecture);
        if (!scratch->is_faulty && scratch->is_usable)
            return call;
    }
    return NULL;
}

const Remark *scratch_remark(const Scratch *scratch, RemarkKind kind) {
    LIST_EACH (found, scratch->remarks)
        if (found->kind == kind)
            return found;
    return NULL;
}

const char *scratch_status_name(ScratchStatus status) {
    static const char *const NAMES[] = {"ok", "flagged", "rejected", "unset", "trap"};
    return NAMES[status];
}

const Chip *tiling_chip(Arena *arena, const char *where, const char *name) {
    // The platform files give "Ascend910B" to a first-generation chip, but people mean the 910B1 to 910B4 by
    // it.
    static const struct {
        const char *names[6];
        Family family;
    } FAMILIES[] = {{{"910B", "910C", "910_93", "A2", "A3", "2201"}, FAMILY_A2},
                    {{"950", "950PR", "A5", "3510"}, FAMILY_A5},
                    {{"310P", "2002"}, FAMILY_310P},
                    {{"310B", "3002"}, FAMILY_310B}};
    if (!name)
        return chip_default(FAMILY_A2);
    const char *bare = starts_with_word(name, "Ascend") ? name + sizeof "Ascend" - 1 : name;
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        for (size_t j = 0; j < COUNT_OF(FAMILIES[i].names) && FAMILIES[i].names[j]; j++)
            if (same_word(FAMILIES[i].names[j], bare))
                return chip_default(FAMILIES[i].family);
    return chip_require(arena, where, name);
}
