// Reductions and scans. The Reduce family takes F rows of L elements, and folds them in halves.
#include "tiling/calculators/calculators.h"

static bool is_wider(const Working *working) {
    return working->call->calculator->traits & WIDER_ON_950 && working->architecture == ARCH_950;
}

static uint32_t size_at(const Working *working, uint32_t axis) {
    return (uint32_t)shape_of(working, ARG_SHAPE)->sizes[axis];
}

// The largest power of two in `size`; half of it if that is all of `size` and `may_halve`.
static uint32_t first_fold(uint32_t size, bool may_halve) {
    uint32_t power = size ? 1U << (31 - __builtin_clz(size)) : 1;
    return power == size && may_halve ? power / 2 : power;
}

// `bytes` is the element size as the vendor's function sees it.
static void begin_reduction(Working *working, uint32_t types, uint32_t bytes) {
    want_type(working, ARG_DTYPE, types);
    want_rank(working, SCRATCH_TRAP, ARG_SHAPE, 2, MAX_DIMENSIONS);
    want_rank(working, SCRATCH_FLAGGED, ARG_SHAPE, 2, 2);
    if (!number_of(working, ARG_INNER_PAD) && !is_wider(working)) {
        const char *message = say(working->arena, "Rows must be padded to 32 bytes on this chip.");
        object_to(working, SCRATCH_FLAGGED, "inner_pad", message)[ARG_INNER_PAD].number = 1;
    }
    if (working->architecture != ARCH_950 && (!size_at(working, 0) || !size_at(working, 1)))
        want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    given(working, "F", shape_of(working, ARG_SHAPE)->sizes[0], N_("rows"));
    given(working, "L", shape_of(working, ARG_SHAPE)->sizes[1], N_("elements in a row"));
    given(working, "t", bytes, N_("bytes in an element"));
    given(working, "k", first_fold(size_at(working, 1), size_at(working, 0) > 1),
          N_("elements of a row after the first fold"));
    given(working, "h", first_fold(size_at(working, 0), size_at(working, 0) > 1),
          N_("rows after the first fold"));
    uint32_t true_bytes = type_bits(type_of(working, ARG_DTYPE)) / 8;
    working->result->may_need_more = bytes < true_bytes && !number_of(working, ARG_REUSE);
    if (bytes != true_bytes && !number_of(working, ARG_REUSE))
        remark(working, REMARK_TRAP, "wrong_type_size",
               say(working->arena,
                   "The vendor's function counts %u bytes for an element of %s, which has %u. Whether the "
                   "kernel "
                   "needs more than this is not known.",
                   bytes, type_name(type_of(working, ARG_DTYPE)), true_bytes));
}

// The formulas for the last axis; the first axis is the same for all.
static void end_reduction(Working *working, const char *formula, const char *with_reuse) {
    bool reuses = number_of(working, ARG_REUSE);
    if (number_of(working, ARG_PATTERN))
        set_size(working, reuses ? "0" : "h * align(L * t, 32)");
    else
        set_size(working, reuses ? with_reuse : formula);
}

static void end_comparison(Working *working, uint32_t bytes) {
    uint64_t row_bytes = (uint64_t)size_at(working, 1) * bytes;
    const char *formula = row_bytes < 256 ? "32 * F" : "256 * F";
    end_reduction(working, row_bytes <= BLOCK_BYTES ? "0" : formula, "0");
}

void calculate_reduce_sum(Working *working) {
    begin_reduction(working, 1 << TYPE_FLOAT | (is_wider(working) ? WIDE_INTEGERS : 0), 4);
    end_reduction(working, size_at(working, 1) <= 64 ? "0" : "4 * F * k", "0");
}

void calculate_reduce_extreme(Working *working) {
    DataType type = type_of(working, ARG_DTYPE);
    bool size_is_known = type == TYPE_FLOAT || type == TYPE_INT32 || type == TYPE_HALF;
    uint32_t bytes = size_is_known ? type_bits(type) / 8 : 1;
    begin_reduction(working, is_wider(working) ? ORDINARY_TYPES : 1 << TYPE_HALF | 1 << TYPE_FLOAT, bytes);
    end_comparison(working, bytes);
}

void calculate_reduce_product(Working *working) {
    begin_reduction(working, 1 << TYPE_FLOAT, 4);
    end_reduction(working, "4 * (max(8, k) + 8 * F) + 256", "256");
}

void calculate_reduce_truth(Working *working) {
    static const char WIDENED_ROW[] = "2 * align(L, 32) + 32 * F";
    bool is_byte = type_of(working, ARG_DTYPE) == TYPE_UINT8;
    begin_reduction(working, 1 << TYPE_FLOAT | 1 << TYPE_UINT8, is_byte ? 1 : 4);
    if (is_byte)
        end_reduction(working, WIDENED_ROW, WIDENED_ROW);
    else
        end_comparison(working, 4);
}

static void given_row(Working *working) {
    given(working, "n", number_of(working, ARG_N), N_("elements in a row"));
    given_type_size(working);
}

void calculate_sum(Working *working) {
    want_some_size(working, ARG_TYPE_SIZE);
    want_count(working, SCRATCH_REJECTED, ARG_N);
    if (number_of(working, ARG_TYPE_SIZE) > BLOCK_BYTES)
        want_half_or_float(working, SCRATCH_REJECTED, ARG_TYPE_SIZE);
    given_row(working);
    set_size(working, "t * align(ceil_div(n, 256 / t), 32 / t)");
}

void calculate_mean(Working *working) {
    int64_t bytes = number_of(working, ARG_TYPE_SIZE), sum_bytes = number_of(working, ARG_ACC_SIZE);
    want_count(working, SCRATCH_FLAGGED, ARG_N);
    if (want_half_or_float(working, bytes ? SCRATCH_FLAGGED : SCRATCH_REJECTED, ARG_TYPE_SIZE) &&
        sum_bytes != bytes && sum_bytes != 4) {
        const char *message = say(working->arena, "The accumulator must be float, or of the data's type.");
        argument_set_type(&object_to(working, SCRATCH_FLAGGED, "type_size", message)[ARG_ACC_SIZE],
                          TYPE_FLOAT);
    }
    given_row(working);
    set_size(working, bytes == 2 && sum_bytes == 4 ? "align(ceil_div(n, 64), 32) + 4 * align(n, 16)"
                                                   : "align(ceil_div(n, 256 / t), 32)");
}

void calculate_cumulative_sum(Working *working) {
    const Shape *shape = shape_of(working, ARG_SHAPE);
    bool is_half = number_of(working, ARG_TYPE_SIZE) == 2;
    want_rank(working, SCRATCH_REJECTED, ARG_SHAPE, 2, 2);
    want_half_or_float(working, SCRATCH_REJECTED, ARG_TYPE_SIZE);
    if (shape->sizes[1] <= 0) {
        const char *message = say(working->arena, "The rows have no elements.");
        object_to(working, SCRATCH_REJECTED, "empty", message)[ARG_SHAPE].shape.sizes[1] = 1;
    }
    want_multiple(working, SCRATCH_REJECTED, ARG_SHAPE, -1, is_half ? 16 : 8);
    given(working, "O", shape->sizes[0], N_("rows"));
    given(working, "I", shape->sizes[1], N_("elements in a row"));
    given(working, "c", is_half ? 6 : 8, N_("bytes of working copies for an element"));
    if (number_of(working, ARG_LAST_AXIS))
        set_sizes(working, "16 * I * c", "align(O, 16) * I * c");
    else
        set_size(working, is_half ? "4 * O * I" : "0");
}
