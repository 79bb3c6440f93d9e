// All the code of a file, decoded once.
#pragma once

#include "base/limits.h"
#include "base/text.h"
#include "elf/elf.h"
#include "isa/print.h"

enum { WORD_BYTES = 4, NOP_WORD = 0x41400000 };

#define SIMD_FUNCTION_SUFFIX ".vector.thread" // as newer toolchains name the bodies

#define LIMIT_CODE_BYTES (64 * MEBIBYTE) // from the first code section to the end of the last

typedef struct {
    const KernelFile *file;
    Family family;
    uint64_t base;     // address of code[0]
    Instruction *code; // by code index: one for every word from the first code section to the last
    uint32_t code_words;
    uint32_t instructions, unknown; // filler outside any function is not counted
} Program;

// `family` is the file's own, unless the user names a chip for a file whose flags are not known.
Program *program_decode(Arena *arena, const KernelFile *file, Family family);
bool program_has(const Program *program, Operation operation);
// One word of main code.
Instruction instruction_decode(Family family, uint32_t word);

// With its type suffix, such as "ADD.s64" or "SET_FLAG.MTE2.V"; ".word" when unknown.
// A name that is another chip's, and unconfirmed on this one, ends in a question mark.
const char *instruction_name(Arena *arena, Family family, const Instruction *instruction);
// As the assembler accepts it, with branch targets as addresses. An unconfirmed name gets the comment "; ?".
void program_print_instruction(Text *text, const Program *program, uint32_t code_index);
Encoded program_encoded(const Program *program, uint32_t code_index);

static inline uint64_t program_address(const Program *program, uint32_t code_index) {
    return program->base + (uint64_t)code_index * WORD_BYTES;
}

// NONE for an address outside the code.
static inline uint32_t program_index(const Program *program, uint64_t address) {
    uint64_t offset = address - program->base;
    return offset % WORD_BYTES == 0 && offset / WORD_BYTES < program->code_words
               ? (uint32_t)(offset / WORD_BYTES)
               : NONE;
}
