// Vector instructions of the 910B. Xt is the control register, with the repeat count in [63:56].
#include "trace/decode/parts.h"

static void set_strides(VectorOperand *operand, uint64_t block_stride, uint64_t repeat_stride) {
    operand->block_stride = (uint32_t)block_stride;
    operand->repeat_stride = (uint32_t)repeat_stride;
}

// Xn and Xm pack four addresses and lengths, in records. Xt: valid lists [11:8]. Returns all their bytes.
static uint64_t read_lists(const Op *op, VectorOp *vector) {
    uint64_t total = 0;
    for (unsigned i = 0; i < MERGED_LISTS; i++) {
        vector->lists[i].address = bits(op->xn, 16 * i + 15, 16 * i) * SORT_RECORD_BYTES;
        vector->lists[i].bytes =
            bits(op->xt, 8 + i, 8 + i) * bits(op->xm, 16 * i + 15, 16 * i) * SORT_RECORD_BYTES;
        total += vector->lists[i].bytes;
    }
    return total;
}

// Returns the repeats that it states.
static uint32_t read_control(ControlLayout layout, uint64_t control, VectorOp *vector) {
    VectorOperand *to = &vector->to, *from = vector->from;
    uint32_t repeats = bits(control, 63, 56);
    uint32_t wide_repeat_stride = bits(control, 55, 52) << 8 | bits(control, 39, 32);
    switch (layout) {
    case CONTROL_REPEATS: break;
    case CONTROL_ONE_SOURCE:
        set_strides(&from[0], bits(control, 31, 16), bits(control, 51, 40)); // fall through
    case CONTROL_NO_SOURCE: set_strides(to, bits(control, 15, 0), wide_repeat_stride); break;
    case CONTROL_TWO_SOURCES:
        set_strides(to, bits(control, 7, 0), bits(control, 31, 24));
        set_strides(&from[0], bits(control, 15, 8), bits(control, 39, 32));
        set_strides(&from[1], bits(control, 23, 16), bits(control, 47, 40));
        break;
    case CONTROL_REDUCTION: // the destination's stride counts what a repeat gives
        set_strides(to, 0, bits(control, 15, 0));
        set_strides(&from[0], bits(control, 31, 16), bits(control, 47, 32));
        break;
    case CONTROL_GATHER: // Xn holds the offsets, which count from the second source
        set_strides(to, vector->form == FORM_GATHER ? 1 : bits(control, 47, 40), wide_repeat_stride);
        from[1].address = bits(control, 31, 0);
        break;
    case CONTROL_COMPRESS:
        set_strides(&from[0], bits(control, 15, 8), bits(control, 39, 24));
        set_strides(&from[1], 0, bits(control, 55, 40));
        vector->mode = bits(control, 23, 16);
        return repeats << 8 | bits(control, 7, 0);
    case CONTROL_SCATTER:
        set_strides(to, 0, bits(control, 15, 0));
        set_strides(&from[0], 0, bits(control, 31, 16));
        break;
    case CONTROL_MERGE:
        vector->mode = bits(control, 12, 12);
        return bits(control, 7, 0); // the mode: it may stop early
    }
    return repeats;
}

static uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static Lanes lanes_of(const Op *op, const VectorOp *vector, unsigned traits, uint32_t repeats) {
    uint32_t per_repeat = REPEAT_BYTES / vector->element_bytes;
    Lanes lanes = {{low_bits(per_repeat), low_bits(per_repeat - MIN(per_repeat, 64))}, per_repeat, repeats};
    if (traits & IGNORES_MASK || (vector->is_counted && traits & COUNTS_EACH_REPEAT))
        return lanes;
    if (vector->is_counted) {
        lanes.repeats = vector->count / per_repeat;
        lanes.tail = vector->count % per_repeat;
        return lanes;
    }
    lanes.mask[0] &= op->captured[0];
    lanes.mask[1] &= op->captured[1];
    lanes.repeats = lanes.mask[0] | lanes.mask[1] ? repeats : 0;
    return lanes;
}

static uint64_t repeats_made(const VectorOp *vector, unsigned traits, uint64_t stated) {
    uint64_t counted = divide_up((uint64_t)vector->count * vector->element_bytes, REPEAT_BYTES);
    if (traits & RUNS_ONCE)
        return 1;
    if (vector->is_counted && traits & COUNTS_EACH_REPEAT)
        return stated * counted;
    return vector->is_counted && !(traits & IGNORES_MASK) ? counted : stated;
}

