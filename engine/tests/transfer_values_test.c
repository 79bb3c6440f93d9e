// Each transfer, MMAD and fixpipe against a plain reference that moves one element at a time.
#include "tests/support/values.h"

#include <math.h>

enum { TRIALS = 12 };

static uint64_t base_of(Space space) {
    return space == SPACE_GM ? RIG_GLOBAL : 0;
}

// Places count elements of that width.
static void move(Rig *rig, Space to, uint64_t target, Space from, uint64_t source, unsigned width) {
    rig_put(rig, to, target * width, width, rig_get(rig, from, source * width, width));
}

static void fill_both(Rig *rig, Space from, Space to) {
    rig_fill(rig, from, TYPE_UINT32);
    rig_fill(rig, to, TYPE_UINT32);
}

TEST(copies_of_blocks_keep_their_gaps) {
    static const struct {
        uint32_t word;
        Space from, to;
        uint64_t unit;
    } ROUTES[] = {{0x71000008, SPACE_GM, SPACE_UB, 32},
                  {0x71000020, SPACE_GM, SPACE_L1, 32},
                  {0x70800010, SPACE_UB, SPACE_GM, 32},
                  {0x70800020, SPACE_UB, SPACE_L1, 32},
                  {0x70800008, SPACE_UB, SPACE_UB, 32},
                  {0x72000008, SPACE_L1, SPACE_UB, 32},
                  {0x72000010, SPACE_L1, SPACE_GM, 32},
                  {0x72000028, SPACE_L1, SPACE_BIAS_TABLE, 64},
                  {0xc0000000, SPACE_L1, SPACE_FIXPIPE_BUFFER, 128}};
    Rig *rig = rig_new(arena);
    for (size_t round = 0; round < TRIALS * COUNT_OF(ROUTES); round++) {
        size_t route = round % COUNT_OF(ROUTES);
        Space from = ROUTES[route].from, to = ROUTES[route].to;
        uint64_t unit = ROUTES[route].unit, bursts = pick(&rig->seed, 4), length = pick(&rig->seed, 4);
        uint64_t gaps[] = {pick(&rig->seed, 3), pick(&rig->seed, 3)},
                 source = 16384 + (from == SPACE_GM ? 6 : 0);
        uint64_t widens = to == SPACE_BIAS_TABLE && pick(&rig->seed, 2);
        fill_both(rig, from, to);
        for (uint64_t burst = 0; burst < bursts; burst++) {
            uint64_t start = source + burst * (length * unit + 32 * gaps[0]);
            uint64_t target = 128 + burst * ((length << widens) + gaps[1]) * unit;
            for (uint64_t i = 0; i < length * unit / 2; i++) {
                uint64_t half = rig_get(rig, from, 8 * start + 16 * i, 16);
                rig_put(rig, to, 8 * target + (16 * i << widens), 16 << widens,
                        widens ? plain_element(rig, plain_value(half, TYPE_HALF), TYPE_FLOAT, ROUNDING_EVEN)
                               : half);
            }
        }
        rig_check(rig, ROUTES[route].word,
                  (Op){base_of(to) + 128, base_of(from) + source,
                       widens << 3 | bursts << 4 | length << 16 | gaps[0] << 32 | gaps[1] << 48});
    }
}

