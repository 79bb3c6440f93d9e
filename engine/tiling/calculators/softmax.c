// The softmax family works on M rows of K elements, in 4-byte words. Its functions return the size,
// so a refusal comes back as 0.
#include "tiling/calculators/calculators.h"

static bool check_input(Working *working) {
    int64_t bytes = number_of(working, ARG_TYPE_SIZE);
    want_multiple(working, SCRATCH_FLAGGED, ARG_SHAPE, -1,
                  bytes && BLOCK_BYTES % bytes == 0 ? BLOCK_BYTES / bytes : 0);
    bool has_elements = want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    return want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE) && has_elements;
}

static void answer_zero(Working *working) {
    set_size(working, "0");
    working->result->is_usable = false;
    remark(
        working, REMARK_TRAP, "zero_is_refusal",
        say(working->arena, "This function refuses by returning 0, which looks like \"no scratch needed\"."));
}

// Returns M.
static int64_t given_rows(Working *working, Parameter block_type) {
    given_elements(working, "n", ARG_SHAPE, N_("elements"));
    given(working, "t", number_of(working, block_type), N_("bytes in an element"));
    given(working, "K", shape_last(shape_of(working, ARG_SHAPE)), N_("elements in a row"));
    derive(working, "e", "32 / t", N_("elements in a block"));
    return derive(working, "M", "n / K", N_("rows"));
}

static void keep_all_rows(Working *working, bool narrow_minimum) {
    derive(working, "W", "M * (8 + K) + 256 + align(M, 8)", N_("words for all rows at once"));
    set_sizes(working, narrow_minimum ? "4 * max(W - 4 * M, M * (e + K))" : "4 * max(W, M * (e + K))",
              "4 * max(W, M * (e + K + 64))");
    remark(working, REMARK_NOTE, "min_grows",
           say(working->arena,
               "On a 950 the minimum grows with the rows, so a tile sized for a 910B may not fit."));
}

static void set_softmax_sizes(Working *working) {
    given_rows(working, ARG_TYPE_SIZE);
    if (working->architecture == ARCH_950)
        keep_all_rows(working, false);
    else
        set_sizes(working, "4 * (e + K + 64)", "M * min");
}

void calculate_softmax(Working *working) {
    if (check_input(working))
        set_softmax_sizes(working);
    else
        answer_zero(working);
}

void calculate_log_softmax(Working *working) {
    check_input(working);
    const Shape *shape = shape_of(working, ARG_SHAPE);
    if (shape->rank == 0 || (number_of(working, ARG_TYPE_SIZE) == 0 && shape_last(shape) != 0))
        answer_zero(working);
    else
        set_softmax_sizes(working);
}

void calculate_softmax_gradient(Working *working) {
    if (!check_input(working)) {
        answer_zero(working);
        return;
    }
    given_rows(working, ARG_TYPE_SIZE);
    bool is_front = number_of(working, ARG_FRONT);
    const char *float_row = is_front ? "e + K + 64" : "2 * e + K + 64";
    derive(working, "r", number_of(working, ARG_TYPE_SIZE) == 2 ? "2 * e + 3 * K + 64" : float_row,
           N_("words for a row"));
    const char *min_on_950 = is_front ? "4 * align(M, 64)" : "4 * align(2 * M, 128)";
    set_sizes(working, working->architecture == ARCH_950 ? min_on_950 : "4 * r", "4 * M * r");
}

static void update_on_950(Working *working, int64_t rows, bool in_blocks) {
    const char *half_text = number_of(working, ARG_TYPE_SIZE2) == 4 ? "align(2 * M, 128) + M * (3 * e + K)"
                                                                    : "align(2 * M, 128) + M * (2 * e + K)";
    derive(working, "L", number_of(working, ARG_TYPE_SIZE) == 2 ? half_text : "align(M, 64) + 2 * e * M",
           N_("words for the update"));
    const char *most = in_blocks && rows % 8 == 0 ? "4 * M * Q" : "4 * M * G";
    set_sizes(working, "4 * L", rows <= 2 ? "min" : most);
}

static void flash_by_rows(Working *working, int64_t rows, bool in_blocks) {
    int64_t least_rows = in_blocks ? 8 : 1;
    if (number_of(working, ARG_OUTPUT_BRC))
        least_rows = MIN(BLOCK_BYTES / number_of(working, ARG_TYPE_SIZE), rows);
    given(working, "r", least_rows, N_("rows in the smallest pass"));
    uint32_t halved = (uint32_t)rows, length = (uint32_t)shape_last(shape_of(working, ARG_SHAPE));
    while (halved * length >= 16384)
        halved /= 2;
    given(working, "H", halved, N_("rows, halved until they hold under 16,384 elements"));
    set_sizes(working, in_blocks ? "4 * r * Q" : "4 * r * G",
              in_blocks && rows % 8 == 0 ? "4 * H * Q" : "4 * M * G");
}

void calculate_softmax_flash(Working *working) {
    if (!check_input(working) || !want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE2)) {
        answer_zero(working);
        return;
    }
    int64_t rows = given_rows(working, ARG_TYPE_SIZE2), length = shape_last(shape_of(working, ARG_SHAPE));
    bool is_950 = working->architecture == ARCH_950, is_half = number_of(working, ARG_TYPE_SIZE) == 2;
    if (is_950 && !number_of(working, ARG_UPDATE)) {
        keep_all_rows(working, number_of(working, ARG_BASIC_BLOCK));
        return;
    }
    given(working, "b", !is_950 && length == 1024 ? 128 : 64, N_("spare words in a basic block's row"));
    derive(working, "G", is_half ? "2 * e + K + 64" : "e + 64", N_("words for a row"));
    derive(working, "Q", is_half ? "e + K + b" : "e + b", N_("words for a row of a basic block"));
    bool in_blocks = number_of(working, ARG_BASIC_BLOCK) && length % 64 == 0;
    if (is_950)
        update_on_950(working, rows, in_blocks);
    else
        flash_by_rows(working, rows, in_blocks);
}
