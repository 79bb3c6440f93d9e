// MMAD. The cube adds a group of products to the running sum, and rounds once. Doubles stand in for its wide
// adder. Like the chip, this computes whole tiles of 16 x 16.
#include "values/parts.h"
#include "values/products.h"

enum {
    TILE_ELEMENTS = FRACTAL_SIDE * FRACTAL_SIDE,
    MAX_TERMS = 4096,
    MAX_FRACTAL_ELEMENTS = 2 * FRACTAL_BYTES
};
enum { MAX_LEFT_ELEMENTS = 1 << 18, CACHE_LINE = 64 };

typedef struct {
    double left[MAX_LEFT_ELEMENTS + FRACTAL_SIDE * MAX_TERMS], right[MAX_TERMS * FRACTAL_SIDE],
        sums[TILE_ELEMENTS];
} Factors;

typedef struct {
    Computation *computation;
    const MatmulOp *matmul;
    Factors *factors;
    size_t per_block, k_blocks, row_tiles, column_tiles;
    size_t stride; // of the rows of `left`
} Product;

// HF32 keeps 11 bits of the fraction.
static float rounded_to_hf32(float number, bool ties_away) {
    uint32_t pattern = bits_of_float(number);
    uint32_t rounded = (pattern + 0x7ff + (ties_away | (pattern >> 12 & 1))) & ~0xfffU;
    return number == number ? float_of_bits(rounded) : number;
}

static void read_fractal(const Product *product, Space space, uint64_t address, size_t size,
                         Float32 *numbers) {
    const MatmulOp *matmul = product->matmul;
    DataType type = space == SPACE_L0A ? matmul->type : matmul->right_type;
    size_t count = FRACTAL_SIDE * product->per_block;
    uint32_t words[FRACTAL_BYTES / 4];
    uint8_t *bytes = (uint8_t *)words;
    computation_read(product->computation, space, address, bytes, size);
    memset(bytes + size, 0, FRACTAL_BYTES - size);
    if (!type_is_integer(type))
        numbers_widen(numbers, bytes, type, count);
    else if (type == TYPE_INT4)
        for (size_t i = 0; i < count; i++)
            numbers[i] = (float)sign_extend(bytes[i / 2] >> i % 2 * 4, 4);
    else
        for (size_t i = 0; i < count; i++)
            numbers[i] = (float)(type == TYPE_INT8 ? (int8_t)bytes[i] : bytes[i]);
    for (size_t i = 0; type == TYPE_FLOAT && !matmul->is_full_f32 && i < count; i++)
        numbers[i] = rounded_to_hf32(numbers[i], product->computation->arithmetic.settings.hf32_ties_away);
}

// A row of a fractal is a multiple of 8 elements.
WIDE_LOOPS static void spread_rows(Float64 *restrict to, size_t stride, const Float32 *restrict from,
                                   size_t length) {
    for (size_t row = 0; row < FRACTAL_SIDE; row++)
        for (size_t first = 0; first < length; first += 8)
            for (size_t i = 0; i < 8; i++)
                to[row * stride + first + i] = from[row * length + first + i];
}

WIDE_LOOPS static void spread_columns(Float64 *restrict to, const Float32 *restrict from, size_t length) {
    for (size_t k = 0; k < length; k++)
        for (size_t column = 0; column < FRACTAL_SIDE; column++)
            to[k * FRACTAL_SIDE + column] = from[column * length + k];
}

// A single row lies in L0A as it is.
static void read_left(const Product *product) {
    const MatmulOp *matmul = product->matmul;
    Float32 numbers[MAX_FRACTAL_ELEMENTS] = {0};
    size_t step = matmul->m == 1 ? BLOCK_BYTES : FRACTAL_BYTES;
    for (size_t tile = 0; tile < product->row_tiles; tile++) {
        for (size_t block = 0; block < product->k_blocks; block++) {
            read_fractal(product, SPACE_L0A,
                         matmul->left + (uint64_t)tile * matmul->left_stride + block * step, step, numbers);
            spread_rows(product->factors->left + tile * FRACTAL_SIDE * product->stride +
                            block * product->per_block,
                        product->stride, numbers, product->per_block);
        }
    }
}