TEST(copies_of_bytes_pad_what_they_load_and_store_no_more) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 6 * TRIALS; round++) {
        uint32_t code = round % 3, size = 1U << code, width = 8 * size;
        uint64_t bursts = pick(&rig->seed, 4), count = 1 + pick(&rig->seed, 70), per_block = 32 / size;
        uint64_t left = round % 2 ? pick(&rig->seed, 6) : 0, right = round % 2 ? pick(&rig->seed, 6) : 0;
        uint64_t gap = pick(&rig->seed, 9), blocks = pick(&rig->seed, 3),
                 padded = round_up(left + count + right, per_block);
        rig->settings.copy_pad = hash_mix(rig->seed, 1);
        fill_both(rig, SPACE_GM, SPACE_UB);
        for (uint64_t burst = 0; burst < bursts; burst++) {
            uint64_t source = 3 + burst * (count + gap), target = burst * (padded + blocks * per_block);
            uint64_t pad =
                left || right ? rig->settings.copy_pad : rig_get(rig, SPACE_GM, source * width, width);
            for (uint64_t i = 0; i < padded; i++)
                rig_put(rig, SPACE_UB, (target + i) * width, width,
                        i - left < count ? rig_get(rig, SPACE_GM, (source + i - left) * width, width) : pad);
        }
        uint64_t shape = bursts << 4 | count * size << 16;
        rig_check(
            rig, 0x6b800000 | code,
            (Op){0, RIG_GLOBAL + 3ULL * size, shape | left << 48 | right << 54, gap * size | blocks << 32});
        for (uint64_t burst = 0; burst < bursts; burst++)
            for (uint64_t i = 0; i < count; i++)
                move(rig, SPACE_GM, 2001 + burst * (count + gap) + i, SPACE_UB,
                     burst * (round_up(count, per_block) + blocks * per_block) + i, width);
        rig_check(rig, 0x6bc00000 | code,
                  (Op){RIG_GLOBAL + 2001ULL * size, 0, shape, blocks | gap * size << 32});
    }
}

TEST(atomic_stores_combine_in_the_type_that_ctrl_names) {
    static const DataType TYPES[] = {TYPE_FLOAT, TYPE_HALF, TYPE_INT16, TYPE_INT32, TYPE_INT8, TYPE_BF16};
    Rig *rig = rig_new(arena);
    const Op op = {RIG_GLOBAL + 64, 0, 1 << 4 | 70 << 16};
    for (uint64_t round = 0; round < 3 * COUNT_OF(TYPES); round++) {
        DataType type = TYPES[round / 3];
        unsigned width = type_bits(type), operation = round % 3;
        rig->settings.control = CONTROL_IEEE_HALVES | (round / 3 + 1) << 6 | operation << 9;
        rig_fill(rig, SPACE_GM, type);
        rig_fill(rig, SPACE_UB, type);
        for (uint64_t bit = 0; bit < 70ULL * 256; bit += width) {
            long double a = plain_value(rig_get(rig, SPACE_GM, 512 + bit, width), type);
            long double b = plain_value(rig_get(rig, SPACE_UB, bit, width), type);
            long double result = operation ? plain_extreme(a, b, operation == 1) : a + b;
            rig_put(rig, SPACE_GM, 512 + bit, width,
                    type_is_integer(type) ? (uint64_t)(int64_t)result
                                          : plain_element(rig, result, type, ROUNDING_EVEN));
        }
        rig_check(rig, 0x70800010, op);
    }
    rig->settings.control = 7 << 6;
    CHECK(!rig_try(rig, 0x70800010, op));
}

TEST(rows_are_cut_into_blocks_that_end_in_zeros) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 3 * TRIALS; round++) {
        uint32_t code = round % 3, width = 8U << code;
        uint64_t c = 256 / width, matrices = pick(&rig->seed, 3), rows = pick(&rig->seed, 7),
                 columns = pick(&rig->seed, 40);
        uint64_t pitch = columns + pick(&rig->seed, 5), row_step = 1 + pick(&rig->seed, 2),
                 block_step = 12 + pick(&rig->seed, 5);
        fill_both(rig, SPACE_GM, SPACE_L1);
        for (uint64_t matrix = 0; matrix < matrices; matrix++)
            for (uint64_t i = 0; i < rows; i++)
                for (uint64_t j = 0; j < round_up(columns, c); j++)
                    rig_put(rig, SPACE_L1,
                            (matrix * 3200 + (j / c * block_step + i * row_step) * c + j % c) * width, width,
                            j < columns
                                ? rig_get(rig, SPACE_GM, (matrix * 333 + i * pitch + j) * width, width)
                                : 0);
        rig_check(rig, 0x6b000000 | code,
                  (Op){0, RIG_GLOBAL, matrices << 4 | rows << 16 | columns << 32 | 333ULL << 48,
                       pitch | block_step << 16 | row_step << 32 | 3200ULL << 48});
    }
}

