// What an operation does, in named and typed fields. Sizes, footprints and costs are read from this, and only
// trace/decode knows where a register keeps a field.
#pragma once

#include "chip/units.h"
#include "isa/vector.h"
#include "trace/decode/scalar.h"
#include "trace/region.h"
#include "trace/trace.h"

// Where the numbers that quantise come from (trace/decode/settings.h).
typedef enum { SCALE_NONE, SCALE_FOR_ALL, SCALE_BY_COLUMN } ScaleSource;

enum { ACTIVATION_NONE, ACTIVATION_RELU }; // higher ones are leaky

// What a transfer out of L0C has beside the rest. Strides are in bytes.
typedef struct {
    Region last_columns; // of L0C: a last group of fewer than 16, which `from` leaves out
    bool is_row_major;
    bool reads_parameters; // to quantise or for a leaky activation, from anywhere in the fixpipe buffer
    DataType sum_type;     // in L0C; TYPE_NONE where the conversion is not established
    uint8_t scale, activation;
    uint32_t matrices;
    uint32_t piece_columns;               // that lie side by side at the destination
    uint32_t group_stride, matrix_stride; // in L0C
    uint64_t to_row_stride, to_piece_stride, to_matrix_stride;
} FixpipeOp;

// The filter that LOAD_3D slides over a feature map. Each pair is for the width, then the height.
typedef struct {
    uint32_t base; // of the map, in L1
    uint16_t size[2], filter[2], stride[2], dilation[2], pad_before[2], pad_after[2];
    uint16_t channels, first_row, first_column;
    bool is_plain_matrix;
} FilterWindow;

// A transfer, a fill or a fixpipe. A side that is not known, or absent, has only its space.
typedef struct {
    Region from, to;
    Operation operation;
    DataType type;   // of what is written; TYPE_NONE for plain bytes
    uint64_t bytes;  // the payload; for fixpipe, as written
    uint32_t bursts; // contiguous pieces on the side of global memory, else on the source's
    uint32_t burst_bytes;
    uint32_t rows, columns;       // of LOAD_3D and fixpipe; ND2NZ has the rows of one matrix
    uint32_t left_pad, right_pad; // bytes before and after each piece that a padded load writes
    uint32_t filler;              // what a fill repeats
    bool transposes;              // a load for the cube
    bool widens;                  // f16 to f32, into the bias table
    FixpipeOp fixpipe;
    FilterWindow window;
} CopyOp;

typedef enum { START_FROM_RESULT, START_FROM_BIAS, START_FROM_ZERO } MatmulStart;

typedef struct {
    uint32_t m, k, n;
    uint32_t steps; // each takes 16 x 16 results one block along K
    DataType type, right_type, result_type;
    bool is_sparse;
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
// That of FORM_CONVERT. With the last three, a scale comes from a special register.
typedef enum {
    ROUNDING_EVEN,
    ROUNDING_AWAY,
    ROUNDING_DOWN,
    ROUNDING_UP,
    ROUNDING_TO_ZERO,
    ROUNDING_ODD,
    ROUNDING_UNKNOWN,
    DEQUANTISES_TO_HALF,
    DEQUANTISES_TO_BYTES,
    DEQUANTISES_BY_LANE
} Rounding;
// That of FORM_REDUCE_EXTREME.
enum { VALUE_THEN_INDEX, INDEX_THEN_VALUE, VALUE_ALONE, INDEX_ALONE };
enum { MERGED_LISTS = 4 };

typedef struct {
    VectorOpcode opcode;
    VectorForm form;
    VectorOperand to, from[2];
    uint64_t scalar;
    Lanes lanes;
    bool is_counted; // count mode
    uint32_t count;
    uint32_t element_bytes; // of the widest operand, which decides how many lanes a repeat has
    uint32_t repeats;       // that the pipe makes
    uint8_t mode;           // the instruction's, or one of those above
    bool writes_upper_half, reads_upper_half; // of each block, where 8-bit elements take only half
    const uint32_t *addresses;                // OpExtra.words, or NULL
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
