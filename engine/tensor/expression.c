#include "tensor/expression.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_PENDING = 48, MAX_DIGITS = 18 };

// Those from BRACKET on stay pending until their closing bracket.
typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    BRACKET,
    ALIGN,
    CEIL_DIV,
    LARGER,
    SMALLER,
    OPERATOR_COUNT
} Operator;

static const char *const SPELLINGS[OPERATOR_COUNT] = {"+",      "-",         "*",    "/",   "(",
                                                      "align(", "ceil_div(", "max(", "min("};

// An operator with its left operand.
typedef struct {
    Operator operation;
    Figure left;
    bool has_left;
} Pending;

typedef struct {
    Scanner *scanner;
    const char *advice;
    Pending pending[MAX_PENDING];
    size_t count;
    Figure value;
} Evaluation;

static int64_t bounded(int64_t value) {
    return MAX(1 - MAX_FIGURE, MIN(value, MAX_FIGURE - 1));
}

Figure figure_multiply(Figure a, Figure b) {
    int64_t product;
    if (__builtin_mul_overflow(a.exact, b.exact, &product))
        product = (a.exact < 0) == (b.exact < 0) ? MAX_FIGURE : -MAX_FIGURE;
    return (Figure){bounded(product), a.vendor * b.vendor};
}

static Figure divide(Scanner *scanner, Figure a, Figure b) {
    scanner->divided_by_zero |= b.exact == 0 || b.vendor == 0;
    return (Figure){b.exact ? a.exact / b.exact : 0, b.vendor ? a.vendor / b.vendor : 0};
}

static Figure divide_upwards(Scanner *scanner, Figure a, Figure b) {
    return divide(scanner, (Figure){bounded(a.exact + b.exact - 1), a.vendor + b.vendor - 1}, b);
}

static Figure apply(Scanner *scanner, Operator operation, Figure a, Figure b) {
    switch (operation) {
    case ADD: return (Figure){bounded(a.exact + b.exact), a.vendor + b.vendor};
    case SUBTRACT: return (Figure){bounded(a.exact - b.exact), a.vendor - b.vendor};
    case MULTIPLY: return figure_multiply(a, b);
    case DIVIDE: return divide(scanner, a, b);
    case ALIGN: return figure_multiply(divide_upwards(scanner, a, b), b);
    case CEIL_DIV: return divide_upwards(scanner, a, b);
    case LARGER: return (Figure){MAX(a.exact, b.exact), MAX(a.vendor, b.vendor)};
    case SMALLER: return (Figure){MIN(a.exact, b.exact), MIN(a.vendor, b.vendor)};
    default: return b;
    }
}

Scanner scanner_new(Arena *arena, const char *where, const char *text, Terms terms) {
    if (strlen(text) > LIMIT_SCANNED_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s: the text is longer than the limit of %d bytes", where,
                LIMIT_SCANNED_BYTES);
    text = text_as_plain(arena, text);
    return (Scanner){.arena = arena, .where = where, .text = text, .at = text, .terms = terms};
}

void scanner_skip_space(Scanner *scanner) {
    while (isspace((unsigned char)*scanner->at))
        scanner->at++;
}

bool scanner_take(Scanner *scanner, const char *token) {
    scanner_skip_space(scanner);
    bool found = starts_with_word(scanner->at, token);
    scanner->at += found ? strlen(token) : 0;
    return found;
}

void scanner_fail(const Scanner *scanner, const char *advice) {
    uint32_t column = 1;
    for (const char *at = scanner->text; at < scanner->at; at++)
        column += (*at & 0xc0) != 0x80;
    fail_at(scanner->arena, 1, column, "%s: cannot read \"%.120s\" at character %u. %s", scanner->where,
            scanner->text, column, advice);
}

size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

// The longest name at `at`. An x may follow it, so that MxN reads as a shape.
static Term *term_at(Terms terms, const char *at) {
    Term *best = NULL;
    size_t word = word_length(at);
    LIST_EACH (term, terms) {
        size_t length = strlen(term->name);
        if (strncmp(at, term->name, length) == 0 &&
            (length == word || tolower((unsigned char)at[length]) == 'x') &&
            (!best || length > strlen(best->name)))
            best = term;
    }
    return best;
}

static Operator operator_at(const char *at, Operator first, Operator end) {
    for (Operator operation = first; operation < end; operation++)
        if (starts_with_word(at, SPELLINGS[operation]))
            return operation;
    return OPERATOR_COUNT;
}