TEST(fills_repeat_their_element) {
    static const Space SPACES[] = {SPACE_L0A, SPACE_L0B, SPACE_L1};
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 2 * TRIALS; round++) {
        Space space = SPACES[round % 3];
        uint32_t is_wide = round / 3 % 2, width = 16U << is_wide;
        uint64_t unit = space == SPACE_L1 ? 256 : 4096, repeats = pick(&rig->seed, 4),
                 blocks = pick(&rig->seed, 4), gap = pick(&rig->seed, 3);
        rig_fill(rig, space, TYPE_UINT32);
        for (uint64_t repeat = 0; repeat < repeats; repeat++)
            for (uint64_t bit = 0; bit < blocks * unit; bit += width)
                rig_put(rig, space, 4096 + repeat * (blocks + gap) * unit + bit, width, 0x12345678);
        rig_check(rig, 0x60400000 | is_wide << 2 | round % 3,
                  (Op){512, 0, repeats | blocks << 16 | gap << 32, .captured = {0x12345678}});
    }
}

TEST(fractals_are_loaded_as_they_are_or_transposed) {
    static const Space SPACES[] = {SPACE_L0A, SPACE_L0B, SPACE_L1};
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 6 * TRIALS; round++) {
        Space to = SPACES[round % 3], from = to == SPACE_L1 || round / 3 % 2 ? SPACE_GM : SPACE_L1;
        uint32_t transposes = from == SPACE_L1 && pick(&rig->seed, 2), counts_down = pick(&rig->seed, 2);
        uint64_t first = 9, repeats = pick(&rig->seed, 4), stride = pick(&rig->seed, 4),
                 gap = pick(&rig->seed, 3);
        fill_both(rig, from, to);
        for (uint64_t repeat = 0; repeat < repeats; repeat++)
            for (uint64_t i = 0; i < 256; i++)
                move(rig, to, 256 * repeat * (gap + 1) + i, from,
                     256 * (counts_down ? first - repeat * stride : first + repeat * stride) +
                         (transposes ? i % 16 * 16 + i / 16 : i),
                     16);
        rig_check(rig, 0x60000000 | counts_down << 5 | (from == SPACE_GM) << 4 | transposes << 2 | round % 3,
                  (Op){0, base_of(from), first | repeats << 16 | stride << 24 | gap << 44});
    }
}

TEST(squares_of_fractals_are_transposed_whole) {
    static const unsigned WIDTHS[] = {8, 16, 4, 32};
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 2 * TRIALS; round++) {
        unsigned width = WIDTHS[round % 4];
        Space to = round / 4 % 2 ? SPACE_L0B : SPACE_L0A;
        uint64_t c = 256 / width, side = MAX(c, 16U), repeats = pick(&rig->seed, 3),
                 stride = pick(&rig->seed, 3), apart = 1 + pick(&rig->seed, 2);
        fill_both(rig, SPACE_L1, to);
        for (uint64_t repeat = 0; repeat < repeats; repeat++) {
            for (uint64_t i = 0; i < side * side; i++) {
                uint64_t row = i / side, column = i % side,
                         fractal = repeat * 9 + (row / 16 + column / c) * apart;
                move(rig, to, (fractal * 16 + row % 16) * c + column % c, SPACE_L1,
                     (1 + repeat * stride) * side * side + (row / c * side + column) * c + row % c, width);
            }
        }
        rig_check(rig, 0x6d000000 | round % 4 << 22 | (to == SPACE_L0B),
                  (Op){0, 0, 1 | repeats << 16 | stride << 24 | 8ULL << 44, apart - 1});
    }
}

// Of A[m][k] in L0A, with so many fractals along K, and of B[k][n] in L0B.
static uint64_t left_place(uint64_t m, uint64_t k, uint64_t c, uint64_t fractals) {
    return ((m / 16 * fractals + k / c) * 16 + m % 16) * c + k % c;
}

static uint64_t right_place(uint64_t k, uint64_t n, uint64_t c, uint64_t columns) {
    return ((k / c * divide_up(columns, 16) + n / 16) * 16 + n % 16) * c + k % c;
}

