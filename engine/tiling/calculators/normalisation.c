#include "tiling/calculators/calculators.h"

static void given_batch(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    given(working, "B", shape->sizes[0], N_("batch"));
    given(working, "S", shape->sizes[1], N_("sequence length"));
    given(working, "H", shape->sizes[2], N_("hidden size, with its padding"));
    given_type_size(working);
}

void calculate_layer_norm(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    if (want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 3, MAX_DIMENSIONS) && shape->rank != 4) {
        const char *message =
            say(working->arena, "The shape must be B x S x H, and then H before its padding.");
        Shape *mended = &object_to(working, SCRATCH_FLAGGED, "rank", message)[ARG_SHAPE].shape;
        *mended = shape_with_rank(shape, 3);
        mended->sizes[mended->rank++] = shape_last(shape);
    }
    given_batch(working);
    given(working, "c", number_of(working, ARG_TYPE_SIZE) == 4 && number_of(working, ARG_REUSE) ? 2 : 3,
          N_("working copies"));
    derive(working, "v", "2 * align(4 * B * S, 32)", N_("room for means and variances"));
    set_sizes(working, "c * align(4 * H, 32) + v", "c * align(4 * B * S * H, 32) + v");
}

static void given_rows(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    bool is_950 = working->architecture == ARCH_950;
    want_rank(working, SCRATCH_TRAP, ARG_SHAPE, is_950 ? 1 : 2, MAX_DIMENSIONS);
    given(working, "A", shape->sizes[0], N_("rows"));
    given(working, "R", is_950 ? shape_last(shape) : shape->sizes[1], N_("elements in a row"));
    given_type_size(working);
}

static void derive_normalize_sizes(Working *working, Parameter gamma_type) {
    derive(working, "P", "align(R, 32 / t)", N_("elements in a padded row"));
    given(working, "g", number_of(working, gamma_type) == 4 ? 2 : 4, N_("working rows"));
    derive(working, "least", "max(align(4 * A, 32), g * align(4 * P, 32))",
           N_("room to normalise row by row"));
    derive(working, "whole", "2 * align(4 * P, 32) + 2 * align(4 * align(A, 8) * P, 32)",
           N_("room to normalise all rows at once"));
}

void calculate_normalize(Working *working) {
    want_some_size(working, ARG_TYPE_SIZE_U);
    want_some_size(working, ARG_TYPE_SIZE);
    if (working->architecture == ARCH_950) {
        set_size(working, "0");
        return;
    }
    given_rows(working);
    derive_normalize_sizes(working, ARG_TYPE_SIZE_U);
    set_sizes(working, "least", "whole");
}

void calculate_layer_norm_rstd(Working *working) {
    want_some_size(working, ARG_TYPE_SIZE);
    given_rows(working);
    if (working->architecture == ARCH_950) {
        set_size(working, "4 * (align(ceil_div(R, 64), 128) + A)");
        return;
    }
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    if (shape_of(working, ARG_SHAPE)->rank != 4 && working->result->status == SCRATCH_OK) {
        working->result->status = SCRATCH_FLAGGED;
        remark(working, REMARK_NOTE, "false_alarm",
               say(working->arena,
                   "The call is valid. The error about rank 4 that the vendor logs for it belongs "
                   "to the other LayerNorm, and can be ignored."));
    }
    derive_normalize_sizes(working, ARG_TYPE_SIZE);
    derive(working, "v", "align(4 * A, 32)", N_("room for the variances"));
    set_sizes(working, "v + max(8 * P, least)", "v + max(8 * A * P, whole)");
}

static void check_basic_block(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    if (shape->sizes[2] >= 2048) {
        const char *message = say(working->arena, "A basic block needs a hidden size below 2,048.");
        object_to(working, SCRATCH_REJECTED, "too_long", message)[ARG_BASIC_BLOCK].number = 0;
    }
    want_multiple(working, SCRATCH_REJECTED, ARG_SHAPE, 2, 64);
    if ((uint32_t)shape->sizes[0] * (uint32_t)shape->sizes[1] % 8 == 0)
        return;
    const char *message = say(working->arena, "A basic block needs B x S to be a multiple of 8.");
    object_to(working, SCRATCH_REJECTED, "unaligned", message)[ARG_SHAPE].shape.sizes[1] =
        next_multiple(shape->sizes[1], 8 >> MIN(__builtin_ctz((uint32_t)shape->sizes[0]), 3));
}

void calculate_rms_norm(Working *working) {
    want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 3, MAX_DIMENSIONS);
    if (number_of(working, ARG_BASIC_BLOCK))
        check_basic_block(working);
    given_batch(working);
    given(working, "c", number_of(working, ARG_TYPE_SIZE) == 2 ? 2 : 1, N_("working copies"));
    set_sizes(working, "4 * (c * H + 8)", "4 * (c * B * S * H + align(B * S, 32 / t))");
}
