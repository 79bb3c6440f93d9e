// Bytes that nothing wrote reach an output, a scalar register or an atomic sum. Kernels that run right
// compute on such bytes and throw the result away in ways that are not followed, so this is only a warning.
#include "check/undefined.h"
#include "findings/tensors.h"

enum { ESCAPES_OF_A_TRACE = 100000 };

typedef struct {
    Checks *checks;
    Map by_source; // to indexes in Checks.builders
    uint32_t trace, escapes;
    const uint32_t *trace_copies;
    uint64_t copies; // how often the escape in hand happens
} Listener;

static bool is_written_again(Extents rewritten, Extent range) {
    size_t first = extents_first_ending_after(rewritten, range.start);
    return first < rewritten.count && rewritten.items[first].start <= range.start &&
           range.end <= rewritten.items[first].end;
}

// The part that someone will use. Without a role, that is judged only where nothing defined goes with it.
static Extent part_in_output(const Checks *checks, const Escape *escape) {
    const Tensor *tensor = run_buffer_near(checks->run, escape->range.start);
    Extent range = escape->range;
    uint64_t size;
    if (!tensor || tensor_is_workspace(tensor) || tensor->role == ROLE_INPUT)
        return (Extent){0};
    if (tensor_size(tensor, &size))
        range = (Extent){MAX(range.start, tensor->address), MIN(range.end, tensor->address + size)};
    else if (!escape->is_whole)
        return (Extent){0};
    return is_written_again(checks->global->rewritten, range) ? (Extent){0} : range;
}

static const char *source_text(Checks *checks, const UndefinedSource *source) {
    Arena *arena = checks->arena;
    const char *who = place_text(checks, source->place), *bytes = grouped(arena, source->bytes);
    if (source->space != SPACE_GM)
        return say(arena, "%s reads %s bytes of %s from 0x%x that nothing wrote", who, bytes,
                   space_name(source->space), (uint32_t)source->address);
    return say(arena, "%s reads %s bytes from %s that nothing wrote", who, bytes,
               range_text(checks, (Extent){source->address, source->address + source->bytes}));
}

static const char *remedy_for(Arena *arena, Space space) {
    if (space == SPACE_GM)
        return say(arena, "Write all of it before it is read, or read only what was written. If the caller "
                          "fills it, give it the role inout.");
    return space == SPACE_UB ? say(arena, "Clear the buffer with Duplicate first, or give the instruction "
                                          "only the elements that were loaded.")
                             : say(arena, "Load the whole operand, or fill the rest with InitConstValue. A "
                                          "first Mmad needs cmatrixInitVal.");
}

// False if it joins an earlier one.
static bool is_new(Listener *listener, Place source) {
    Checks *checks = listener->checks;
    uint32_t code_index = place_op(checks->run, source)->code_index,
             index = map_get(&listener->by_source, code_index);
    if (index == NONE && listener->by_source.count < MAX_TALLIED) {
        map_put(checks->scratch, &listener->by_source, code_index, (uint32_t)checks->builders.count);
        return true;
    }
    if (index != NONE)
        LIST_AT(checks->builders, index)->finding.count += listener->copies;
    return false;
}

static FindingBuilder *report(Checks *checks, Place source, const char *message, const char *remedy) {
    FindingBuilder *builder = finding_warning(
        checks, "unwritten-read", place_marks(checks->run, source) | launch_marks(checks), message, remedy);
    builder->finding.count = 1;
    finding_add_place(checks, builder, source);
    return builder;
}

static bool on_escape(void *user, const Escape *escape) {
    Listener *listener = user;
    Checks *checks = listener->checks;
    const UndefinedSource *source = &escape->source;
    listener->escapes = listener->trace == escape->place.trace ? listener->escapes + 1 : 0;
    listener->trace = escape->place.trace;
    bool is_by_trip = escape->place.instance || source->space == SPACE_GM;
    listener->copies = is_by_trip ? 1
                                  : position_instances(&checks->run->traces.items[escape->place.trace],
                                                       escape->place.position);
    listener->copies *= source->space == SPACE_GM ? 1 : listener->trace_copies[escape->place.trace];
    bool is_load = escape->range.end == 0;
    Extent range = is_load ? escape->range : part_in_output(checks, escape);
    if ((is_load ? escape->is_whole : range.start < range.end) && is_new(listener, source->place)) {
        const char *read = source_text(checks, source);
        FindingBuilder *builder =
            report(checks, source->place,
                   is_load ? say(checks->arena, "%s, and the scalar unit uses them.", read)
                           : say(checks->arena, "%s, and they reach %s.", read, range_text(checks, range)),
                   remedy_for(checks->arena, source->space));
        builder->finding.count = MAX(listener->copies, 1U);
        finding_add_place(checks, builder, escape->place);
        finding_set_tensor(
            checks, builder,
            source->space == SPACE_GM ? (Extent){source->address, source->address + source->bytes} : range);
    }
    return listener->escapes < ESCAPES_OF_A_TRACE;
}

static void report_sums(Listener *listener) {
    Checks *checks = listener->checks;
    LIST_EACH (read, checks->global->unwritten_reads) {
        if (!read->is_atomic || path_marks(checks->run, read->place) & MARK_DATA ||
            !is_new(listener, read->place))
            continue;
        FindingBuilder *builder =
            report(checks, read->place,
                   say(checks->arena, "%s is atomic, and so adds to %s, which nothing wrote.",
                       place_text(checks, read->place), range_text(checks, read->range)),
                   say(checks->arena, "Clear it first, with a SyncAll before the sums. If the caller clears "
                                      "it, give it the role inout."));
        finding_set_tensor(checks, builder, read->range);
    }
}

static void finish(Checks *checks, void *state) {
    (void)state;
    Listener listener = {checks, .trace_copies = run_trace_copies(checks->scratch, checks->run)};
    if (checks->run->program->family != FAMILY_A2 || is_guesswork(checks, launch_marks(checks))) {
        note_unchecked(checks, say(checks->arena, "Reads of memory that nothing wrote are looked for only on "
                                                  "the 910B, with a launch that is given."));
        return;
    }
    if (checks->model->outcome != OUTCOME_ENDS)
        return;
    report_sums(&listener);
    if (!follow_undefined_bytes(checks->scratch, checks->run, checks->global, on_escape, &listener))
        note_unchecked(checks, say(checks->arena, "The kernel computes on so many bytes that nothing wrote "
                                                  "that they were not followed to its end."));
}

const Rule UNWRITTEN_READ_RULE = {.finish = finish};
