// Expressions with C's operators, read with two stacks so that deep nesting cannot overflow ours.
#include "isa/assembler/assembler.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64, UNARY_RANK = 10, LONGEST_NUMBER = 40 };

typedef enum { PENDING_BINARY, PENDING_GROUP, PENDING_CAST, PENDING_CALL } PendingKind;

typedef struct {
    const char *text;
    AsmOperator operator;
    int rank; // a higher one binds more tightly
    PendingKind kind;
    Space space;
    const char *where;
} Pending;

typedef struct {
    Assembler *as;
    AsmSpan rest;
    Value values[DEEPEST + 1];
    Pending pending[DEEPEST];
    size_t value_count, pending_count;
} Parser;

// Longer spellings come first.
static const Pending BINARY[] = {
    {"<<", DO_SHIFT_LEFT, 7}, {">>", DO_SHIFT_RIGHT, 7}, {"<=", DO_AT_MOST, 6}, {">=", DO_AT_LEAST, 6},
    {"==", DO_EQUAL, 5},      {"!=", DO_NOT_EQUAL, 5},   {"*", DO_MULTIPLY, 9}, {"/", DO_DIVIDE, 9},
    {"%", DO_REMAINDER, 9},   {"+", DO_ADD, 8},          {"-", DO_SUBTRACT, 8}, {"<", DO_LESS, 6},
    {">", DO_GREATER, 6},     {"&", DO_AND, 4},          {"^", DO_XOR, 3},      {"|", DO_OR, 2},
};

static bool accept(Parser *parser, const char *text) {
    size_t length = strlen(text);
    if ((size_t)(parser->rest.end - parser->rest.start) < length ||
        memcmp(parser->rest.start, text, length) != 0)
        return false;
    parser->rest = span_trimmed((AsmSpan){parser->rest.start + length, parser->rest.end});
    return true;
}

static void push(Parser *parser, Pending pending) {
    if (parser->pending_count == DEEPEST)
        refuse(parser->as, parser->rest.start,
               say(parser->as->arena, "this expression is nested deeper than the limit of %d", DEEPEST));
    pending.where = parser->rest.start;
    parser->pending[parser->pending_count++] = pending;
}

// `preferred` is for the last operation of all.
static void reduce(Parser *parser, int rank, const Value *preferred) {
    while (parser->pending_count && parser->pending[parser->pending_count - 1].kind == PENDING_BINARY &&
           parser->pending[parser->pending_count - 1].rank >= rank) {
        AsmOperator operator= parser->pending[--parser->pending_count].operator;
        Value *left = &parser->values[--parser->value_count - 1];
        *left =
            value_combine(parser->as, operator, left[0], left[1], parser->pending_count ? NULL : preferred);
    }
}

static Value read_number(const Assembler *as, AsmSpan token) {
    char digits[LONGEST_NUMBER + 1] = {0};
    size_t length = token.end - token.start;
    unsigned shift = 0;
    if (length > 3 && span_is((AsmSpan){token.end - 3, token.end}, "KiB"))
        shift = 10;
    else if (length > 3 && span_is((AsmSpan){token.end - 3, token.end}, "MiB"))
        shift = 20;
    memcpy(digits, token.start, MIN(length - (shift ? 3 : 0), LONGEST_NUMBER));
    uint64_t number;
    if (length > LONGEST_NUMBER || !parse_integer(digits, &number) || number << shift >> shift != number)
        refuse(as, token.start,
               say(as->arena, "%s is not a whole number of at most 64 bits", span_string(as, token)));
    return constant(number << shift);
}

static Pending opening_of(const Assembler *as, AsmSpan name) {
    if (span_is(name, "min") || span_is(name, "max"))
        return (Pending){.kind = PENDING_CALL, .operator= span_is(name, "min") ? DO_MIN : DO_MAX};
    for (Space space = SPACE_GM; space < SPACE_COUNT; space++)
        if (span_is(name, space_name(space)))
            return (Pending){.kind = PENDING_CAST, .space = space};
    refuse(as, name.start,
           say(as->arena, "%s is not min, max or the name of a memory", span_string(as, name)));
}

// A unary operator is a binary one with a fixed left side.
static void push_unary(Parser *parser, uint64_t left, AsmOperator operator) {
    push(parser, (Pending){.operator = operator, .rank = UNARY_RANK});
    parser->values[parser->value_count++] = constant(left);
}

