// The AArch64 interpreter against Unicorn: random words of every class, each from a random state.
#include "tests/unicorn/bench.h"

#include <string.h>

enum { WORDS_PER_CLASS = 400, SIMD_WORDS_PER_CLASS = 2400 };

typedef struct {
    uint32_t mask, value;
    const char *name;
} Class;

static const Class CLASSES[] = {
#define CLASS(mask, value, function, name) {mask, value, name},
#include "host/aarch64/classes.def"
#undef CLASS
};

static bool is_access(uint32_t word) {
    return bits(word, 27, 27) && !bits(word, 25, 25);
}

static void randomise_state(Bench *bench, uint32_t word) {
    HostCpu *cpu = &bench->cpu;
    unsigned size = 1 << below(bench, 4);
    randomise_registers(bench, 32, size, size > 1 && below(bench, 3));
    cpu->flags = below(bench, 16) << 28;
    cpu->thread_pointer = next_random(bench);
    if (!is_access(word))
        return;
    uint64_t base = region_start(REGION_HEAP) + DATA_BYTES / 4 + 16 * below(bench, 64);
    bool is_atomic = bits(word, 29, 24) == 0x08 || (bits(word, 29, 24) == 0x38 && bits(word, 21, 21));
    unsigned rm = bits(word, 20, 16);
    // An index that stays in the data, or what a compare-and-swap will find.
    if (below(bench, 2)) {
        cpu->x[rm] = below(bench, 200) - (uint64_t)100;
    } else if (is_atomic) {
        unsigned pair_size = bits(word, 30, 30) ? 8 : 4;
        cpu->x[rm] = host_load(&bench->memory, base, 8);
        cpu->x[(rm + 1) % 32] = host_load(&bench->memory, base + pair_size, 8);
    }
    cpu->x[bits(word, 9, 5)] = base + (is_atomic || bits(word, 29, 24) == 0x19 ? 0 : below(bench, 16));
}

// Fields are often all zeros or all ones, as many classes need and as registers 0 and 31 are.
static uint32_t random_word(Bench *bench, const Class *class) {
    static const uint32_t FIELDS[] = {0x1f, 0x1f << 5, 0x1f << 10, 0x1f << 16, 0x7ff << 13};
    uint32_t word = (uint32_t)next_random(bench);
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (below(bench, 6) == 0)
            word = below(bench, 2) ? word | FIELDS[i] : word & ~FIELDS[i];
    return (word & ~class->mask) | class->value;
}

static int unicorn_x(unsigned number) {
    return number == 31   ? UC_ARM64_REG_SP
           : number == 30 ? UC_ARM64_REG_X30
           : number == 29 ? UC_ARM64_REG_X29
                          : UC_ARM64_REG_X0 + (int)number;
}

static void give_unicorn_state(Bench *bench, const HostCpu *cpu) {
    for (unsigned i = 0; i < 32; i++) {
        uc_reg_write(bench->unicorn, unicorn_x(i), &cpu->x[i]);
        uc_reg_write(bench->unicorn, UC_ARM64_REG_Q0 + (int)i, &cpu->v[i]);
    }
    uint64_t flags = cpu->flags;
    uc_reg_write(bench->unicorn, UC_ARM64_REG_NZCV, &flags);
    uc_reg_write(bench->unicorn, UC_ARM64_REG_TPIDR_EL0, &cpu->thread_pointer);
}

static void compare_states(Bench *bench) {
    const HostCpu *cpu = &bench->cpu;
    uint64_t value = 0;
    uc_reg_read(bench->unicorn, UC_ARM64_REG_NZCV, &value);
    expect_same(bench, "NZCV", 0, cpu->flags, (uint32_t)value);
    uc_reg_read(bench->unicorn, UC_ARM64_REG_PC, &value);
    expect_same(bench, "PC", 0, cpu->pc, value);
    for (unsigned i = 0; i < 32; i++) {
        HostVector vector;
        uc_reg_read(bench->unicorn, unicorn_x(i), &value);
        uc_reg_read(bench->unicorn, UC_ARM64_REG_Q0 + (int)i, &vector);
        expect_same(bench, "X", i, cpu->x[i], value);
        expect_same(bench, "the low half of V", i, cpu->v[i].low, vector.low);
        expect_same(bench, "the high half of V", i, cpu->v[i].high, vector.high);
    }
    expect_same_data(bench);
}

