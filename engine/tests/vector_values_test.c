// Each vector instruction against a plain reference, with random masks, counts and strides.
#include "isa/decode.h"
#include "tests/support/values.h"

#include <math.h>

enum { TRIALS = 10, TO = 0, LEFT = 1, RIGHT = 2, AREA_BYTES = RIG_BYTES / 4, ANY_BYTES = 3 * AREA_BYTES };
static const DataType BY_CODE[] = {TYPE_INT32, TYPE_HALF, TYPE_INT16, TYPE_FLOAT};
enum { S32 = 1, F16 = 2, S16 = 4, F32 = 8, FLOATS = F16 | F32, EVERY = 15 };

typedef struct {
    Rig *rig;
    uint64_t addresses[3], block_strides[3], repeat_strides[3];
    uint32_t per_repeat, stated, repeats; // that are made
    Op op;
} Trial;

// Blocks of the destination never overlap, while those of the sources may.
static Trial trial_of(Rig *rig, DataType type, unsigned widest_bits) {
    uint64_t *seed = &rig->seed;
    Trial trial = {rig, .per_repeat = 2048 / MAX(widest_bits, 16U), .stated = pick(seed, 5)};
    bool is_dense = pick(seed, 3) == 0;
    rig_fill(rig, SPACE_UB, type);
    rig->settings.control = pick(seed, 4) ? CONTROL_IEEE_HALVES : 0;
    for (size_t i = 0; i < 3; i++) {
        trial.addresses[i] = i * AREA_BYTES + 32ULL * pick(seed, 8);
        trial.block_strides[i] = is_dense ? 1 : pick(seed, 3) + (i == TO);
        trial.repeat_strides[i] = is_dense  ? 8
                                  : i == TO ? 8 * trial.block_strides[i] + pick(seed, 3)
                                            : pick(seed, 12);
    }
    trial.op = (Op){trial.addresses[TO], trial.addresses[LEFT], trial.addresses[RIGHT],
                    .captured = {UINT64_MAX, UINT64_MAX}};
    trial.repeats = trial.stated;
    unsigned masking = pick(seed, 5);
    for (size_t half = 0; half < 2 && masking < 2; half++)
        trial.op.captured[half] = masking ? hash_mix(*seed, half) & hash_mix(*seed, 7)
                                  : half  ? 0
                                          : (1ULL << pick(seed, 64)) - 1;
    if (masking > 2) {
        trial.op.modes = MODE_COUNT;
        trial.op.captured[0] = pick(seed, 4 * trial.per_repeat);
        trial.op.captured[1] = 0;
        trial.repeats = (uint32_t)divide_up(trial.op.captured[0], trial.per_repeat);
    }
    return trial;
}

static Op with_control(const Trial *trial, unsigned sources) {
    const uint64_t *block = trial->block_strides, *repeat = trial->repeat_strides;
    Op op = trial->op;
    op.xt |= (uint64_t)trial->stated << 56;
    op.xt |= sources == 2 ? block[TO] | block[LEFT] << 8 | block[RIGHT] << 16 | repeat[TO] << 24 |
                                repeat[LEFT] << 32 | repeat[RIGHT] << 40
                          : block[TO] | block[LEFT] << 16 | repeat[TO] << 32 | repeat[LEFT] << 40;
    return op;
}

// Lanes are numbered on through all repeats.
static bool is_enabled(const Trial *trial, uint32_t lane) {
    uint32_t bit = lane % trial->per_repeat;
    return trial->op.modes & MODE_COUNT ? lane < trial->op.captured[0]
                                        : trial->op.captured[bit / 64] >> bit % 64 & 1;
}

static uint64_t place_in(const Trial *trial, unsigned operand, uint32_t repeat, uint32_t lane,
                         unsigned width) {
    uint64_t blocks =
        repeat * trial->repeat_strides[operand] + lane * width / 256 * trial->block_strides[operand];
    return 8 * trial->addresses[operand] + 256 * blocks + lane * width % 256;
}

static uint64_t place_of(const Trial *trial, unsigned operand, uint32_t lane, unsigned width) {
    return place_in(trial, operand, lane / trial->per_repeat, lane % trial->per_repeat, width);
}

static uint64_t bits_in(const Trial *trial, unsigned operand, uint32_t lane, unsigned width) {
    return rig_get(trial->rig, SPACE_UB, place_of(trial, operand, lane, width), width);
}

static long double value_in(const Trial *trial, unsigned operand, uint32_t lane, DataType type) {
    return plain_value(bits_in(trial, operand, lane, type_bits(type)), type);
}

static void put_lane(const Trial *trial, uint32_t lane, unsigned width, uint64_t element) {
    if (is_enabled(trial, lane))
        rig_put(trial->rig, SPACE_UB, place_of(trial, TO, lane, width), width, element);
}

#define EACH_LANE(lane, trial)                                                                               \
    for (uint32_t lane = 0; (lane) < (trial).repeats * (trial).per_repeat; (lane)++)
#define EACH_TRIAL for (int round = 0; round < TRIALS; round++)

static long double rectified(long double value) {
    return value <= 0 ? 0 : value;
}