// True once it has read a value, and not just something that comes before one.
static bool read_term(Parser *parser) {
    Assembler *as = parser->as;
    if (accept(parser, "(")) {
        push(parser, (Pending){.kind = PENDING_GROUP});
    } else if (accept(parser, "-")) {
        push_unary(parser, 0, DO_SUBTRACT);
    } else if (accept(parser, "~")) {
        push_unary(parser, UINT64_MAX, DO_XOR);
    } else if (accept(parser, "!")) {
        push_unary(parser, 0, DO_EQUAL);
    } else if (!accept(parser, "#")) { // the vendor's listings put one before a number
        AsmSpan token = {parser->rest.start, skip_name(parser->rest.start, parser->rest.end)};
        if (span_is_empty(token))
            refuse(as, token.start, say(as->arena, "a number or a name is needed here"));
        parser->rest = span_trimmed((AsmSpan){token.end, parser->rest.end});
        if (accept(parser, "(")) {
            push(parser, opening_of(as, token));
            return false;
        }
        parser->values[parser->value_count++] =
            is_name_start(*token.start) ? name_value(as, token) : read_number(as, token);
        return true;
    }
    return false;
}

// Ends what is inside the innermost parenthesis, at a comma or at its close.
static Pending *end_inner(Parser *parser, const char *where, bool at_comma) {
    reduce(parser, 0, NULL);
    Pending *opening = parser->pending_count ? &parser->pending[parser->pending_count - 1] : NULL;
    if (!opening && !at_comma)
        refuse(parser->as, where, say(parser->as->arena, "this parenthesis closes nothing"));
    if (!opening || at_comma != (opening->kind == PENDING_CALL))
        refuse(parser->as, where,
               say(parser->as->arena, "min and max take two values, and other parentheses one"));
    return opening;
}

// True if a value must follow.
static bool read_operator(Parser *parser) {
    const char *where = parser->rest.start;
    if (accept(parser, ")")) {
        const Pending *opening = end_inner(parser, where, false);
        if (opening->kind == PENDING_CAST) {
            parser->values[parser->value_count - 1].space = opening->space;
            parser->values[parser->value_count - 1].buffer = 0;
        }
        parser->pending_count--;
        return false;
    }
    if (accept(parser, ",")) {
        Pending *opening = end_inner(parser, where, true);
        opening->kind = PENDING_GROUP;
        push(parser, (Pending){.operator = opening->operator, .rank = 1});
        return true;
    }
    for (const Pending *binary = BINARY; binary < BINARY + COUNT_OF(BINARY); binary++)
        if (accept(parser, binary->text)) {
            reduce(parser, binary->rank, NULL);
            push(parser, *binary);
            return true;
        }
    refuse(parser->as, where, say(parser->as->arena, "an operator or a comma is needed here"));
}

static Value parse(Assembler *as, AsmSpan span, const Value *preferred) {
    Parser parser;
    parser.as = as;
    parser.rest = span_trimmed(span);
    parser.value_count = parser.pending_count = 0;
    for (bool wants_value = true; wants_value || !span_is_empty(parser.rest);)
        wants_value = wants_value ? !read_term(&parser) : read_operator(&parser);
    reduce(&parser, 0, preferred);
    if (parser.pending_count)
        refuse(as, parser.pending[parser.pending_count - 1].where - 1,
               say(as->arena, "this parenthesis is never closed"));
    return parser.values[0];
}

Value evaluate(Assembler *as, AsmSpan span) {
    return parse(as, span, NULL);
}

Value evaluate_into(Assembler *as, AsmSpan span, Value target) {
    Value value = parse(as, span, &target);
    value_move(as, target, value);
    target.space = value.space;
    target.buffer = value.buffer;
    return target;
}

Value evaluate_constant(Assembler *as, AsmSpan span) {
    Value value = evaluate(as, span);
    if (value.in_register)
        refuse(as, span.start,
               say(as->arena, "a constant is needed here, but this is not known until the kernel runs"));
    return value;
}

uint64_t evaluate_count(Assembler *as, AsmSpan span, uint64_t most) {
    Value value = evaluate_constant(as, span);
    if (value.is_late)
        refuse(as, span.start, say(as->arena, "this cannot depend on the address of a label"));
    if (value.number > most)
        refuse(as, span.start,
               say(as->arena, "a number from 0 to %s is needed here", grouped(as->arena, most)));
    return value.number;
}

uint64_t option_count(Assembler *as, const char *name, uint64_t fallback, uint64_t most) {
    AsmSpan given = option(as, name);
    return span_is_empty(given) ? fallback : evaluate_count(as, given, most);
}

Value option_value(Assembler *as, const char *name, Value fallback) {
    AsmSpan given = option(as, name);
    return span_is_empty(given) ? fallback : evaluate(as, given);
}

bool parse_real(AsmSpan span, double *real) {
    char digits[LONGEST_NUMBER + 1] = {0}, *end;
    size_t length = span.end - span.start;
    if (length > LONGEST_NUMBER)
        return false;
    memcpy(digits, span.start, length);
    *real = strtod(digits, &end);
    return end == digits + length && isdigit((unsigned char)digits[*digits == '-']) &&
           strpbrk(digits, ".eE") && !strpbrk(digits, "xX");
}
