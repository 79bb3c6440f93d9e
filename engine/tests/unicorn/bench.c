#include "tests/unicorn/bench.h"

#include "host/float.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint8_t *our_data(Bench *bench) {
    return bench->memory.regions[REGION_HEAP].bytes;
}

void start_bench(Bench *bench, Arena *arena, const HostArchitecture *architecture) {
    *bench = (Bench){arena, architecture, {arena}, {&bench->memory}};
    host_memory_grow(&bench->memory, REGION_IMAGE, CODE_BYTES);
    host_memory_grow(&bench->memory, REGION_HEAP, DATA_BYTES);
}

void open_unicorn(Bench *bench) {
    for (unsigned i = 0; i < DATA_BYTES; i += 8)
        store_little_endian(our_data(bench) + i, next_random(bench), 8);
    bench->unicorn_data = arena_copy(bench->arena, our_data(bench), DATA_BYTES);
    bool is_arm = bench->architecture == &HOST_AARCH64;
    CHECK_EQUAL(
        uc_open(is_arm ? UC_ARCH_ARM64 : UC_ARCH_X86, is_arm ? UC_MODE_ARM : UC_MODE_64, &bench->unicorn),
        UC_ERR_OK);
    CHECK_EQUAL(
        uc_ctl_set_cpu_model(bench->unicorn, is_arm ? (int)UC_CPU_ARM64_MAX : (int)UC_CPU_X86_HASWELL),
        UC_ERR_OK);
    CHECK_EQUAL(uc_mem_map_ptr(bench->unicorn, region_start(REGION_IMAGE), CODE_BYTES, UC_PROT_ALL,
                               bench->memory.regions[REGION_IMAGE].bytes),
                UC_ERR_OK);
    CHECK_EQUAL(uc_mem_map_ptr(bench->unicorn, region_start(REGION_HEAP), DATA_BYTES,
                               UC_PROT_READ | UC_PROT_WRITE, bench->unicorn_data),
                UC_ERR_OK);
}

void compare_in_rounds(Arena *arena, const HostArchitecture *architecture, void (*compare)(Bench *bench)) {
    const char *rounds = getenv("PIPESCOPE_ROUNDS");
    long round = rounds ? strtol(rounds, NULL, 10) : 1;
    CHECK(round > 0);
    for (; round > 0; round--) {
        Bench bench;
        start_bench(&bench, arena_new(arena), architecture);
        bench.random = (uint64_t)round << 32;
        open_unicorn(&bench);
        compare(&bench);
        uc_close(bench.unicorn);
        arena_free(bench.arena);
    }
}

uint64_t next_random(Bench *bench) {
    uint64_t mixed = bench->random += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

unsigned below(Bench *bench, unsigned limit) {
    return next_random(bench) % limit;
}

uint64_t edgy_integer(Bench *bench, unsigned size) {
    uint64_t top = host_float_sign(size), small = below(bench, 5) - (uint64_t)2;
    uint64_t choices[] = {small,
                          top + small,
                          ((uint64_t)1 << below(bench, 8 * size)) + small,
                          below(bench, 140) - (uint64_t)70,
                          next_random(bench) >> below(bench, 64),
                          next_random(bench)};
    return bits(choices[below(bench, COUNT_OF(choices))], 8 * size - 1, 0);
}

static uint64_t edgy_float(Bench *bench, unsigned size) {
    uint64_t infinity = host_float_infinity(size);
    uint64_t fraction = bits(next_random(bench), host_float_fraction_bits(size) - 1, 0);
    uint64_t power = host_float_bits((double)((uint64_t)1 << below(bench, 64)) * 2, size);
    uint64_t choices[] = {0,
                          infinity,
                          infinity | fraction,
                          infinity - 1,
                          fraction >> below(bench, 10),
                          host_float_bits(below(bench, 20) / 4.0, size),
                          power + below(bench, 3) - 1,
                          host_float_bits(1, size) | fraction,
                          host_float_bits(1.0 / (1 << below(bench, 28)), size) | fraction};
    return choices[below(bench, COUNT_OF(choices))] | (below(bench, 2) ? host_float_sign(size) : 0);
}

uint64_t edgy_lanes(Bench *bench, unsigned size, bool is_float) {
    uint64_t lanes = 0;
    for (unsigned offset = 0; offset < 8; offset += size)
        lanes |= (is_float ? edgy_float(bench, size) : edgy_integer(bench, size)) << 8 * offset;
    return lanes;
}

void randomise_registers(Bench *bench, unsigned count, unsigned lane_size, bool is_float) {
    for (unsigned i = 0; i < count; i++) {
        bench->cpu.x[i] = edgy_integer(bench, below(bench, 3) ? 8 : 4);
        bench->cpu.v[i].low = edgy_lanes(bench, lane_size, is_float);
        bench->cpu.v[i].high = edgy_lanes(bench, lane_size, is_float);
    }
}

static void run_cpu(void *argument) {
    Bench *bench = argument;
    bench->architecture->run(&bench->cpu);
}

const char *run_code(Bench *bench, Bytes code, unsigned steps) {
    enum { X86_RET = 0xc3 }; // keeps short what Unicorn translates after a jump
    uint8_t *image = bench->memory.regions[REGION_IMAGE].bytes;
    memset(image, bench->architecture == &HOST_X86_64 ? X86_RET : 0, CODE_BYTES);
    bench->code = (Bytes){memcpy(image, code.data, code.size), code.size};
    bench->cpu.pc = region_start(REGION_IMAGE);
    bench->cpu.steps_left = steps;
    bench->memory.stop = STOP_NONE;
    return failure_of(bench->arena, run_cpu, bench);
}

void run_unicorn(Bench *bench, unsigned steps) {
    uint64_t start = region_start(REGION_IMAGE), end = start + bench->code.size;
    CHECK_EQUAL(uc_ctl_remove_cache(bench->unicorn, start, start + CODE_BYTES), UC_ERR_OK);
    uc_err error = uc_emu_start(bench->unicorn, start, end, 0, steps);
    // After a branch it may find no code, and says so.
    if (error != UC_ERR_OK && bench->cpu.pc == end)
        test_stop(__FILE__, __LINE__, "we take the bytes %s, but Unicorn says: %s",
                  bytes_to_hex(bench->arena, bench->code), uc_strerror(error));
}

void restore_data(Bench *bench) {
    memcpy(our_data(bench), bench->unicorn_data, DATA_BYTES);
}

void expect_same(Bench *bench, const char *what, unsigned number, uint64_t ours, uint64_t theirs) {
    if (ours != theirs)
        test_stop(__FILE__, __LINE__, "after the bytes %s, %s %u is %" PRIx64 ", and %" PRIx64 " in Unicorn",
                  bytes_to_hex(bench->arena, bench->code), what, number, ours, theirs);
}

void expect_same_data(Bench *bench) {
    if (memcmp(our_data(bench), bench->unicorn_data, DATA_BYTES) != 0)
        for (unsigned i = 0; i < DATA_BYTES; i++)
            expect_same(bench, "data byte", i, our_data(bench)[i], bench->unicorn_data[i]);
}