static void read_right(const Product *product, size_t tile) {
    Float32 numbers[MAX_FRACTAL_ELEMENTS] = {0};
    for (size_t block = 0; block < product->k_blocks; block++) {
        read_fractal(product, SPACE_L0B,
                     product->matmul->right +
                         (uint64_t)(block * product->column_tiles + tile) * FRACTAL_BYTES,
                     FRACTAL_BYTES, numbers);
        spread_columns(product->factors->right + block * product->per_block * FRACTAL_SIDE, numbers,
                       product->per_block);
    }
}

static void read_start(const Product *product, uint64_t result, size_t column_tile, Bits32 *tile) {
    const MatmulOp *matmul = product->matmul;
    if (matmul->start == START_FROM_RESULT) {
        computation_read(product->computation, SPACE_L0C, result, tile, L0C_TILE_BYTES);
        return;
    }
    memset(tile, 0, L0C_TILE_BYTES);
    for (size_t row = 0; matmul->start == START_FROM_BIAS && row < FRACTAL_SIDE; row++)
        computation_read(product->computation, SPACE_BIAS_TABLE,
                         matmul->bias + (uint64_t)column_tile * L0C_ROW_BYTES, tile + row * FRACTAL_SIDE,
                         L0C_ROW_BYTES);
}

WIDE_LOOPS static void add_floats(const Product *product, const Float64 *left, Float32 *restrict tile) {
    const MatmulOp *matmul = product->matmul;
    Float64 *restrict sums = product->factors->sums;
    for (size_t i = 0; i < TILE_ELEMENTS; i++)
        sums[i] = tile[i];
    products_add(sums, left, product->stride, product->factors->right, matmul->k,
                 matmul->is_full_f32 ? 4 : product->per_block);
    for (size_t i = 0; i < TILE_ELEMENTS; i++)
        tile[i] = float_settled((float)sums[i]);
}

static void add_integers(const Product *product, const Float64 *left, Bits32 *tile) {
    Float64 *sums = product->factors->sums;
    memset(sums, 0, TILE_ELEMENTS * sizeof *sums);
    products_add(sums, left, product->stride, product->factors->right, product->matmul->k, 0);
    for (size_t i = 0; i < TILE_ELEMENTS; i++)
        tile[i] += (uint32_t)(int32_t)sums[i];
}

static Factors *factors_of(Workbench *bench) {
    if (!bench->products) {
        uint8_t *room = NEW_ARRAY(bench->arena, uint8_t, sizeof(Factors) + CACHE_LINE);
        bench->products = room + (0 - (uintptr_t)room) % CACHE_LINE;
    }
    return bench->products;
}

bool compute_matmul(Computation *computation, const MatmulOp *matmul) {
    if (matmul->is_sparse || type_bits(matmul->result_type) != 32 || !matmul->type ||
        !number_type_is_known(matmul->type) || matmul->type == TYPE_INT16)
        return false;
    Product product = {computation, matmul, factors_of(computation->bench),
                       8 * BLOCK_BYTES / type_bits(matmul->type)};
    product.k_blocks = (size_t)divide_up(matmul->k, product.per_block);
    product.row_tiles = (size_t)divide_up(matmul->m, FRACTAL_SIDE);
    product.column_tiles = (size_t)divide_up(matmul->n, FRACTAL_SIDE);
    product.stride =
        product.k_blocks * product.per_block + CACHE_LINE / sizeof(double); // rows in different cache sets
    bool fits = product.row_tiles * FRACTAL_SIDE * product.stride <= COUNT_OF(product.factors->left);
    computation_doubt(computation, !fits, DOUBT_OUTSIDE);
    if (!fits || matmul->steps == 0)
        return true;
    read_left(&product);
    uint64_t result = matmul->result;
    for (size_t column = 0; column < product.column_tiles; column++) {
        read_right(&product, column);
        for (size_t row = 0; row < product.row_tiles; row++, result += L0C_TILE_BYTES) {
            const Float64 *left = product.factors->left + row * FRACTAL_SIDE * product.stride;
            Bits32 tile[TILE_ELEMENTS];
            read_start(&product, result, column, tile);
            if (matmul->result_type == TYPE_FLOAT)
                add_floats(&product, left, (Float32 *)tile);
            else
                add_integers(&product, left, tile);
            computation_write(computation, SPACE_L0C, result, tile, sizeof tile);
        }
    }
    return true;
}
