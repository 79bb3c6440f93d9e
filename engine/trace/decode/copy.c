// Transfers. Xd is the destination and Xn the source.
#include "trace/decode/parts.h"

static void set_pieces(Region *region, uint64_t length, uint64_t count, int64_t stride) {
    region->length = length;
    *region = region_repeated(*region, count, stride);
}

static void set_bursts_with_gap(Region *region, uint64_t length, uint64_t count, uint64_t gap) {
    set_pieces(region, length, count, (int64_t)(length + gap));
}

// Xm: widens f16 to f32 [3], bursts [15:4], length [31:16], source gap [47:32], destination gap [63:48].
static void copy_blocks(const Op *op, CopyOp *copy) {
    Space to = copy->to.space;
    uint64_t unit = to == SPACE_BIAS_TABLE ? 64 : to == SPACE_FIXPIPE_BUFFER ? 128 : BLOCK_BYTES;
    uint64_t bursts = bits(op->xm, 15, 4), length = bits(op->xm, 31, 16) * unit;
    uint64_t source_gap = bits(op->xm, 47, 32) * BLOCK_BYTES, destination_gap = bits(op->xm, 63, 48) * unit;
    bool widens = to == SPACE_BIAS_TABLE && bits(op->xm, 3, 3);
    copy->widens = widens;
    if (to == SPACE_FIXPIPE_BUFFER) {
        copy->to.base = bits(op->xd, 15, 0); // the upper bits pick a part of the buffer, which is not known
        copy->to.is_exact = false;
    }
    set_bursts_with_gap(&copy->from, length, bursts, source_gap);
    set_bursts_with_gap(&copy->to, widens ? 2 * length : length, bursts, destination_gap);
    copy_set_bursts(copy, bursts, length, (to == SPACE_GM ? destination_gap : source_gap) == 0);
}

static uint64_t padded_length(const CopyOp *copy, uint64_t length, uint64_t pads) {
    return length ? round_up(length + pads * type_bytes(copy->type), BLOCK_BYTES) : 0;
}

// Xm: bursts [15:4], bytes [36:16], pads [53:48] and [59:54]. Xt: the two gaps, in bytes in GM and blocks in
// UB. A burst that is no whole number of blocks is padded in UB, so it never joins its neighbour.
static void copy_bytes(const Op *op, CopyOp *copy) {
    uint64_t bursts = bits(op->xm, 15, 4), length = bits(op->xm, 36, 16);
    uint64_t source_gap = bits(op->xt, 31, 0), destination_gap = bits(op->xt, 63, 32);
    bool is_load = copy->from.space == SPACE_GM;
    if (is_load) {
        copy->left_pad = bits(op->xm, 53, 48) * type_bytes(copy->type);
        copy->right_pad = bits(op->xm, 59, 54) * type_bytes(copy->type);
        set_bursts_with_gap(&copy->from, length, bursts, source_gap);
        set_bursts_with_gap(&copy->to,
                            padded_length(copy, length, bits(op->xm, 53, 48) + bits(op->xm, 59, 54)), bursts,
                            destination_gap * BLOCK_BYTES);
    } else {
        set_pieces(&copy->from, length, bursts, padded_length(copy, length, 0) + source_gap * BLOCK_BYTES);
        set_bursts_with_gap(&copy->to, length, bursts, destination_gap);
    }
    copy_set_bursts(copy, bursts, length,
                    length % BLOCK_BYTES == 0 && (is_load ? source_gap : destination_gap) == 0);
}

// Xm: bursts [24:4], bytes [45:25], pads [51:46] and [57:52]. Xt: the stride in GM [39:0] and on chip
// [60:40].
static void copy_bytes_950(const Op *op, CopyOp *copy) {
    uint64_t bursts = bits(op->xm, 24, 4), length = bits(op->xm, 45, 25);
    uint64_t global_stride = bits(op->xt, 39, 0), local_stride = bits(op->xt, 60, 40);
    bool is_load = copy->from.space == SPACE_GM;
    bool is_padded = is_load && local_stride % BLOCK_BYTES == 0; // other strides pack the bursts
    set_pieces(is_load ? &copy->from : &copy->to, length, bursts, global_stride);
    set_pieces(is_load ? &copy->to : &copy->from,
               is_padded ? padded_length(copy, length, bits(op->xm, 51, 46) + bits(op->xm, 57, 52)) : length,
               bursts, local_stride);
    copy->left_pad = is_padded ? bits(op->xm, 51, 46) * type_bytes(copy->type) : 0;
    copy_set_bursts(copy, bursts, length, length % BLOCK_BYTES == 0 && global_stride == length);
}

