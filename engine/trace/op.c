// The layouts of the parameter registers, as far as they decide how much work an operation does.
#include "trace/op.h"

#include "base/bytes.h"
#include "chip/units.h"
#include "trace/footprint_parts.h"

static void set_bursts(OpShape *shape, uint64_t bursts, uint64_t burst_bytes, bool adjacent) {
    shape->bytes = bursts * burst_bytes;
    bool joined = adjacent && bursts > 1 && shape->bytes <= UINT32_MAX;
    shape->bursts = joined ? 1 : (uint32_t)MIN(bursts, UINT32_MAX);
    shape->burst_bytes = (uint32_t)(joined ? shape->bytes : burst_bytes);
}

// Xm: bursts [15:4], length [31:16], source gap [47:32], destination gap [63:48].
static void shape_copy(const Op *op, OpShape *shape) {
    uint64_t unit = shape->to == SPACE_BIAS_TABLE       ? 64
                    : shape->to == SPACE_FIXPIPE_BUFFER ? 128
                                                        : BLOCK_BYTES;
    uint64_t gap = shape->to == SPACE_GM ? bits(op->m, 63, 48) : bits(op->m, 47, 32);
    set_bursts(shape, bits(op->m, 15, 4), bits(op->m, 31, 16) * unit, gap == 0);
}

// A burst that is no whole number of blocks is padded in UB, so it never joins its neighbour.
static void shape_aligned_copy(Family family, const Op *op, OpShape *shape) {
    if (family_support(family)->has_950_transfers) {
        uint64_t length = bits(op->m, 45, 25);
        set_bursts(shape, bits(op->m, 24, 4), length,
                   length % BLOCK_BYTES == 0 && bits(op->t, 39, 0) == length);
        return;
    }
    uint64_t length = bits(op->m, 36, 16);
    uint64_t gap = shape->to == SPACE_GM ? bits(op->t, 63, 32) : bits(op->t, 31, 0);
    set_bursts(shape, bits(op->m, 15, 4), length, length % BLOCK_BYTES == 0 && gap == 0);
}

static void shape_nd2nz(Family family, const Instruction *instruction, const Op *op, OpShape *shape) {
    shape->element_bytes = 1U << MIN(bits(instruction->word, 1, 0), 2U);
    if (family_support(family)->has_950_transfers) {
        uint64_t row_bytes = bits(op->t, 20, 0) * shape->element_bytes;
        set_bursts(shape, bits(op->m, 63, 48), row_bytes, bits(op->m, 43, 4) == row_bytes);
        return;
    }
    uint64_t columns = bits(op->m, 47, 32);
    set_bursts(shape, bits(op->m, 15, 4) * bits(op->m, 31, 16), columns * shape->element_bytes,
               bits(op->t, 15, 0) == columns);
}

static void shape_load_2d(Family family, const Op *op, OpShape *shape) {
    if (!family_support(family)->has_950_transfers)
        set_bursts(shape, bits(op->m, 23, 16), FRACTAL_BYTES, bits(op->m, 39, 24) == 1);
    else if (shape->from == SPACE_GM)
        set_bursts(shape, bits(op->t, 35, 24), bits(op->t, 23, 12) * FRACTAL_BYTES, false);
    else
        set_bursts(shape, bits(op->m, 47, 40), bits(op->m, 39, 32) * FRACTAL_BYTES, false);
}

static void shape_load_3d(const Instruction *instruction, const Op *op, OpShape *shape) {
    static const unsigned ELEMENT_BITS[] = {8, 16, 4, 32};
    unsigned type = (unsigned)(bits(instruction->word, 25, 25) * 2 + bits(instruction->word, 22, 22));
    shape->k = (uint32_t)bits(op->m, 15, 0);
    shape->m = (uint32_t)bits(op->m, 31, 16);
    set_bursts(shape, shape->m, divide_up((uint64_t)shape->k * ELEMENT_BITS[type], 8), true);
}