TEST(a_feature_map_is_seen_through_its_filter) {
    enum { WIDTH = 9, HEIGHT = 8, BLOCKS = 6, M = 32, PAD = 0x5a6b7c8d };
    Rig *rig = rig_new(arena);
    rig->settings.window_pad = PAD;
    for (uint32_t round = 0; round < 6 * TRIALS; round++) {
        uint32_t code = round % 3, way = round / 3 % 3, is_plain = round / 9 % 2, width = 8U << code;
        uint64_t c = 256 / width, k = 2 * c * (1 + pick(&rig->seed, 2)), first_k = c * pick(&rig->seed, 3),
                 first_m = pick(&rig->seed, 9);
        uint64_t filter[2], step[2], dilation[2], pads[4] = {0};
        for (size_t axis = 0; axis < 2; axis++) {
            filter[axis] = is_plain ? 1 : 1 + pick(&rig->seed, 3);
            step[axis] = is_plain ? 1 : 1 + pick(&rig->seed, 2);
            dilation[axis] = 1 + pick(&rig->seed, 2);
        }
        for (size_t side = 0; side < 4 && !is_plain; side++)
            pads[side] = pick(&rig->seed, 3);
        uint64_t across = (WIDTH + pads[0] + pads[1] - (filter[0] - 1) * dilation[0] - 1) / step[0] + 1;
        Space to = way == 2 ? SPACE_L0B : SPACE_L0A;
        fill_both(rig, SPACE_L1, to);
        for (uint64_t i = 0; i < M * k; i++) {
            uint64_t row = i / k, column = i % k, block = (first_k + column) / c;
            uint64_t x = (first_m + row) % across * step[0] + block % filter[0] * dilation[0] - pads[0];
            uint64_t y =
                (first_m + row) / across * step[1] + block / filter[0] % filter[1] * dilation[1] - pads[2];
            uint64_t source = ((block / (filter[0] * filter[1]) * HEIGHT + y) * WIDTH + x) * c + column % c;
            uint64_t target = way == 0   ? left_place(row, column, c, k / c)
                              : way == 1 ? left_place(column, row, c, M / c)
                                         : right_place(row, column, c, k);
            rig_put(rig, to, target * width, width,
                    x < WIDTH && y < HEIGHT ? rig_get(rig, SPACE_L1, source * width, width) : PAD);
        }
        Op op = {0,
                 0,
                 k | M << 16 | first_k << 32 | first_m << 48,
                 step[0] | step[1] << 6 | filter[0] << 12 | filter[1] << 20 | dilation[0] << 28 |
                     dilation[1] << 36 | (uint64_t)(way == 1) << 46 | BLOCKS * c << 48,
                 {WIDTH | HEIGHT << 16 | pads[0] << 32 | pads[1] << 40 | pads[2] << 48 | pads[3] << 56}};
        rig_check(rig, 0x65000000 | (code > 0) << 22 | (code == 2) << 25 | (way == 2) << 1, op);
    }
}

typedef struct {
    uint32_t word;
    DataType left, right;
    unsigned group; // of products that are rounded together; 0 for integers
} ProductForm;

// Within a few binades, so that a long double holds a group's sum exactly. A few are not finite.
static void fill_factors(Rig *rig, Space space, DataType type) {
    rig_fill(rig, space, type);
    for (uint64_t bit = 0; !type_is_integer(type) && bit < 8ULL * 8192; bit += type_bits(type)) {
        long double value =
            pick(&rig->seed, 2000) ? ldexpl(pick(&rig->seed, 1 << 22) - 0x1p21L, -20) : INFINITY;
        rig_preset(rig, space, bit, type_bits(type), plain_element(rig, value, type, ROUNDING_EVEN));
    }
}

static long double factor_at(const Rig *rig, Space space, uint64_t place, DataType type, bool is_hf32) {
    long double value = plain_value(rig_get(rig, space, place * type_bits(type), type_bits(type)), type);
    if (!is_hf32 || value == 0 || !isfinite(value))
        return value;
    int shift = 11 - ilogbl(value);
    return ldexpl(plain_whole(ldexpl(value, shift), rig->settings.control >> 47 & 1), -shift);
}

