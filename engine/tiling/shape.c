#include "tiling/shape.h"

#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *names[6];
    uint32_t bits;
    bool is_integer;
} TYPES[TYPE_COUNT] = {
    [TYPE_HALF] = {{"half", "float16", "fp16", "f16"}, 16},
    [TYPE_FLOAT] = {{"float", "float32", "fp32", "f32"}, 32},
    [TYPE_BF16] = {{"bf16", "bfloat16"}, 16},
    [TYPE_INT8] = {{"int8", "i8", "s8"}, 8, true},
    [TYPE_UINT8] = {{"uint8", "u8"}, 8, true},
    [TYPE_INT16] = {{"int16", "i16", "s16"}, 16, true},
    [TYPE_UINT16] = {{"uint16", "u16"}, 16, true},
    [TYPE_INT32] = {{"int32", "i32", "s32", "int"}, 32, true},
    [TYPE_UINT32] = {{"uint32", "u32"}, 32, true},
    [TYPE_INT64] = {{"int64", "i64", "s64"}, 64, true},
    [TYPE_UINT64] = {{"uint64", "u64"}, 64, true},
    [TYPE_BOOL] = {{"bool"}, 8, true},
    [TYPE_FP8] = {{"fp8", "fp8_e4m3fn", "fp8_e5m2", "float8_e4m3fn", "float8_e5m2", "hifloat8"}, 8},
    [TYPE_INT4] = {{"int4", "int4b", "i4", "s4"}, 4, true},
    [TYPE_FP4_E2M1] = {{"fp4_e2m1", "float4_e2m1", "fp4x2_e2m1", "fp4"}, 4},
    [TYPE_FP4_E1M2] = {{"fp4_e1m2", "float4_e1m2", "fp4x2_e1m2"}, 4},
    [TYPE_DOUBLE] = {{"double", "float64", "fp64", "f64"}, 64},
};

static const char *advice_on_shapes(const Scanner *scanner) {
    if (scanner->terms.count == 0)
        return translate(scanner->arena, WORDS("Write a shape as 32x1, 32,1 or [32, 1]."));
    return translate(scanner->arena,
                     WORDS("Write a shape as 32x1, [32, 1] or M x N. A size may use the plan's variables, "
                           "+ - * /, align(x, k), ceil_div(x, k), max(a, b) and min(a, b)."));
}

// A round bracket may open a tuple or a sum. Only a tuple has a comma of its own.
static bool opens_tuple(const char *at) {
    for (int depth = 0; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 || (depth == 1 && *at == ','))
            return depth == 1;
    }
    return false;
}

static const char *read_opening(Scanner *scanner) {
    if (scanner_take(scanner, "["))
        return "]";
    if (scanner_take(scanner, "{"))
        return "}";
    return opens_tuple(scanner->at) && scanner_take(scanner, "(") ? ")" : NULL;
}

// In a call, an x that stands apart and has no size after it may be the name of a tensor, and is left.
static bool read_separator(Scanner *scanner, bool in_brackets) {
    const char *end = scanner->at;
    scanner_skip_space(scanner);
    bool may_be_name = scanner->is_in_call && scanner->at != end;
    if (scanner_take(scanner, "×"))
        return true;
    if (scanner_take(scanner, "x")) {
        scanner_skip_space(scanner);
        if (!may_be_name || expression_starts(scanner, scanner->at))
            return true;
    } else if (scanner_take(scanner, ",")) {
        scanner_skip_space(scanner);
        if (expression_starts(scanner, scanner->at))
            return true;
        if (in_brackets)
            return false;
    }
    scanner->at = end;
    return false;
}

static int64_t read_size(Scanner *scanner) {
    scanner_skip_space(scanner);
    const char *start = scanner->at;
    int64_t size = expression_read(scanner, advice_on_shapes(scanner)).exact;
    if (scanner->divided_by_zero) {
        scanner->at = start;
        scanner_fail(scanner, say(scanner->arena, "This size divides by zero."));
    }
    return size;
}

