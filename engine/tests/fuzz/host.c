// The host interpreter by itself: a library, bare instructions, or calls of stand-ins.
#include "base/failure.h"
#include "host/image.h"
#include "host/runtime/runtime.h"
#include "tests/fuzz/driver.h"

#include "elf/elf.h"

#include <stdio.h>
#include <string.h>

enum { STEPS = 20000, MEMORY_BYTES = 32 << 20, CALLS = 24, ARGUMENTS = 6, BLOCK_BYTES = 512 };

typedef struct {
    Arena *arena;
    Bytes input;
    HostProcess *process;
    uint64_t function, arguments[ARGUMENTS], result;
    unsigned returns, stops;
} Trial;

static void call(void *argument) {
    Trial *trial = argument;
    trial->process->cpu.steps_left = STEPS;
    trial->result = process_call(trial->process, trial->function, trial->arguments, ARGUMENTS);
}

static void try_call(Trial *trial, uint64_t function) {
    trial->function = function;
    if (attempt(trial->arena, call, trial, &(Failure){0})) {
        trial->returns++;
    } else {
        trial->stops++;
        process_place(trial->arena, trial->process, trial->process->cpu.pc);
    }
}

static void run_library(Trial *trial) {
    // In place of the vendor's classes, whose methods mostly give `this`.
    static const Import IMPORTS[] = {{"_ZN3ops*", give_first_argument}, {0}};
    HostProcess *process = process_map(trial->arena, "fuzzed.so", trial->input, IMPORTS, NULL);
    process->cpu.steps_left = STEPS;
    process_construct(process);
    trial->process = process_copy(trial->arena, process);
    trial->arguments[0] = trial->arguments[1] = process_allocate(trial->process, BLOCK_BYTES);
    LIST_EACH (symbol, process->image->symbols)
        if (symbol->is_defined && symbol->is_function && trial->returns + trial->stops < CALLS)
            try_call(trial, process_export(process, symbol->name));
}

// A library with one segment, no symbols, and the input at its end. Gives the input's address.
static uint64_t wrap_in_library(Trial *trial, bool is_x86) {
    enum { SEGMENTS = 64, SEGMENT = 56, DYNAMIC = 176, HASH = 208, CODE = 256 };
    size_t size = CODE + trial->input.size;
    const uint64_t words[][2] = {
        {0, 0x010102464c457f},
        {16, 3 | (is_x86 ? 62 : 183) << 16},
        {32, SEGMENTS},
        {54, SEGMENT | 2 << 16},
        {SEGMENTS, 1},
        {SEGMENTS + 32, size},
        {SEGMENTS + 40, size},
        {SEGMENTS + SEGMENT, 2},
        {SEGMENTS + SEGMENT + 16, DYNAMIC},
        {SEGMENTS + SEGMENT + 32, 32},
        {DYNAMIC, 4},
        {DYNAMIC + 8, HASH},
    };
    uint8_t *library = arena_alloc(trial->arena, size, 1);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_little_endian(library + words[i][0], words[i][1], 8);
    memcpy(library + CODE, trial->input.data, trial->input.size);
    trial->process = process_load(trial->arena, "wrapped.so", (Bytes){library, size}, NULL, NULL);
    return region_start(REGION_IMAGE) + CODE;
}

// Where one instruction stops, it goes on with the next.
static void run_instructions(Trial *trial, uint64_t code, unsigned stride) {
    HostCpu *cpu = &trial->process->cpu;
    uint64_t block = process_allocate(trial->process, BLOCK_BYTES);
    for (unsigned i = 0; i < COUNT_OF(cpu->x); i++)
        cpu->x[i] = i % 2 ? block + 8 * i : i;
    trial->arguments[0] = code;
    trial->arguments[1] = block;
    for (uint64_t at = code + 4; trial->stops < CALLS && !trial->returns; at = cpu->pc + stride)
        try_call(trial, at);
}

// The star of a pattern stands for the parameters that its stand-in reads from the name.
static uint64_t chosen_stub(Trial *trial, const uint8_t *choice) {
    static const char *const FILLINGS[] = {
        "",     "PKc", "PKcm", "PKcmm", "mc", "c", "RKSs",   "RKSsmm",  "mmPKcm",          "mm", "m", "mmmc",
        "mPKc", "v",   "d",    "l",     "n",  "o", "basic_", "basic_o", "7__cxx1118basic_"};
    const Import *table = RUNTIME_IMPORTS[choice[0] % RUNTIME_TABLE_COUNT];
    size_t count = 1;
    while (table[count].pattern)
        count++;
    const Import *import = &table[choice[1] % count];
    Text name = text_new(trial->arena);
    for (const char *at = import->pattern; *at; at++) {
        if (*at == '*')
            text_add(&name, FILLINGS[choice[2] % COUNT_OF(FILLINGS)]);
        else
            text_add_char(&name, *at);
    }
    return import_add_stub(trial->process, text_string(&name), import->call);
}

// Each call is three bytes for the function, and one for each argument.
static void run_stand_ins(Trial *trial, uint64_t code) {
    enum { CHOICE = 3, RECORD = CHOICE + ARGUMENTS };
    HostProcess *process = trial->process;
    uint64_t blocks = process_allocate(process, (uint64_t)4 * BLOCK_BYTES);
    uint64_t console = runtime_data(process, "_ZSt4cout");
    for (size_t at = 1; at + RECORD <= trial->input.size && at < (size_t)CALLS * RECORD; at += RECORD) {
        const uint8_t *record = trial->input.data + at;
        for (unsigned i = 0; i < ARGUMENTS; i++) {
            uint64_t low = record[CHOICE + i] % 32;
            const uint64_t values[] = {low,
                                       -low,
                                       (uint64_t)1 << (2 * low + 1),
                                       blocks + low % 4 * BLOCK_BYTES,
                                       blocks + 8 * low,
                                       code + 8 * low,
                                       trial->result,
                                       console};
            trial->arguments[i] = values[record[CHOICE + i] / 32];
        }
        for (unsigned i = 0; i < 2; i++)
            process->cpu.v[i].low = load_little_endian(record + 1 - i, 8);
        try_call(trial, chosen_stub(trial, record));
    }
}

static void run_trial(void *argument) {
    Trial *trial = argument;
    if (elf_is_elf(trial->input)) {
        run_library(trial);
    } else if (trial->input.size) {
        bool is_x86 = trial->input.data[0] & 1;
        uint64_t code = wrap_in_library(trial, is_x86);
        if (trial->input.data[0] & 2)
            run_stand_ins(trial, code);
        else
            run_instructions(trial, code, is_x86 ? 1 : 4);
    }
}

void fuzz_host(Driver *driver, Bytes input) {
    driver->context.memory_limit = driver->context.memory_used + MEMORY_BYTES;
    Trial trial = {driver->arena, input};
    Failure failure;
    bool is_loaded = attempt(driver->arena, run_trial, &trial, &failure);
    if (driver->prints_answers)
        printf("{\"is_loaded\":%s,\"returns\":%u,\"stops\":%u}\n", is_loaded ? "true" : "false",
               trial.returns, trial.stops);
}
