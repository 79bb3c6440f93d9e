// The numbers that chosen operations read and wrote.
#include "explain/trail.h"

typedef struct {
    Observed *list;
    size_t count;
} Chosen;

// A masked operand is several regions, of which those that follow each other are shown as one.
static void add_operand(Arena *arena, Observed *observed, const Region *region, DataType type) {
    Elements elements = elements_in(*region, type);
    LIST_EACH (known, observed->operands) {
        if (known->region.writes != region->writes || known->region.space != region->space ||
            known->type != elements.type)
            continue;
        if (known->region.base == region->base)
            return;
        if (region_extent(&known->region).end == region->base && known->count >= SHOWN_ELEMENTS &&
            region->length < known->region.length * region_pieces(&known->region)) {
            known->count += elements.count;
            return;
        }
    }
    LIST_ADD(arena, observed->operands, elements);
}

static void find_operands(Arena *arena, const Run *run, Chosen chosen) {
    const Trace *trace = &run->traces.items[chosen.list->place.trace];
    uint32_t last = 0;
    for (size_t i = 0; i < chosen.count; i++)
        last = MAX(last, chosen.list[i].place.position);
    TypeFlow *flow = type_flow_new(arena, run);
    for (uint32_t position = 0; position <= last && position < trace->ops.count; position++) {
        const Op *op = &run->ops.items[trace->ops.items[position]];
        DecodedOp decoded;
        Footprint footprint;
        DataType types[FOOTPRINT_REGIONS];
        op_decode(run, op, &decoded);
        decoded_footprint(&decoded, &footprint);
        type_flow_step(flow, &decoded, &footprint, types);
        for (Observed *observed = chosen.list; observed < chosen.list + chosen.count; observed++)
            for (uint32_t i = 0; observed->place.position == position &&
                                 observed->code_index == op->code_index && i < footprint.count;
                 i++)
                if (footprint.regions[i].space != SPACE_FIXPIPE_BUFFER || footprint.regions[i].is_exact)
                    add_operand(arena, observed, &footprint.regions[i], types[i]);
    }
}

static void read_side(const Chosen *chosen, const Effect *effect, bool writes) {
    for (Observed *observed = chosen->list; observed < chosen->list + chosen->count; observed++) {
        if (observed->place.trace != effect->trace || observed->place.position != effect->position)
            continue;
        observed->took_effect = writes;
        LIST_EACH (operand, observed->operands)
            if (operand->region.writes == writes)
                elements_read(operand, effect->memories);
    }
}

static void before(void *user, const Effect *effect) {
    read_side(user, effect, false);
}

static void after(void *user, const Effect *effect) {
    read_side(user, effect, true);
}

void observe_operations(Arena *arena, const KernelModel *model, Observed *list, size_t count) {
    Chosen chosen = {list, count};
    if (!count || list->place.trace >= model->run->traces.count)
        return;
    find_operands(arena, model->run, chosen);
    size_t operands = 0;
    for (size_t i = 0; i < count; i++)
        operands += list[i].operands.count;
    Arena *again = arena_new(arena);
    if (operands)
        kernel_observe(again, model, &(ValuesObserver){&chosen, before, after});
    arena_free(again);
}