// The middle of the interval that the leading bits pick, inverted, to 9 bits.
static long double estimated(long double x, bool is_root, DataType type) {
    if (x == 0 && is_root)
        return type == TYPE_HALF ? 65504 : 0x1.fffffep127L;
    if (x == 0 || !isfinite(x))
        return is_root ? 1 / sqrtl(x) : 1 / x;
    int power = ilogbl(x), kept = is_root ? 7 : 8, odd = is_root && power % 2;
    long double m = ldexpl(truncl(ldexpl(fabsl(x), kept - power)) + 0.5L, odd - kept);
    long double rounded = roundl(512 / (is_root ? sqrtl(m) : m)) / 512;
    return is_root ? ldexpl(rounded, -(power - odd) / 2) : copysignl(ldexpl(rounded, -power), x);
}

static long double plain_result(const Rig *rig, char sign, long double a, long double b, long double old,
                                DataType type) {
    bool rounds = !type_is_integer(type);
    switch (sign) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '>':
    case '<': return plain_extreme(a, b, sign == '>');
    case 'A': return (rounds ? plain_rounded(rig, a * b, type) : a * b) + old;
    case 'M': return (rounds ? plain_rounded(rig, a * old, type) : a * old) + b;
    case 'L': return a < 0 ? a * b : a;
    case 'a': return fabsl(a);
    case 'e': return a < -200 ? 0 : a > 200 ? INFINITY : expl(a);
    case 'l': return logl(a);
    case 's': return sqrtl(a);
    case 'r':
    case 'q': return estimated(a, sign == 'q', type);
    default: return a;
    }
}

static uint64_t result_element(const Rig *rig, long double value, DataType type, bool rectifies) {
    if (type_is_integer(type) && type_bits(type) > 8) // it wraps, in 32 bits before it is rectified
        return (uint64_t)MAX(sign_extend((uint64_t)(int64_t)value, 32), rectifies ? 0 : INT64_MIN);
    return plain_element(rig, rectifies ? rectified(value) : value, type, ROUNDING_EVEN);
}

typedef struct {
    uint32_t word;
    char sign;
    uint8_t sources, types; // with one source, Xm is a scalar
    bool rectifies;
} Lanewise;

static void check_lanewise(Rig *rig, const Lanewise *form, uint32_t word, DataType from, DataType to) {
    Trial trial = trial_of(rig, from, MAX(type_bits(from), type_bits(to)));
    if (from == to && pick(&rig->seed, 4) == 0) { // in place
        trial.op.xn = trial.addresses[LEFT] = trial.addresses[TO];
        trial.block_strides[LEFT] = trial.block_strides[TO];
        trial.repeat_strides[LEFT] = trial.repeat_strides[TO];
    }
    if (form->sources == 1)
        trial.op.xm = rig_awkward(rig, from) | 0xabcdULL << 32;
    EACH_LANE(lane, trial) {
        long double b =
            form->sources == 1 ? plain_value(trial.op.xm, from) : value_in(&trial, RIGHT, lane, from);
        long double result = plain_result(rig, form->sign, value_in(&trial, LEFT, lane, from), b,
                                          value_in(&trial, TO, lane, to), to);
        if (type_bits(to) < type_bits(from) && !type_is_integer(from))
            result = plain_rounded(rig, form->rectifies ? rectified(result) : result, from);
        put_lane(&trial, lane, type_bits(to), result_element(rig, result, to, form->rectifies));
    }
    rig_check(rig, word, with_control(&trial, form->sources));
}

TEST(arithmetic_of_every_type_follows_its_formula) {
    static const Lanewise FORMS[] = {
        {0x85000000, '+', 2, EVERY},        {0x85000001, '-', 2, EVERY},
        {0x87000000, '>', 2, EVERY},        {0x87000001, '<', 2, EVERY},
        {0x89000000, '*', 2, EVERY},        {0x8b000000, '/', 2, FLOATS},
        {0x94000000, '+', 2, EVERY, true},  {0x94000001, '-', 2, EVERY, true},
        {0x89000001, 'A', 2, FLOATS | S32}, {0x93000000, 'M', 2, FLOATS},
        {0x93000001, 'M', 2, FLOATS, true}, {0x97000000, '+', 1, EVERY},
        {0x97000001, '*', 1, EVERY},        {0x96000000, '>', 1, EVERY},
        {0x96000001, '<', 1, EVERY},        {0x92000000, 'L', 1, FLOATS},
        {0x95000000, 'A', 1, FLOATS},       {0x83000080, 'e', 1, FLOATS},
        {0x83000100, 'q', 1, FLOATS},       {0x83000180, '=', 1, EVERY, true},
        {0x83000200, 'r', 1, FLOATS},       {0x83000280, 'l', 1, FLOATS},
        {0x83000300, 'a', 1, EVERY},        {0x83000c80, 's', 1, FLOATS},
    };
    Rig *rig = rig_new(arena);
    for (const Lanewise *form = FORMS; form < FORMS + COUNT_OF(FORMS); form++)
        for (uint32_t code = 0; code < 4; code++)
            EACH_TRIAL
    if (form->types >> code & 1)
        check_lanewise(rig, form, form->word | code << 22, BY_CODE[code], BY_CODE[code]);
}

