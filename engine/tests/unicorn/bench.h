// One of our processors beside Unicorn's, with the same code and equal data, and seeded states to try them
// on.
#pragma once

#include "host/cpu.h"
#include "tests/support/check.h"

#include <unicorn/unicorn.h>

enum { DATA_BYTES = 0x4000, CODE_BYTES = 0x1000 };

typedef struct {
    Arena *arena;
    const HostArchitecture *architecture;
    HostMemory memory;
    HostCpu cpu;
    uc_engine *unicorn;
    uint8_t *unicorn_data;
    uint64_t random;
    Bytes code; // that was run last
} Bench;

// Code is in the image and data in the heap.
void start_bench(Bench *bench, Arena *arena, const HostArchitecture *architecture);
void open_unicorn(Bench *bench);
// Calls `compare` with Unicorn open. Set PIPESCOPE_ROUNDS to do that for more seeds than one.
void compare_in_rounds(Arena *arena, const HostArchitecture *architecture, void (*compare)(Bench *bench));

uint64_t next_random(Bench *bench);
unsigned below(Bench *bench, unsigned limit);
// These favour the values at which operations change their behaviour. `size` is in bytes.
uint64_t edgy_integer(Bench *bench, unsigned size);
uint64_t edgy_lanes(Bench *bench, unsigned size, bool is_float);
void randomise_registers(Bench *bench, unsigned count, unsigned lane_size, bool is_float);

// Gives the message of the stop, which is STOP_LIMIT if all the steps were taken.
const char *run_code(Bench *bench, Bytes code, unsigned steps);
// Takes Unicorn through the code that we have just run, from the registers that it was given.
void run_unicorn(Bench *bench, unsigned steps);
// Puts our data back as Unicorn has it, after a run that is not compared.
void restore_data(Bench *bench);
void expect_same(Bench *bench, const char *what, unsigned number, uint64_t ours, uint64_t theirs);
void expect_same_data(Bench *bench);
