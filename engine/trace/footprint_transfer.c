// Transfers. Xd is the destination and Xn the source; the source's region comes first.
#include "base/inlining.h"
#include "trace/footprint_parts.h"

ALWAYS_INLINE static Region source(const Instruction *instruction, const Op *op, uint64_t length) {
    return region_read((Space)instruction->type, op->n, length);
}

ALWAYS_INLINE static Region destination(const Instruction *instruction, const Op *op, uint64_t length) {
    return region_written((Space)instruction->variant, op->d, length);
}

static uint64_t element_bytes(const Instruction *instruction) {
    return 1U << bits(instruction->word, 1, 0);
}

static uint64_t whole_blocks(uint64_t bytes) {
    return divide_up(bytes, BLOCK_BYTES) * BLOCK_BYTES;
}

ALWAYS_INLINE static void add_bursts(Footprint *footprint, Region burst, uint64_t count, uint64_t gap) {
    footprint_add(footprint, region_repeated(burst, count, (int64_t)(burst.length + gap)));
}

// Xm: bursts [15:4], length [31:16], source gap [47:32], destination gap [63:48].
static void copy(const Instruction *instruction, const Op *op, Footprint *footprint) {
    Space to = (Space)instruction->variant;
    uint64_t unit = to == SPACE_BIAS_TABLE ? 64 : to == SPACE_FIXPIPE_BUFFER ? 128 : BLOCK_BYTES;
    uint64_t bursts = bits(op->m, 15, 4), length = bits(op->m, 31, 16) * unit;
    Region written = destination(instruction, op, length);
    if (to == SPACE_BIAS_TABLE && bits(op->m, 3, 3))
        written.length *= 2; // converts f16 to f32
    if (to == SPACE_FIXPIPE_BUFFER) {
        written.base = bits(op->d, 15, 0); // the upper bits pick a part of the buffer, which is not known
        written.is_exact = false;
    }
    add_bursts(footprint, source(instruction, op, length), bursts, bits(op->m, 47, 32) * BLOCK_BYTES);
    add_bursts(footprint, written, bursts, bits(op->m, 63, 48) * unit);
}

// Xm: bursts [15:4], bytes [36:16], pads [53:48] and [59:54]. Xt: the two gaps, in bytes in GM and blocks in
// UB.
static void copy_aligned(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t bursts = bits(op->m, 15, 4), length = bits(op->m, 36, 16);
    uint64_t source_gap = bits(op->t, 31, 0), destination_gap = bits(op->t, 63, 32);
    if (length == 0)
        return;
    if (instruction->type == SPACE_GM) {
        uint64_t pads = (bits(op->m, 53, 48) + bits(op->m, 59, 54)) * element_bytes(instruction);
        add_bursts(footprint, source(instruction, op, length), bursts, source_gap);
        add_bursts(footprint, destination(instruction, op, whole_blocks(length + pads)), bursts,
                   destination_gap * BLOCK_BYTES);
    } else {
        add_bursts(footprint, source(instruction, op, length), bursts,
                   whole_blocks(length) - length + source_gap * BLOCK_BYTES);
        add_bursts(footprint, destination(instruction, op, length), bursts, destination_gap);
    }
}

// Xm: matrices [15:4], rows, columns, source matrix stride. Xt: source row stride, then the destination's
// column-block, row and matrix strides.
static void copy_nd2nz(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t size = element_bytes(instruction), matrices = bits(op->m, 15, 4), rows = bits(op->m, 31, 16);
    uint64_t row_bytes = bits(op->m, 47, 32) * size;
    Region read = region_repeated(source(instruction, op, row_bytes), rows, bits(op->t, 15, 0) * size);
    footprint_add(footprint, region_repeated(read, matrices, bits(op->m, 63, 48) * size));
    Region written = destination(instruction, op, BLOCK_BYTES);
    written = region_repeated(written, rows, bits(op->t, 47, 32) * BLOCK_BYTES);
    written = region_repeated(written, divide_up(row_bytes, BLOCK_BYTES), bits(op->t, 31, 16) * BLOCK_BYTES);
    footprint_add(footprint, region_repeated(written, matrices, bits(op->t, 63, 48) * size));
}

