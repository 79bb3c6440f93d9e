// From bits to the text that the assembler reads.
#pragma once

#include "base/text.h"
#include "isa/description.h"

// An instruction as it lies in memory.
typedef struct {
    uint64_t low, high; // `high` is for the 16-byte instructions of SIMT code
    unsigned length;    // in bytes
    const Row *row;     // NULL when unknown
} Encoded;

// Unless it is NULL, `label` is written for the target, or for the constant of MOV, MOVK or ADRP.
void print_instruction(Text *text, const Encoded *encoded, uint64_t address, const char *label);
// What one field of it says, without punctuation.
void print_field(Text *text, const Field *field, uint64_t word, uint64_t address);
// With 0x, and at least so many digits.
void print_hex(Text *text, uint64_t value, unsigned digits);
// How a row is written, such as "ADD.{s64|u64|f32} Xd, Xn, Xm".
void row_syntax(Text *text, const Row *row);
// All its bits as one hexadecimal number.
void print_encoded_bits(Text *text, Encoded encoded);
