#include "tiling/calculators/calculators.h"

void calculate_quant(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    uint32_t bytes = (uint32_t)number_of(working, ARG_TYPE_SIZE);
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    if (want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE) &&
        shape_elements(shape).vendor * bytes % BLOCK_BYTES) {
        const char *message = say(working->arena, "The input must fill whole 32-byte blocks.");
        object_to(working, SCRATCH_FLAGGED, "unaligned", message)[ARG_SHAPE].shape.sizes[shape->rank - 1] =
            next_multiple(shape_last(shape), BLOCK_BYTES / bytes);
    }
    given_tensor(working);
    set_sizes(working, "512", "align(max(512, 2 * n), 32)");
}

void calculate_dequant(Working *working) {
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    if (number_of(working, ARG_TYPE_SIZE) != 4) {
        const char *message = say(working->arena, "The input must be int32.");
        argument_set_type(&object_to(working, SCRATCH_FLAGGED, "type_size", message)[ARG_TYPE_SIZE],
                          TYPE_INT32);
    }
    want_rank(working, SCRATCH_REJECTED, ARG_SHAPE, 1, 2);
    given_tensor(working);
    given(working, "I", shape_last(shape_of(working, ARG_SHAPE)), N_("elements in a row"));
    set_sizes(working, "4 * (72 + 2 * I)", "4 * (72 + n + I)");
}

void calculate_antiquant(Working *working) {
    if (want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE))
        want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 2, MAX_DIMENSIONS);
    given_elements(working, "n", ARG_SHAPE, N_("elements"));
    given(working, "K", shape_of(working, ARG_SHAPE)->sizes[0], N_("rows"));
    int64_t scales = given_elements(working, "s", ARG_SCALE_SHAPE, N_("scales"));
    DataType input = type_of(working, ARG_IN_DTYPE);
    bool is_transposed = number_of(working, ARG_TRANSPOSE);
    if (input == TYPE_FP4_E2M1 || input == TYPE_FP4_E1M2)
        set_size(working, is_transposed ? "2 * align(s, 32)" : "0");
    else if (type_of(working, ARG_OUT_DTYPE) == TYPE_HALF)
        set_size(working, "0");
    else if (scales == 1)
        set_sizes(working, "1024", "4 * n");
    else
        set_size(working, is_transposed ? "320 * s" : "8 * s + 256 * K");
}