static void check_product(Rig *rig, const ProductForm *form, uint64_t m, uint64_t start) {
    uint64_t c = 256 / type_bits(form->left), k = 1 + pick(&rig->seed, 3 * (uint32_t)c),
             n = 1 + pick(&rig->seed, 20);
    uint64_t is_padded = form->left == TYPE_FLOAT && pick(&rig->seed, 2), rows = round_up(m, 16);
    bool is_hf32 = form->left == TYPE_FLOAT && form->group == 8;
    DataType type = form->group ? TYPE_FLOAT : TYPE_INT32;
    rig->settings.control = CONTROL_IEEE_HALVES | (uint64_t)pick(&rig->seed, 2) << 47;
    for (uint64_t i = 0; i < rows * round_up(n, 16); i++) {
        uint64_t row = i / 16 % rows, column = i / 16 / rows * 16 + i % 16;
        long double sum = start & 2
                              ? 0
                              : plain_value(start ? rig_get(rig, SPACE_BIAS_TABLE, 512 + 32 * column, 32)
                                                  : rig_get(rig, SPACE_L0C, 32 * i, 32),
                                            type);
        for (uint64_t j = 0; j < k; j++) {
            uint64_t place = m == 1 ? j : left_place(row, j, c, round_up(divide_up(k, c), 1 + is_padded));
            sum += (m == 1 && row ? 0 : factor_at(rig, SPACE_L0A, place, form->left, is_hf32)) *
                   factor_at(rig, SPACE_L0B, right_place(j, column, c, n), form->right, is_hf32);
            sum = form->group && (j + 1) % form->group == 0 ? (float)sum : sum;
        }
        rig_put(rig, SPACE_L0C, 32 * i, 32,
                form->group ? plain_element(rig, sum, type, ROUNDING_EVEN) : (uint64_t)(int64_t)sum);
    }
    rig_check(rig, form->word,
              (Op){64ULL << 32, .xt = m | k << 12 | n << 24 | is_padded << 58 | start << 62,
                   .modes = is_hf32 ? MODE_HF32 : 0});
}

TEST(the_cube_rounds_once_for_each_group_of_products) {
    static const ProductForm FORMS[] = {
        {0xf0c00000, TYPE_HALF, TYPE_HALF, 16},  {0xf0400001, TYPE_BF16, TYPE_BF16, 16},
        {0xf0800001, TYPE_FLOAT, TYPE_FLOAT, 4}, {0xf0800001, TYPE_FLOAT, TYPE_FLOAT, 8},
        {0xf0400000, TYPE_INT8, TYPE_INT8},      {0xf0000000, TYPE_UINT8, TYPE_UINT8},
        {0xf1400000, TYPE_UINT8, TYPE_INT8},     {0xf1800000, TYPE_INT4, TYPE_INT4}};
    Rig *rig = rig_new(arena);
    for (const ProductForm *form = FORMS; form < FORMS + COUNT_OF(FORMS); form++) {
        fill_factors(rig, SPACE_L0A, form->left);
        fill_factors(rig, SPACE_L0B, form->right);
        fill_factors(rig, SPACE_L0C, form->group ? TYPE_FLOAT : TYPE_INT32);
        fill_factors(rig, SPACE_BIAS_TABLE, form->group ? TYPE_FLOAT : TYPE_INT32);
        for (uint64_t round = 0; round < 5; round++)
            check_product(rig, form, round == 4 ? 1 : 2 + pick(&rig->seed, 25), round % 4);
    }
    CHECK(!rig_try(rig, 0xfa400000, (Op){.xt = 16 | 16 << 12 | 16 << 24})); // sparse
}

typedef struct {
    uint64_t code;
    DataType from, to;
    enum { UNSCALED, ONE_SCALE, MANY_SCALES } scales;
} Conversion;

static uint64_t converted(const Rig *rig, const Conversion *conversion, uint64_t sum, uint64_t column,
                          bool rectifies) {
    sum = rectifies && sum >> 31 ? 0 : sum;
    long double value = plain_value(sum, conversion->from);
    if (!conversion->scales)
        return conversion->code ? plain_element(rig, value, conversion->to, ROUNDING_EVEN) : sum;
    uint64_t parameter = conversion->scales == ONE_SCALE
                             ? rig->settings.fixpipe_scale
                             : rig_get(rig, SPACE_FIXPIPE_BUFFER, 2048 + 64 * column, 64);
    if (conversion->from == TYPE_INT32 && parameter >> 36 & 1)
        value = fmaxl(fminl(floorl(ldexpl(value, -1 - (int)bits(parameter, 35, 32))), INT16_MAX), INT16_MIN);
    if (conversion->to != TYPE_HALF)
        return plain_quantised((float)value, parameter);
    return plain_element(rig, (float)((float)value * plain_value(parameter & 0xffffe000, TYPE_FLOAT)),
                         TYPE_HALF, ROUNDING_EVEN);
}