static const char *run_words(Bench *bench, const uint32_t *words, unsigned count) {
    uint8_t code[16];
    for (unsigned i = 0; i < count; i++)
        store_little_endian(code + 4 * i, words[i], 4);
    return run_code(bench, (Bytes){code, (size_t)4 * count}, count);
}

static bool is_exclusive_store(uint32_t word) {
    return (word & 0x3fc00000) == 0x08000000 && (bits(word, 31, 31) || !bits(word, 21, 21));
}

// Unicorn 2.0 compares all 64 bits of the operand in the atomic maxima and minima of fewer.
static bool unicorn_errs(uint32_t word) {
    return (word & 0x3f20cc00) == 0x38204000 && bits(word, 31, 30) < 3;
}

// False if we refuse the word, or if its address is outside memory.
static bool compare_word(Bench *bench, uint32_t word) {
    enum { WFI = 0xd503207f }; // halts Unicorn
    if (word == WFI || unicorn_errs(word))
        return false;
    uint32_t words[2] = {word};
    unsigned count = 1;
    // A store-exclusive needs its load before it: here into Rt and the register after, which are not the
    // base.
    if (is_exclusive_store(word)) {
        unsigned rn = bits(word, 9, 5), second = bits(word, 21, 21) ? (rn + 2) % 32 : 31;
        words[0] = (word & 0xffe083e0) | 0x5f0000 | second << 10 | (rn + 1) % 32;
        words[count++] = word;
    }
    randomise_state(bench, word);
    HostCpu before = bench->cpu;
    run_words(bench, words, count);
    if (bench->memory.stop != STOP_LIMIT)
        return false;
    give_unicorn_state(bench, &before);
    run_unicorn(bench, count);
    compare_states(bench);
    return true;
}

// These stop, or have too few valid words for chance to find. They are tested below.
static bool is_tested_apart(const Class *class) {
    return !strcmp(class->name, "permanently undefined") || strstr(class->name, "system");
}

static void compare_class(Bench *bench, const Class *class) {
    unsigned wanted = strstr(class->name, "SIMD") ? SIMD_WORDS_PER_CLASS : WORDS_PER_CLASS, compared = 0;
    // A class with few free bits has little to try.
    if (__builtin_popcount(~class->mask) < 18)
        wanted = WORDS_PER_CLASS / 2;
    for (unsigned tries = 0; compared < wanted && tries < 20 * wanted; tries++)
        compared += compare_word(bench, random_word(bench, class));
    if (compared < wanted / 4)
        test_stop(__FILE__, __LINE__, "only %u words of \"%s\" were compared", compared, class->name);
}

static void compare_classes(Bench *bench) {
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (!is_tested_apart(&CLASSES[i]))
            compare_class(bench, &CLASSES[i]);
}

TEST(every_aarch64_class_does_what_unicorn_does) {
    compare_in_rounds(arena, &HOST_AARCH64, compare_classes);
}

TEST(aarch64_system_registers_are_as_in_unicorn) {
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    open_unicorn(&bench);
    CHECK(compare_word(&bench, 0xd53bd043)); // mrs x3, tpidr_el0
    CHECK(compare_word(&bench, 0xd53b4403)); // mrs x3, fpcr
    CHECK(compare_word(&bench, 0xd51b441f)); // msr fpcr, xzr
    CHECK(compare_word(&bench, 0xd53b4203)); // mrs x3, nzcv
    CHECK(compare_word(&bench, 0xd51b4203)); // msr nzcv, x3
    uc_close(bench.unicorn);
}

TEST(aarch64_atomic_extremes_compare_at_their_size) {
    enum { LDSMAXB = 0x38214040 }; // w1, w0, [x2]. LDSMIN, LDUMAX and LDUMIN follow, by bits 13 and 12.
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    uint64_t data = bench.cpu.x[2] = region_start(REGION_HEAP);
    for (uint32_t scale = 0; scale < 3; scale++) {
        uint64_t minus_one = bits(UINT64_MAX, (8 << scale) - 1, 0), expected[] = {1, minus_one, minus_one, 1};
        for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
            host_store(&bench.memory, data, 8, minus_one);
            bench.cpu.x[1] = ~minus_one | 1;
            run_words(&bench, (uint32_t[]){LDSMAXB | scale << 30 | i << 12}, 1);
            CHECK_EQUAL(bench.cpu.x[0], minus_one);
            CHECK_EQUAL(host_load(&bench.memory, data, 8), expected[i]);
        }
    }
}

