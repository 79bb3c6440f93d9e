#include "tensor/written_shape.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char *advice_on_shapes(const Scanner *scanner) {
    if (scanner->terms.count == 0)
        return translate(scanner->arena, N_("Write a shape as 32x1, 32,1 or [32, 1]."));
    return translate(scanner->arena,
                     N_("Write a shape as 32x1, [32, 1] or M x N. A size may use the plan's variables, "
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

typedef enum { NO_SEPARATOR, SEPARATOR_X, SEPARATOR_COMMA } Separator;

// In a call, an x that stands apart and has no size after it may be the name of a tensor, and is left.
static Separator read_separator(Scanner *scanner, bool in_brackets) {
    const char *end = scanner->at;
    scanner_skip_space(scanner);
    bool may_be_name = scanner->is_in_call && scanner->at != end;
    if (scanner_take(scanner, "×"))
        return SEPARATOR_X;
    if (scanner_take(scanner, "x")) {
        scanner_skip_space(scanner);
        if (!may_be_name || expression_starts(scanner, scanner->at))
            return SEPARATOR_X;
    } else if (scanner_take(scanner, ",")) {
        scanner_skip_space(scanner);
        if (expression_starts(scanner, scanner->at))
            return SEPARATOR_COMMA;
        if (in_brackets)
            return NO_SEPARATOR;
    }
    scanner->at = end;
    return NO_SEPARATOR;
}

// As the 384 of 16,384 might.
static bool may_continue_number(const Scanner *scanner) {
    const char *at = scanner->at;
    return at - scanner->text >= 2 && at[-1] == ',' && isdigit((unsigned char)at[-2]) &&
           strspn(at, "0123456789") == 3;
}

static _Noreturn void refuse_comma(const Scanner *scanner) {
    scanner_fail(scanner, say(scanner->arena, "The comma can be read in two ways. Write numbers without "
                                              "commas, and x between all the sizes of a shape: 8x16384."));
}

// A shape keeps to its first separator, so the comma in "32x1, 32x32" ends it.
static bool read_next_separator(Scanner *scanner, bool in_brackets, Separator *first) {
    const char *end = scanner->at;
    Separator separator = read_separator(scanner, in_brackets);
    if (!separator)
        return false;
    if (!*first)
        *first = separator;
    bool is_mixed = separator != *first, may_group_digits = may_continue_number(scanner);
    if (is_mixed && separator == SEPARATOR_COMMA && scanner->is_in_call && !in_brackets &&
        !(may_group_digits && word_length(scanner->at) == 3)) {
        scanner->at = end;
        return false;
    }
    if (is_mixed || (may_group_digits && (*scanner->at == '0' || (scanner->wants_count && !in_brackets))))
        refuse_comma(scanner);
    return true;
}

void shape_add_size(WrittenShape *shape, int64_t size, Formula formula) {
    shape->formulas[shape->shape.rank] = formula;
    shape->shape.sizes[shape->shape.rank++] = size;
}

static void read_size(Scanner *scanner, WrittenShape *shape) {
    scanner_skip_space(scanner);
    const char *start = scanner->at;
    uint32_t terms_read = scanner->terms_read;
    int64_t size = expression_read(scanner, advice_on_shapes(scanner)).exact;
    if (scanner->divided_by_zero) {
        scanner->at = start;
        scanner_fail(scanner, say(scanner->arena, "This size divides by zero."));
    }
    shape_add_size(shape, size,
                   (Formula){arena_substring(scanner->arena, start, (size_t)(scanner->at - start)),
                             scanner->terms_read > terms_read});
}

WrittenShape *shape_read(Scanner *scanner) {
    WrittenShape *shape = NEW(scanner->arena, WrittenShape);
    const char *closing = read_opening(scanner);
    if (closing && scanner_take(scanner, closing))
        return shape;
    Separator first = NO_SEPARATOR;
    do {
        if (shape->shape.rank == MAX_DIMENSIONS)
            scanner_fail(scanner,
                         say(scanner->arena, "A shape may have %d dimensions at most.", MAX_DIMENSIONS));
        read_size(scanner, shape);
    } while (read_next_separator(scanner, closing != NULL, &first));
    if (closing ? !scanner_take(scanner, closing) : word_length(scanner->at) || *scanner->at == '.')
        scanner_fail(scanner, advice_on_shapes(scanner));
    return shape;
}

WrittenShape *shape_read_to_end(Scanner *scanner) {
    WrittenShape *shape = shape_read(scanner);
    scanner_skip_space(scanner);
    if (*scanner->at)
        scanner_fail(scanner, advice_on_shapes(scanner));
    return shape;
}

void shape_add_product(Arena *arena, WrittenShape *shape, const WrittenShape *source, uint32_t first,
                       uint32_t end) {
    Figure product = figure_of(1);
    Text text = text_new(arena);
    bool has_variable = false;
    for (uint32_t i = first; i < end; i++) {
        const char *factor = source->formulas[i].text;
        bool needs_brackets = end - first > 1 && factor[word_length(factor)];
        text_printf(&text, needs_brackets ? "%s(%s)" : "%s%s", i > first ? "*" : "", factor);
        product = figure_multiply(product, figure_of(source->shape.sizes[i]));
        has_variable |= source->formulas[i].has_variable;
    }
    shape_add_size(shape, product.exact, (Formula){text.count ? text_string(&text) : "1", has_variable});
}

uint32_t shape_varying_sizes(const WrittenShape *shape) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->shape.rank; i++)
        count += shape->formulas[i].has_variable;
    return count;
}

bool shape_starts(const Scanner *scanner) {
    return *scanner->at == '[' || *scanner->at == '{' || expression_starts(scanner, scanner->at);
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
