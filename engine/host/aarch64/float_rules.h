// Arm's floating-point operations on one element, in the default mode: to nearest, with subnormal numbers,
// and NaNs passed on. Operands have no bits above their size.
#pragma once

#include "host/float.h"

// The first nine are in the order of the scalar opcodes.
typedef enum {
    A64_FMUL,
    A64_FDIV,
    A64_FADD,
    A64_FSUB,
    A64_FMAX,
    A64_FMIN,
    A64_FMAXNM,
    A64_FMINNM,
    A64_FNMUL,
    A64_FABD,
    A64_FMULX,
    A64_FRECPS,
    A64_FRSQRTS,
    // These give all ones or zero.
    A64_FCMEQ,
    A64_FCMGE,
    A64_FCMGT,
    A64_FACGE,
    A64_FACGT,
} A64FloatOperation;

uint64_t a64_float_binary(A64FloatOperation operation, uint64_t a, uint64_t b, unsigned size);
uint64_t a64_float_multiply_add(uint64_t addend, uint64_t a, uint64_t b, unsigned size);
uint64_t a64_float_root(uint64_t number, unsigned size);
uint64_t a64_float_round(uint64_t number, unsigned size, HostRounding rounding);
// From 8 bytes to 4. An inexact result gets an odd last bit.
uint64_t a64_float_narrow_to_odd(uint64_t number);
// Saturates to `width` bits. A NaN gives 0.
uint64_t a64_float_to_integer(double value, HostRounding rounding, unsigned width, bool is_signed);
// From the 8 bits of FMOV.
uint64_t a64_float_expand(unsigned immediate, unsigned size);