TEST(fixpipe_converts_and_lays_out_by_rows_or_by_groups) {
    static const Conversion CONVERSIONS[] = {{0, TYPE_FLOAT, TYPE_FLOAT},
                                             {1, TYPE_FLOAT, TYPE_HALF},
                                             {16, TYPE_FLOAT, TYPE_BF16},
                                             {8, TYPE_INT32, TYPE_INT8, MANY_SCALES},
                                             {9, TYPE_INT32, TYPE_INT8, ONE_SCALE},
                                             {10, TYPE_INT32, TYPE_HALF, MANY_SCALES},
                                             {11, TYPE_INT32, TYPE_HALF, ONE_SCALE},
                                             {23, TYPE_FLOAT, TYPE_INT8, MANY_SCALES},
                                             {24, TYPE_FLOAT, TYPE_INT8, ONE_SCALE}};
    Rig *rig = rig_new(arena);
    rig->settings.fixpipe_addresses = 2 << 8;
    for (uint64_t column = 0; column < 64; column++)
        rig_preset(rig, SPACE_FIXPIPE_BUFFER, 2048 + 64 * column, 64, rig_quantisation(rig));
    for (size_t round = 0; round < TRIALS * COUNT_OF(CONVERSIONS); round++) {
        const Conversion *conversion = &CONVERSIONS[round % COUNT_OF(CONVERSIONS)];
        unsigned width = type_bits(conversion->to);
        uint64_t by_rows = pick(&rig->seed, 2), rectifies = pick(&rig->seed, 2),
                 splits = !by_rows && width == 32 && pick(&rig->seed, 2);
        uint64_t group = width == 8 ? 32 : 16 >> splits, m = 1 + pick(&rig->seed, 20),
                 height = m + pick(&rig->seed, 4);
        uint64_t n = by_rows ? 1 + pick(&rig->seed, 50) : group * (1 + pick(&rig->seed, 2)),
                 matrices = 1 + by_rows * pick(&rig->seed, 2);
        uint64_t stride = (by_rows ? n : m * group * width / 256) + pick(&rig->seed, 4);
        Space to = by_rows || pick(&rig->seed, 2) ? SPACE_GM : SPACE_L1;
        rig->settings.fixpipe_scale = rig_quantisation(rig);
        rig_fill(rig, SPACE_L0C, conversion->from);
        for (uint64_t i = 0; i < matrices * m * n; i++) {
            uint64_t matrix = i / (m * n), row = i / n % m, column = i % n;
            uint64_t sum =
                rig_get(rig, SPACE_L0C,
                        32 * (matrix * 8 * 256 + (column / 16 * height + row) * 16 + column % 16), 32);
            uint64_t bit = by_rows ? (matrix * 2000 + row * stride + column) * width
                                   : column / group * stride * 256 + (row * group + column % group) * width;
            rig_put(rig, to, bit, width, converted(rig, conversion, sum, column, rectifies));
        }
        rig_check(rig, to == SPACE_GM ? 0xc2000000 : 0xc3000000,
                  (Op){base_of(to),
                       0,
                       n << 4 | m << 16 | stride << 32,
                       height | conversion->code << 34 | rectifies << 39 | splits << 42 | by_rows << 43,
                       {matrices | 8 << 16 | 2000ULL << 32}});
    }
    CHECK(!rig_try(rig, 0xc2000000, (Op){RIG_GLOBAL, .xt = 21ULL << 34})); // to 4 bits
    CHECK(!rig_try(rig, 0xc2000000, (Op){RIG_GLOBAL, .xt = 2ULL << 39}));  // a leaky activation
}
