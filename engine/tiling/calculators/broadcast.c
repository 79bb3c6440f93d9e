// GetBroadCastMaxMinTmpSize. S and D count the source's and destination's elements; a 2-D destination is M x
// N.
#include "tiling/calculators/calculators.h"

#include "base/text.h"

static bool needs_scratch(const Working *working) {
    return working->architecture == ARCH_910B || working->architecture == ARCH_310P;
}

// Neighbouring axes that are both copied, or both spread, can be one axis.
static void merge_axes(Shape *source, Shape *destination) {
    Shape from = {0}, to = {0};
    for (uint32_t i = 0; i < destination->rank; i++) {
        bool same_role = to.rank && (destination->sizes[i] == 1 || to.sizes[to.rank - 1] == 1 ||
                                     (source->sizes[i] == 1) == (from.sizes[to.rank - 1] == 1));
        if (!same_role) {
            from.sizes[from.rank++] = 1;
            to.sizes[to.rank++] = 1;
        }
        int64_t *merged_from = &from.sizes[to.rank - 1], *merged_to = &to.sizes[to.rank - 1];
        *merged_from = figure_multiply(figure_of(*merged_from), figure_of(source->sizes[i])).exact;
        *merged_to = figure_multiply(figure_of(*merged_to), figure_of(destination->sizes[i])).exact;
    }
    *source = from;
    *destination = to;
}

// Where three roles remain, the nearest call does the last two axes, once for each index of the others.
static void keep_last_two(Shape *shape) {
    if (shape->rank > 2)
        *shape = (Shape){2, {shape->sizes[shape->rank - 2], shape->sizes[shape->rank - 1]}};
}

static void object_to_ranks(Working *working, ScratchStatus status, const char *code, const char *message) {
    Argument *mended = object_to(working, status, code, message);
    Shape *source = &mended[ARG_SRC].shape, *destination = &mended[ARG_DST].shape;
    uint32_t rank = MAX(1, MAX(source->rank, destination->rank));
    *source = shape_with_rank(source, rank);
    *destination = shape_with_rank(destination, rank);
    if (rank > 2 && needs_scratch(working)) {
        merge_axes(source, destination);
        keep_last_two(source);
        keep_last_two(destination);
    }
}

static void check_ranks_and_type(Working *working) {
    Arena *arena = working->arena;
    uint32_t from = shape_of(working, ARG_SRC)->rank, to = shape_of(working, ARG_DST)->rank;
    int64_t bytes = number_of(working, ARG_TYPE_SIZE);
    if (needs_scratch(working)) {
        if (bytes != 1 && bytes != 2 && bytes != 4) {
            const char *message = say(arena, "Elements must have 1, 2 or 4 bytes, not %u.", (uint32_t)bytes);
            argument_set_type(&object_to(working, SCRATCH_FLAGGED, "type_size", message)[ARG_TYPE_SIZE],
                              TYPE_FLOAT);
        }
        if (from != 1 && from != 2)
            object_to_ranks(working, SCRATCH_FLAGGED, "src_rank",
                            say(arena, "The source has rank %u, and must have rank 1 or 2.", from));
        if (from != to)
            object_to_ranks(working, SCRATCH_FLAGGED, "rank_differs", say(arena, "The two ranks differ."));
        warn_of_idle_reuse(working);
        if (to != 1 && to != 2)
            object_to_ranks(
                working, SCRATCH_REJECTED, "rank_unsupported",
                say(arena, "The destination has rank %u; this chip broadcasts rank 1 or 2 only.", to));
    }
    if (from != to)
        object_to_ranks(
            working, SCRATCH_REJECTED, "rank_mismatch",
            say(arena,
                "The source has rank %u and the destination rank %u. Unlike NumPy, Ascend C adds no "
                "dimensions of 1 in front.",
                from, to));
    want_some_size(working, ARG_TYPE_SIZE);
}

static void check_sizes(Working *working) {
    const Shape *source = shape_of(working, ARG_SRC), *destination = shape_of(working, ARG_DST);
    for (uint32_t i = 0; i < destination->rank; i++) {
        if (source->sizes[i] == 1 || source->sizes[i] == destination->sizes[i])
            continue;
        const char *message = say(
            working->arena, "Dimension %u of the source must be 1, or equal to the destination's.", i + 1);
        Shape *mended = &object_to(working, SCRATCH_REJECTED, "not_broadcastable", message)[ARG_SRC].shape;
        mended->sizes[i] = 1;
        if (source->rank > 1 && shape_elements(mended).exact == 1)
            mended->sizes[i] = destination->sizes[i];
    }
    if (shape_elements(source).exact > 0)
        return;
    Argument *mended =
        object_to(working, SCRATCH_REJECTED, "src_empty",
                  say(working->arena, "The source has no elements, or a size that is not known."));
    for (Parameter shape = ARG_SRC; shape <= ARG_DST; shape++) {
        mended[shape].shape.rank = MAX(source->rank, 1);
        for (uint32_t i = 0; i < mended[shape].shape.rank; i++)
            mended[shape].shape.sizes[i] = MAX(mended[shape].shape.sizes[i], 1);
    }
}

