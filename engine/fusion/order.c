// The order in which sub-kernels are queued. A file's list may name a receiver before its sender on the other
// queue, so each is taken once all that it needs has been. If nothing is ready the scope hangs, and the
// list's order holds.
#include "fusion/fusion.h"

typedef struct {
    const FusionScope *scope;
    uint32_t *unmet;
    bool *is_placed;
    const SubKernel *last;
} Ordering;

// The first that is ready and has no earlier one ahead of it in a queue.
static uint32_t next_in_order(const Ordering *ordering) {
    bool is_held[CORE_KIND_COUNT] = {false};
    for (uint32_t i = 0; i < ordering->scope->kernels.count; i++) {
        bool is_ready = !ordering->is_placed[i] && !ordering->unmet[i];
        for (CoreKind kind = 0; kind < CORE_KIND_COUNT && !ordering->is_placed[i]; kind++) {
            if (ordering->scope->kernels.items[i].per_block[kind]) {
                is_ready &= !is_held[kind];
                is_held[kind] = true;
            }
        }
        if (is_ready)
            return i;
    }
    return NONE;
}

// auto_op_parallel prefers cube after vector, vector after cube, mixed after mixed, and then another stream.
static int preference(const SubKernel *last, const SubKernel *next) {
    if (!last)
        return 0;
    bool alternates = is_mixed(last)
                          ? is_mixed(next)
                          : !is_mixed(next) && last->per_block[CORE_CUBE] != next->per_block[CORE_CUBE];
    return 2 * alternates + (last->stream != next->stream);
}

static uint32_t next_preferred(const Ordering *ordering) {
    const SubKernel *kernels = ordering->scope->kernels.items;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < ordering->scope->kernels.count; i++)
        if (!ordering->is_placed[i] && !ordering->unmet[i] &&
            (best == NONE ||
             preference(ordering->last, &kernels[i]) > preference(ordering->last, &kernels[best])))
            best = i;
    return best;
}

Indexes fusion_order(Arena *arena, const Fusion *fusion) {
    const FusionScope *scope = &fusion->scope;
    size_t count = scope->kernels.count;
    Ordering ordering = {scope, NEW_ARRAY(arena, uint32_t, count), NEW_ARRAY(arena, bool, count)};
    Indexes *needed_by = NEW_ARRAY(arena, Indexes, count), order = {0};
    for (uint32_t i = 0; i < count; i++) {
        LIST_EACH (need, scope->kernels.items[i].needs) {
            if (need->kernel != NONE) {
                LIST_ADD(arena, needed_by[need->kernel], i);
                ordering.unmet[i]++;
            }
        }
    }
    const CapturedOptions *captured = fusion->options->captured;
    bool reorders = captured && captured->values[CAPTURED_REORDER].number;
    while (order.count < count) {
        uint32_t next = reorders ? next_preferred(&ordering) : next_in_order(&ordering);
        if (next == NONE)
            for (next = 0; ordering.is_placed[next];)
                next++;
        ordering.is_placed[next] = true;
        ordering.last = &scope->kernels.items[next];
        LIST_EACH (needing, needed_by[next])
            ordering.unmet[*needing]--;
        LIST_ADD(arena, order, next);
    }
    return order;
}