static unsigned fixpipe_result_bits(uint64_t conversion) {
    switch (conversion) {
    case 1:
    case 10:
    case 11:
    case 12:
    case 13:
    case 16: return 16;
    case 8:
    case 9:
    case 23:
    case 24: return 8;
    case 21:
    case 22:
    case 25:
    case 26: return 4;
    default: return 32;
    }
}

// Xm: N [15:4], M [31:16], destination stride [63:32]. Xt: unit flag [33:32], conversion [38:34], row-major
// [43].
static void shape_fixpipe(const Op *op, OpShape *shape) {
    shape->n = (uint32_t)bits(op->m, 15, 4);
    shape->m = (uint32_t)bits(op->m, 31, 16);
    shape->unit_flag = (uint8_t)bits(op->t, 33, 32);
    uint64_t row_bytes = divide_up((uint64_t)shape->n * fixpipe_result_bits(bits(op->t, 38, 34)), 8);
    bool row_major = bits(op->t, 43, 43);
    uint64_t matrices = row_major ? MAX(bits(op->state[0], 15, 0), 1U) : 1;
    set_bursts(shape, matrices * shape->m, row_bytes, !row_major || bits(op->m, 63, 32) == shape->n);
}

// Xt: M [11:0], K [23:12], N [35:24], unit flag [56:55].
static void shape_mmad(const Instruction *instruction, const Op *op, OpShape *shape) {
    enum { U8 = 0, S8 = 1, U8_BY_S8 = 5, S4 = 6, F32 = 10 };
    unsigned type = instruction->type;
    unsigned k_step = type == F32                                    ? 8
                      : type == S4                                   ? 64
                      : type == U8 || type == S8 || type == U8_BY_S8 ? 32
                                                                     : 16;
    shape->m = (uint32_t)bits(op->t, 11, 0);
    shape->k = (uint32_t)bits(op->t, 23, 12);
    shape->n = (uint32_t)bits(op->t, 35, 24);
    shape->unit_flag = (uint8_t)bits(op->t, 56, 55);
    shape->element_bytes = BLOCK_BYTES / k_step;
    shape->steps =
        (uint32_t)(divide_up(shape->m, 16) * divide_up(shape->n, 16) * divide_up(shape->k, k_step));
}

static uint32_t conversion_bytes(uint64_t type) {
    static const uint8_t BYTES[] = {4, 2, 2, 8, 4, 2};
    return type < COUNT_OF(BYTES) ? BYTES[type] : 1;
}

static uint32_t four_if_set(uint32_t word, unsigned bit) {
    return bits(word, bit, bit) ? 4 : 2;
}

uint32_t vector_element_bytes(const Instruction *instruction) {
    enum { TOP_COMPARE_S32 = 0x99, TOP_LOGIC = 0x9a, TOP_SHIFT_RIGHT = 0x9b };
    enum { TYPE_F16 = 1 };
    static const uint32_t UNARY_OPCODE = 0xfe000f81, VNOT = 0x82000800;
    uint32_t word = instruction->word, top = word >> 24;
    switch (instruction->variant) {
    case FORM_CONVERT: return MAX(conversion_bytes(bits(word, 24, 22)), conversion_bytes(bits(word, 6, 3)));
    case FORM_DUPLICATE:
    case FORM_COPY:
    case FORM_COMPARE: return four_if_set(word, 23);
    case FORM_BROADCAST:
    case FORM_GATHER: return four_if_set(word, 3);
    case FORM_COMPRESS: return four_if_set(word, 22);
    // In these two, [24:22] is the condition.
    case FORM_COMPARE_VECTORS: return four_if_set(word, 1);
    case FORM_COMPARE_SCALAR: return top == TOP_COMPARE_S32 ? 4 : four_if_set(word, 0);
    case FORM_ACCUMULATE_TWO:
    case FORM_AXPY: return bits(word, 23, 22) == TYPE_F16 ? 2 : 4;
    default: break;
    }
    if (top == TOP_LOGIC || (word & UNARY_OPCODE) == VNOT)
        return 2;
    if (top == TOP_SHIFT_RIGHT)
        return four_if_set(word, 23);
    return bits(word, 23, 23) == bits(word, 22, 22) ? 4 : 2;
}

