#include "findings/duplicate_work.h"

#include "findings/tensors.h"

#include <math.h>

// Less is a last tile that is moved back to stay whole, or a total that every core stores.
static const double LEAST_SHARE = 0.1;

void repetition_add(Repetition *repetition, const Conflict *conflict, bool is_harmless, uint8_t marks) {
    repetition->has_race |= !is_harmless;
    if (!is_harmless || conflict->hazard != WRITE_AFTER_WRITE)
        return;
    repetition->bytes += conflict->bytes;
    repetition->count += conflict->count;
    repetition->marks |= marks;
    if (!repetition->largest || conflict->bytes > repetition->largest->bytes)
        repetition->largest = conflict;
}

// Of what one core moves to and from tensors, the share that another moves too.
static double shared_traffic(Checks *checks, uint32_t repeater, uint32_t other) {
    const Run *run = checks->run;
    Arena *arena = arena_new(checks->scratch);
    Map moved = {0};
    double shared = 0, all = 0;
    for (unsigned pass = 0; pass < 2; pass++) {
        EACH_GLOBAL (walk, run, pass ? repeater : other) {
            Region region;
            const Tensor *buffer =
                place_global_region(run, walk.place, &region) ? run_buffer_near(run, region.base) : NULL;
            if (!buffer || tensor_is_workspace(buffer))
                continue;
            double bytes = (double)region.length * (double)region_pieces(&region);
            if (pass == 0)
                map_put(arena, &moved, region.base, 0);
            all += pass ? bytes : 0;
            shared += pass && map_get(&moved, region.base) != NONE ? bytes : 0;
        }
    }
    arena_free(arena);
    return all > 0 ? shared / all : 0;
}

static const char *remedy_for(Arena *arena, const Conflict *conflict) {
    return conflict->relation == SAME_BLOCK
               ? say(arena, "Split the block's work between its two vector cores by GetSubBlockIdx, or let "
                            "the second return at once.")
               : say(arena, "Give each core a share of its own. On the vector cores of a mixed kernel "
                            "GetBlockIdx counts to twice GetBlockNum, so stride by that.");
}

// Batches of M x K, K x N and M x N elements multiply to the batch times the square of their
// multiply-accumulates. 0 unless that gives a whole number.
static double products_by_sizes(const Checks *checks, size_t result, Place writer, double times) {
    const Run *run = checks->run;
    DecodedOp store, product = {0};
    op_decode(run, place_op(run, writer), &store);
    for (size_t i = 0; i < run->ops.count && product.kind != DECODED_MATMUL; i++)
        op_decode(run, &run->ops.items[i], &product);
    if (!checks->floor || product.kind != DECODED_MATMUL || !type_bytes(store.copy.type) ||
        !type_bytes(product.matmul.type))
        return 0;
    double largest = 0, second = 0, macs = (double)run->work.macs / times;
    for (size_t i = 0; i < run->buffers.count; i++) {
        double elements = i == result ? 0 : checks->floor->read_bytes[i] / type_bytes(product.matmul.type);
        second = MAX(second, MIN(largest, elements));
        largest = MAX(largest, elements);
    }
    double written = (double)checks->global->coverage[result].written_bytes / type_bytes(store.copy.type);
    double batch = largest / macs * second / macs * written, whole = floor(batch + 0.5);
    return fabs(batch - whole) < 0.05 ? whole : 0;
}

// "" unless the cube computes a batch of matrices whose number can be told.
static const char *products_text(Checks *checks, size_t result, Place writer, double times) {
    const Run *run = checks->run;
    const Shape *shape = &run->buffers.items[result].shape;
    if (run_instruction(run, place_op(run, writer))->operation != OP_FIXPIPE)
        return "";
    double needed = shape->rank > 2 ? 1 : products_by_sizes(checks, result, writer, times);
    for (uint32_t i = 0; i + 2 < shape->rank; i++)
        needed *= (double)shape->sizes[i];
    return needed < 2 ? "" : say(checks->arena, " It does %.0f products for %.0f.", needed * times, needed);
}

static void report(Checks *checks, size_t buffer, const Repetition *repetition, double share) {
    Arena *arena = checks->arena;
    const Meeting *meeting = repetition->largest->samples;
    const Timing *timing = checks->model->timing;
    double needed = (double)checks->global->coverage[buffer].written_bytes;
    Extent range = {meeting->address, meeting->address + meeting->first_bytes};
    FindingBuilder *builder = finding_warning(
        checks, "duplicate-work", repetition->marks,
        say(arena,
            "%s computes %s again, as %s does. The cores write %s %.2f times over, which costs up to %.0f%% "
            "of the time, or %s cycles.",
            place_text(checks, meeting->later), range_text(checks, range),
            trace_name(arena, checks->run, &checks->run->traces.items[meeting->earlier.trace]),
            checks->run->buffers.items[buffer].name, 1 + (double)repetition->bytes / needed, 100 * share,
            grouped(arena, (uint64_t)(share * (timing ? timing->schedule->cycles : 0)))),
        remedy_for(arena, repetition->largest));
    builder->finding.message =
        format_string(arena, "%s%s", builder->finding.message,
                      products_text(checks, buffer, meeting->later, 1 + (double)repetition->bytes / needed));
    builder->finding.count = repetition->count;
    finding_set_tensor(checks, builder, range);
    finding_add_place(checks, builder, meeting->later);
    finding_add_place(checks, builder, meeting->earlier);
}

// One finding, for the buffer with the most.
void report_duplicate_work(Checks *checks, const Repetition *repetitions) {
    const Run *run = checks->run;
    const Repetition *worst = NULL;
    double again = 0, needed = 0;
    for (size_t i = 0; i < run->buffers.count; i++) {
        const Repetition *repetition = &repetitions[i];
        if (tensor_is_workspace(&run->buffers.items[i]))
            continue;
        needed += (double)checks->global->coverage[i].written_bytes;
        if (!repetition->largest || repetition->has_race || !checks->global->coverage[i].written_bytes)
            continue;
        again += (double)repetition->bytes;
        worst = !worst || repetition->bytes > worst->bytes ? repetition : worst;
    }
    if (!worst || again / (again + needed) < LEAST_SHARE)
        return;
    const Meeting *meeting = worst->largest->samples;
    double share = shared_traffic(checks, meeting->later.trace, meeting->earlier.trace);
    if (share >= LEAST_SHARE)
        report(checks, (size_t)(worst - repetitions), worst, MIN(share, again / (again + needed)));
}
