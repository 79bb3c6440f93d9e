// Writes a call out: in numbers, or in the terms of a plan.
#include "base/text.h"
#include "tiling/call.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

const char *call_argument_text(Arena *arena, const ScratchCall *call, Parameter parameter) {
    const Argument *argument = &call->arguments[parameter];
    switch (PARAMETERS[parameter].kind) {
    case TAKES_SHAPE: return shape_text(arena, &argument->shape);
    case TAKES_CHOICE: return PARAMETERS[parameter].choices[argument->number];
    case TAKES_SWITCH: return argument->number ? "true" : "false";
    default:
        return argument->type == TYPE_NONE ? format_string(arena, "%" PRId64, argument->number)
                                           : type_name(argument->type);
    }
}

static void add_argument(Text *text, const ParameterUse *use, const char *value, bool by_position) {
    const ParameterInfo *info = &PARAMETERS[use->parameter];
    if (info->kind == TAKES_SWITCH && strcmp(value, use->example) == 0)
        return;
    if (info->kind == TAKES_SWITCH && strcmp(value, "true") == 0)
        text_printf(text, " %s", info->name);
    else if (by_position)
        text_printf(text, " %s", value);
    else
        text_printf(text, " %s=%s", info->name, value);
}

static bool needs_no_name(const ScratchCall *call, Parameter parameter) {
    bool is_chief_type = parameter == ARG_TYPE_SIZE || parameter == ARG_DTYPE;
    return PARAMETERS[parameter].kind == TAKES_SHAPE || PARAMETERS[parameter].kind == TAKES_CHOICE ||
           (is_chief_type && call->arguments[parameter].type != TYPE_NONE);
}

const char *call_text(Arena *arena, const ScratchCall *call) {
    Text text = text_new(arena);
    text_add(&text, call->calculator->name);
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++)
        add_argument(&text, use, call_argument_text(arena, call, use->parameter),
                     needs_no_name(call, use->parameter));
    return text_string(&text);
}

static void add_number(Arena *arena, WrittenShape *shape, int64_t size) {
    shape_add_size(shape, size, (Formula){format_string(arena, "%" PRId64, size)});
}

// Adds the first run of sizes of `written`, from `*next` on, whose product is `size`. False if there is none.
static bool add_run(Arena *arena, WrittenShape *shape, const WrittenShape *written, uint32_t *next,
                    int64_t size) {
    for (uint32_t first = *next; first < written->shape.rank; first++) {
        Figure product = figure_of(1);
        for (uint32_t last = first; last < written->shape.rank; last++) {
            product = figure_multiply(product, figure_of(written->shape.sizes[last]));
            if (product.exact == size) {
                *next = last + 1;
                shape_add_product(arena, shape, written, first, *next);
                return true;
            }
        }
    }
    return false;
}

// A mend of the rank puts ones in front, merges or drops sizes, or repeats the last.
static void add_regrouped(Arena *arena, WrittenShape *shape, const WrittenShape *written,
                          const Shape *sizes) {
    uint32_t next = 0, rank = written->shape.rank;
    for (uint32_t i = 0; i < sizes->rank; i++) {
        int64_t size = sizes->sizes[i];
        bool is_padding =
            size == 1 && next < rank &&
            (written->shape.sizes[next] != 1 || (sizes->rank - i > rank - next && sizes->sizes[i + 1] == 1));
        if (!is_padding && add_run(arena, shape, written, &next, size))
            continue;
        if (rank && next == rank && size == shape_last(&written->shape))
            shape_add_product(arena, shape, written, rank - 1, rank);
        else
            add_number(arena, shape, size);
    }
}

// `sizes`, with the formulas of `written` wherever a mend has left their values alone.
static WrittenShape with_formulas(Arena *arena, const Shape *sizes, const WrittenShape *written) {
    WrittenShape shape = {0};
    if (sizes->rank != written->shape.rank) {
        add_regrouped(arena, &shape, written, sizes);
        return shape;
    }
    for (uint32_t i = 0; i < sizes->rank; i++) {
        if (sizes->sizes[i] == written->shape.sizes[i])
            shape_add_size(&shape, sizes->sizes[i], written->formulas[i]);
        else
            add_number(arena, &shape, sizes->sizes[i]);
    }
    if (memcmp(sizes->sizes, written->shape.sizes, sizes->rank * sizeof *sizes->sizes) == 0)
        shape.buffer = written->buffer;
    return shape;
}

// 1xMxN reads well, but [1, tile_m, tile_n] needs its commas.
static const char *shape_words(Arena *arena, const WrittenShape *shape) {
    if (shape->buffer)
        return shape->buffer;
    bool is_plain = shape->shape.rank > 0;
    for (uint32_t i = 0; i < shape->shape.rank; i++) {
        const char *formula = shape->formulas[i].text;
        is_plain &= strlen(formula) == 1 || !formula[strspn(formula, "0123456789")];
    }
    Text text = text_new(arena);
    for (uint32_t i = 0; i < shape->shape.rank; i++)
        text_printf(&text, "%s%s", i == 0 ? "" : is_plain ? "x" : ", ", shape->formulas[i].text);
    return is_plain ? text_string(&text) : format_string(arena, "[%s]", text_string(&text));
}

static const char *write_words(Arena *arena, const ScratchCall *call, bool with_implied) {
    Text text = text_new(arena);
    text_add(&text, call->calculator->name);
    for (const ParameterUse *use = call->calculator->parameters; use->parameter; use++) {
        const Argument *argument = &call->arguments[use->parameter];
        const ParameterInfo *info = &PARAMETERS[use->parameter];
        if (argument->is_implied && !with_implied)
            continue;
        const char *value = call_argument_text(arena, call, use->parameter);
        if (info->kind <= TAKES_COUNT) {
            Shape sizes = call_argument_sizes(call, use->parameter);
            WrittenShape shape = with_formulas(arena, &sizes, argument->written);
            value = shape_words(arena, &shape);
        }
        add_argument(&text, use, value, needs_no_name(call, use->parameter) && !info->follows);
    }
    return text_string(&text);
}

const char *call_words(Arena *arena, const ScratchCall *call, const CallScope *scope) {
    const char *brief = write_words(arena, call, false);
    ScratchCall reread = call_from_text(arena, call->calculator->name, brief, scope);
    bool means_the_same = strcmp(call_text(arena, &reread), call_text(arena, call)) == 0;
    return means_the_same ? brief : write_words(arena, call, true);
}

const char *calculator_usage(Arena *arena, const Calculator *calculator) {
    Text text = text_new(arena);
    text_add(&text, calculator->name);
    for (const ParameterUse *use = calculator->parameters; use->parameter; use++)
        text_printf(&text, " %s=%s", PARAMETERS[use->parameter].name, use->example);
    return text_string(&text);
}
