// Follows one byte back through its core's trace. Where an instruction mixes many bytes, the first of each
// source stands for them, so a difference that is found is one of the inputs, but some go unseen.
#include "check/provenance.h"

#include "trace/flow.h"
#include "trace/footprint.h"

enum { MAX_FOLLOWED = 64, MAX_DEPTH = 48 };

// A byte whose last writer is looked for. SPACE_NONE stands for what the scalar unit last loaded.
typedef struct {
    Space space;
    uint64_t address;
    uint64_t method, inputs; // hashes of the way from here to the result: its instructions, and its numbers
    unsigned depth;
} Strand;

typedef struct {
    const Run *run;
    const BufferUse *uses;
    Strand strands[MAX_FOLLOWED];
    unsigned count;
    uint64_t method, inputs; // sums over the strands that have ended
    bool mixes;              // so the hashes also depend on where in its tile the byte lies
    bool is_unsure;          // equal values may get different hashes
} Provenance;

static void end_strand(Provenance *provenance, Strand strand, uint64_t input) {
    provenance->method += strand.method;
    provenance->inputs += hash_mix(hash_mix(strand.inputs, strand.method), input);
}

static void branch_off(Provenance *provenance, Strand strand, unsigned operand, Space space,
                       uint64_t address) {
    strand = (Strand){space, address, hash_mix(strand.method, operand + 1), strand.inputs, strand.depth + 1};
    const Run *run = provenance->run;
    if (space == SPACE_GM) {
        const Tensor *buffer = run_buffer_near(run, address);
        // What another core left there may be the same under another address.
        provenance->is_unsure |= !buffer || provenance->uses[buffer - run->buffers.items].writes.is_used;
        end_strand(provenance, strand, address);
        return;
    }
    for (Strand *same = provenance->strands; same < provenance->strands + provenance->count; same++) {
        if (same->space == space && same->address == address) {
            *same = (Strand){space, address, same->method + strand.method, same->inputs + strand.inputs,
                             MAX(same->depth, strand.depth)};
            return;
        }
    }
    provenance->is_unsure |= provenance->count == MAX_FOLLOWED;
    if (strand.depth < MAX_DEPTH && provenance->count < MAX_FOLLOWED)
        provenance->strands[provenance->count++] = strand;
    else
        end_strand(provenance, strand, 0);
}

static void follow_copy(Provenance *provenance, Strand strand, const Instruction *instruction,
                        const CopyOp *copy) {
    CopiedPiece piece = copied_piece(instruction, copy, region_piece_at(&copy->to, strand.address));
    if (strand.address - piece.to < piece.length)
        branch_off(provenance, strand, 0, copy->from.space, piece.from + (strand.address - piece.to));
    else
        end_strand(provenance, strand, 0);
}

static void follow_lane(Provenance *provenance, Strand strand, const VectorOp *vector,
                        const VectorOperand *sources, unsigned count) {
    uint32_t size = type_bytes(vector->to.type), chunk = BLOCK_BYTES / vector->element_bytes;
    // Later repeats start past the byte, and there may be millions of them.
    uint64_t repeats = lanes_repeats(&vector->lanes), step = (uint64_t)BLOCK_BYTES * vector->to.repeat_stride;
    if (step)
        repeats = MIN(repeats, (strand.address - lane_address(vector->to, 0, 0)) / step + 1);
    for (uint32_t repeat = (uint32_t)repeats; repeat-- > 0;) {
        for (uint32_t lane = 0; lane < vector->lanes.per_repeat; lane += chunk) {
            uint64_t offset = strand.address - lane_address(vector->to, repeat, lane);
            if (offset >= (uint64_t)chunk * size)
                continue;
            strand.inputs = hash_mix(strand.inputs, offset % size);
            for (unsigned i = 0; i < count; i++)
                branch_off(provenance, strand, i, SPACE_UB,
                           lane_address(sources[i], repeat, lane + (uint32_t)offset / size));
            return;
        }
    }
}

static void follow_all_sources(Provenance *provenance, Strand strand, const Region *written,
                               const Footprint *footprint) {
    provenance->mixes = true;
    provenance->is_unsure |= !footprint->is_complete;
    strand.inputs = hash_mix(strand.inputs, strand.address - written->base);
    for (uint32_t i = 0; i < footprint->count; i++)
        if (!footprint->regions[i].writes)
            branch_off(provenance, strand, i, footprint->regions[i].space, footprint->regions[i].base);
}

static uint64_t byte_of(uint64_t value, uint64_t offset, uint64_t size) {
    return size > sizeof value ? hash_mix(value, offset) : value >> 8 * (offset % size) & UINT8_MAX;
}