TEST(mixed_and_converting_arithmetic_changes_the_type) {
    static const struct {
        Lanewise form;
        DataType from, to;
    } FORMS[] = {
        {{0x89800001, 'A', 2}, TYPE_HALF, TYPE_FLOAT},
        {{0x95800000, 'A', 1}, TYPE_HALF, TYPE_FLOAT},
        {{0x8a000000, '+', 2, 0, true}, TYPE_INT16, TYPE_INT8},
        {{0x8a400000, '+', 2, 0, true}, TYPE_HALF, TYPE_INT8},
        {{0x8a800000, '+', 2, 0, true}, TYPE_FLOAT, TYPE_HALF},
        {{0x8a000002, '-', 2, 0, true}, TYPE_INT16, TYPE_INT8},
        {{0x8a400002, '-', 2, 0, true}, TYPE_HALF, TYPE_INT8},
        {{0x8a800002, '-', 2, 0, true}, TYPE_FLOAT, TYPE_HALF},
        {{0x9e400001, '*', 2}, TYPE_HALF, TYPE_INT8},
        {{0x9e800001, '*', 2}, TYPE_HALF, TYPE_UINT8},
    };
    Rig *rig = rig_new(arena);
    for (size_t i = 0; i < COUNT_OF(FORMS); i++)
        EACH_TRIAL
    check_lanewise(rig, &FORMS[i].form, FORMS[i].form.word, FORMS[i].from, FORMS[i].to);
}

// Rounding through f32 to nearest would spoil a few.
TEST(the_exponential_and_logarithm_of_every_half_are_correctly_rounded) {
    enum { COUNT = 4096 };
    Rig *rig = rig_new(arena);
    const Op op = {0, 2 * COUNT, .xt = 0x080800010001, .captured = {COUNT}, .modes = MODE_COUNT};
    for (uint64_t first = 0; first < 2 << 16; first += COUNT) {
        for (uint64_t i = 0; i < COUNT; i++) {
            long double exact = plain_result(rig, first >> 16 ? 'l' : 'e', plain_value(first + i, TYPE_HALF),
                                             0, 0, TYPE_HALF);
            rig_preset(rig, SPACE_UB, 16 * (COUNT + i), 16, first + i);
            rig_put(rig, SPACE_UB, 16 * i, 16, plain_element(rig, exact, TYPE_HALF, ROUNDING_EVEN));
        }
        rig_check(rig, first >> 16 ? 0x83400280 : 0x83400080, op);
    }
}

TEST(the_estimates_give_the_figures_of_the_manual) {
    Rig *rig = rig_new(arena);
    Op op = {0, 256, .xt = 1ULL << 56 | 0x10001, .captured = {1}};
    rig_preset(rig, SPACE_UB, 8 * 256, 32, bits_of_float(1));
    rig_put(rig, SPACE_UB, 0, 32, bits_of_float(0.998046875F));
    rig_check(rig, 0x83c00200, op);
    rig_check(rig, 0x83c00100, op);
}

TEST(sums_gather_in_a_destination_that_stays_put) {
    Rig *rig = rig_new(arena);
    EACH_TRIAL {
        Trial trial = trial_of(rig, TYPE_INT32, 32);
        trial.op.xm = trial.addresses[RIGHT] = trial.addresses[TO];
        trial.block_strides[RIGHT] = trial.block_strides[TO];
        trial.repeat_strides[RIGHT] = trial.repeat_strides[TO] = 0;
        EACH_LANE(lane, trial)
        put_lane(&trial, lane, 32,
                 bits_in(&trial, LEFT, lane, 32) +
                     rig_get_expected(rig, SPACE_UB, place_of(&trial, TO, lane, 32), 32));
        rig_check(rig, 0x85000000, with_control(&trial, 2));
    }
}

TEST(logic_and_shifts_work_on_bits) {
    static const struct {
        uint32_t word;
        char sign;
        DataType type;
    } FORMS[] = {
        {0x9a400000, '|', TYPE_UINT16}, {0x9a400001, '&', TYPE_UINT16}, {0x82400800, '~', TYPE_UINT16},
        {0x9c800003, '<', TYPE_UINT16}, {0x9cc00003, '<', TYPE_UINT32}, {0x9b000000, '>', TYPE_UINT16},
        {0x9b400000, '>', TYPE_INT16},  {0x9b800000, '>', TYPE_UINT32}, {0x9bc00000, '>', TYPE_INT32},
        {0x9b400001, 'r', TYPE_INT16},  {0x9bc00001, 'r', TYPE_INT32}};
    Rig *rig = rig_new(arena);
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        EACH_TRIAL {
            char sign = FORMS[i].sign;
            unsigned width = type_bits(FORMS[i].type), sources = sign == '|' || sign == '&' ? 2 : 1;
            Trial trial = trial_of(rig, FORMS[i].type, width);
            int distance = (int)pick(&rig->seed, width + 3);
            trial.op.xm = sources == 1 ? (uint64_t)distance : trial.op.xm;
            EACH_LANE(lane, trial) {
                uint64_t a = bits_in(&trial, LEFT, lane, width), b = bits_in(&trial, RIGHT, lane, width);
                long double shifted =
                    floorl(ldexpl(plain_value(a, FORMS[i].type), -distance) + (sign == 'r' ? 0.5L : 0));
                put_lane(&trial, lane, width,
                         sign == '|'   ? a | b
                         : sign == '&' ? a & b
                         : sign == '~' ? ~a
                         : sign == '<' ? a << distance
                                       : (uint64_t)(int64_t)shifted);
            }
            rig_check(rig, FORMS[i].word, with_control(&trial, sources));
        }
    }
}

