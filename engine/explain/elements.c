#include "explain/elements.h"

#include "values/numbers.h"

Elements elements_in(Region region, DataType type) {
    if (!type_bytes(type) || !number_type_is_known(type) || region.length < type_bytes(type))
        type = TYPE_NONE;
    return (Elements){region, type, region_pieces(&region) * (region.length / element_size(type))};
}

void elements_read(Elements *elements, Memories *memories) {
    const Region *region = &elements->region;
    uint32_t size = element_size(elements->type);
    uint64_t per_piece = region->length / size;
    elements->shown = (uint32_t)MIN(elements->count, (uint64_t)SHOWN_ELEMENTS);
    for (uint32_t i = 0; i < elements->shown; i++) {
        uint8_t bytes[sizeof(uint64_t)];
        memories_read(memories, region->space, region_piece(region, i / per_piece) + i % per_piece * size,
                      bytes, size);
        elements->first[i] = load_little_endian(bytes, size);
    }
}

bool vector_moves_bits(const VectorOp *vector) {
    switch (vector->form) {
    case FORM_DUPLICATE:
    case FORM_COPY:
    case FORM_BROADCAST:
    case FORM_GATHER:
    case FORM_GATHER_BLOCKS:
    case FORM_COMPRESS:
    case FORM_TRANSPOSE:
    case FORM_SCATTER_TRANSPOSE: return true;
    default: return false;
    }
}

static DataType vector_operand_type(const VectorOp *vector, const Region *region) {
    bool is_second =
        !region->writes && region->base == vector->from[1].address && region->base != vector->from[0].address;
    bool accumulates = vector->form == FORM_ACCUMULATE_TWO || vector->form == FORM_AXPY;
    switch (vector->form) {
    case FORM_GATHER:
    case FORM_GATHER_BLOCKS: return region->writes ? TYPE_NONE : TYPE_UINT32;
    case FORM_COMPARE_VECTORS:
    case FORM_COMPARE_SCALAR: return region->writes ? TYPE_UINT8 : vector->from[0].type;
    case FORM_LOAD_MASK:
    case FORM_STORE_MASK: return TYPE_UINT8;
    case FORM_SELECT: return is_second && vector->mode == SELECT_BY_BITS_AT_M ? TYPE_UINT8 : vector->to.type;
    case FORM_SORT: return is_second ? TYPE_UINT32 : vector->from[0].type;
    default: break;
    }
    if (vector_moves_bits(vector))
        return TYPE_NONE;
    return region->writes || (accumulates && region->base == vector->to.address) ? vector->to.type
                                                                                 : vector->from[0].type;
}

DataType operand_type(const DecodedOp *decoded, const Region *region) {
    const MatmulOp *matmul = &decoded->matmul;
    const CopyOp *copy = &decoded->copy;
    switch (decoded->kind) {
    case DECODED_VECTOR: return vector_operand_type(&decoded->vector, region);
    case DECODED_MATMUL:
        return region->space == SPACE_L0A   ? matmul->type
               : region->space == SPACE_L0B ? matmul->right_type
                                            : matmul->result_type;
    case DECODED_COPY:
        if (copy->operation == OP_FIXPIPE)
            return region->writes               ? copy->type
                   : region->space == SPACE_L0C ? copy->fixpipe.sum_type
                                                : TYPE_UINT64;
        return !copy->widens ? TYPE_NONE : region->writes ? TYPE_FLOAT : TYPE_HALF;
    default: return TYPE_NONE;
    }
}

TypeFlow *type_flow_new(Arena *arena, const Run *run) {
    TypeFlow *flow = NEW(arena, TypeFlow);
    flow->run = run;
    flow->buffer_types = NEW_ARRAY(arena, DataType, run->buffers.count);
    for (size_t i = 0; i < run->buffers.count; i++)
        flow->buffer_types[i] = run->buffers.items[i].type;
    return flow;
}

// What is known of a region's first byte. Returns its buffer, or NONE.
static uint32_t look_up(const TypeFlow *flow, const Region *region, DataType *type) {
    const Tensor *tensor = region->space == SPACE_GM ? run_buffer_at(flow->run, region->base) : NULL;
    uint32_t buffer = tensor ? (uint32_t)(tensor - flow->run->buffers.items) : NONE;
    *type = TYPE_NONE;
    for (size_t age = 1; !tensor && age <= MIN(flow->writes, (size_t)HELD_EXTENTS); age++) {
        size_t i = (flow->writes - age) % HELD_EXTENTS;
        if (flow->held[i].space == region->space && flow->held[i].extent.start <= region->base &&
            region->base < flow->held[i].extent.end) {
            *type = flow->held[i].type;
            buffer = flow->held[i].buffer;
            break;
        }
    }
    if (!*type && buffer != NONE)
        *type = flow->buffer_types[buffer];
    return buffer;
}

void type_flow_step(TypeFlow *flow, const DecodedOp *decoded, const Footprint *footprint,
                    DataType types[FOOTPRINT_REGIONS]) {
    DataType moved = TYPE_NONE;
    uint32_t copied = NONE;
    for (int writes = 0; writes < 2; writes++) {
        for (uint32_t i = 0; i < footprint->count; i++) {
            const Region *region = &footprint->regions[i];
            if (region->writes != writes)
                continue;
            DataType known, own = operand_type(decoded, region);
            uint32_t buffer = look_up(flow, region, &known);
            bool is_global = region->space == SPACE_GM;
            types[i] = own ? own : !writes || (is_global && known) ? known : moved;
            if (buffer != NONE && !flow->buffer_types[buffer] && (!writes || is_global))
                flow->buffer_types[buffer] = types[i];
            if (!writes && !own)
                moved = known, copied = buffer;
            if (!writes || is_global)
                continue;
            size_t slot = flow->writes++ % HELD_EXTENTS;
            flow->held[slot].space = region->space;
            flow->held[slot].extent = region_extent(region);
            flow->held[slot].type = types[i];
            flow->held[slot].buffer = own ? NONE : copied;
        }
    }
}
