// The functions behind the catalogue.
#pragma once

#include "tiling/calculators/working.h"

// Calculator.traits
enum {
    COMPUTES_WHEN_EMPTY = 1,
    CHECKS_TYPE = 2,
    REUSE_SAVES_A_COPY = 4,
    WIDER_ON_950 = 8, // takes more types there, and rows that are not padded
};

// Sets of types, for want_type.
enum {
    WIDE_INTEGERS = 1 << TYPE_INT32 | 1 << TYPE_UINT32 | 1 << TYPE_INT64 | 1 << TYPE_UINT64,
    ORDINARY_TYPES = (2 << TYPE_UINT64) - (1 << TYPE_HALF),
};

typedef void Calculate(Working *working);

Calculate calculate_broadcast;
// elementwise.c
Calculate calculate_by_factor, calculate_nothing, calculate_round, calculate_exp, calculate_log2,
    calculate_clamp, calculate_gelu, calculate_reglu, calculate_drop_out, calculate_power, calculate_digamma,
    calculate_lgamma;
// softmax.c
Calculate calculate_softmax, calculate_log_softmax, calculate_softmax_gradient, calculate_softmax_flash;
// normalisation.c
Calculate calculate_layer_norm, calculate_layer_norm_rstd, calculate_normalize, calculate_rms_norm;
// reduction.c
Calculate calculate_reduce_sum, calculate_reduce_extreme, calculate_reduce_product, calculate_reduce_truth,
    calculate_sum, calculate_mean, calculate_cumulative_sum;
// sorting.c
Calculate calculate_top_k, calculate_sort, calculate_concat, calculate_sort_config;
// quantisation.c
Calculate calculate_quant, calculate_dequant, calculate_antiquant;
// layout.c
Calculate calculate_transpose, calculate_pad, calculate_unpad, calculate_select;
