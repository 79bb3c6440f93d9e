#include "teach/technique.h"

#include "base/i18n.h"
#include "trace/cross_core.h"
#include "trace/decoded_op.h"

#include <string.h>

// Not scalar code, nor a setting such as the mask.
static bool works_on_tensors(const Run *run, const Event *event) {
    if (event->kind != EVENT_WORK || event->subject == NONE)
        return false;
    const Op *op = &run->ops.items[run->traces.items[event->owner].ops.items[event->subject]];
    Operation operation = run_instruction(run, op)->operation;
    return operation == OP_VECTOR || operation == OP_VECTOR_FUNCTION || operation_has(operation, MOVES_DATA);
}

static int compare_by_trace_then_start(const void *a, const void *b) {
    const Event *left = a, *right = b;
    return left->owner != right->owner ? COMPARE(left->owner, right->owner)
                                       : COMPARE(left->start, right->start);
}

static bool overlaps_pipes(Arena *arena, const KernelModel *model) {
    LIST(Event) work = {0};
    LIST_EACH (event, model->timing->schedule->events)
        if (works_on_tensors(model->run, event))
            LIST_ADD(arena, work, *event);
    LIST_SORT(arena, work, compare_by_trace_then_start);
    const Event *last_to_end = NULL;
    LIST_EACH (event, work) {
        bool is_same_core = last_to_end && last_to_end->owner == event->owner;
        if (is_same_core && event->start < last_to_end->end && event->lane != last_to_end->lane)
            return true;
        if (!is_same_core || event->end > last_to_end->end)
            last_to_end = event;
    }
    return false;
}

static bool regions_meet(const Region *left, const Region *right) {
    Extent a = region_extent(left), b = region_extent(right);
    return left->space == right->space && a.start < b.end && b.start < a.end;
}

// Some input comes in several tiles, and no tile lands on the last one of the same input.
static bool alternates_buffers(Arena *arena, const KernelModel *model) {
    const Run *run = model->run;
    Region *last_tiles = NEW_ARRAY(arena, Region, run->buffers.count);
    bool has_second_tile = false;
    LIST_EACH (trace, run->traces) {
        memset(last_tiles, 0, run->buffers.count * sizeof *last_tiles);
        LIST_EACH (index, trace->ops) {
            DecodedOp decoded;
            op_decode(run, &run->ops.items[*index], &decoded);
            bool is_load = decoded.kind == DECODED_COPY && decoded.copy.from.space == SPACE_GM;
            const Tensor *input = is_load ? run_buffer_at(run, decoded.copy.from.base) : NULL;
            if (!input)
                continue;
            Region *last = &last_tiles[input - run->buffers.items];
            if (last->length && regions_meet(last, &decoded.copy.to))
                return false;
            has_second_tile |= last->length > 0;
            *last = decoded.copy.to;
        }
    }
    return has_second_tile;
}

// A cube core stores tiles, and signals after each before it stores the next.
static bool signals_each_tile(Arena *arena, const KernelModel *model) {
    (void)arena;
    const Run *run = model->run;
    uint64_t stored = 0, signalled = 0;
    LIST_EACH (trace, run->traces) {
        bool has_new_tile = false;
        LIST_EACH (index, trace->ops) {
            Operation operation = run_instruction(run, &run->ops.items[*index])->operation;
            if (operation == OP_FIXPIPE) {
                stored++;
                has_new_tile = true;
            } else if (is_cross_core_set(operation) && has_new_tile) {
                signalled++;
                has_new_tile = false;
            }
        }
    }
    return stored > 0 && signalled == stored;
}

static const Technique TECHNIQUES[] = {
    {"overlap", overlaps_pipes, N_("Several pipes work at the same time."),
     N_("Only one pipe ever works at a time.")},
    {"buffers", alternates_buffers, N_("Each tile comes in beside the one before it."),
     N_("The tiles do not take turns between two buffers.")},
    {"signals", signals_each_tile, N_("The cube core signals after every tile."),
     N_("The cube core does not signal after every tile.")},
};

const Technique *technique_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(TECHNIQUES); i++)
        if (strcmp(TECHNIQUES[i].name, name) == 0)
            return &TECHNIQUES[i];
    return NULL;
}