static void want_whole_blocks(Working *working, uint32_t axis, int64_t per_block) {
    Arena *arena = working->arena;
    int64_t size = shape_of(working, ARG_DST)->sizes[axis];
    derive(working, "blocks", axis ? "N / e" : "M / e", NULL); // where the vendor's check divides
    if (has_stopped(working) || size % per_block == 0)
        return;
    Argument *mended =
        axis ? object_to(
                   working, SCRATCH_REJECTED, "row_unaligned",
                   say(arena,
                       "A row that is repeated must fill whole 32-byte blocks: a multiple of %u elements.",
                       (uint32_t)per_block))
             : object_to(working, SCRATCH_REJECTED, "column_unaligned",
                         say(arena,
                             "On a 310P the rows must fill whole 32-byte blocks: a multiple of %u rows.",
                             (uint32_t)per_block));
    mended[ARG_SRC].shape.sizes[axis] = mended[ARG_DST].shape.sizes[axis] = next_multiple(size, per_block);
}

static void spread_columns_on_910b(Working *working, int64_t per_block) {
    const Shape *destination = shape_of(working, ARG_DST);
    bool is_aligned = per_block && (uint32_t)destination->sizes[1] % per_block == 0;
    derive(working, "P", is_aligned ? "0" : "align(N, e)",
           N_("length of a padded row; 0 if rows need no padding"));
    set_sizes(working, "C + e * e * w + e * P * w", "C + align(M, 8) * e * w + M * P * w");
    if (!has_stopped(working) && per_block && destination->sizes[0] > per_block)
        remark(working, REMARK_NOTE, "passes",
               say(working->arena,
                   "With the minimum the kernel makes %s passes of %u rows; more scratch means fewer.",
                   grouped(working->arena, divide_up((uint64_t)destination->sizes[0], (uint64_t)per_block)),
                   (uint32_t)per_block));
}

static void spread_columns_on_310p(Working *working, int64_t per_block) {
    want_whole_blocks(working, 0, per_block);
    int64_t groups = derive(working, "G", "ceil_div(N, 8)", N_("groups of 8 columns"));
    if (!has_stopped(working)) // the vendor divides in 64 bits here
        LIST_LAST(working->result->terms).value = figure_of(groups);
    set_sizes(working, "C + 32 + e * w * G", "C + 32 + M * N * w");
}

static void spread(Working *working) {
    given(working, "M", shape_of(working, ARG_DST)->sizes[0], N_("rows"));
    given(working, "N", shape_of(working, ARG_DST)->sizes[1], N_("elements in a row"));
    int64_t per_block = derive(working, "e", "32 / w", N_("elements in a block"));
    if (shape_of(working, ARG_SRC)->sizes[1] != 1) {
        want_whole_blocks(working, 1, per_block);
        set_size(working, "C + 32");
    } else if (working->architecture == ARCH_910B) {
        spread_columns_on_910b(working, per_block);
    } else {
        spread_columns_on_310p(working, per_block);
    }
}

// On these chips the calculator's answer says nothing about the kernel.
static void follow_kernel(Working *working) {
    Scratch *result = working->result;
    bool is_950 = working->architecture == ARCH_950;
    result->is_usable = is_950;
    result->least = result->useful = 0;
    LIST_ADD(working->arena, result->remarks,
             is_950 ? (Remark){REMARK_NOTE, "not_needed",
                               say(working->arena,
                                   "The 950's Broadcast ignores its scratch argument: none is needed.")}
                    : (Remark){REMARK_TRAP, "not_available",
                               say(working->arena, "The Broadcast API is not available on this chip.")});
}

void calculate_broadcast(Working *working) {
    check_ranks_and_type(working);
    check_sizes(working);
    if (has_stopped(working))
        return;
    int64_t from = given_elements(working, "S", ARG_SRC, N_("elements of the source"));
    int64_t to = given_elements(working, "D", ARG_DST, N_("elements of the destination"));
    bool is_widened = given_type_size(working) == 1;
    derive(working, "w", is_widened ? "2" : "t", N_("working size; one-byte data is widened to half"));
    derive(working, "C", is_widened ? "2 * (align(S, 16) + align(D, 16))" : "0",
           N_("room for widened copies of one-byte data"));
    if (from == to || from == 1)
        set_size(working, is_widened ? "C + 32" : "0");
    else if (needs_scratch(working))
        spread(working);
    else
        lack_architecture(working, SCRATCH_UNSET);
    if (!needs_scratch(working))
        follow_kernel(working);
}