// Xm: matrices [15:4], rows, columns, source matrix stride. Xt: source row stride, then the destination's
// column-block, row and matrix strides.
static void copy_nd2nz(const Op *op, CopyOp *copy) {
    uint64_t size = type_bytes(copy->type), matrices = bits(op->xm, 15, 4), rows = bits(op->xm, 31, 16);
    uint64_t row_bytes = bits(op->xm, 47, 32) * size, row_stride = bits(op->xt, 15, 0) * size;
    set_pieces(&copy->from, row_bytes, rows, row_stride);
    copy->from = region_repeated(copy->from, matrices, bits(op->xm, 63, 48) * size);
    set_pieces(&copy->to, BLOCK_BYTES, rows, bits(op->xt, 47, 32) * BLOCK_BYTES);
    copy->to =
        region_repeated(copy->to, divide_up(row_bytes, BLOCK_BYTES), bits(op->xt, 31, 16) * BLOCK_BYTES);
    copy->to = region_repeated(copy->to, matrices, bits(op->xt, 63, 48) * size);
    copy->rows = (uint32_t)rows;
    copy_set_bursts(copy, matrices * rows, row_bytes, row_stride == row_bytes);
}

// Xm: row stride [43:4], rows [63:48]. Xt: columns [20:0]. The destination's strides and the number of
// matrices are in special registers whose numbers are not known.
static void copy_nd2nz_950(const Op *op, CopyOp *copy) {
    uint64_t rows = bits(op->xm, 63, 48), row_bytes = bits(op->xt, 20, 0) * type_bytes(copy->type);
    set_pieces(&copy->from, row_bytes, rows, bits(op->xm, 43, 4));
    copy_set_bursts(copy, rows, row_bytes, bits(op->xm, 43, 4) == row_bytes);
}

// Xm: first [15:0], repeats [23:16], source stride [39:24], destination gap [59:44]. Xt: the gap between the
// `fractals` that a repeat moves.
static void load_2d(const Op *op, uint64_t fractals, bool counts_down, CopyOp *copy) {
    uint64_t repeats = bits(op->xm, 23, 16), length = fractals * FRACTAL_BYTES;
    int64_t stride = (int64_t)(bits(op->xm, 39, 24) * length);
    copy->from = region_shifted(copy->from, bits(op->xm, 15, 0) * length);
    set_pieces(&copy->from, length, repeats, counts_down ? -stride : stride);
    set_pieces(&copy->to, FRACTAL_BYTES, fractals, (bits(op->xt, 15, 0) + 1) * FRACTAL_BYTES);
    copy->to = region_repeated(copy->to, repeats, (bits(op->xm, 59, 44) + 1) * FRACTAL_BYTES);
    copy_set_bursts(copy, repeats, length, stride == (int64_t)length);
}

// A repeat is the least square of whole fractals. Xm[63] counts down.
static void load_2d_transpose(const Op *op, CopyOp *copy) {
    uint32_t width = type_bits(copy->type);
    load_2d(op, MAX(width / 16, 16 / width), bits(op->xm, 63, 63), copy);
    copy->transposes = true;
    copy_set_bursts(copy, bits(op->xm, 23, 16), copy->from.length, false);
}

// From L1, Xm: start M, start K, M steps [39:32], K steps [47:40]; Xt: source stride [15:0], destination
// stride [31:16]. From GM only the steps are known, in Xt[23:12] and Xt[35:24].
static void load_2d_950(const Op *op, CopyOp *copy) {
    if (copy->from.space == SPACE_GM) {
        copy_set_bursts(copy, bits(op->xt, 35, 24), bits(op->xt, 23, 12) * FRACTAL_BYTES, false);
        return;
    }
    uint64_t length = bits(op->xm, 39, 32) * FRACTAL_BYTES, columns = bits(op->xm, 47, 40);
    uint64_t stride = bits(op->xt, 15, 0) * FRACTAL_BYTES;
    copy->from =
        region_shifted(copy->from, bits(op->xm, 15, 0) * FRACTAL_BYTES + bits(op->xm, 31, 16) * stride);
    set_pieces(&copy->from, length, columns, stride);
    set_pieces(&copy->to, length, columns, bits(op->xt, 31, 16) * FRACTAL_BYTES);
    copy_set_bursts(copy, columns, length, false);
}

// Xt, for the width and the height: strides [5:0] and [11:6], filter sizes [19:12] and [27:20] with ninth
// bits [44] and [45], dilations [35:28] and [43:36]; and channels [63:48]. The feature map: width [15:0],
// height [31:16], and a byte each for the pads left, right, above and below.
static FilterWindow window_of(const Op *op) {
    uint64_t map = op->captured[0];
    FilterWindow window = {(uint32_t)op->xn, .channels = bits(op->xt, 63, 48),
                           .first_row = bits(op->xm, 63, 48), .first_column = bits(op->xm, 47, 32)};
    for (unsigned i = 0; i < 2; i++) {
        window.size[i] = bits(map >> 16 * i, 15, 0);
        window.pad_before[i] = bits(map >> 16 * i, 39, 32);
        window.pad_after[i] = bits(map >> 16 * i, 47, 40);
        window.stride[i] = bits(op->xt >> 6 * i, 5, 0);
        window.filter[i] = bits(op->xt >> i, 44, 44) << 8 | bits(op->xt >> 8 * i, 19, 12);
        window.dilation[i] = bits(op->xt >> 8 * i, 35, 28);
    }
    window.is_plain_matrix =
        bits(map, 63, 32) == 0 && bits(op->xt, 27, 0) == (1U | 1U << 6 | 1U << 12 | 1U << 20);
    return window;
}