// Xm: first [15:0], repeats [23:16], source stride [39:24], destination gap [59:44]. A repeat moves
// `fractals`.
static void load_2d(const Instruction *instruction, const Op *op, uint64_t fractals, bool counts_down,
                    Footprint *footprint) {
    uint64_t repeats = bits(op->m, 23, 16), length = fractals * FRACTAL_BYTES;
    int64_t stride = (int64_t)(bits(op->m, 39, 24) * length);
    Region read = region_shifted(source(instruction, op, length), bits(op->m, 15, 0) * length);
    footprint_add(footprint, region_repeated(read, repeats, counts_down ? -stride : stride));
    Region written = region_repeated(destination(instruction, op, FRACTAL_BYTES), fractals,
                                     (bits(op->t, 15, 0) + 1) * FRACTAL_BYTES);
    footprint_add(footprint, region_repeated(written, repeats, (bits(op->m, 59, 44) + 1) * FRACTAL_BYTES));
}

static void load_2d_transpose(const Instruction *instruction, const Op *op, Footprint *footprint) {
    static const uint8_t FRACTALS[] = {2, 1, 4, 2};
    load_2d(instruction, op, FRACTALS[bits(instruction->word, 23, 22)], bits(op->m, 63, 63), footprint);
}

// No padding, and strides [5:0] and [11:6] and filter sizes [19:12] and [27:20] all 1: a plain matrix.
static bool has_unit_filter(const Op *op) {
    return bits(op->state[0], 63, 32) == 0 && bits(op->t, 27, 0) == (1U | 1U << 6 | 1U << 12 | 1U << 20);
}

// Xm: K [15:0], M [31:16], K start, M start. The feature map has its width in [15:0] and height in [31:16].
static void load_3d(const Instruction *instruction, const Op *op, Footprint *footprint) {
    static const uint8_t PER_BLOCK[] = {32, 16, 64, 8};
    uint64_t per_block = PER_BLOCK[bits(instruction->word, 25, 25) * 2 + bits(instruction->word, 22, 22)];
    uint64_t k = bits(op->m, 15, 0), m = bits(op->m, 31, 16);
    uint64_t plane = bits(op->state[0], 15, 0) * bits(op->state[0], 31, 16) * BLOCK_BYTES;
    bool is_checked = per_block != 8 && has_unit_filter(op) && plane > 0;
    if (has_unit_filter(op)) {
        uint64_t skipped = bits(op->m, 47, 32) / per_block * plane + bits(op->m, 63, 48) * BLOCK_BYTES;
        Region read = region_shifted(source(instruction, op, m * BLOCK_BYTES), skipped);
        read = region_repeated(read, divide_up(k, per_block), (int64_t)plane);
        footprint_add(footprint, region_exact_if(read, is_checked));
    } else {
        Region whole_map = source(instruction, op, plane * divide_up(bits(op->t, 63, 48), per_block));
        footprint_add(footprint, region_exact_if(whole_map, false));
    }
    bool transposes = instruction->variant == SPACE_L0B || bits(op->t, 46, 46);
    uint64_t fractals = divide_up(transposes ? k : m, 16) * divide_up(transposes ? m : k, per_block);
    footprint_add(footprint,
                  region_exact_if(destination(instruction, op, fractals * FRACTAL_BYTES), is_checked));
}

// Xm: repeats [14:0], blocks [30:16], gap [46:32].
static void fill(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t unit = instruction->variant == SPACE_L1 ? BLOCK_BYTES : FRACTAL_BYTES;
    add_bursts(footprint, destination(instruction, op, bits(op->m, 30, 16) * unit), bits(op->m, 14, 0),
               bits(op->m, 46, 32) * unit);
}

void transfer_footprint(const Instruction *instruction, const Op *op, Footprint *footprint) {
    switch (instruction->operation) {
    case OP_COPY: copy(instruction, op, footprint); break;
    case OP_COPY_ALIGNED: copy_aligned(instruction, op, footprint); break;
    case OP_COPY_ND2NZ: copy_nd2nz(instruction, op, footprint); break;
    case OP_LOAD_2D: load_2d(instruction, op, 1, bits(instruction->word, 5, 5), footprint); break;
    case OP_LOAD_2D_TRANSPOSE: load_2d_transpose(instruction, op, footprint); break;
    case OP_FILL: fill(instruction, op, footprint); break;
    default: load_3d(instruction, op, footprint);
    }
}

