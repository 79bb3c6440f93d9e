#include "tiling/calculators/working.h"

#include "base/text.h"

#include <inttypes.h>

static int64_t add_term(Working *working, Term term) {
    if (!has_stopped(working))
        LIST_ADD(working->arena, working->result->terms, term);
    return term.value.exact;
}

void given(Working *working, const char *name, int64_t value, const char *meaning) {
    add_term(working, (Term){name, figure_of(value), meaning});
}

int64_t given_elements(Working *working, const char *name, Parameter shape, const char *meaning) {
    return add_term(working, (Term){name, shape_elements(shape_of(working, shape)), meaning});
}

int64_t given_type_size(Working *working) {
    given(working, "t", number_of(working, ARG_TYPE_SIZE), N_("bytes in an element"));
    return number_of(working, ARG_TYPE_SIZE);
}

void given_tensor(Working *working) {
    given_elements(working, "n", ARG_SHAPE, N_("elements"));
    given_type_size(working);
}

static void object_to_division(Working *working, const char *formula) {
    Arena *arena = working->arena;
    const char *message =
        say(arena, "The vendor's code divides by zero here, which kills the host process: %s is %s.",
            expression_print(arena, formula, (Terms){0}),
            expression_print(arena, formula, working->result->terms));
    ScratchCall earlier_mend = working->result->mended;
    bool was_faulty = working->result->is_faulty;
    Argument *mended = object_to(working, SCRATCH_TRAP, "division_by_zero", message);
    if (was_faulty)
        working->result->mended = earlier_mend;
    else
        argument_set_type(&mended[ARG_TYPE_SIZE], TYPE_FLOAT);
}

int64_t derive(Working *working, const char *name, const char *formula, const char *meaning) {
    if (has_stopped(working))
        return 0;
    Scanner scanner = scanner_new(working->arena, name, formula, working->result->terms);
    Figure value = expression_read(&scanner, "");
    if (scanner.divided_by_zero)
        object_to_division(working, formula);
    return add_term(working, (Term){name, value, meaning, formula});
}

static Figure set_result(Working *working, const char *name, const char *formula, const char *meaning) {
    derive(working, name, formula, meaning);
    if (has_stopped(working))
        return figure_of(0);
    LIST_LAST(working->result->terms).used = true;
    return LIST_LAST(working->result->terms).value;
}

void set_sizes(Working *working, const char *min_formula, const char *max_formula) {
    Scratch *result = working->result;
    result->min = set_result(working, "min", min_formula, N_("with less, the result may be wrong"));
    result->max = set_result(working, "max", max_formula, N_("more than this goes unused"));
    result->is_usable = !has_stopped(working);
    result->least = result->min.exact;
    result->useful = MAX(result->min.exact, result->max.exact);
}

void set_size(Working *working, const char *formula) {
    set_sizes(working, formula, "min");
}

void remark(Working *working, RemarkKind kind, const char *code, const char *message) {
    if (!has_stopped(working))
        LIST_ADD(working->arena, working->result->remarks, (Remark){kind, code, message});
}

Argument *object_to(Working *working, ScratchStatus status, const char *code, const char *message) {
    if (has_stopped(working))
        return NEW(working->arena, ScratchCall)->arguments;
    Scratch *result = working->result;
    remark(working, status == SCRATCH_FLAGGED ? REMARK_ERROR : REMARK_REFUSAL, code, message);
    result->status = status;
    result->is_faulty = true;
    result->mended = *working->call;
    return result->mended.arguments;
}

void lack_architecture(Working *working, ScratchStatus status) {
    if (has_stopped(working))
        return;
    const char *name = working->call->calculator->name;
    remark(
        working, REMARK_REFUSAL, "architecture",
        status == SCRATCH_UNSET
            ? say(working->arena,
                  "The calculator for %s has no case for architecture %u. It leaves both outputs unwritten "
                  "and logs nothing, so the caller's variables keep whatever they held.",
                  name, working->architecture)
            : say(working->arena, "The calculator for %s refuses architecture %u.", name,
                  working->architecture));
    working->result->status = status;
}

void warn_of_idle_reuse(Working *working) {
    if (number_of(working, ARG_REUSE))
        remark(working, REMARK_WARNING, "reuse",
               say(working->arena, "Reusing the source has no effect here."));
}

