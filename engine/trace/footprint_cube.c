// MMAD and fixpipe. L0C holds a matrix as groups of 16 columns, each with 64 bytes for every row.
#include "trace/footprint_parts.h"

enum { TILE = 16, L0C_ROW_BYTES = 64, L0C_TILE_BYTES = 1024, FIXPIPE_BUFFER_BYTES = 1 << 16 };
enum { MMAD_F16_RESULT = 2, MMAD_S4 = 6, MMAD_F32 = 10 };

// Elements along K in 32 bytes.
static uint64_t k_per_block(unsigned type) {
    switch (type) {
    case 0:
    case 1:
    case 5: return 32;
    case MMAD_S4: return 64;
    case MMAD_F32: return 8;
    default: return 16;
    }
}

// Xt: M [11:0], K [23:12], N [35:24], bias [62], start from zero [63]. Xd has the bias address in its upper
// half.
void mmad_footprint(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t m = bits(op->t, 11, 0), k = bits(op->t, 23, 12), n = bits(op->t, 35, 24);
    if (m == 0 || k == 0 || n == 0)
        return;
    uint64_t per_block = k_per_block(instruction->type), k_blocks = divide_up(k, per_block);
    uint64_t row_blocks =
        instruction->type == MMAD_F32 && bits(op->t, 58, 58) ? divide_up(k, TILE) * 2 : k_blocks;
    Region left = region_repeated(region_read(SPACE_L0A, op->n, k_blocks * FRACTAL_BYTES), divide_up(m, TILE),
                                  (int64_t)(row_blocks * FRACTAL_BYTES));
    footprint_add(footprint,
                  m == 1 ? region_read(SPACE_L0A, op->n, divide_up(k * BLOCK_BYTES, per_block)) : left);
    footprint_add(footprint, region_read(SPACE_L0B, op->m, k_blocks * divide_up(n, TILE) * FRACTAL_BYTES));

    Region result = region_read(SPACE_L0C, op->d, divide_up(m, TILE) * divide_up(n, TILE) * L0C_TILE_BYTES);
    result.alignment = L0C_TILE_BYTES;
    result.is_exact = instruction->type != MMAD_F16_RESULT;
    if (bits(op->t, 63, 62) == 0)
        footprint_add(footprint, result);
    else if (bits(op->t, 62, 62))
        footprint_add(footprint, region_exact_if(region_read(SPACE_BIAS_TABLE, op->d >> 32, n * 4), false));
    result.writes = true;
    footprint_add(footprint, result);
}

static uint64_t result_bits(uint64_t conversion) {
    static const uint8_t BITS[32] = {
        [1] = 16, [10] = 16, [11] = 16, [12] = 16, [13] = 16, [16] = 16, [8] = 8,
        [9] = 8,  [23] = 8,  [24] = 8,  [21] = 4,  [22] = 4,  [25] = 4,  [26] = 4};
    return BITS[conversion] ? BITS[conversion] : 32;
}

// Xm: N [15:4], M [31:16], destination stride [63:32]. Xt: source stride [15:0], conversion [38:34],
// activation [41:39], channel split [42], row-major [43]. ND_PARA: matrices, and their two strides.
void fixpipe_footprint(const Instruction *instruction, const Op *op, Footprint *footprint) {
    uint64_t n = bits(op->m, 15, 4), m = bits(op->m, 31, 16), stride = bits(op->m, 63, 32);
    uint64_t conversion = bits(op->t, 38, 34), element_bits = result_bits(conversion);
    uint64_t group_step = bits(op->t, 15, 0) * L0C_ROW_BYTES;
    Region group = region_read(SPACE_L0C, op->n, m * L0C_ROW_BYTES);
    Space to = (Space)instruction->variant;
    if (bits(op->t, 43, 43)) {
        uint64_t matrices = bits(op->state[0], 15, 0);
        int64_t matrix_step = bits(op->state[0], 31, 16) * L0C_TILE_BYTES;
        Region last_group =
            region_shifted(region_read(SPACE_L0C, op->n, n % TILE * 4), n / TILE * group_step);
        Region rows = region_repeated(region_written(to, op->d, divide_up(n * element_bits, 8)), m,
                                      stride * element_bits / 8);
        footprint_add(footprint,
                      region_repeated(region_repeated(group, n / TILE, group_step), matrices, matrix_step));
        footprint_add(footprint,
                      region_repeated(region_repeated(last_group, m, L0C_ROW_BYTES), matrices, matrix_step));
        footprint_add(footprint,
                      region_repeated(rows, matrices, bits(op->state[0], 47, 32) * element_bits / 8));
    } else {
        uint64_t columns = element_bits < 16 ? 256 / element_bits : bits(op->t, 42, 42) ? 8 : TILE;
        Region written = region_written(to, op->d, m * columns * element_bits / 8);
        footprint_add(footprint, region_repeated(group, divide_up(n, TILE), group_step));
        footprint_add(footprint,
                      region_exact_if(region_repeated(written, divide_up(n, columns), stride * BLOCK_BYTES),
                                      n % columns == 0));
    }
    // Quantising and leaky activations may take parameters from anywhere in the fixpipe buffer.
    bool only_rounds = conversion == 0 || conversion == 1 || conversion == 16;
    if (footprint->count > 0 && (!only_rounds || bits(op->t, 41, 39) > 1))
        footprint_add(footprint,
                      region_exact_if(region_read(SPACE_FIXPIPE_BUFFER, 0, FIXPIPE_BUFFER_BYTES), false));
}
