#include "tiling/calculators/calculators.h"

void calculate_transpose(Working *working) {
    int64_t kind = number_of(working, ARG_KIND);
    given_type_size(working);
    if (kind == 1 || kind == 2) { // NZ to ND or NZ, swapping the middle axes of four
        want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 3, MAX_DIMENSIONS);
        given(working, "H", shape_of(working, ARG_SHAPE)->sizes[2], N_("the third dimension"));
        set_sizes(working, "256 * t", "16 * align(H, 16) * t");
    } else if (kind >= 3 && kind <= 6) { // splitting or merging attention heads
        set_size(working, "512 * t");
    } else if (kind == 7 || (kind >= 13 && kind <= 15)) { // plain ND
        set_size(working, "0");
    } else {
        const char *message =
            say(working->arena, "The calculator knows the transpose types 1 to 7 and 13 to 15. For "
                                "others it leaves both outputs unwritten and logs nothing.");
        object_to(working, SCRATCH_UNSET, "kind", message)[ARG_KIND].number =
            kind > 10 ? 13 : MAX(1, MIN(kind, 7));
    }
}

static void check_padding(Working *working) {
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    want_rank(working, SCRATCH_FLAGGED, ARG_SHAPE, 2, 2);
    want_some_size(working, ARG_TYPE_SIZE);
    want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 2, MAX_DIMENSIONS);
}

static void set_padding_sizes(Working *working) {
    given(working, "H", shape_of(working, ARG_SHAPE)->sizes[0], N_("rows"));
    given(working, "W", shape_of(working, ARG_SHAPE)->sizes[1], N_("elements in a row"));
    given_type_size(working);
    derive(working, "b", "32 / t * t", N_("bytes in a block"));
    set_sizes(working, "32 * b", "2 * b * align(H * W, 16)");
}

void calculate_pad(Working *working) {
    check_padding(working);
    set_padding_sizes(working);
}

void calculate_unpad(Working *working) {
    check_padding(working);
    if (working->architecture == ARCH_910B || working->architecture == ARCH_950)
        set_size(working, "0");
    else
        set_padding_sizes(working);
}

void calculate_select(Working *working) {
    Parameter data = shape_elements(shape_of(working, ARG_SHAPE)).exact == 1 ? ARG_SHAPE2 : ARG_SHAPE;
    int64_t mask_bytes = number_of(working, ARG_MASK_SIZE);
    if (mask_bytes != 1)
        want_half_or_float(working, SCRATCH_FLAGGED, ARG_MASK_SIZE);
    if (shape_of(working, data == ARG_SHAPE ? ARG_SHAPE2 : ARG_SHAPE)->rank != 2)
        want_rank(working, SCRATCH_FLAGGED, data, 2, 2);
    want_rank(working, SCRATCH_FLAGGED, ARG_MASK_SHAPE, 2, 2);
    int64_t mask_row = shape_last(shape_of(working, ARG_MASK_SHAPE));
    bool copies_mask = mask_row > 1 && mask_row != shape_last(shape_of(working, data)) &&
                       !number_of(working, ARG_REUSE_MASK);
    given_elements(working, "n", data, N_("elements"));
    given(working, "m", mask_bytes, N_("bytes in an element of the mask"));
    derive(working, "X", copies_mask ? "align(n * m, 32)" : "0",
           N_("room for a copy of a mask with longer rows"));
    set_sizes(working, "max(1024, 2 * align(min(n, 4096), 32) + 512) + X",
              "max(1024, 2 * align(n, 32) + 512) + X");
}