// Xm: K [15:0], M [31:16], K start, M start. Xt: transposes [46].
static void load_3d(const Op *op, CopyOp *copy) {
    uint64_t per_block = BLOCK_BYTES * 8 / type_bits(copy->type), k = bits(op->xm, 15, 0),
             m = bits(op->xm, 31, 16);
    uint64_t plane = bits(op->captured[0], 15, 0) * bits(op->captured[0], 31, 16) * BLOCK_BYTES;
    copy->window = window_of(op);
    bool is_plain_matrix = copy->window.is_plain_matrix;
    if (is_plain_matrix) {
        copy->from = region_shifted(copy->from, bits(op->xm, 47, 32) / per_block * plane +
                                                    bits(op->xm, 63, 48) * BLOCK_BYTES);
        set_pieces(&copy->from, m * BLOCK_BYTES, divide_up(k, per_block), plane);
    } else {
        copy->from.length = plane * divide_up(bits(op->xt, 63, 48), per_block);
    }
    bool transposes = copy->to.space == SPACE_L0B || bits(op->xt, 46, 46);
    copy->to.length = divide_up(transposes ? k : m, FRACTAL_SIDE) * divide_up(transposes ? m : k, per_block) *
                      FRACTAL_BYTES;
    copy->from.is_exact = copy->to.is_exact = is_plain_matrix && plane > 0 && type_bits(copy->type) != 32;
    copy->transposes = transposes;
    copy->rows = (uint32_t)m;
    copy->columns = (uint32_t)k;
    copy_set_bursts(copy, m, divide_up(k * type_bits(copy->type), 8), true);
}

// Xm: repeats [14:0], blocks [30:16], gap [46:32].
static void fill(const Op *op, CopyOp *copy) {
    uint64_t unit = copy->to.space == SPACE_L1 ? BLOCK_BYTES : FRACTAL_BYTES;
    set_bursts_with_gap(&copy->to, bits(op->xm, 30, 16) * unit, bits(op->xm, 14, 0),
                        bits(op->xm, 46, 32) * unit);
    copy->filler = (uint32_t)op->captured[0];
    copy_set_bursts(copy, bits(op->xm, 14, 0), copy->to.length, false);
}

// Only the copies of bytes are confirmed; which register holds which word of the others is inferred.
static void decode_950(Operation operation, const Op *op, DecodedOp *decoded) {
    CopyOp *copy = &decoded->copy;
    if (operation == OP_COPY_ALIGNED)
        copy_bytes_950(op, copy);
    else if (operation == OP_COPY_ND2NZ)
        copy_nd2nz_950(op, copy);
    else
        load_2d_950(op, copy);
    decoded->is_exact = operation == OP_COPY_ALIGNED;
    decoded->is_complete = decoded->is_exact || copy->from.space != SPACE_GM;
}

void copy_decode(const Run *run, const Op *op, DecodedOp *decoded) {
    const Instruction *instruction = run_instruction(run, op);
    CopyOp *copy = &decoded->copy;
    copy->from = region_read((Space)instruction->type, op->xn, 0);
    copy->to = region_written((Space)instruction->variant, op->xd, 0);
    copy->type = instruction->result_type;
    copy->operation = instruction->operation;
    copy->rows = copy->columns = copy->left_pad = copy->right_pad = copy->filler = 0;
    copy->transposes = instruction->operation == OP_LOAD_2D && instruction->mode & LOAD_TRANSPOSES;
    copy->widens = false;
    if (has_950_parameters(run, instruction)) {
        decode_950(instruction->operation, op, decoded);
        return;
    }
    switch (instruction->operation) {
    case OP_COPY: copy_blocks(op, copy); break;
    case OP_COPY_ALIGNED: copy_bytes(op, copy); break;
    case OP_COPY_ND2NZ: copy_nd2nz(op, copy); break;
    case OP_LOAD_2D: load_2d(op, 1, instruction->mode & LOAD_COUNTS_DOWN, copy); break;
    case OP_LOAD_2D_TRANSPOSE: load_2d_transpose(op, copy); break;
    case OP_LOAD_3D: load_3d(op, copy); break;
    case OP_FILL: fill(op, copy); break;
    default: fixpipe_decode(instruction, op, copy);
    }
}