bool expression_starts(const Scanner *scanner, const char *at) {
    return isdigit((unsigned char)at[*at == '-']) || term_at(scanner->terms, at) ||
           operator_at(at, BRACKET, OPERATOR_COUNT) != OPERATOR_COUNT;
}

static void push(Evaluation *evaluation, Operator operation) {
    Scanner *scanner = evaluation->scanner;
    if (evaluation->count == MAX_PENDING)
        scanner_fail(scanner, say(scanner->arena, "The brackets are nested too deeply."));
    evaluation->pending[evaluation->count++] = (Pending){operation, evaluation->value, operation < BRACKET};
    scanner->at += strlen(SPELLINGS[operation]);
}

static Figure read_number(Scanner *scanner) {
    bool negative = *scanner->at == '-';
    const char *digits = scanner->at + negative;
    size_t length = strspn(digits, "0123456789");
    if (length > MAX_DIGITS)
        scanner_fail(scanner, say(scanner->arena, "A number may have %d digits at most.", MAX_DIGITS));
    int64_t value = 0;
    for (size_t i = 0; i < length; i++)
        value = value * 10 + (digits[i] - '0');
    scanner->at = digits + length;
    return figure_of(negative ? -value : value);
}

static void read_operand(Evaluation *evaluation) {
    Scanner *scanner = evaluation->scanner;
    for (;;) {
        scanner_skip_space(scanner);
        Operator opening = operator_at(scanner->at, BRACKET, OPERATOR_COUNT);
        if (opening == OPERATOR_COUNT)
            break;
        push(evaluation, opening);
    }
    Term *term = term_at(scanner->terms, scanner->at);
    if (term) {
        term->used = true;
        scanner->terms_read++;
        evaluation->value = term->value;
        scanner->at += strlen(term->name);
    } else if (expression_starts(scanner, scanner->at)) {
        evaluation->value = read_number(scanner);
    } else {
        scanner_fail(scanner, evaluation->advice);
    }
}

// Carries out the pending operators from `weakest` to DIVIDE, back to the last open bracket.
static void reduce(Evaluation *evaluation, Operator weakest) {
    for (; evaluation->count; evaluation->count--) {
        const Pending *top = &evaluation->pending[evaluation->count - 1];
        if (top->operation < weakest || top->operation >= BRACKET)
            break;
        evaluation->value = apply(evaluation->scanner, top->operation, top->left, evaluation->value);
    }
}

// Reads what stands between two operands. False at the end of the expression.
static bool read_joint(Evaluation *evaluation) {
    Scanner *scanner = evaluation->scanner;
    for (;;) {
        const char *end = scanner->at;
        scanner_skip_space(scanner);
        Operator operation = operator_at(scanner->at, ADD, BRACKET);
        if (operation != OPERATOR_COUNT && !starts_with_word(scanner->at, "->")) {
            reduce(evaluation, operation >= MULTIPLY ? MULTIPLY : ADD);
            push(evaluation, operation);
            return true;
        }
        reduce(evaluation, ADD);
        if (evaluation->count == 0) {
            scanner->at = end;
            return false;
        }
        Pending *open = &evaluation->pending[evaluation->count - 1];
        bool wants_second = open->operation != BRACKET && !open->has_left;
        if (!scanner_take(scanner, wants_second ? "," : ")"))
            scanner_fail(scanner, wants_second
                                      ? say(scanner->arena, "A comma and a second value must follow.")
                                      : say(scanner->arena, "A closing bracket must follow."));
        if (wants_second) {
            *open = (Pending){open->operation, evaluation->value, true};
            return true;
        }
        evaluation->value = apply(scanner, open->operation, open->left, evaluation->value);
        evaluation->count--;
    }
}

Figure expression_read(Scanner *scanner, const char *advice) {
    Evaluation evaluation = {.scanner = scanner, .advice = advice};
    do
        read_operand(&evaluation);
    while (read_joint(&evaluation));
    return evaluation.value;
}

const char *expression_print(Arena *arena, const char *formula, Terms terms) {
    Text text = text_new(arena);
    for (const char *at = formula; *at;) {
        size_t length = MAX(word_length(at), 1);
        const Term *term = term_at(terms, at);
        if (term && strlen(term->name) == length && at[length] != '(')
            text_printf(&text, "%" PRId64, term->value.exact);
        else if (*at == '*')
            text_add(&text, "×");
        else
            text_add_bytes(&text, at, length);
        at += length;
    }
    return text_string(&text);
}
