#include "tests/support/values.h"

#include "isa/decode.h"

#include <math.h>

Rig *rig_new(Arena *arena) {
    Rig *rig = NEW(arena, Rig);
    rig->global = (GlobalBytes){arena, RIG_GLOBAL};
    rig->memories = (Memories){arena, &rig->global};
    rig->bench = workbench_new(arena);
    rig->settings.control = CONTROL_IEEE_HALVES;
    for (Space space = SPACE_GM; space < SPACE_COUNT; space++) {
        rig->memories.spaces[space] = NEW_ARRAY(arena, uint8_t, RIG_BYTES);
        rig->memories.capacities[space] = space == SPACE_GM ? 0 : RIG_BYTES;
    }
    LIST_ADD(arena, rig->global.buffers,
             (GlobalBuffer){.size = RIG_BYTES, .bytes = rig->memories.spaces[SPACE_GM]});
    return rig;
}

static int fraction_bits(DataType type) {
    return type == TYPE_HALF ? 10 : type == TYPE_BF16 ? 7 : 23;
}

static int bias_of(DataType type) {
    return type == TYPE_HALF ? 15 : 127;
}

uint64_t rig_awkward(Rig *rig, DataType type) {
    unsigned width = type_bits(type), choice = pick(&rig->seed, 32);
    uint64_t random = hash_mix(rig->seed, 2), sign = random & (uint64_t)1 << (width - 1);
    if (type_is_integer(type)) {
        uint64_t tie = (random | 1) >> (38 + choice % 24) << choice % 8;
        return bits(choice < 12   ? random % 7 - 3
                    : choice < 22 ? random
                    : choice < 30 ? tie
                                  : sign - choice % 2,
                    width - 1, 0);
    }
    int fraction = fraction_bits(type);
    uint64_t infinity = (2ULL * (uint64_t)bias_of(type) + 1) << fraction,
             low = bits(random, (unsigned)fraction - 1, 0);
    uint64_t moderate = (uint64_t)(bias_of(type) - 14 + (int)pick(&rig->seed, 30)) << fraction | low;
    const uint64_t special[] = {0, 0, low, low >> (fraction - 2), infinity - 1, infinity, infinity | low | 1};
    uint64_t cut = UINT64_MAX << pick(&rig->seed, (uint32_t)fraction + 1);
    if (choice < COUNT_OF(special) && pick(&rig->seed, 4) == 0)
        return sign | special[choice];
    return sign | (choice < 10   ? bits(random, width - 2, 0) % infinity
                   : choice < 14 ? (uint64_t)(bias_of(type) + (int)choice % 2) << fraction
                   : choice < 24 ? moderate & cut
                                 : moderate);
}

// The second half repeats the first, to save time.
void rig_fill(Rig *rig, Space space, DataType type) {
    enum { PERIOD = 4104 };
    uint8_t *bytes = rig->memories.spaces[space];
    type = type_bytes(type) ? type : TYPE_UINT8;
    for (size_t at = 0; at < PERIOD; at += type_bytes(type))
        store_little_endian(bytes + at, rig_awkward(rig, type), type_bytes(type));
    for (size_t at = PERIOD; at < RIG_BYTES; at += PERIOD)
        memcpy(bytes + at, bytes, MIN((size_t)PERIOD, RIG_BYTES - at));
    memcpy(rig->before[space], bytes, RIG_BYTES);
    memcpy(rig->expected[space], bytes, RIG_BYTES);
}

static uint64_t get_bits(const uint8_t *bytes, uint64_t bit, unsigned width) {
    CHECK(bit + width <= 8ULL * RIG_BYTES);
    return bits(load_little_endian(bytes + bit / 8, MAX(width / 8, 1U)) >> bit % 8, width - 1, 0);
}

static void put_bits(uint8_t *bytes, uint64_t bit, unsigned width, uint64_t element) {
    uint64_t change = get_bits(bytes, bit, width) ^ bits(element, width - 1, 0);
    for (unsigned i = 0; i < MAX(width / 8, 1U); i++)
        bytes[bit / 8 + i] ^= (uint8_t)(change >> 8 * i << bit % 8);
}

uint64_t rig_get(const Rig *rig, Space space, uint64_t bit, unsigned width) {
    return get_bits(rig->before[space], bit, width);
}

uint64_t rig_get_expected(const Rig *rig, Space space, uint64_t bit, unsigned width) {
    return get_bits(rig->expected[space], bit, width);
}

void rig_put(Rig *rig, Space space, uint64_t bit, unsigned width, uint64_t element) {
    put_bits(rig->expected[space], bit, width, element);
}

void rig_preset(Rig *rig, Space space, uint64_t bit, unsigned width, uint64_t element) {
    put_bits(rig->memories.spaces[space], bit, width, element);
    put_bits(rig->before[space], bit, width, element);
    put_bits(rig->expected[space], bit, width, element);
}

