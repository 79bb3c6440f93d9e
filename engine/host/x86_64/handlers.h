// The functions that rows of opcodes.c name, by file, each group with the values of its rows' `operation`.
#pragma once

#include "host/x86_64/instruction.h"

// arithmetic.c
enum { X86_UNSIGNED, X86_SIGNED };
X86Handler x86_add, x86_add_with_carry, x86_subtract, x86_subtract_with_borrow, x86_compare, x86_and, x86_or,
    x86_xor, x86_test, x86_not, x86_negate, x86_increment, x86_decrement, x86_exchange_and_add, x86_multiply,
    x86_multiply_wide, x86_divide;

// bits.c
enum { X86_ROL, X86_ROR, X86_RCL, X86_RCR, X86_SHL, X86_SHR, X86_SAR };
enum { X86_BT, X86_BTS, X86_BTR, X86_BTC };
enum { X86_FROM_LOWEST, X86_FROM_HIGHEST };
X86Handler x86_shift, x86_rotate, x86_shift_double, x86_test_bit, x86_scan_bits, x86_count_zeros,
    x86_count_ones, x86_swap_bytes, x86_crc32;

// moves.c
X86Handler x86_move, x86_move_signed, x86_move_if, x86_set_if, x86_load_address, x86_widen_rax,
    x86_spread_sign_to_rdx, x86_exchange, x86_exchange_with_rax, x86_compare_and_exchange,
    x86_compare_and_exchange_pair, x86_push, x86_pop, x86_leave;

// control.c
enum { X86_CLC, X86_STC, X86_CMC, X86_CLD, X86_STD, X86_SAHF, X86_LAHF };
X86Handler x86_jump, x86_jump_if, x86_jump_if_no_count, x86_call, x86_return, x86_change_flags, x86_nothing,
    x86_trap, x86_unknown;

// strings.c
enum { X86_MOVS, X86_CMPS, X86_STOS, X86_LODS, X86_SCAS };
X86Handler x86_string;

// vector_moves.c
enum { X86_LOW_HALF, X86_HIGH_HALF };
enum { X86_EVEN_LANES, X86_ODD_LANES };
X86Handler x86_move_vector, x86_move_scalar, x86_move_to_half, x86_move_high_half, x86_move_masked,
    x86_gather_signs, x86_extract_lane, x86_insert_lane, x86_insert_float, x86_interleave,
    x86_duplicate_lanes, x86_shuffle_four, x86_shuffle_both, x86_shuffle_bytes, x86_align_bytes,
    x86_shift_bytes, x86_blend, x86_widen_lanes;

// vector_integers.c. S is for signed and U for unsigned, as in the mnemonics.
enum {
    X86_PAND,
    X86_PANDN,
    X86_POR,
    X86_PXOR,
    X86_PADD,
    X86_PADDS,
    X86_PADDUS,
    X86_PSUB,
    X86_PSUBS,
    X86_PSUBUS,
    X86_PCMPEQ,
    X86_PCMPGT,
    X86_PMINS,
    X86_PMINU,
    X86_PMAXS,
    X86_PMAXU,
    X86_PAVG,
    X86_PABS,
    X86_PSIGN,
    X86_PMULL,
    X86_PMULH,
    X86_PMULHU,
    X86_PMULHRS,
    X86_PMULDQ,
    X86_PMULUDQ,
    X86_PMADDWD,
    X86_PMADDUBSW,
    X86_PSADBW,
};
X86Handler x86_integer_lanes, x86_integer_pairs, x86_shift_lanes, x86_pack, x86_test_vector, x86_find_minimum;

// floats.c
enum {
    X86_FADD,
    X86_FSUB,
    X86_FMUL,
    X86_FDIV,
    X86_FMIN,
    X86_FMAX,
    X86_FSQRT,
    X86_FRCP,
    X86_FRSQRT,
    X86_FCMP,
    X86_FROUND
};
// Those that give integers take a HostRounding.
X86Handler x86_float_lanes, x86_float_pairs, x86_subtract_and_add, x86_compare_floats, x86_change_precision,
    x86_integer_to_float, x86_integers_to_floats, x86_float_to_integer, x86_floats_to_integers;
