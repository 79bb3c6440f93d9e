// Advanced SIMD's integer operations on one lane. Operands come extended to 64 bits, and a result's bits
// above the lane mean nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Named as the instructions are, less the S or U. Q saturates, R rounds and H halves.
typedef enum {
    A64_ADD,
    A64_SUB,
    A64_QADD,
    A64_QSUB,
    A64_HADD,
    A64_RHADD,
    A64_HSUB,
    A64_MAX,
    A64_MIN,
    A64_ABD,
    A64_ABA,
    A64_MUL,
    A64_MLA,
    A64_MLS,
    A64_PMUL,
    A64_QDMULH,
    A64_QRDMULH,
    // Their type is the wide one.
    A64_QDMULL,
    A64_QDMLAL,
    A64_QDMLSL,
    A64_CMGT,
    A64_CMGE,
    A64_CMEQ,
    A64_CMTST,
    // The low byte of `b` is the amount. A negative one shifts right.
    A64_SHL,
    A64_RSHL,
    A64_QSHL,
    A64_QRSHL,
} A64LaneOperation;

typedef struct {
    unsigned size;
    bool is_signed;
} A64LaneType;

// `old` is the destination's lane, for those that accumulate.
uint64_t a64_lane_binary(A64LaneOperation operation, A64LaneType type, uint64_t a, uint64_t b, uint64_t old);
// The nearest value of `type`. `is_signed` is of `value`.
uint64_t a64_saturate(uint64_t value, bool is_signed, A64LaneType type);