Shape shape_read(Scanner *scanner) {
    Shape shape = {0};
    const char *closing = read_opening(scanner);
    if (closing && scanner_take(scanner, closing))
        return shape;
    do {
        if (shape.rank == MOST_DIMENSIONS)
            scanner_fail(scanner,
                         say(scanner->arena, "A shape may have %d dimensions at most.", MOST_DIMENSIONS));
        shape.sizes[shape.rank++] = read_size(scanner);
    } while (read_separator(scanner, closing != NULL));
    if (closing ? !scanner_take(scanner, closing) : word_length(scanner->at) || *scanner->at == '.')
        scanner_fail(scanner, advice_on_shapes(scanner));
    return shape;
}

Shape shape_from_text(Arena *arena, const char *where, const char *text, Terms terms) {
    Scanner scanner = scanner_new(arena, where, text, terms);
    Shape shape = shape_read(&scanner);
    scanner_skip_space(&scanner);
    if (*scanner.at)
        scanner_fail(&scanner, advice_on_shapes(&scanner));
    return shape;
}

bool shape_starts(const Scanner *scanner) {
    return *scanner->at == '[' || *scanner->at == '{' || expression_starts(scanner, scanner->at);
}

const char *shape_text(Arena *arena, const Shape *shape) {
    Text text = text_new(arena);
    for (uint32_t i = 0; i < shape->rank; i++)
        text_printf(&text, "%s%" PRId64, i ? "x" : "", shape->sizes[i]);
    return shape->rank ? text_string(&text) : "[]";
}

Figure shape_elements(const Shape *shape) {
    Figure elements = figure_of(shape->rank > 0);
    for (uint32_t i = 0; i < shape->rank; i++) {
        if (shape->sizes[i] == -1)
            return figure_of(-1);
        elements = figure_multiply(elements, figure_of(shape->sizes[i]));
    }
    return elements;
}

int64_t shape_last(const Shape *shape) {
    return shape->rank ? shape->sizes[shape->rank - 1] : 0;
}

Shape shape_with_rank(const Shape *shape, uint32_t rank) {
    Shape result = {.rank = rank};
    for (uint32_t i = 0; i < rank; i++)
        result.sizes[i] = 1;
    for (uint32_t i = 0; i < shape->rank; i++) {
        int64_t *size = &result.sizes[i + rank > shape->rank ? i + rank - shape->rank : 0];
        *size = figure_multiply(figure_of(*size), figure_of(shape->sizes[i])).exact;
    }
    return result;
}

DataType type_find(const char *name) {
    static const char *const PREFIXES[] = {"ge::", "DT_", "torch.", "tl.", "np."};
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        name += starts_with_word(name, PREFIXES[i]) ? strlen(PREFIXES[i]) : 0;
    size_t length = strlen(name) - (ends_with_word(name, "_t") ? 2 : 0);
    for (DataType type = 0; type < TYPE_COUNT; type++) {
        for (size_t i = 0; i < COUNT_OF(TYPES[type].names) && TYPES[type].names[i]; i++)
            if (strlen(TYPES[type].names[i]) == length && starts_with_word(name, TYPES[type].names[i]))
                return type;
    }
    return TYPE_COUNT;
}

DataType type_require(Arena *arena, const char *where, const char *name) {
    DataType found = type_find(name);
    if (found != TYPE_COUNT)
        return found;
    Text names = text_new(arena);
    for (DataType type = 0; type < TYPE_COUNT; type++)
        text_printf(&names, "%s%s", type ? ", " : "", type_name(type));
    fail(arena, "%s: no type is named \"%.80s\"; the types are %s", where, name, text_string(&names));
}

const char *type_name(DataType type) {
    return TYPES[type].names[0];
}

uint32_t type_bits(DataType type) {
    return TYPES[type].bits;
}

bool type_is_integer(DataType type) {
    return TYPES[type].is_integer;
}
