// MMAD and fixpipe.
#include "trace/decode/parts.h"

// Xt: M [11:0], K [23:12], N [35:24], K padded to 16 [58], bias [62], start from zero [63]. Xd has the bias
// address in its upper half.
void matmul_decode(const Instruction *instruction, const Op *op, MatmulOp *matmul) {
    DataType type = instruction->source_type;
    uint32_t m = bits(op->xt, 11, 0), k = bits(op->xt, 23, 12), n = bits(op->xt, 35, 24);
    uint32_t k_blocks = divide_up((uint64_t)k * type_bits(type), 8ULL * BLOCK_BYTES);
    bool is_padded = type == TYPE_FLOAT && bits(op->xt, 58, 58);
    *matmul = (MatmulOp){
        .m = m,
        .k = k,
        .n = n,
        .steps = divide_up(m, FRACTAL_SIDE) * divide_up(n, FRACTAL_SIDE) * k_blocks,
        .type = type,
        .right_type = type == TYPE_UINT8 && instruction->result_type == TYPE_INT32 ? TYPE_INT8 : type,
        .result_type = instruction->result_type,
        .is_sparse = instruction->variant,
        .start = bits(op->xt, 63, 63)   ? START_FROM_ZERO
                 : bits(op->xt, 62, 62) ? START_FROM_BIAS
                                        : START_FROM_RESULT,
        .is_full_f32 = type == TYPE_FLOAT && !(op->modes & MODE_HF32),
        .left = (uint32_t)op->xn,
        .right = (uint32_t)op->xm,
        .result = (uint32_t)op->xd,
        .bias = op->xd >> 32,
        .left_stride = (is_padded ? round_up(k_blocks, 2) : k_blocks) * FRACTAL_BYTES,
    };
}

enum { KEEP_TYPE = 0, ROUND_TO_F16 = 1, ROUND_TO_BF16 = 16 };

// Where a sum's type is absent, only the result's width is established. A parameter gives 8 bits their sign.
static const struct {
    uint8_t type, sum_type, scale;
} CONVERSIONS[32] = {
    [ROUND_TO_F16] = {TYPE_HALF, TYPE_FLOAT},
    [ROUND_TO_BF16] = {TYPE_BF16, TYPE_FLOAT},
    [8] = {TYPE_UINT8, TYPE_INT32, SCALE_BY_COLUMN},
    [9] = {TYPE_UINT8, TYPE_INT32, SCALE_FOR_ALL},
    [10] = {TYPE_HALF, TYPE_INT32, SCALE_BY_COLUMN},
    [11] = {TYPE_HALF, TYPE_INT32, SCALE_FOR_ALL},
    [12] = {TYPE_UINT16},
    [13] = {TYPE_UINT16},
    [21] = {TYPE_INT4},
    [22] = {TYPE_INT4},
    [23] = {TYPE_UINT8, TYPE_FLOAT, SCALE_BY_COLUMN},
    [24] = {TYPE_UINT8, TYPE_FLOAT, SCALE_FOR_ALL},
    [25] = {TYPE_INT4},
    [26] = {TYPE_INT4},
};

// ND_PARA: matrices [15:0], and their strides in L0C [31:16] and at the destination [47:32].
static void write_rows(const Op *op, uint64_t group_stride, uint64_t row_stride, CopyOp *copy) {
    uint64_t matrices = bits(op->captured[0], 15, 0),
             matrix_stride = bits(op->captured[0], 31, 16) * L0C_TILE_BYTES;
    uint64_t width = type_bits(copy->type), groups = copy->columns / FRACTAL_SIDE;
    Region last = region_shifted(region_read(SPACE_L0C, op->xn, copy->columns % FRACTAL_SIDE * 4ULL),
                                 groups * group_stride);
    copy->from = region_repeated(region_repeated(copy->from, groups, group_stride), matrices, matrix_stride);
    copy->fixpipe.last_columns =
        region_repeated(region_repeated(last, copy->rows, L0C_ROW_BYTES), matrices, matrix_stride);
    copy->fixpipe.matrices = (uint32_t)matrices;
    copy->fixpipe.matrix_stride = (uint32_t)matrix_stride;
    copy->fixpipe.piece_columns = copy->columns;
    copy->fixpipe.to_row_stride = row_stride * width / 8;
    copy->fixpipe.to_matrix_stride = bits(op->captured[0], 47, 32) * width / 8;
    copy->to.length = divide_up(copy->columns * width, 8);
    copy->to = region_repeated(region_repeated(copy->to, copy->rows, copy->fixpipe.to_row_stride), matrices,
                               copy->fixpipe.to_matrix_stride);
    copy_set_bursts(copy, MAX(matrices, 1U) * copy->rows, copy->to.length, row_stride == copy->columns);
}

static void write_groups(const Op *op, uint64_t group_stride, uint64_t block_stride, CopyOp *copy) {
    uint64_t width = type_bits(copy->type);
    uint64_t columns = width < 16 ? 256 / width : bits(op->xt, 42, 42) ? FRACTAL_SIDE / 2 : FRACTAL_SIDE;
    copy->from = region_repeated(copy->from, divide_up(copy->columns, FRACTAL_SIDE), group_stride);
    copy->fixpipe.piece_columns = (uint32_t)columns;
    copy->fixpipe.to_row_stride = columns * width / 8;
    copy->fixpipe.to_piece_stride = block_stride * BLOCK_BYTES;
    copy->to.length = copy->rows * columns * width / 8;
    copy->to.is_exact = copy->columns % columns == 0;
    copy->to = region_repeated(copy->to, divide_up(copy->columns, columns), block_stride * BLOCK_BYTES);
    copy_set_bursts(copy, copy->rows, divide_up(copy->columns * width, 8), true);
}

// Xm: N [15:4], M [31:16], destination stride [63:32]. Xt: source stride [15:0], conversion [38:34],
// activation [41:39], channel split [42], row-major [43].
void fixpipe_decode(const Instruction *instruction, const Op *op, CopyOp *copy) {
    unsigned conversion = bits(op->xt, 38, 34);
    bool only_rounds = conversion == KEEP_TYPE || conversion == ROUND_TO_F16 || conversion == ROUND_TO_BF16;
    DataType kept = instruction->source_type ? instruction->source_type : TYPE_UINT32;
    copy->type = CONVERSIONS[conversion].type ? CONVERSIONS[conversion].type : kept;
    copy->rows = bits(op->xm, 31, 16);
    copy->columns = bits(op->xm, 15, 4);
    copy->from.length = (uint64_t)copy->rows * L0C_ROW_BYTES;
    copy->fixpipe = (FixpipeOp){.is_row_major = bits(op->xt, 43, 43),
                                .reads_parameters = !only_rounds || bits(op->xt, 41, 39) > ACTIVATION_RELU,
                                .sum_type = conversion == KEEP_TYPE ? kept : CONVERSIONS[conversion].sum_type,
                                .scale = CONVERSIONS[conversion].scale,
                                .activation = bits(op->xt, 41, 39),
                                .matrices = 1,
                                .group_stride = bits(op->xt, 15, 0) * L0C_ROW_BYTES};
    (copy->fixpipe.is_row_major ? write_rows : write_groups)(op, copy->fixpipe.group_stride,
                                                             bits(op->xm, 63, 32), copy);
}
