#include "tiling/calculators/calculators.h"

#include "base/text.h"
#include "tiling/memory.h"

static uint32_t usable_ub(const Working *working) {
    for (const Chip *chip = CHIPS; chip < CHIPS + CHIP_COUNT; chip++)
        if (chip->architecture == working->architecture)
            return chip->ub_bytes - memory_reserved_bytes(chip, SPACE_UB);
    return UINT32_MAX;
}

// The vendor's check is on the low 32 bits of the input's size.
static void want_to_fit(Working *working, uint32_t input_bytes, uint32_t room, Parameter halved) {
    if (input_bytes <= room)
        return;
    const char *message =
        say(working->arena, "The input alone has %s bytes, and does not fit the unified buffer.",
            grouped(working->arena, input_bytes));
    object_to(working, SCRATCH_FLAGGED, "too_large", message)[halved].number /= 2;
}

static void object_to_inner(Working *working, int64_t better, const char *message) {
    object_to(working, SCRATCH_FLAGGED, "inner", message)[ARG_INNER].number = better;
}

static void check_top_k(Working *working) {
    Arena *arena = working->arena;
    int64_t inner = number_of(working, ARG_INNER), outer = number_of(working, ARG_OUTER);
    want_to_fit(working, (uint32_t)inner * (uint32_t)outer * (uint32_t)number_of(working, ARG_TYPE_SIZE),
                usable_ub(working), outer > 1 ? ARG_OUTER : ARG_INNER);
    if (inner <= 0 || inner % 32)
        object_to_inner(working, next_multiple(inner, 32),
                        say(arena, "A row must be a positive multiple of 32 long."));
    if (number_of(working, ARG_MODE) && inner != 32)
        object_to_inner(working, 32, say(arena, "In the mode nsmall a row must have 32 elements."));
    if (working->architecture == ARCH_310P && !number_of(working, ARG_HAS_INDEX) && inner > 2048)
        object_to_inner(working, 2048,
                        say(arena, "On a 310P, a row with no indices may have 2,048 elements at most."));
    want_count(working, SCRATCH_FLAGGED, ARG_OUTER);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
}

void calculate_top_k(Working *working) {
    check_top_k(working);
    given(working, "I", number_of(working, ARG_INNER), N_("elements in a row"));
    given(working, "O", number_of(working, ARG_OUTER), N_("rows"));
    given_type_size(working);
    given(working, "i", number_of(working, ARG_HAS_INDEX) ? 0 : 4, N_("bytes of an index that must be made"));
    given(working, "j", number_of(working, ARG_LARGEST) ? 0 : 4, N_("bytes of a negated value"));
    bool is_small = number_of(working, ARG_MODE);
    if (working->architecture == ARCH_310P)
        set_size(working, is_small ? "16 * t * I * O" : "I * (16 * t + 4)");
    else if (!is_small)
        set_size(working, "(16 + i) * I");
    else
        set_size(working, working->architecture == ARCH_950 ? "(8 + i) * I * O" : "(8 + i + j) * I * O + 64");
}

// Older chips sort records of 8 elements; the 910B and 950 sort pairs of 8 bytes.
static void size_records(Working *working, const char *pairs_formula) {
    int64_t count = number_of(working, ARG_N);
    want_to_fit(working, (uint32_t)count * (uint32_t)number_of(working, ARG_TYPE_SIZE),
                usable_ub(working) - 1, ARG_N);
    want_count(working, SCRATCH_FLAGGED, ARG_N);
    want_half_or_float(working, SCRATCH_FLAGGED, ARG_TYPE_SIZE);
    given(working, "n", count, N_("elements"));
    given_type_size(working);
    bool sorts_pairs = working->architecture == ARCH_910B || working->architecture == ARCH_950;
    set_size(working, sorts_pairs ? pairs_formula : "8 * n * t");
}

void calculate_sort(Working *working) {
    size_records(working, number_of(working, ARG_TYPE_SIZE) == 4 ? "2 * n * t" : "4 * n * t");
}

void calculate_concat(Working *working) {
    size_records(working, "0");
}

static int64_t radix_extra_bytes(const Working *working) {
    bool has_indices = number_of(working, ARG_SRC_INDEX);
    bool makes_indices = number_of(working, ARG_DST_INDEX) && !has_indices;
    if (number_of(working, ARG_DTYPE) == 1)
        return makes_indices ? -2 : 0;
    int64_t copies = number_of(working, ARG_DTYPE) + (has_indices ? number_of(working, ARG_INDEX_DTYPE) : 0);
    return (makes_indices ? 4 : 0) + (number_of(working, ARG_REUSE) ? 0 : copies);
}

void calculate_sort_config(Working *working) {
    if (working->architecture != ARCH_950)
        lack_architecture(working, SCRATCH_REJECTED);
    bool has_indices = number_of(working, ARG_SRC_INDEX);
    if (has_indices && !number_of(working, ARG_DST_INDEX)) {
        const char *message = say(working->arena, "Indices that are supplied must also be returned.");
        object_to(working, SCRATCH_REJECTED, "indices", message)[ARG_DST_INDEX].number = 1;
    }
    want_type(working, ARG_DTYPE, ORDINARY_TYPES);
    if (number_of(working, ARG_DST_INDEX))
        want_type(working, ARG_INDEX_DTYPE, has_indices ? WIDE_INTEGERS : 1 << TYPE_UINT32);
    given_elements(working, "n", ARG_SHAPE, N_("elements"));
    given(working, "x", radix_extra_bytes(working), N_("further bytes for an element's copy and index"));
    set_size(working, number_of(working, ARG_MERGE) ? "8 * n" : "512 + align(n, 32) * (7 + x)");
}
