// Runs that are left out must have found the same in global memory as the one that was followed, and what
// they would have written there must never be read.
#include "run/fold/fold.h"
#include "run/fold/shadow.h"
#include "trace/footprint.h"

enum { MAX_REACHES = 128 };

static Reach *reach_for(DeltaShadow *shadow, const Tensor *buffer, Delta delta) {
    LIST_EACH (reach, shadow->reaches)
        if (reach->buffer == buffer && is_same_delta(reach->delta, delta))
            return reach;
    shadow->terms.has_failed |= shadow->reaches.count == MAX_REACHES;
    LIST_ADD(shadow->arena, shadow->reaches, (Reach){buffer, delta, {UINT64_MAX, 0}});
    return &LIST_LAST(shadow->reaches);
}

static Region global_region(const Run *run, const Op *op) {
    const Instruction *instruction = run_instruction(run, op);
    if (path_is_access(instruction->operation))
        return region_accessed(access_decode(instruction, op));
    DecodedOp decoded;
    op_decode(run, op, &decoded);
    return decoded.copy.to.space == SPACE_GM ? decoded.copy.to : decoded.copy.from;
}

void reach_add(DeltaShadow *shadow, const Executed *executed, Delta delta) {
    Core *core = executed->core;
    Machine *machine = core->machine;
    Region region = global_region(machine->run, executed->op);
    const Tensor *buffer = run_buffer_near(machine->run, region.base);
    uint64_t offset = buffer ? region.base + BUFFER_SPACING / 2 - buffer->address : 0;
    keep_within(&shadow->terms, delta, offset, buffer ? BUFFER_SPACING - 1 - offset : 0);
    bool reads = core->effects & READS_FOLLOWED;
    if ((!reads && !region.writes) || !region.length || !region_pieces(&region))
        return;
    Extent extent = region_extent(&region);
    Reach *reach = reach_for(shadow, buffer, delta);
    reach->extent = (Extent){MIN(reach->extent.start, extent.start), MAX(reach->extent.end, extent.end)};
    reach->writes |= region.writes;
    reach->writes_known |= (core->effects & WRITES_KNOWN) != 0;
    reach->polls |= core->effects & MAY_POLL && !delta.scale;
    shadow->terms.has_failed |= reach->writes_known && !machine->folding.may_blur;
    if (!reads)
        return;
    bool is_own = !shadow->earlier && block_wrote_all(core, extent);
    reach->reads_own |= is_own;
    reach->reads |= !is_own;
    // What it found there would be elsewhere for another.
    if (!is_own && delta.scale && memory_holds_any(&machine->global, extent.start, extent.end))
        keep_still(&shadow->terms, delta);
}

static Extent swept(const Reach *reach, const int64_t *first, const int64_t *last) {
    int64_t a = reach->delta.scale * first[reach->delta.term],
            b = reach->delta.scale * last[reach->delta.term];
    return (Extent){reach->extent.start + (uint64_t)MIN(a, b), reach->extent.end + (uint64_t)MAX(a, b)};
}

static bool is_blank(Machine *machine, Extent extent) {
    return !memory_holds_any(&machine->global, extent.start, extent.end) && !fold_is_blurred(machine, extent);
}

// Within one block, a message is followed from its writer to its reader if they move together.
static bool may_be_read(const DeltaShadow *shadow, const Reach *written, const int64_t *first,
                        const int64_t *last) {
    LIST_EACH (read, shadow->reaches) {
        if (read == written && !shadow->earlier) {
            if (read->reads && !read->delta.scale)
                return true;
        } else if ((read->reads || read->reads_own ||
                    (!shadow->earlier && read->writes && written->reads_own)) &&
                   (extents_meet(read->extent, written->extent) ||
                    extents_meet(swept(read, first, last), swept(written, first, last)))) {
            return true;
        }
    }
    return false;
}

static bool changes_known(Machine *machine, const Reach *reach, Extent extent) {
    return reach->writes_known ||
           (reach->writes && memory_holds_any(&machine->global, extent.start, extent.end));
}

bool reaches_repeat(const DeltaShadow *shadow, const int64_t *first, const int64_t *last) {
    Machine *machine = shadow->cores->machine;
    LIST_EACH (reach, shadow->reaches) {
        Extent extent = swept(reach, first, last);
        if (reach->reads &&
            (reach->delta.scale ? !is_blank(machine, extent) : fold_is_blurred(machine, extent)))
            return false;
        if (changes_known(machine, reach, extent) &&
            (!machine->folding.may_blur || may_be_read(shadow, reach, first, last)))
            return false;
        if (shadow->earlier && reach->polls && shadow->heeds_memory)
            return false; // it may be waiting for another core
    }
    return true;
}

void reaches_blur(const DeltaShadow *shadow, const int64_t *first, const int64_t *last) {
    Machine *machine = shadow->cores->machine;
    LIST_EACH (reach, shadow->reaches)
        // A loop's next trip writes the same place again.
        if ((reach->delta.scale || !shadow->earlier) &&
            changes_known(machine, reach, swept(reach, first, last)))
            fold_blur(machine, swept(reach, first, last), shadow->earlier);
}

uint64_t reaches_digest(const DeltaShadow *shadow) {
    uint64_t digest = 0;
    LIST_EACH (reach, shadow->reaches)
        if (reach->reads && !reach->delta.scale)
            digest = hash_mix(digest, memory_digest(&shadow->cores->machine->global, reach->extent.start,
                                                    reach->extent.end));
    return digest;
}