static void check_conversion(Rig *rig, uint32_t word, DataType from, DataType to, Rounding rounding) {
    Trial trial = trial_of(rig, from, MAX(type_bits(from), type_bits(to)));
    EACH_LANE(lane, trial) {
        long double value = value_in(&trial, LEFT, lane, from);
        bool is_whole = from == to && isfinite(value);
        put_lane(&trial, lane, type_bits(to),
                 plain_element(rig, is_whole ? copysignl(plain_whole(value, rounding), value) : value, to,
                               rounding));
    }
    rig_check(rig, word, with_control(&trial, 1));
}

TEST(every_conversion_rounds_once_in_its_own_way) {
    static const DataType TYPES[] = {TYPE_FLOAT, TYPE_HALF, TYPE_BF16,  TYPE_INT64, TYPE_INT32,
                                     TYPE_INT16, TYPE_INT8, TYPE_UINT8, TYPE_INT4};
    Rig *rig = rig_new(arena);
    for (uint32_t from = 0; from < 8; from++)
        for (uint32_t to = 0; to < COUNT_OF(TYPES); to++)
            for (Rounding rounding = 0; rounding <= ROUNDING_ODD; rounding++)
                for (int round = 0; round < (from == 0 && to < 3 ? TRIALS : 1); round++)
                    check_conversion(rig, 0x8c000000 | from << 22 | to << 3 | rounding, TYPES[from],
                                     TYPES[to], rounding);
    EACH_TRIAL
    check_conversion(rig, 0x8dc00057, TYPE_INT4, TYPE_HALF, ROUNDING_EVEN);
}

TEST(dequantising_takes_its_scales_from_a_register_or_a_list) {
    Rig *rig = rig_new(arena);
    for (int round = 0; round < 2 * TRIALS; round++) {
        bool adds = round % 2;
        Trial trial = trial_of(rig, TYPE_INT32, 32);
        rig->settings.vector_scale = 0x1234U | pick(&rig->seed, 2) << 15;
        EACH_LANE(lane, trial) {
            uint64_t sum = bits_in(&trial, LEFT, lane, 32) + adds * bits_in(&trial, RIGHT, lane, 32);
            long double scaled = (float)((float)plain_value(sum, TYPE_INT32) *
                                         plain_value(rig->settings.vector_scale, TYPE_HALF));
            put_lane(&trial, lane, 16, result_element(rig, scaled, TYPE_HALF, adds));
        }
        rig_check(rig, adds ? 0x9ec00003 : 0x8dc0007f, with_control(&trial, 1 + adds));
    }
    for (uint32_t kind = 11; kind <= 14; kind++) {
        EACH_TRIAL {
            Trial trial = trial_of(rig, TYPE_INT16, 16);
            uint64_t parameters[16];
            for (uint64_t i = 0; i < 16; i++)
                rig_preset(rig, SPACE_UB, 8ULL * ANY_BYTES + 64 * i, 64,
                           parameters[i] = rig_quantisation(rig));
            rig->settings.vector_scale = kind < 13 ? ANY_BYTES / 32 : parameters[0];
            EACH_LANE(lane, trial)
            if (is_enabled(&trial, lane))
                rig_put(rig, SPACE_UB,
                        place_of(&trial, TO, lane - lane % 16, 16) + (kind % 2 ? 0 : 128) + lane % 16 * 8ULL,
                        8,
                        plain_quantised(value_in(&trial, LEFT, lane, TYPE_INT16),
                                        parameters[kind < 13 ? lane % 16 : 0]));
            rig_check(rig, 0x8dc00007 | kind << 3, with_control(&trial, 1));
        }
    }
}

static bool holds(uint32_t condition, long double a, long double b) {
    const bool by_condition[] = {a == b, a != b, a<b, a> b, a >= b, a <= b};
    return by_condition[condition];
}

static void check_comparison(Rig *rig, uint32_t word, DataType type, uint32_t condition, unsigned sources) {
    Trial trial = trial_of(rig, type, type_bits(type));
    trial.repeats = trial.stated; // and the mask is ignored
    trial.op.xm = sources == 1 ? bits_in(&trial, LEFT, 3, type_bits(type)) : trial.op.xm;
    EACH_LANE(lane, trial)
    rig_put(rig, SPACE_UB, 8 * trial.addresses[TO] + lane, 1,
            holds(condition, value_in(&trial, LEFT, lane, type),
                  sources == 1 ? plain_value(trial.op.xm, type) : value_in(&trial, RIGHT, lane, type)));
    rig_check(rig, word, with_control(&trial, sources));
}

