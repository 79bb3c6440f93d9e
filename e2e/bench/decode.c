// Prints two rates, in instructions a second: ours on a kernel file, and Capstone's on AArch64 code.
#include "base/map.h"
#include "isa/program.h"

#include <capstone/capstone.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { INSTRUCTIONS = 1000000, RUNS = 5, LARGEST_FILE = 1 << 24 };

static double seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double our_rate(Arena *root, const KernelFile *file) {
    double start = seconds();
    size_t done = 0;
    while (done < INSTRUCTIONS) {
        Arena *arena = arena_new(root);
        const Program *program = program_decode(arena, file, file->family);
        Text text = text_new(arena);
        for (uint32_t index = 0; index < program->code_words; index++, done++) {
            text.count = 0;
            program_print_instruction(&text, program, index);
        }
        arena_free(arena);
    }
    return (double)done / (seconds() - start);
}

// add, sub, ldr, str, mov, ldp, cmp, b.cond, madd and orr, with random registers.
static double capstone_rate(void) {
    static const uint32_t COMMON[] = {0x91004000, 0xcb020000, 0xf9400400, 0xf9000800, 0xd2800400,
                                      0xa9410400, 0xf100041f, 0x54000041, 0x9b020c00, 0xaa020000};
    uint32_t *words = malloc(INSTRUCTIONS * sizeof *words);
    csh handle;
    if (!words || cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &handle) != CS_ERR_OK)
        exit(1);
    for (size_t i = 0; i < INSTRUCTIONS; i++)
        words[i] = COMMON[hash_mix(1, i) % COUNT_OF(COMMON)] | (hash_mix(2, i) & 0x3e0);
    cs_insn *instruction = cs_malloc(handle);
    const uint8_t *code = (const uint8_t *)words;
    size_t size = INSTRUCTIONS * sizeof *words, done = 0;
    uint64_t address = 0;
    double start = seconds();
    while (cs_disasm_iter(handle, &code, &size, &address, instruction))
        done++;
    double rate = (double)done / (seconds() - start);
    cs_free(instruction, 1);
    cs_close(&handle);
    free(words);
    return rate;
}

int main(void) {
    Context context = {.memory_limit = LIMIT_MEMORY_BYTES};
    Arena *arena = arena_new_root(&context);
    uint8_t *bytes = NEW_ARRAY(arena, uint8_t, LARGEST_FILE);
    const KernelFile *file = elf_read(arena, "input", (Bytes){bytes, fread(bytes, 1, LARGEST_FILE, stdin)});
    double ours = 0, theirs = 0;
    for (int run = 0; run < RUNS; run++) {
        double our = our_rate(arena, file), their = capstone_rate();
        ours = MAX(ours, our);
        theirs = MAX(theirs, their);
    }
    printf("%.0f %.0f\n", ours, theirs);
    return 0;
}
