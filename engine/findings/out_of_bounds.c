// An access to global memory leaves its tensor, or writes to an input. Kernels that run right read a few
// hundred bytes past an end, and some use an input for scratch, so only a write outside is an error.
#include "chip/units.h"
#include "findings/tensors.h"
#include "trace/places.h"

// Past this the count is too low. The furthest access is never in a repeat.
enum { MAX_COUNTED_TRIPS = 1 << 23 };

typedef enum { WRITES_OUTSIDE, READS_OUTSIDE, WRITES_INPUT, STRAY_KINDS } StrayKind;

// Of one buffer and kind: the access that strays furthest, where a sure one goes before any other.
typedef struct {
    uint64_t count, excess;
    Place place;
    Region region;
    uint8_t marks;
    FindingBuilder others;
} Stray;

static Extent outside_part(const Tensor *tensor, Extent extent) {
    uint64_t size;
    if (!tensor_size(tensor, &size))
        return (Extent){0};
    if (extent.start < tensor->address)
        return (Extent){extent.start, tensor->address};
    return (Extent){MIN(tensor->address + size, extent.end), extent.end};
}

static void count_stray(Checks *checks, Stray *strays, Place place) {
    const Run *run = checks->run;
    Region region;
    const Tensor *tensor =
        place_global_region(run, place, &region) ? run_buffer_near(run, region.base) : NULL;
    if (!tensor || rests_on_data(place_op(run, place)) || !is_stray(tensor, &region))
        return;
    Extent outside = outside_part(tensor, region_extent(&region));
    uint64_t excess = outside.end - outside.start;
    uint8_t marks = place_marks(run, place) | launch_marks(checks) | (region.is_exact ? 0 : MARK_INEXACT);
    if (is_guesswork(checks, marks & MARK_ASSUMED))
        return;
    StrayKind kind = !region.writes ? READS_OUTSIDE : excess ? WRITES_OUTSIDE : WRITES_INPUT;
    Stray *stray = &strays[(size_t)(tensor - run->buffers.items) * STRAY_KINDS + kind];
    if (stray->count++ == 0 || (!marks != !stray->marks ? !marks : excess > stray->excess))
        *stray = (Stray){stray->count, excess, place, region, marks, stray->others};
    finding_add_instruction(checks, &stray->others, place_op(run, place)->code_index);
}

static const char *outside_text(Checks *checks, const Tensor *tensor, const Stray *stray) {
    Arena *arena = checks->arena;
    const char *who = place_text(checks, stray->place), *excess = grouped(arena, stray->excess);
    const char *shape = shape_text(arena, &tensor->shape);
    if (region_extent(&stray->region).start < tensor->address)
        return stray->region.writes
                   ? say(arena, "%s writes %s bytes before the start of %s.", who, excess, tensor->name)
                   : say(arena, "%s reads %s bytes before the start of %s.", who, excess, tensor->name);
    const char *place = tensor_elements_text(arena, tensor, &stray->region);
    return stray->region.writes ? say(arena, "%s writes %s, which goes %s bytes past the end of %s (%s).",
                                      who, place, excess, tensor->name, shape)
                                : say(arena, "%s reads %s, which goes %s bytes past the end of %s (%s).", who,
                                      place, excess, tensor->name, shape);
}

static FindingBuilder *report_outside(Checks *checks, const Tensor *tensor, const Stray *stray) {
    Arena *arena = checks->arena;
    const Region *region = &stray->region;
    Extent extent = region_extent(region);
    const char *message = outside_text(checks, tensor, stray);
    const char *remedy =
        say(arena, "Check the offset and the tiling: no block or loop may start a tile beyond the tensor.");
    bool starts_inside = extent.start >= tensor->address && stray->excess < extent.end - extent.start;
    if (starts_inside && stray->excess < BLOCK_BYTES && region->length % BLOCK_BYTES == 0) {
        message = say(arena, "%s The last tile is rounded up to 32 bytes.", message);
        remedy = say(arena, "Copy the last tile with DataCopyPad, which takes a length in bytes.");
    } else if (starts_inside) {
        message = say(arena, "%s A whole tile is moved where less is left.", message);
        remedy = say(
            arena,
            "Shorten the last tile to what is left, with DataCopyPad if that is no multiple of 32 bytes.");
    }
    return region->writes ? finding_on_size(checks, "out-of-bounds", stray->marks, tensor, message, remedy)
                          : finding_warning(checks, "out-of-bounds", stray->marks, message, remedy);
}

static FindingBuilder *report_input(Checks *checks, const Stray *stray) {
    Arena *arena = checks->arena;
    return finding_warning(
        checks, "out-of-bounds", stray->marks,
        say(arena, "%s writes %s, which is an input: the caller's tensor changes.",
            place_text(checks, stray->place), run_describe_region(arena, checks->run, &stray->region)),
        say(arena, "Write to an output or the workspace. If it is meant to change, give it the role inout, "
                   "or declare an output of the same name."));
}

static void report(Checks *checks, const Tensor *tensor, StrayKind kind, const Stray *stray) {
    FindingBuilder *builder =
        kind == WRITES_INPUT ? report_input(checks, stray) : report_outside(checks, tensor, stray);
    Extent extent = region_extent(&stray->region);
    builder->finding.count = stray->count;
    finding_set_tensor(checks, builder, kind == WRITES_INPUT ? extent : outside_part(tensor, extent));
    finding_add_place(checks, builder, stray->place);
    LIST_EACH (code_index, stray->others.code_indexes)
        finding_add_instruction(checks, builder, *code_index);
}

static void finish(Checks *checks, void *state) {
    (void)state;
    const Run *run = checks->run;
    const bool *may_stray = checks->global->uses.strays;
    if (!may_stray)
        return;
    Stray *strays = NEW_ARRAY(checks->scratch, Stray, run->buffers.count * STRAY_KINDS);
    uint64_t trips_left = MAX_COUNTED_TRIPS;
    for (uint32_t trace = 0; trace < run->traces.count; trace++) {
        EACH_GLOBAL (walk, run, trace) {
            if (may_stray[place_op(run, walk.place)->code_index])
                count_stray(checks, strays, walk.place);
            trips_left -= trips_left && walk.place.instance;
            if (!trips_left && walk.place.instance)
                global_walk_skip(&walk, position_repeat(walk.trace, walk.place.position));
        }
    }
    for (size_t i = 0; i < run->buffers.count * STRAY_KINDS; i++)
        if (strays[i].count)
            report(checks, &run->buffers.items[i / STRAY_KINDS], i % STRAY_KINDS, &strays[i]);
}

const Rule OUT_OF_BOUNDS_RULE = {.finish = finish};
