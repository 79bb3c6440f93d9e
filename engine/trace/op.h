// One operation that a core handed to a pipe, or one scalar access to UB or global memory.
// Equal operations are kept once for a whole launch, so anything derived from one can be cached by its index.
// This is only the compact key: trace/decoded_op.h says what its registers mean.
#pragma once

#include "isa/instruction.h"

// A value's mark is a set of these; 0 means known.
enum { MARK_ASSUMED = 1, MARK_DATA = 2 };

// The vector mask's mode, and the cube's rounding of f32, from CTRL.
enum { MODE_COUNT = 1, MODE_HF32 = 2, MODE_ATOMIC = 4 };

typedef struct {
    // Register values at issue. A flag's number is in `xt`.
    // A scalar access has its address in `xn` (an offset, for UB), its bytes in `xm` and its Space in `xt`.
    // A store to global memory also has its value, or a pair's hash, in `xd`.
    uint64_t xd, xn, xm, xt;
    // What else it depends on. Vector work: the mask, low half first. LOAD_3D: the feature-map shape.
    // Fixpipe: ND_PARA. A fill: its value.
    uint64_t captured[2];
    uint32_t code_index; // in Program.code
    uint32_t extra;      // in Run.extras, or NONE
    uint8_t modes;
    uint8_t address_marks; // of `xd` and `xn`, and of `xm` where that is an address
    uint8_t value_marks;   // of a number that it stores, or computes with
    uint8_t shape_marks;   // of everything else
    uint8_t padding[4];    // zero, since operations are hashed as bytes
} Op;

// The part of UB that one load or store of a vector function covers, over all its trips.
typedef struct {
    uint32_t start, end;
    uint16_t writes, is_exact;
} FunctionAccess;

enum { FUNCTION_ACCESSES = 16 };

// State too large for an Op. VNCHWCONV: 16 source, then 16 destination addresses. VSEL: the compare mask
// in words 0 and 1. A 950 vector function: its parameter block.
typedef struct {
    uint32_t words[32];
    // What following a vector function found.
    FunctionAccess accesses[FUNCTION_ACCESSES];
    uint32_t access_count, trips; // of its innermost loops
    uint16_t is_followed, has_other_accesses;
} OpExtra;

// The totals that a launch is checked by.
typedef struct {
    uint64_t gm_read_bytes, gm_write_bytes, macs;
    uint64_t gm_scalar_write_bytes; // counted by execution alone
} Work;