// False unless the operation writes a number that the scalar unit gave it. How it does so makes no
// difference.
static bool written_number(Provenance *provenance, Place place, const DecodedOp *decoded, uint64_t offset,
                           uint64_t *byte) {
    if (decoded->kind == DECODED_ACCESS && decoded->access.space == SPACE_UB) {
        provenance->is_unsure = true;
        *byte = hash_mix(provenance->run->traces.items[place.trace].stored_hash,
                         place_op(provenance->run, place)->code_index);
    } else if (decoded->kind == DECODED_ACCESS) {
        *byte = byte_of(decoded->access.value, offset, decoded->access.bytes);
    } else if (decoded->kind == DECODED_COPY && decoded->copy.from.space == SPACE_NONE) {
        *byte = byte_of(decoded->copy.filler, offset, MAX(type_bytes(decoded->copy.type), 1U));
    } else if (decoded->kind == DECODED_VECTOR && decoded->vector.form == FORM_DUPLICATE) {
        *byte = byte_of(decoded->vector.scalar, offset, MAX(type_bytes(decoded->vector.to.type), 1U));
    } else {
        return false;
    }
    return true;
}

static void follow_write(Provenance *provenance, Strand strand, Place place, const DecodedOp *decoded,
                         const Region *written, const Footprint *footprint) {
    const Op *op = place_op(provenance->run, place);
    const Instruction *instruction = run_instruction(provenance->run, op);
    provenance->is_unsure |= rests_on_data(op) || op->value_marks || !written->is_exact;
    if (op->value_marks & MARK_DATA)
        branch_off(provenance, strand, FOOTPRINT_REGIONS, SPACE_NONE, 0);
    VectorOperand sources[MAX_LANE_SOURCES];
    unsigned count = lane_sources(decoded, sources);
    uint64_t byte;
    if (written_number(provenance, place, decoded, strand.address - written->base, &byte)) {
        end_strand(provenance, strand, byte);
    } else if (copy_keeps_bytes(instruction, decoded)) {
        follow_copy(provenance, strand, instruction, &decoded->copy);
    } else {
        strand.method =
            hash_mix(strand.method, (uint64_t)instruction->row << 24 | instruction->source_type << 16 |
                                        instruction->result_type << 8 | instruction->mode);
        strand.inputs = hash_mix(strand.inputs, decoded->kind == DECODED_VECTOR ? decoded->vector.scalar : 0);
        if (count)
            follow_lane(provenance, strand, &decoded->vector, sources, count);
        else
            follow_all_sources(provenance, strand, written, footprint);
    }
}

// The region that makes the strand's byte, or NULL.
static const Region *maker_of(const Strand *strand, const DecodedOp *decoded, const Footprint *footprint) {
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count; region++)
        if (strand->space == SPACE_NONE ? decoded->kind == DECODED_ACCESS && !region->writes
                                        : region->writes && region->space == strand->space &&
                                              region_piece_at(region, strand->address) != NO_PIECE)
            return region;
    return NULL;
}

static void step_back(Provenance *provenance, Place place) {
    DecodedOp decoded;
    Footprint footprint;
    Op op = op_at(provenance->run, place);
    op_decode(provenance->run, &op, &decoded);
    decoded_footprint(&decoded, &footprint);
    Strand made[MAX_FOLLOWED];
    const Region *makers[MAX_FOLLOWED];
    unsigned kept = 0, found = 0;
    for (unsigned i = 0; i < provenance->count; i++) {
        makers[found] = maker_of(&provenance->strands[i], &decoded, &footprint);
        if (makers[found])
            made[found++] = provenance->strands[i];
        else
            provenance->strands[kept++] = provenance->strands[i];
    }
    provenance->count = kept;
    for (unsigned i = 0; i < found; i++) {
        if (made[i].space == SPACE_NONE)
            branch_off(provenance, made[i], 0, makers[i]->space, makers[i]->base);
        else
            follow_write(provenance, made[i], place, &decoded, makers[i], &footprint);
    }
}

static Provenance provenance_of(const Run *run, const BufferUse *uses, Place write, uint64_t address,
                                uint64_t *effort) {
    Provenance provenance = {run, uses, {{SPACE_GM, address}}, 1};
    for (bool has_more = true; has_more && provenance.count && *effort; --*effort) {
        step_back(&provenance, write);
        has_more = write.position > 0 || write.instance > 0;
        write = has_more ? place_before(run, write) : write;
    }
    provenance.is_unsure |= *effort == 0;
    for (unsigned i = 0; i < provenance.count; i++)
        end_strand(&provenance, provenance.strands[i], *effort ? UINT64_MAX : write.trace);
    return provenance;
}

ValueMatch compare_written_values(const Run *run, const BufferUse *uses, Place first, Place second,
                                  uint64_t address, uint64_t *effort) {
    if ((place_op(run, first)->modes | place_op(run, second)->modes) & MODE_ATOMIC)
        return VALUES_DIFFER;
    Provenance a = provenance_of(run, uses, first, address, effort),
               b = provenance_of(run, uses, second, address, effort);
    if (*effort && a.method == b.method && a.inputs == b.inputs)
        return VALUES_EQUAL;
    Region one, other;
    bool start_together = place_global_region(run, first, &one) && place_global_region(run, second, &other) &&
                          one.base == other.base;
    bool is_sure =
        !a.is_unsure && !b.is_unsure && (a.method != b.method || start_together || (!a.mixes && !b.mixes));
    return is_sure ? VALUES_DIFFER : VALUES_MAY_DIFFER;
}
