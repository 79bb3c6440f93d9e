// Functions applied to each element. Most keep a number of working copies, of one vector repeat at least.
#include "tiling/calculators/calculators.h"

static bool is_float(const Working *working) {
    return number_of(working, ARG_TYPE_SIZE) == 4;
}

static void given_copies(Working *working, int64_t copies) {
    given_tensor(working);
    given(working, "f", copies, N_("working copies for this function and type"));
}

static void keep_copies(Working *working, int64_t copies) {
    given_copies(working, copies);
    set_sizes(working, "256 * f", "f * max(n * t, 256)");
}

static void object_to_reuse(Working *working, ScratchStatus status, const char *message) {
    object_to(working, status, "reuse", message)[ARG_REUSE].number = 0;
}

void calculate_by_factor(Working *working) {
    const Calculator *calculator = working->call->calculator;
    if (calculator->traits & CHECKS_TYPE) {
        want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
        warn_of_idle_reuse(working);
    }
    want_elements(working, calculator->traits & COMPUTES_WHEN_EMPTY ? SCRATCH_FLAGGED : SCRATCH_REJECTED,
                  ARG_SHAPE);
    bool reuses = calculator->traits & REUSE_SAVES_A_COPY && number_of(working, ARG_REUSE);
    if (reuses && !is_float(working)) {
        object_to_reuse(
            working, SCRATCH_FLAGGED,
            say(working->arena, "Only float may reuse the source. The 0 that comes back is no size."));
        set_size(working, "0");
        working->result->is_usable = false;
        return;
    }
    keep_copies(working, is_float(working) ? calculator->float_factor - reuses : calculator->factor);
}

void calculate_nothing(Working *working) {
    set_size(working, "0");
}

void calculate_round(Working *working) {
    want_elements(working, SCRATCH_REJECTED, ARG_SHAPE);
    if (working->architecture != ARCH_910B && working->architecture != ARCH_310P)
        lack_architecture(working, SCRATCH_UNSET);
    keep_copies(working, (working->architecture == ARCH_310P) + !is_float(working));
}

void calculate_exp(Working *working) {
    given_copies(working, is_float(working) ? 3 - number_of(working, ARG_REUSE) : 4);
    set_sizes(working, "256 * f", "f * max(4 * n, 256)");
}

static void keep_gamma_copies(Working *working) {
    const Calculator *calculator = working->call->calculator;
    keep_copies(working, is_float(working) ? calculator->float_factor - number_of(working, ARG_REUSE)
                                           : calculator->factor);
}

void calculate_digamma(Working *working) {
    want_elements(working, SCRATCH_REJECTED, ARG_SHAPE);
    if (working->architecture != ARCH_950) {
        keep_gamma_copies(working);
        return;
    }
    given_copies(working, number_of(working, ARG_TYPE_SIZE) == 2 ? 4 : 0);
    set_size(working, "f * max(n * t, 256)");
}

void calculate_lgamma(Working *working) {
    want_elements(working, SCRATCH_REJECTED, ARG_SHAPE);
    if (working->architecture != ARCH_950) {
        keep_gamma_copies(working);
        return;
    }
    given_tensor(working);
    set_size(working, "4 * n");
}

void calculate_log2(Working *working) {
    want_elements(working, SCRATCH_REJECTED, ARG_SHAPE);
    given_tensor(working);
    if (number_of(working, ARG_TYPE_SIZE) == 2)
        set_sizes(working, "256", "max(256, 4 * n)");
    else
        set_size(working, "0");
}

void calculate_clamp(Working *working) {
    want_elements(working, SCRATCH_REJECTED, ARG_SHAPE);
    given_tensor(working);
    set_sizes(working, is_float(working) ? "64" : "128", "max(min, n)");
}

void calculate_gelu(Working *working) {
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    given_tensor(working);
    set_sizes(working, "768", "max(768, 12 * n)");
}

void calculate_reglu(Working *working) {
    want_elements(working, SCRATCH_FLAGGED, ARG_SHAPE);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    warn_of_idle_reuse(working);
    if (number_of(working, ARG_REUSE))
        object_to_reuse(working, SCRATCH_REJECTED, say(working->arena, "ReGlu cannot reuse the source."));
    given_tensor(working);
    if (is_float(working))
        set_size(working, "256");
    else
        set_sizes(working, "1536", "max(1536, 6 * n * t)");
}

void calculate_drop_out(Working *working) {
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    warn_of_idle_reuse(working);
    given_tensor(working);
    set_sizes(working, "512", "max(512, 8 * n)");
}

static bool is_scalar(const Shape *shape) {
    return shape->rank == 1 && shape->sizes[0] == 1;
}

void calculate_power(Working *working) {
    // By architecture (910B, 310P), then operands (two tensors, one scalar), then type (half, float,
    // integer).
    static const uint8_t COPIES[2][2][3] = {{{14, 4, 6}, {14, 5, 7}}, {{16, 5, 7}, {16, 6, 8}}};
    bool first_is_scalar = is_scalar(shape_of(working, ARG_SHAPE));
    bool is_integer = number_of(working, ARG_IS_INT);
    given_elements(working, "n", first_is_scalar ? ARG_SHAPE2 : ARG_SHAPE, N_("elements"));
    if (working->architecture == ARCH_950) {
        set_size(working, is_integer ? "0" : "12 * n");
        return;
    }
    if (working->architecture != ARCH_910B && working->architecture != ARCH_310P)
        lack_architecture(working, SCRATCH_REJECTED);
    bool has_scalar = first_is_scalar || is_scalar(shape_of(working, ARG_SHAPE2));
    given_type_size(working);
    given(working, "f",
          COPIES[working->architecture == ARCH_310P][has_scalar][is_integer ? 2 : is_float(working)],
          N_("working copies for this function and type"));
    given(working, "u", is_float(working) ? 256 : 128, N_("bytes of the smallest copy"));
    if (is_integer)
        set_sizes(working, "256 * f", "f * max(n * t, u)");
    else
        set_sizes(working, "u * f + 256", "f * max(n * t, u) + 256");
}
