// An instruction of a SIMD function, in the terms that following and timing one need.
// S0 to S63 are the 16-bit halves of the parameter block; S64 and up are 32-bit temporaries.
#pragma once

#include "isa/instruction.h"

typedef enum {
    SIMD_OPAQUE, // only its name and class are known; also a word with no name
    SIMD_COMPUTE,
    SIMD_LOAD,
    SIMD_STORE,
    SIMD_SET_SCALAR,  // `scalar_written` = `immediate`
    SIMD_SET_HALF,    // its low half, or its high one with `is_high_half`
    SIMD_COPY_SCALAR, // `scalar_written` = `scalar`
    SIMD_SET_ADDRESS, // an address register grows by `scalar` on each trip
    SIMD_LOOP,        // the next `body_words` words run as often as the 16-bit register `scalar` says
    SIMD_BRANCH,      // to where is not established
    SIMD_NOTHING,
    SIMD_END,
} SimdKind;

// Bits [31:30], which every word has.
typedef enum { SIMD_CLASS_LOAD, SIMD_CLASS_STORE, SIMD_CLASS_COMPUTE, SIMD_CLASS_SCALAR } SimdClass;

typedef struct {
    const char *name; // without its type; NULL if it has none
    SimdKind kind;
    SimdClass unit;
    const char *type; // of computation, such as "f32"; else NULL
    uint32_t vectors_read, vectors_written, predicates_read, predicates_written; // a bit for each register
    // Register numbers, or NONE. Below 64, `scalar` is the first of a pair, but for a loop.
    // A load or store has its base address in `scalar`.
    uint32_t scalar, scalar_written, address_register;
    uint32_t immediate; // of a load or store: an offset in blocks of 32 bytes
    uint32_t pattern;   // loads: 0 plain, 3 broadcast of 32 bits; stores: 2 plain 32 bits
    uint32_t body_words;
    bool is_post_indexed; // the offset is added to the base after the access, not before
    bool is_high_half;
} SimdInstruction;

// `instruction` is one of a Program that was decoded as SIMD code.
SimdInstruction simd_decode(const Instruction *instruction);
// Whether it was.
bool instruction_is_simd(const Instruction *instruction);