static void check_compare_mask(Rig *rig, uint32_t is_wide, uint32_t condition) {
    DataType type = is_wide ? TYPE_FLOAT : TYPE_HALF;
    Trial trial = trial_of(rig, type, type_bits(type));
    rig_check(rig, 0x99400000 | is_wide << 23 | condition << 17, with_control(&trial, 2));
    for (uint32_t lane = 0; lane < 128; lane++)
        rig_put(
            rig, SPACE_UB, 8 * trial.addresses[TO] + lane, 1,
            lane < trial.per_repeat && is_enabled(&trial, lane) &&
                holds(condition, value_in(&trial, LEFT, lane, type), value_in(&trial, RIGHT, lane, type)));
    rig_check(rig, 0x9e000002, trial.op);
}

TEST(comparisons_give_a_bit_for_each_lane) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 6 * 2 * 4; round++) {
        uint32_t condition = round % 6, is_wide = round / 6 % 2;
        DataType type = is_wide ? TYPE_FLOAT : TYPE_HALF;
        check_comparison(rig, 0x9a000002 | condition << 22 | is_wide, type, condition, 1);
        check_comparison(rig, 0x98000001 | condition << 22 | is_wide << 1, type, condition, 2);
        check_comparison(rig, 0x98000000 | is_wide << 1, is_wide ? TYPE_INT32 : TYPE_HALF, CONDITION_EQ, 2);
        check_comparison(rig, 0x99000002, TYPE_INT32, CONDITION_EQ, 1);
        check_compare_mask(rig, is_wide, condition);
    }
}

TEST(selection_finds_its_bits_in_three_places) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 6 * TRIALS; round++) {
        uint32_t mode = round % 3, is_wide = round / 3 % 2, width = 16U << is_wide;
        const uint64_t mask = 8ULL * ANY_BYTES, elsewhere = ANY_BYTES + 64;
        Trial trial = trial_of(rig, TYPE_UINT32, width);
        if (mode == 2)
            rig_preset(rig, SPACE_UB, mask, 32, elsewhere);
        rig_check(rig, 0x9e000003, (Op){ANY_BYTES});
        EACH_LANE(lane, trial) {
            uint64_t bit =
                mode == 0 ? mask + lane % trial.per_repeat : 8 * (mode == 1 ? trial.op.xm : elsewhere) + lane;
            uint64_t other =
                mode == 1 ? rig_get(rig, SPACE_UB, mask, width) : bits_in(&trial, RIGHT, lane, width);
            put_lane(&trial, lane, width,
                     rig_get(rig, SPACE_UB, bit, 1) ? bits_in(&trial, LEFT, lane, width) : other);
        }
        trial.op.xt = (uint64_t)mode << 48;
        rig_check(rig, 0x9d400000 | is_wide << 23, with_control(&trial, 2));
    }
}

TEST(compression_packs_what_its_pattern_keeps) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 16 * 4; round++) {
        uint32_t pattern = round % 8, is_wide = round / 8 % 2, width = 16U << is_wide, kept = 0;
        Trial trial = trial_of(rig, TYPE_UINT32, width);
        uint64_t count = trial.op.modes & MODE_COUNT ? trial.op.captured[0] : trial.per_repeat;
        for (uint32_t repeat = 0; repeat < trial.stated; repeat++) {
            for (uint32_t lane = 0; lane < count; lane++) {
                bool is_kept = pattern == 0
                                   ? rig_get(rig, SPACE_UB, place_in(&trial, RIGHT, repeat, 0, 1) + lane, 1)
                               : pattern < 3 ? lane % 2 == pattern - 1
                                             : pattern == 7 || lane % 4 == pattern - 3;
                if (is_kept)
                    rig_put(rig, SPACE_UB, 8 * trial.addresses[TO] + (uint64_t)width * kept++, width,
                            rig_get(rig, SPACE_UB, place_in(&trial, LEFT, repeat, lane, width), width));
            }
        }
        trial.op.xt = trial.stated | trial.block_strides[LEFT] << 8 | pattern << 16 |
                      trial.repeat_strides[LEFT] << 24 | trial.repeat_strides[RIGHT] << 40;
        rig_check(rig, 0x9c000002 | is_wide << 22, trial.op);
        CHECK_EQUAL(rig->done.result, kept);
    }
}

// A balanced tree of neighbours. `best` gets the lane of the first extreme, or NONE if no lane is enabled.
static long double reduced(const Trial *trial, char sign, DataType type, uint32_t first, uint32_t count,
                           uint32_t *best) {
    long double lanes[128] = {0};
    *best = NONE;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_enabled(trial, first + i))
            continue;
        lanes[i] = value_in(trial, LEFT, first + i, type);
        long double old = lanes[*best == NONE ? i : *best],
                    extreme = plain_extreme(old, lanes[i], sign == '>');
        if (*best == NONE || (!isnan(old) && (extreme != old || signbit(extreme) != signbit(old))))
            *best = i;
    }
    for (uint32_t step = 1; sign == '+' && step < count; step *= 2)
        for (uint32_t i = 0; i < count; i += 2 * step)
            lanes[i] = plain_rounded(trial->rig, lanes[i] + lanes[i + step], type);
    return lanes[sign == '+' || *best == NONE ? 0 : *best];
}