// VCONV's rounding 7, from type 7, has forms of its own in [6:3]. Bytes go to one half of each block.
static void read_special_conversion(const Instruction *instruction, VectorOp *vector) {
    enum { FROM_INT4 = 10, BY_LANE = 11, FOR_ALL = 13, TO_HALF = 15 };
    unsigned kind = bits(instruction->word, 6, 3);
    if (instruction->source_type != TYPE_UINT8 || kind < FROM_INT4) {
        vector->mode = ROUNDING_UNKNOWN;
    } else if (kind == FROM_INT4 || kind == TO_HALF) {
        vector->mode = kind == TO_HALF ? DEQUANTISES_TO_HALF : ROUNDING_EVEN;
        vector->from[0].type = kind == TO_HALF ? TYPE_INT32 : TYPE_INT4;
        vector->to.type = TYPE_HALF;
    } else {
        vector->mode = kind < FOR_ALL ? DEQUANTISES_BY_LANE : DEQUANTISES_TO_BYTES;
        vector->from[0].type = vector->to.type = TYPE_INT16;
        vector->writes_upper_half = (kind - BY_LANE) % 2;
    }
}

// What the word says beside its row's fields.
static void read_word(const Instruction *instruction, VectorOp *vector) {
    if (vector->form == FORM_CONVERT && vector->mode > ROUNDING_UNKNOWN)
        read_special_conversion(instruction, vector);
    if (vector->opcode == VECTOR_VSHR) // it rounds
        vector->mode = bits(instruction->word, 0, 0);
    if (vector->form == FORM_SCATTER_TRANSPOSE) {
        vector->writes_upper_half = bits(instruction->word, 0, 0);
        vector->reads_upper_half = bits(instruction->word, 1, 1);
    }
}

// Of accumulation, only that in one float type is established.
static bool has_sure_layout(const Instruction *instruction, const VectorOp *vector) {
    switch (vector->form) {
    case FORM_CONVERT: return instruction->mode <= ROUNDING_UNKNOWN && instruction->result_type != TYPE_NONE;
    case FORM_TWO_SOURCES: return vector->to.type == vector->from[0].type;
    case FORM_ACCUMULATE_TWO:
    case FORM_AXPY: return vector->to.type == vector->from[0].type && !type_is_integer(vector->to.type);
    case FORM_SCATTER_TRANSPOSE: return type_bits(vector->to.type) > 8; // 8-bit forms use half of each block
    case FORM_MERGE: return !vector->mode;
    default: return true;
    }
}

void vector_decode(const Instruction *instruction, const Op *op, const OpExtra *extra, DecodedOp *decoded) {
    const VectorOpcodeInfo *info = &VECTOR_OPCODES[instruction->variant];
    DataType source = instruction->source_type,
             result = instruction->result_type ? instruction->result_type : TYPE_UINT32;
    uint64_t scalar = info->traits & SCALAR_IN_N ? op->xn : info->traits & SCALAR_IN_M ? op->xm : 0;
    VectorOp *vector = &decoded->vector;
    *vector = (VectorOp){
        .opcode = instruction->variant,
        .form = info->form,
        .to = {op->xd, result},
        .from = {{op->xn, source}, {op->xm, source}},
        .scalar = scalar & low_bits(type_bits(source)),
        .is_counted = op->modes & MODE_COUNT,
        .count = (uint32_t)op->captured[0],
        .mode = info->form == FORM_SELECT ? op_select_mode(op) : instruction->mode,
        .addresses = extra ? extra->words : NULL,
    };
    read_word(instruction, vector);
    // The mask has 128 bits.
    vector->element_bytes = MAX(MAX(type_bytes(vector->from[0].type), type_bytes(vector->to.type)), 2U);
    uint32_t stated = read_control(info->layout, op->xt, vector);
    uint64_t made = info->form == FORM_MERGE ? stated * divide_up(read_lists(op, vector), REPEAT_BYTES)
                                             : repeats_made(vector, info->traits, stated);
    vector->lanes = lanes_of(op, vector, info->traits, stated);
    vector->repeats = (uint32_t)MIN(made, UINT32_MAX);
    decoded->is_exact &= has_sure_layout(instruction, vector);
}