bool want_elements(Working *working, ScratchStatus status, Parameter shape) {
    Figure elements = shape_elements(shape_of(working, shape));
    if (elements.vendor)
        return true;
    Argument *mended =
        object_to(working, status, "empty",
                  elements.exact ? say(working->arena, "The count of elements wraps to 0 in 32 bits.")
                                 : say(working->arena, "The shape has no elements."));
    Shape *sizes = &mended[shape].shape;
    sizes->rank = MAX(sizes->rank, 1);
    for (uint32_t i = 0; i < sizes->rank; i++)
        sizes->sizes[i] = MAX(sizes->sizes[i], 1);
    return false;
}

bool want_count(Working *working, ScratchStatus status, Parameter count) {
    if (number_of(working, count) > 0)
        return true;
    const char *message = say(working->arena, "\"%s\" must be at least 1.", PARAMETERS[count].name);
    object_to(working, status, "empty", message)[count].number = 1;
    return false;
}

bool want_rank(Working *working, ScratchStatus status, Parameter shape, uint32_t least, uint32_t most) {
    Arena *arena = working->arena;
    uint32_t rank = shape_of(working, shape)->rank;
    if (rank >= least && rank <= most)
        return true;
    const char *name = PARAMETERS[shape].name;
    const char *message =
        status == SCRATCH_TRAP
            ? say(arena, "\"%s\" has rank %u, and the vendor's code reads %u dimensions without looking.",
                  name, rank, least)
        : least == most
            ? say(arena, "\"%s\" has rank %u, and must have rank %u.", name, rank, least)
            : say(arena, "\"%s\" has rank %u, and must have rank %u to %u.", name, rank, least, most);
    object_to(working, status, "rank", message)[shape].shape =
        shape_with_rank(shape_of(working, shape), rank < least ? least : most);
    return false;
}

int64_t next_multiple(int64_t size, int64_t unit) {
    return (int64_t)round_up((uint64_t)MAX(size, 1), (uint64_t)unit);
}

bool want_multiple(Working *working, ScratchStatus status, Parameter shape, int axis, int64_t unit) {
    const Shape *sizes = shape_of(working, shape);
    if (sizes->rank == 0 || unit <= 0)
        return true;
    uint32_t index = axis < 0 ? sizes->rank - 1 : (uint32_t)axis;
    int64_t size = sizes->sizes[index];
    if (size % unit == 0)
        return true;
    const char *message =
        say(working->arena, "Dimension %u is %s, and must be a multiple of %s.", index + 1,
            format_string(working->arena, "%" PRId64, size), grouped(working->arena, (uint64_t)unit));
    object_to(working, status, "unaligned", message)[shape].shape.sizes[index] = next_multiple(size, unit);
    return false;
}

bool want_some_size(Working *working, Parameter size) {
    if (number_of(working, size))
        return true;
    const char *message = say(working->arena, "An element must have at least one byte.");
    argument_set_type(&object_to(working, SCRATCH_REJECTED, "type_size_zero", message)[size], TYPE_HALF);
    return false;
}

bool want_half_or_float(Working *working, ScratchStatus status, Parameter size) {
    int64_t bytes = number_of(working, size);
    if (bytes == 2 || bytes == 4)
        return true;
    const char *message = say(working->arena, "Elements must have 2 or 4 bytes, not %u.", (uint32_t)bytes);
    argument_set_type(&object_to(working, status, "type_size", message)[size],
                      bytes < 2 ? TYPE_HALF : TYPE_FLOAT);
    return false;
}

bool want_type(Working *working, Parameter type, uint32_t types) {
    if (types >> type_of(working, type) & 1)
        return true;
    Text names = text_new(working->arena);
    for (DataType allowed = 0; allowed < TYPE_COUNT; allowed++)
        if (types >> allowed & 1)
            text_printf(&names, "%s%s", names.count ? ", " : "", type_name(allowed));
    const char *message = say(working->arena, "\"%s\" cannot be %s here. It may be: %s.",
                              PARAMETERS[type].name, type_name(type_of(working, type)), text_string(&names));
    argument_set_type(&object_to(working, SCRATCH_REJECTED, "type", message)[type],
                      (DataType)__builtin_ctz(types));
    return false;
}