// `group` is in bits, or 0 for a pair.
static void check_reduction(Rig *rig, uint32_t word, char sign, uint32_t group_bits, DataType type) {
    unsigned width = type_bits(type), order = word & 3;
    Trial trial = trial_of(rig, type, width);
    uint32_t group = group_bits ? group_bits / width : 2, results = trial.per_repeat / group;
    bool has_index = sign != '+' && results == 1, sums_up = sign == '+' && order;
    unsigned result_bits = !has_index || order == 2 ? width : order == 3 ? 32 : 2 * width;
    uint64_t stride = 1 + pick(&rig->seed, 3);
    long double total = 0;
    rig->settings.control |= sign == '+' ? 0 : CONTROL_IEEE_HALVES;
    for (uint32_t i = 0, best; i < trial.repeats * results; i++) {
        long double result = reduced(&trial, sign, type, i * group, group, &best);
        uint64_t value = plain_element(rig, result, type, ROUNDING_EVEN), index = best;
        const uint64_t by_order[] = {value | index << width, index | value << width, value, index};
        total = plain_rounded(rig, total + result, type);
        if (best != NONE && !sums_up)
            rig_put(rig, SPACE_UB,
                    8 * trial.addresses[TO] + (i / results * stride * results + i % results) * result_bits,
                    result_bits, has_index ? by_order[order] : value);
    }
    trial.op.xt = (uint64_t)trial.stated << 56 | stride | trial.block_strides[LEFT] << 16 |
                  trial.repeat_strides[LEFT] << 32;
    rig_check(rig, word | (type == TYPE_HALF ? 1 : 3) << 22, trial.op);
    if (sums_up)
        CHECK_EQUAL(rig->done.result, plain_element(rig, total, type, ROUNDING_EVEN));
}

TEST(reductions_take_repeats_blocks_and_pairs) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 4 * TRIALS; round++) {
        DataType type = round % 2 ? TYPE_HALF : TYPE_FLOAT;
        check_reduction(rig, 0x83000380 | (round & 2), '+', 2048, type);
        check_reduction(rig, 0x83000400 | round / 2 % 4, '>', 2048, type);
        check_reduction(rig, 0x83000480 | round / 2 % 4, '<', 2048, type);
        check_reduction(rig, 0x83000500, '>', 256, type);
        check_reduction(rig, 0x83000580, '<', 256, type);
        check_reduction(rig, 0x83000600, '+', 256, type);
        check_reduction(rig, 0x83000780, '+', 0, type);
    }
}

TEST(fills_and_copies_follow_the_mask) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 2 * TRIALS; round++) {
        uint32_t is_wide = round % 2, width = 16U << is_wide;
        Trial trial = trial_of(rig, TYPE_UINT32, width);
        trial.op.xn = hash_mix(rig->seed, 3);
        EACH_LANE(lane, trial)
        put_lane(&trial, lane, width, trial.op.xn);
        rig_check(rig, 0x82000000 | is_wide << 23, with_control(&trial, 1));

        trial = trial_of(rig, TYPE_UINT32, width);
        bool is_counted = trial.op.modes & MODE_COUNT; // then each repeat takes that many
        for (uint32_t repeat = 0; repeat < trial.stated; repeat++)
            for (uint32_t lane = 0; lane < (is_counted ? 4 : 1) * trial.per_repeat; lane++)
                if (is_enabled(&trial, lane))
                    rig_put(rig, SPACE_UB, place_in(&trial, TO, repeat, lane, width), width,
                            rig_get(rig, SPACE_UB, place_in(&trial, LEFT, repeat, lane, width), width));
        rig_check(rig, 0x82000700 | is_wide << 23, with_control(&trial, 1));
    }
}

static Op gathering(const Trial *trial) {
    Op op = trial->op;
    op.xt = (uint64_t)trial->stated << 56 | trial->block_strides[TO] << 40 | trial->repeat_strides[TO] << 32 |
            trial->addresses[RIGHT];
    return op;
}

TEST(broadcasts_and_gathers_follow_their_lists) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 2 * TRIALS; round++) {
        uint32_t is_wide = round % 2, width = 16U << is_wide;
        Trial trial = trial_of(rig, TYPE_UINT32, width);
        for (uint32_t lane = 0; lane < trial.stated * trial.per_repeat; lane++)
            rig_put(rig, SPACE_UB, place_of(&trial, TO, lane, width), width,
                    rig_get(rig, SPACE_UB, 8 * trial.op.xn + (uint64_t)(lane * width / 256) * width, width));
        rig_check(rig, 0x80000004 | is_wide << 3, with_control(&trial, 1));

        trial = trial_of(rig, TYPE_UINT32, width);
        trial.block_strides[TO] = 1;
        EACH_LANE(lane, trial) {
            uint64_t offset = pick(&rig->seed, 1000) * width / 8;
            rig_preset(rig, SPACE_UB, 8 * trial.op.xn + 32ULL * lane, 32,
                       is_enabled(&trial, lane) ? offset : UINT32_MAX / 2);
            put_lane(&trial, lane, width,
                     rig_get(rig, SPACE_UB, 8 * (trial.addresses[RIGHT] + offset), width));
        }
        rig_check(rig, 0x80000042 | is_wide << 3, gathering(&trial));
        CHECK_EQUAL(rig->done.arithmetic.doubts, 0);

        trial = trial_of(rig, TYPE_UINT32, 32);
        for (uint32_t block = 0; block < 8 * trial.stated; block++) {
            uint64_t offset = 32ULL * pick(&rig->seed, 100);
            rig_preset(rig, SPACE_UB, 8 * trial.op.xn + 32ULL * block, 32, offset);
            for (uint32_t i = 0; i < 8; i++)
                rig_put(rig, SPACE_UB, place_of(&trial, TO, 8 * block + i, 32), 32,
                        rig_get(rig, SPACE_UB, 8 * (trial.addresses[RIGHT] + offset) + 32ULL * i, 32));
        }
        rig_check(rig, 0x80000003, gathering(&trial));
    }
}