TEST(aarch64_stops_at_the_word_and_names_its_class) {
    static const struct {
        uint32_t word;
        HostStop stop;
        const char *message;
    } CASES[] = {
        {0xd4000001, STOP_TRAP, "makes a system call"}, // svc #0
        {0xd4207d00, STOP_TRAP, "brk"},
        {0x00000000, STOP_TRAP, "udf"},
        {0xd51b4401, STOP_UNKNOWN_INSTRUCTION, "system register move"},    // msr fpcr, x1
        {0xd53b4420, STOP_UNKNOWN_INSTRUCTION, "system register move"},    // mrs x0, fpsr
        {0x2518e3e0, STOP_UNKNOWN_INSTRUCTION, "SVE"},                     // ptrue p0.b
        {0x4e284820, STOP_UNKNOWN_INSTRUCTION, "SIMD and floating point"}, // aese v0.16b, v1.16b
        {0x0ee08400, STOP_UNKNOWN_INSTRUCTION, "SIMD three same"},         // add, of one 64-bit lane
        {0xf8408420, STOP_BAD_ADDRESS, "null pointer"},                    // ldr x0, [x1], #8
    };
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    bench.cpu.x[1] = 8;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        CHECK_CONTAINS(run_words(&bench, &CASES[i].word, 1), CASES[i].message);
        CHECK_EQUAL(bench.memory.stop, CASES[i].stop);
        CHECK_EQUAL(bench.cpu.pc, region_start(REGION_IMAGE));
        CHECK_EQUAL(bench.cpu.x[1], 8);
    }
}

TEST(aarch64_records_its_first_division_by_zero) {
    // udiv x0, x1, x1; sdiv w0, w1, w2; udiv x0, x1, x2
    static const uint32_t WORDS[] = {0x9ac10820, 0x1ac20c20, 0x9ac20820};
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    bench.cpu.x[1] = 7;
    run_words(&bench, WORDS, COUNT_OF(WORDS));
    CHECK_EQUAL(bench.cpu.first_division_by_zero, region_start(REGION_IMAGE) + 4);
    CHECK_EQUAL(bench.cpu.x[0], 0);
}

TEST(aarch64_arguments_overflow_to_the_stack) {
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    HostCpu *cpu = &bench.cpu;
    uint64_t stack = region_start(REGION_HEAP) + 64, stub = region_start(REGION_STUBS);
    HOST_AARCH64.enter(cpu, region_start(REGION_IMAGE), (uint64_t[]){11, 12}, 2, stack + 8, stub);
    host_store(&bench.memory, stack, 8, 21);
    host_store(&bench.memory, stack + 8, 8, 22);
    cpu->v[7].low = 31;
    ArgumentCursor cursor = {.integers = 1, .floats = 7};
    CHECK_EQUAL(HOST_AARCH64.integer_argument(cpu, &cursor), 12);
    CHECK_EQUAL(HOST_AARCH64.float_argument(cpu, &cursor), 31);
    CHECK_EQUAL(HOST_AARCH64.float_argument(cpu, &cursor), 21);
    cursor.integers = 8;
    CHECK_EQUAL(HOST_AARCH64.integer_argument(cpu, &cursor), 22);
    CHECK(!run_words(&bench, (uint32_t[]){0xd65f03c0}, 1)); // ret
    CHECK_EQUAL(cpu->pc, stub);
}

TEST(aarch64_va_list_gives_saved_registers_and_then_the_stack) {
    Bench bench;
    start_bench(&bench, arena, &HOST_AARCH64);
    uint64_t list = region_start(REGION_HEAP);
    // The list, with one register of each kind left; the saved X; the saved Q; the stack.
    uint64_t words[] = {list + 56, list + 40, list + 56, 0xfffffff0fffffff8, 1, 2, 0, 3, 4};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        host_store(&bench.memory, list + 8 * i, 8, words[i]);
    for (unsigned expected = 1; expected <= 4; expected++)
        CHECK_EQUAL(HOST_AARCH64.listed_argument(&bench.cpu, list, expected % 2 == 0), expected);
}