static uint64_t vector_repeats(VectorForm form, const Op *op, uint32_t element_bytes) {
    uint64_t stated = bits(op->t, 63, 56);
    uint64_t counted = divide_up(bits(op->state[0], 31, 0) * element_bytes, REPEAT_BYTES);
    bool counts = op->modes & MODE_COUNT;
    switch (form) {
    case FORM_LOAD_MASK:
    case FORM_STORE_MASK:
    case FORM_TRANSPOSE:
    case FORM_COMPARE: return 1;
    case FORM_COMPARE_VECTORS:
    case FORM_COMPARE_SCALAR:
    case FORM_BROADCAST:
    case FORM_GATHER_BLOCKS:
    case FORM_SCATTER_TRANSPOSE:
    case FORM_SORT: return stated;
    case FORM_COPY: return stated * (counts ? counted : 1);
    case FORM_COMPRESS: return (stated * 256 + bits(op->t, 7, 0)) * (counts ? counted : 1);
    case FORM_MERGE: {
        uint64_t records = 0;
        for (unsigned list = 0; list < 4; list++)
            records += bits(op->t, 8 + list, 8 + list) * bits(op->m, 16 * list + 15, 16 * list);
        return bits(op->t, 7, 0) * divide_up(records * 8, REPEAT_BYTES);
    }
    default: return counts ? counted : stated;
    }
}

OpShape op_shape(Family family, const Instruction *instruction, const Op *op) {
    static const uint64_t TRANSPOSED_FRACTALS[] = {2, 1, 4, 2};
    OpShape shape = {0};
    if (instruction->operation >= OP_COPY && instruction->operation <= OP_FIXPIPE) {
        shape.from = instruction->type;
        shape.to = instruction->variant;
    }
    switch (instruction->operation) {
    case OP_COPY: shape_copy(op, &shape); break;
    case OP_COPY_ALIGNED: shape_aligned_copy(family, op, &shape); break;
    case OP_COPY_ND2NZ: shape_nd2nz(family, instruction, op, &shape); break;
    case OP_LOAD_2D: shape_load_2d(family, op, &shape); break;
    case OP_LOAD_2D_TRANSPOSE:
        set_bursts(&shape, bits(op->m, 23, 16),
                   FRACTAL_BYTES * TRANSPOSED_FRACTALS[bits(instruction->word, 23, 22)], false);
        break;
    case OP_LOAD_3D: shape_load_3d(instruction, op, &shape); break;
    case OP_FILL:
        set_bursts(&shape, bits(op->m, 14, 0),
                   bits(op->m, 30, 16) * (shape.to == SPACE_L1 ? BLOCK_BYTES : FRACTAL_BYTES), false);
        break;
    case OP_FIXPIPE: shape_fixpipe(op, &shape); break;
    case OP_MMAD: shape_mmad(instruction, op, &shape); break;
    case OP_VECTOR:
        shape.element_bytes = vector_element_bytes(instruction);
        shape.repeats =
            (uint32_t)MIN(vector_repeats(instruction->variant, op, shape.element_bytes), UINT32_MAX);
        break;
    default: break;
    }
    return shape;
}

void work_add(Work *work, const Instruction *instruction, const OpShape *shape) {
    if (shape->from == SPACE_GM)
        work->gm_read_bytes += shape->bytes;
    if (shape->to == SPACE_GM)
        work->gm_write_bytes += shape->bytes;
    if (instruction->operation == OP_MMAD)
        work->macs += (uint64_t)shape->m * shape->k * shape->n;
}
