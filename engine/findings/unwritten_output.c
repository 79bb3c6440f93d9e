// The launch ends, and part of an output still holds what was there before.
#include "findings/tensors.h"

static uint8_t marks_of_all_paths(const Run *run) {
    uint8_t marks = 0;
    for (uint32_t trace = 0; trace < run->traces.count; trace++)
        marks |= path_marks(run, (Place){trace, (uint32_t)run->traces.items[trace].ops.count});
    return marks;
}

static const char *gaps_text(Checks *checks, const Tensor *tensor, const Coverage *coverage) {
    Arena *arena = checks->arena;
    const char *missing = grouped(arena, coverage->gap_bytes),
               *first = range_text(checks, coverage->first_gap);
    const char *size = grouped(arena, coverage->gap_bytes + coverage->written_bytes);
    if (coverage->written_bytes == 0)
        return say(arena, "Nothing writes the output %s (%s bytes).", tensor->name, size);
    if (coverage->gap_count == 1)
        return say(arena, "%s of the %s bytes of %s are never written: %s.", missing, size, tensor->name,
                   first);
    return say(arena, "%s of the %s bytes of %s are never written, in %s gaps from %s to %s.", missing, size,
               tensor->name, grouped(arena, coverage->gap_count), first,
               range_text(checks, coverage->last_gap));
}

// The last gap may also hold what the division among blocks left over.
static bool is_from_rounding(const Coverage *coverage) {
    return coverage->rounded_gaps > 0 && coverage->rounded_gaps + 1 >= coverage->gap_count;
}

static void report(Checks *checks, const Tensor *tensor, const Coverage *coverage, uint8_t marks) {
    Arena *arena = checks->arena;
    const char *message = gaps_text(checks, tensor, coverage), *remedy;
    bool is_tail =
        coverage->gap_count == 1 && coverage->first_gap.start == tensor->address + coverage->written_bytes;
    if (coverage->written_bytes == 0) {
        remedy = say(arena, "Check that the tiling gives each block at least one tile of 32 bytes or more, "
                            "and that the kernel stores to this argument.");
    } else if (is_from_rounding(coverage)) {
        message = say(arena, "%s DataCopy rounds the last tile down to 32 bytes.", message);
        remedy = say(arena, "Store the last tile with DataCopyPad, which takes a length in bytes, or give "
                            "each block a multiple of 32 bytes.");
    } else if (is_tail) {
        message = say(arena, "%s The blocks' shares stop short of its end.", message);
        remedy =
            say(arena, "Round the division into blocks and tiles up, and give the last one what remains.");
    } else {
        remedy = say(arena, "Check each store's length against its stride, and that what remains of a "
                            "block's share after its whole tiles is stored too. "
                            "If the caller fills the rest, give the tensor the role inout.");
    }
    FindingBuilder *builder = finding_on_size(checks, "unwritten-output", marks, tensor, message, remedy);
    builder->finding.count = coverage->gap_count;
    finding_set_tensor(checks, builder, coverage->first_gap);
    if (coverage->before_gap.trace != NONE)
        finding_add_place(checks, builder, coverage->before_gap);
}

// A task writes only its part of a tensor, so it is not held to the whole.
static void finish(Checks *checks, void *state) {
    (void)state;
    const Run *run = checks->run;
    if (checks->model->outcome != OUTCOME_ENDS || !checks->global->has_coverage || run->is_call)
        return;
    uint8_t path = marks_of_all_paths(run) | launch_marks(checks);
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Tensor *tensor = &run->buffers.items[i];
        const Coverage *coverage = &checks->global->coverage[i];
        const BufferSide *writes = &checks->global->uses.buffers[i].writes;
        if (tensor->role != ROLE_OUTPUT || coverage->gap_count == 0)
            continue;
        // Other contents might lead to other stores, but would hardly mend a rounding.
        uint8_t marks = path | writes->marks, excused = is_from_rounding(coverage) ? MARK_DATA : 0;
        if (writes->is_partly_unknown || is_guesswork(checks, marks & ~excused))
            note_unchecked(
                checks,
                say(checks->arena,
                    "Whether all of %s is written is not known, since that depends on tensor contents, "
                    "assumed arguments or stores that are not followed.",
                    tensor->name));
        else
            report(checks, tensor, coverage, marks);
    }
}

const Rule UNWRITTEN_OUTPUT_RULE = {.finish = finish};