TEST(transposes_swap_blocks_and_elements) {
    Rig *rig = rig_new(arena);
    rig_fill(rig, SPACE_UB, TYPE_UINT32);
    for (uint64_t i = 0; i < 256; i++)
        rig_put(rig, SPACE_UB, 16 * i, 16, rig_get(rig, SPACE_UB, 16 * (i % 16 * 16 + i / 16), 16));
    rig_check(rig, 0x82400c00, (Op){0});
    for (uint32_t round = 0; round < 3 * TRIALS; round++) {
        uint32_t code = round % 3, width = 8U << code, upper = code ? 0 : round / 3 % 2;
        uint64_t repeats = pick(&rig->seed, 4), strides[] = {pick(&rig->seed, 4), 1 + pick(&rig->seed, 2)};
        uint32_t *from = rig->extra.words, *to = from + 16;
        rig_fill(rig, SPACE_UB, TYPE_UINT32);
        for (uint32_t i = 0; i < 16; i++) {
            from[i] = 32 * pick(&rig->seed, 100);
            to[i] = 2 * AREA_BYTES + 256 * (i * 7 % 16);
        }
        for (uint64_t repeat = 0; repeat < repeats; repeat++) {
            uint64_t step = 256 * (repeats == 1 ? 1 : repeat);
            for (uint64_t i = 0; i < 16; i++)
                for (uint64_t j = 0; j < (code == 2 ? 8 : 16); j++)
                    rig_put(rig, SPACE_UB,
                            step * strides[1] + (code == 2 ? 8ULL * to[2 * j + i / 8] + i % 8 * 32
                                                           : 8ULL * to[j] + i * width),
                            width,
                            rig_get(rig, SPACE_UB,
                                    step * strides[0] + 8ULL * from[i] + 128ULL * upper + j * width, width));
        }
        rig_check(rig, 0x82000680 | code << 22 | upper << 1,
                  (Op){.xt = repeats << 56 | strides[0] << 16 | strides[1]});
    }
}

static long double score_of(uint64_t record, DataType type) {
    uint64_t size = bits(record, type_bits(type) - 2, 0);
    long double value =
        isfinite(plain_value(size, type)) ? plain_value(size, type) : 1e40L * (long double)size;
    return record >> (type_bits(type) - 1) & 1 ? -value : value;
}

static void sort_plainly(uint64_t *records, size_t count, DataType type) {
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && score_of(records[j], type) > score_of(records[j - 1], type); j--) {
            uint64_t moved = records[j];
            records[j] = records[j - 1];
            records[j - 1] = moved;
        }
    }
}

TEST(sorting_is_descending_and_stable) {
    Rig *rig = rig_new(arena);
    EACH_TRIAL {
        DataType type = round % 2 ? TYPE_HALF : TYPE_FLOAT;
        unsigned width = type_bits(type);
        Trial trial = trial_of(rig, type, width);
        for (uint64_t first = 0; first < 32ULL * trial.stated; first += 32) {
            uint64_t records[32];
            for (uint64_t i = 0; i < 32; i++)
                records[i] = rig_get(rig, SPACE_UB, 8 * trial.op.xn + (first + i) * width, width) |
                             rig_get(rig, SPACE_UB, 8 * trial.op.xm + (first + i) * 32, 32) << 32;
            sort_plainly(records, 32, type);
            for (uint64_t i = 0; i < 32; i++)
                rig_put(rig, SPACE_UB, 8 * trial.op.xd + (first + i) * 64, 64, records[i]);
        }
        rig_check(rig, type == TYPE_HALF ? 0x85400002 : 0x85c00002, with_control(&trial, 2));
    }
}

// A record's index names its list. Returns how many were taken from each.
static uint64_t merge_plainly(Rig *rig, DataType type, const uint64_t *lengths, uint64_t from, uint64_t to,
                              bool stops) {
    uint64_t records[80], count = 0, taken = 0;
    for (uint64_t list = 0; list < 4; count += lengths[list++]) {
        for (uint64_t i = 0; i < lengths[list]; i++)
            records[count + i] = rig_awkward(rig, type) | (list << 8 | i) << 32;
        sort_plainly(records + count, (size_t)lengths[list], type);
    }
    for (uint64_t i = 0; i < count; i++)
        rig_preset(rig, SPACE_UB, 64 * (from + i), 64, records[i]);
    sort_plainly(records, (size_t)count, type);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t list = records[i] >> 40;
        rig_put(rig, SPACE_UB, 64 * (to + i), 64, records[i]);
        taken += 1ULL << 16 * list;
        if (stops && (taken >> 16 * list & 0xffff) == lengths[list])
            break;
    }
    return taken;
}

