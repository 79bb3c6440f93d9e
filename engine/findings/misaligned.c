// An operand starts at an address that its instruction cannot take.
#include "findings/rule.h"
#include "trace/places.h"

static const char *remedy_for(Arena *arena, const Step *step, const Region *region) {
    if (track_pipe(step->track) == PIPE_SCALAR)
        return say(arena, "Align the pointer to the size of its type before GetValue or SetValue.");
    return say(arena,
               "Round the offset into the LocalTensor to %u bytes. DataCopyPad can pad each row to that.",
               region->alignment);
}

static void on_step(Checks *checks, void *state, const Step *step, const Footprint *footprint) {
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count;
         region++) {
        if ((region->base & (region->alignment - 1U)) == 0 || !region->is_exact ||
            step->op->address_marks & MARK_DATA)
            continue;
        uint8_t marks = place_marks(checks->run, step->place);
        uint32_t group = (uint32_t)marks << 8 | region->space;
        if (tally_count(checks, state, group, step->op->code_index, step->op->code_index))
            return;
        FindingBuilder *builder =
            finding_fault(checks, "misaligned", marks,
                          say(checks->arena, "%s accesses %s at %s, which is not a multiple of %u bytes.",
                              instruction_text(checks, step->op->code_index), space_name(region->space),
                              run_describe_address(checks->arena, checks->run, region->space, region->base),
                              region->alignment),
                          remedy_for(checks->arena, step, region));
        finding_add_place(checks, builder, step->place);
        tally_start(checks, state, group, step->op->code_index, builder);
        return;
    }
}

const Rule MISALIGNED_RULE = {sizeof(Tally), .step = on_step, .only_accesses = true};
