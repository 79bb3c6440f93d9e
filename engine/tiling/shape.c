#include "tiling/shape.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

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
        if (shape.rank == MAX_DIMENSIONS)
            scanner_fail(scanner,
                         say(scanner->arena, "A shape may have %d dimensions at most.", MAX_DIMENSIONS));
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
