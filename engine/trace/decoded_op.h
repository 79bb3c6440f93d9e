// What an operation does, in named and typed fields. Sizes, footprints and costs are read from this, and only
// trace/decode knows where a register keeps a field.
#pragma once

#include "chip/units.h"
#include "isa/vector.h"
#include "trace/decode/scalar.h"
#include "trace/region.h"
#include "trace/trace.h"

// What a transfer out of L0C has beside the rest.
typedef struct {
    Region last_columns; // of L0C: a last group of fewer than 16, which `from` leaves out
    bool is_row_major;
    bool reads_parameters; // to quantise or for a leaky activation, from anywhere in the fixpipe buffer
} FixpipeOp;

// A transfer, a fill or a fixpipe. A side that is not known, or absent, has only its space.
typedef struct {
    Region from, to;
    DataType type;   // of what is written; TYPE_NONE for plain bytes
    uint64_t bytes;  // the payload; for fixpipe, as written
    uint32_t bursts; // contiguous pieces on the side of global memory, else on the source's
    uint32_t burst_bytes;
    uint32_t rows, columns; // of LOAD_3D and fixpipe; ND2NZ has the rows of one matrix
    uint32_t left_pad;      // bytes before each piece that a padded load writes
    uint32_t filler;        // what a fill repeats
    FixpipeOp fixpipe;
} CopyOp;

typedef enum { START_FROM_RESULT, START_FROM_BIAS, START_FROM_ZERO } MatmulStart;

typedef struct {
    uint32_t m, k, n;
    uint32_t steps; // each takes 16 x 16 results one block along K
    DataType type, result_type;
    MatmulStart start;
    bool is_full_f32;                   // and not rounded to HF32
    uint32_t left, right, result, bias; // in L0A, L0B, L0C and the bias table
    uint32_t left_stride;               // in bytes, from 16 rows to the next
} MatmulOp;

// The cube keeps accumulations in order by itself, from this many fractals of the result on.
enum { SELF_ORDERING_FRACTALS = 10 };

static inline bool matmul_orders_itself(const MatmulOp *matmul) {
    return divide_up(matmul->m, FRACTAL_SIDE) * divide_up(matmul->n, FRACTAL_SIDE) >= SELF_ORDERING_FRACTALS;
}

// Block j of repeat r is at address + 32 * (r * repeat_stride + j * block_stride) in UB.
typedef struct {
    uint64_t address;
    DataType type;
    uint32_t block_stride, repeat_stride;
} VectorOperand;

// The elements that a vector instruction works on.
typedef struct {
    uint64_t mask[2];
    uint32_t per_repeat;
    uint32_t repeats; // that follow `mask`
    uint32_t tail;    // in count mode: the lanes of one more, partial repeat
} Lanes;

// The `mode` of FORM_SELECT: where the choosing bits are.
enum { SELECT_BY_COMPARE_MASK, SELECT_BY_BITS_AT_M, SELECT_BY_BITS_AT_COMPARE_MASK };
// That of FORM_COMPRESS. Patterns 1 and 2 keep the first or second of every two, and 3 to 6 one of every
// four.
enum { PATTERN_FROM_BITS = 0, FIRST_PATTERN_OF_FOURS = 3, PATTERN_ALL = 7 };
enum { MERGED_LISTS = 4 };

typedef struct {
    VectorOpcode opcode;
    VectorForm form;
    VectorOperand to, from[2];
    uint64_t scalar;
    Lanes lanes;
    bool is_counted; // count mode
    uint32_t count;
    uint32_t element_bytes;    // of the widest operand, which decides how many lanes a repeat has
    uint32_t repeats;          // that the pipe makes
    uint8_t mode;              // the instruction's, or one of those above
    const uint32_t *addresses; // OpExtra.words, or NULL
    struct {
        uint32_t address, bytes;
    } lists[MERGED_LISTS]; // of FORM_MERGE
} VectorOp;

typedef enum {
    DECODED_OTHER, // a setting, or what is not known
    DECODED_ACCESS,
    DECODED_SYNC,
    DECODED_COPY,
    DECODED_MATMUL,
    DECODED_VECTOR,
    DECODED_FUNCTION
} DecodedKind;

typedef struct {
    DecodedKind kind;
    bool is_exact;    // false: its layout is inferred, so no error may rest on it
    bool is_complete; // false: it touches bytes that are not known
    union {
        AccessOp access;
        SyncOp sync;
        CopyOp copy;
        MatmulOp matmul;
        VectorOp vector;
        const OpExtra *function;
    };
} DecodedOp;

static inline Region region_accessed(AccessOp access) {
    Region region = region_read(access.space, access.address, access.bytes);
    region.writes = access.writes;
    region.alignment = access.alignment;
    return region;
}

static inline SyncOp run_sync(const Run *run, const Op *op) {
    return sync_decode(run_instruction(run, op), op);
}

static inline bool has_950_parameters(const Run *run, const Instruction *instruction) {
    return instruction->flags & HAS_950_PARAMETERS && family_support(run->program->family)->has_950_transfers;
}

void op_decode(const Run *run, const Op *op, DecodedOp *decoded);
void work_add(Work *work, const DecodedOp *decoded);