TEST(merging_prefers_the_earlier_list_and_may_stop_early) {
    Rig *rig = rig_new(arena);
    for (uint32_t round = 0; round < 4 * TRIALS; round++) {
        DataType type = round % 2 ? TYPE_HALF : TYPE_FLOAT;
        uint64_t stops = round / 2 % 2, lists = 2 + pick(&rig->seed, 3),
                 repeats = stops ? 1 : 1 + pick(&rig->seed, 3);
        uint64_t lengths[4] = {0}, total = 0, taken = 0, first = AREA_BYTES / 8;
        Op op = {.xt = repeats | ((1ULL << lists) - 1) << 8 | stops << 12};
        for (uint64_t list = 0; list < 4; total += lengths[list++]) {
            uint64_t stated = 1 + pick(&rig->seed, 20);
            lengths[list] = list < lists ? stated : 0;
            op.xn |= (first + total) << 16 * list;
            op.xm |= stated << 16 * list;
        }
        for (uint64_t repeat = 0; repeat < repeats; repeat++)
            taken = merge_plainly(rig, type, lengths, first + repeat * total, repeat * total, stops);
        rig_check(rig, type == TYPE_HALF ? 0x85400003 : 0x85c00003, op);
        CHECK_EQUAL(rig->done.result, taken);
    }
}

TEST(a_form_that_is_not_known_is_refused_and_writes_nothing) {
    // VCI, VDIV.s32, VEXP.s16, VCADD.s32, VBS32.s32, VCONV in mode 6 and to type 9, and VADDRELUCONV by lane.
    static const uint32_t WORDS[] = {0x82000001, 0x8b000000, 0x83800080, 0x83000380,
                                     0x85000002, 0x8c00000e, 0x8c000048, 0x8ac00000};
    Rig *rig = rig_new(arena);
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        Trial trial = trial_of(rig, TYPE_FLOAT, 32);
        CHECK_EQUAL(instruction_decode(FAMILY_A2, WORDS[i]).operation, OP_VECTOR);
        CHECK(!rig_try(rig, WORDS[i], with_control(&trial, 2)));
        CHECK(memcmp(rig->memories.spaces[SPACE_UB], rig->before[SPACE_UB], RIG_BYTES) == 0);
    }
}

TEST(doubts_come_only_from_enabled_lanes) {
    Rig *rig = rig_new(arena);
    Op op = {0, 256, 256, 1ULL << 56 | 0x080808010101, {1}};
    rig_preset(rig, SPACE_UB, 8 * 256 + 16, 16, 0x7bff);
    CHECK(rig_try(rig, 0x85400000, op) && rig->done.arithmetic.doubts == 0);
    op.captured[0] = 3;
    CHECK(rig_try(rig, 0x85400000, op) && rig->done.arithmetic.doubts == 1U << DOUBT_HALF_OVERFLOW);
    CHECK(rig_try(rig, 0x85800000, op) && rig->done.arithmetic.doubts == 1U << DOUBT_INTEGER_WRAP);
    op = (Op){RIG_BYTES - 32, 512, 512, op.xt, {0xffff}};
    CHECK(rig_try(rig, 0x85400000, op) && rig->done.arithmetic.doubts == 0);
    op.captured[0] = 0x1ffff;
    CHECK(rig_try(rig, 0x85400000, op) && rig->done.arithmetic.doubts == 1U << DOUBT_OUTSIDE);
}

TEST(any_word_with_any_registers_stays_inside_the_memories) {
    Rig *rig = rig_new(arena);
    uint32_t computed = 0;
    for (uint32_t round = 0; round < 6000; round++) {
        static const uint32_t TOPS[] = {0x60, 0x65, 0x67, 0x6b, 0x6d, 0x70, 0x71,
                                        0x72, 0xc0, 0xc2, 0xc3, 0xf0, 0xf1};
        uint32_t top = round % 2 ? 0x80 + pick(&rig->seed, 32) : TOPS[pick(&rig->seed, COUNT_OF(TOPS))];
        uint32_t word = top << 24 | pick(&rig->seed, 1 << 24);
        uint64_t registers[6];
        for (size_t i = 0; i < COUNT_OF(registers); i++) {
            registers[i] = pick(&rig->seed, 8) ? UINT64_MAX : RIG_BYTES - 1;
            for (uint32_t thinning = 1 + pick(&rig->seed, 4); thinning; thinning--)
                registers[i] &= hash_mix(rig->seed, thinning);
        }
        Op op = {
            registers[0],          registers[1], registers[2], registers[3], {registers[4], registers[5]},
            .modes = round / 2 % 2};
        Instruction instruction = instruction_decode(FAMILY_A2, word);
        Run run = {&(Program){.family = FAMILY_A2, .code = &instruction, .code_words = 1},
                   .extras = {&rig->extra, 1}};
        DecodedOp decoded;
        op_decode(&run, &op, &decoded);
        computed += compute_effort(&decoded) < 300 && rig_try(rig, word, op);
    }
    CHECK(computed > 1000);
}
