// A block's cube core and one of its vector cores hand data over in global memory with no flag between. Other
// blocks might order the two in ways that are not followed, so this is only a warning.
#include "findings/rule.h"

static bool passes_messages(const Checks *checks) {
    for (uint32_t i = 0; i < checks->block->count; i++)
        if (checks->run->traces.items[checks->block->first + i].handovers.count > 0)
            return true;
    return false;
}

static void on_dependency(Checks *checks, void *state, const Step *step, const Dependency *dependency) {
    const Run *run = checks->run;
    const Trace *later = &run->traces.items[step->place.trace],
                *earlier = &run->traces.items[dependency->from.trace];
    if (!dependency->is_exact || later->kind == earlier->kind || dependency->hazard == WRITE_AFTER_WRITE ||
        track_pipe(step->track) == PIPE_SCALAR || track_pipe(dependency->from_track) == PIPE_SCALAR ||
        passes_messages(checks))
        return;
    uint8_t marks = checks->order_marks | place_marks(run, step->place) | place_marks(run, dependency->from);
    bool writes = dependency->hazard == WRITE_AFTER_READ;
    uint32_t group = (uint32_t)marks << 8 | (writes ? later : earlier)->kind;
    if (marks & MARK_DATA || tally_count(checks, state, group, 0, step->op->code_index))
        return;
    Arena *arena = checks->arena;
    Place writer = writes ? step->place : dependency->from, reader = writes ? dependency->from : step->place;
    FindingBuilder *builder = finding_warning(
        checks, "cross-core-race", marks,
        say(arena, "%s on %s writes %s from %s that %s on %s reads, and no flag orders the two.",
            instruction_text(checks, place_op(run, writer)->code_index),
            trace_name(arena, run, &run->traces.items[writer.trace]), byte_size(arena, dependency->bytes),
            dependency_place(arena, run, step->op, dependency),
            instruction_text(checks, place_op(run, reader)->code_index),
            trace_name(arena, run, &run->traces.items[reader.trace])),
        say(arena, "Use CrossCoreSetFlag and CrossCoreWaitFlag in both directions: one flag for data that is "
                   "ready, and one for space that is free."));
    finding_add_place(checks, builder, writer);
    finding_add_place(checks, builder, reader);
    tally_start(checks, state, group, 0, builder);
}

const Rule CROSS_CORE_RACE_RULE = {sizeof(Tally), .dependency = on_dependency, .only_unordered = true};