bool rig_try(Rig *rig, uint32_t word, Op op) {
    Instruction instruction = instruction_decode(FAMILY_A2, word);
    Run run = {&(Program){.family = FAMILY_A2, .code = &instruction, .code_words = 1},
               .extras = {&rig->extra, 1}};
    DecodedOp decoded;
    op_decode(&run, &op, &decoded);
    rig->done = (Computation){&rig->memories, &rig->bench, {settings_decode(&rig->settings)}};
    return compute_op(&rig->done, &decoded);
}

void rig_check(Rig *rig, uint32_t word, Op op) {
    if (!rig_try(rig, word, op))
        test_stop(__FILE__, __LINE__, "0x%08x is not computed", word);
    for (Space space = SPACE_GM; space < SPACE_COUNT; space++) {
        const uint8_t *actual = rig->memories.spaces[space], *expected = rig->expected[space];
        bool differs = memcmp(actual, expected, RIG_BYTES) != 0;
        for (size_t at = 0; differs; at += 4)
            if (memcmp(actual + at, expected + at, 4) != 0)
                test_stop(__FILE__, __LINE__, "0x%08x with Xt 0x%llx leaves 0x%08x at %s 0x%zx, not 0x%08x",
                          word, (unsigned long long)op.xt, (unsigned)load_little_endian(actual + at, 4),
                          space_name(space), at, (unsigned)load_little_endian(expected + at, 4));
        memcpy(rig->before[space], actual, RIG_BYTES);
    }
}

static bool is_unsigned(DataType type) {
    return type_name(type)[0] == 'u';
}

long double plain_value(uint64_t element, DataType type) {
    unsigned width = type_bits(type);
    if (type_is_integer(type))
        return is_unsigned(type) ? (long double)bits(element, width - 1, 0)
                                 : (long double)sign_extend(element, width);
    int fraction = fraction_bits(type), exponent = (int)bits(element, width - 2, (unsigned)fraction);
    long double low = ldexpl((long double)bits(element, (unsigned)fraction - 1, 0), -fraction);
    long double size = exponent > 2 * bias_of(type)
                           ? (low > 0 ? NAN : INFINITY)
                           : ldexpl(low + (exponent > 0), MAX(exponent, 1) - bias_of(type));
    return element >> (width - 1) & 1 ? -size : size;
}

long double plain_whole(long double value, Rounding rounding) {
    switch (rounding) {
    case ROUNDING_AWAY: return roundl(value);
    case ROUNDING_DOWN: return floorl(value);
    case ROUNDING_UP: return ceill(value);
    case ROUNDING_TO_ZERO: return truncl(value);
    case ROUNDING_ODD: return fmodl(floorl(value), 2) != 0 ? floorl(value) : ceill(value);
    default: return rintl(value);
    }
}

uint64_t plain_element(const Rig *rig, long double value, DataType type, Rounding rounding) {
    int width = (int)type_bits(type);
    if (type_is_integer(type)) {
        long double least = is_unsigned(type) ? 0 : -ldexpl(1, width - 1);
        long double whole = fminl(fmaxl(plain_whole(value, rounding), least), least + (ldexpl(1, width) - 1));
        return isnan(value) ? 0 : bits((uint64_t)(int64_t)whole, (unsigned)width - 1, 0);
    }
    bool saturates = width == 16 && !(rig->settings.control & CONTROL_IEEE_HALVES);
    int fraction = fraction_bits(type), bias = bias_of(type);
    uint64_t top = (uint64_t)1 << (width - 1), sign = signbit(value) ? top : 0,
             infinity = top - (1ULL << fraction);
    if (isnan(value))
        return saturates ? 0 : top - 1;
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity - saturates);
    int exponent = MAX(ilogbl(value), 1 - bias);
    uint64_t steps = (uint64_t)fabsl(plain_whole(ldexpl(value, fraction - exponent), rounding));
    bool reaches_infinity = rounding <= ROUNDING_AWAY || rounding == (sign ? ROUNDING_DOWN : ROUNDING_UP);
    return sign | MIN(((uint64_t)(exponent + bias - 1) << fraction) + steps,
                      infinity - (saturates || !reaches_infinity));
}

long double plain_rounded(const Rig *rig, long double value, DataType type) {
    return plain_value(plain_element(rig, value, type, ROUNDING_EVEN), type);
}

long double plain_extreme(long double a, long double b, bool is_maximum) {
    if (isnan(a) || isnan(b))
        return NAN;
    bool a_is_above = a == b ? !signbit(a) : a > b;
    return a_is_above == is_maximum ? a : b;
}

uint64_t plain_quantised(long double value, uint64_t parameter) {
    long double product = (float)(value * plain_value(parameter & 0xffffe000, TYPE_FLOAT));
    long double sum =
        (isnan(product) ? 0 : fmaxl(fminl(rintl(product), 255), -256)) + sign_extend(parameter >> 37, 9);
    long double least = parameter >> 46 & 1 ? INT8_MIN : 0;
    return (uint8_t)(int)fminl(fmaxl(sum, least), least + UINT8_MAX);
}

uint64_t rig_quantisation(Rig *rig) {
    uint64_t scale = (uint64_t)(117 + pick(&rig->seed, 14)) << 23 | pick(&rig->seed, 1 << 23);
    return (uint64_t)pick(&rig->seed, 1 << 15) << 32 | scale;
}