// Xm: bursts [24:4], bytes [45:25], pads [51:46] and [57:52]. Xt: the stride in GM [39:0] and on chip
// [60:40].
static void copy_aligned_v2(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t bursts = bits(op->m, 24, 4), length = bits(op->m, 45, 25), written = length;
    int64_t global_stride = bits(op->t, 39, 0), local_stride = bits(op->t, 60, 40);
    bool is_load = instruction->type == SPACE_GM;
    if (length == 0)
        return;
    if (is_load && local_stride % BLOCK_BYTES == 0) // other strides pack the bursts with no padding
        written =
            whole_blocks(length + (bits(op->m, 51, 46) + bits(op->m, 57, 52)) * element_bytes(instruction));
    footprint_add(footprint, region_repeated(source(instruction, op, length), bursts,
                                             is_load ? global_stride : local_stride));
    footprint_add(footprint, region_repeated(destination(instruction, op, written), bursts,
                                             is_load ? local_stride : global_stride));
}

// Xm: bursts [20:4], blocks [41:25]. Xt: source stride [35:0], destination stride [56:40].
static void copy_v2(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t bursts = bits(op->m, 20, 4), length = bits(op->m, 41, 25) * BLOCK_BYTES;
    footprint_add(footprint,
                  region_repeated(source(instruction, op, length), bursts, bits(op->t, 35, 0) * BLOCK_BYTES));
    footprint_add(footprint, region_repeated(destination(instruction, op, length), bursts,
                                             bits(op->t, 56, 40) * BLOCK_BYTES));
}

// Xm: start M, start K, M steps [39:32], K steps [47:40]. Xt: source stride [15:0], destination stride
// [31:16].
static void load_2d_v2(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t length = bits(op->m, 39, 32) * FRACTAL_BYTES, columns = bits(op->m, 47, 40);
    uint64_t stride = bits(op->t, 15, 0) * FRACTAL_BYTES;
    Region read = region_shifted(source(instruction, op, length),
                                 bits(op->m, 15, 0) * FRACTAL_BYTES + bits(op->m, 31, 16) * stride);
    footprint_add(footprint, region_repeated(read, columns, (int64_t)stride));
    footprint_add(footprint, region_repeated(destination(instruction, op, length), columns,
                                             bits(op->t, 31, 16) * FRACTAL_BYTES));
}

// Xm: row stride [43:4], rows [63:48]. Xt: columns [20:0]. The destination's strides and the number of
// matrices are in special registers whose numbers are not known.
static void copy_nd2nz_950(const Instruction *instruction, const Op *op, Footprint *footprint) {
    Region row = source(instruction, op, bits(op->t, 20, 0) * element_bytes(instruction));
    footprint_add(footprint, region_repeated(row, bits(op->m, 63, 48), bits(op->m, 43, 4)));
    footprint->is_complete = false;
}

// Only the aligned copies are confirmed; which register holds which word of the others is inferred.
void transfer_footprint_950(const Instruction *instruction, const Op *op, Footprint *footprint) {
    enum { ALIGNED_V2 = 0x74, LOAD_2D_V2 = 0x6c, LOAD_2D_V2_FROM_GM = 0x66, COPY_V2 = 0x6e8 >> 2 };
    uint32_t top_byte = instruction->word >> 24;
    if (top_byte == ALIGNED_V2) {
        copy_aligned_v2(instruction, op, footprint);
        return;
    }
    if (instruction->word >> 22 == COPY_V2)
        copy_v2(instruction, op, footprint);
    else if (top_byte == LOAD_2D_V2)
        load_2d_v2(instruction, op, footprint);
    else if (instruction->operation == OP_COPY_ND2NZ)
        copy_nd2nz_950(instruction, op, footprint);
    else if (top_byte == LOAD_2D_V2_FROM_GM)
        footprint->is_complete = false;
    else
        transfer_footprint(instruction, op, footprint);
    footprint_doubt(footprint);
}
