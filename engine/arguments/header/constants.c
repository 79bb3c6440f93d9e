// Integer constant expressions, by operator precedence with two stacks. A value that is not known travels as
// a problem, so that `0 && X` is still decided.
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { BRACKET = 0, CHOICE = 1, PREFIX = 12 }; // precedences

// From the loosest to the tightest, after CHOICE.
static const char *const BINARY_SIGNS[] = {"||",    "&&",        "|",     "^",   "&",
                                           "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

typedef struct {
    const CToken *token;
    int precedence;
    const Type *cast; // or NULL
} Operator;

typedef struct {
    HeaderReader *reader;
    ScalarType least;
    LIST(Constant) values;
    LIST(Operator) operators;
} Evaluator;

static bool is_signed(ScalarType type) {
    return type != scalar_unsigned(scalar_bytes(type));
}

Constant constant_as(Constant constant, ScalarType type) {
    unsigned width = 8 * scalar_bytes(type);
    constant.bits =
        is_signed(type) ? (uint64_t)sign_extend(constant.bits, width) : bits(constant.bits, width - 1, 0);
    constant.type = type;
    return constant;
}

Constant constant_unknown(const HeaderReader *reader, const CToken *at) {
    const char *cause =
        say(reader->arena, "a constant cannot be computed at \"%.80s\": write it as a number", at->text);
    return (Constant){.problem = header_problem(reader, at, cause)};
}

static ScalarType promoted(const Evaluator *evaluator, ScalarType type) {
    return scalar_bytes(type) < scalar_bytes(evaluator->least) ? evaluator->least : type;
}

static ScalarType common_type(const Evaluator *evaluator, Constant left, Constant right) {
    ScalarType a = promoted(evaluator, left.type), b = promoted(evaluator, right.type);
    if (scalar_bytes(a) != scalar_bytes(b))
        return scalar_bytes(a) > scalar_bytes(b) ? a : b;
    return is_signed(a) ? b : a;
}

static Constant truth(bool holds) {
    return (Constant){holds, SCALAR_U8};
}

static Constant literal(const Evaluator *evaluator, const CToken *token) {
    const char *at = token->text;
    unsigned base = starts_with_word(at, "0x") ? 16 : starts_with_word(at, "0b") ? 2 : *at == '0' ? 8 : 10;
    uint64_t value = 0;
    for (at += base == 16 || base == 2 ? 2 : 0; *at && !strchr("uUlL", *at); at++) {
        unsigned digit = *at <= '9' ? (unsigned)(*at - '0') : (unsigned)((*at | ' ') - 'a') + 10;
        if (*at != '\'' && (digit >= base || value > (UINT64_MAX - digit) / base))
            return constant_unknown(evaluator->reader, token);
        value = *at == '\'' ? value : value * base + digit;
    }
    if (at[strspn(at, "uUlL")])
        return constant_unknown(evaluator->reader, token);
    bool says_unsigned = strpbrk(at, "uU");
    uint64_t most_narrow = says_unsigned || base != 10 ? UINT32_MAX : INT32_MAX;
    if (strpbrk(at, "lL") || value > most_narrow || evaluator->least == SCALAR_I64)
        return (Constant){value, says_unsigned || value > INT64_MAX ? SCALAR_U64 : SCALAR_I64};
    return (Constant){value, says_unsigned || value > INT32_MAX ? SCALAR_U32 : SCALAR_I32};
}

static Constant apply_prefix(const Evaluator *evaluator, Operator operation, Constant value) {
    const Type *cast = operation.cast;
    if (value.problem)
        return value;
    if (cast && cast->problem)
        return (Constant){.problem = cast->problem};
    if (cast && (cast->name || scalar_is_float(cast->scalar)))
        return constant_unknown(evaluator->reader, operation.token);
    if (cast)
        return token_is(operation.token, "bool") ? truth(value.bits) : constant_as(value, cast->scalar);
    if (token_is(operation.token, "!"))
        return truth(!value.bits);
    value.bits = token_is(operation.token, "-")   ? 0 - value.bits
                 : token_is(operation.token, "~") ? ~value.bits
                                                  : value.bits;
    return constant_as(value, promoted(evaluator, value.type));
}

// `||` or `&&`, which one known side may decide.
static Constant apply_logic(bool deciding, Constant left, Constant right) {
    if ((!left.problem && (left.bits != 0) == deciding) || (!right.problem && (right.bits != 0) == deciding))
        return truth(deciding);
    return left.problem ? left : right.problem ? right : truth(!deciding);
}

static Constant apply_shift(const Evaluator *evaluator, const CToken *sign, Constant left, Constant right) {
    ScalarType type = promoted(evaluator, left.type);
    if (right.bits >= 8 * scalar_bytes(type))
        return constant_unknown(evaluator->reader, sign);
    left.bits = token_is(sign, "<<") ? left.bits << right.bits
                : is_signed(type)    ? (uint64_t)((int64_t)left.bits >> right.bits)
                                     : left.bits >> right.bits;
    return constant_as(left, type);
}

// `b` is not 0.
static uint64_t quotient(uint64_t a, uint64_t b, ScalarType type) {
    if (!is_signed(type))
        return a / b;
    return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t arithmetic(char sign, uint64_t a, uint64_t b, ScalarType type) {
    switch (sign) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return quotient(a, b, type);
    case '%': return a - quotient(a, b, type) * b;
    case '&': return a & b;
    case '|': return a | b;
    default: return a ^ b;
    }
}

static Constant apply_binary(const Evaluator *evaluator, const CToken *sign, Constant left, Constant right) {
    if (token_among(sign, "|| &&"))
        return apply_logic(token_is(sign, "||"), left, right);
    if (left.problem || right.problem)
        return left.problem ? left : right;
    if (token_among(sign, "<< >>"))
        return apply_shift(evaluator, sign, left, right);
    ScalarType type = common_type(evaluator, left, right);
    uint64_t a = constant_as(left, type).bits, b = constant_as(right, type).bits;
    int order = is_signed(type) ? COMPARE((int64_t)a, (int64_t)b) : COMPARE(a, b);
    if (token_among(sign, "== != < > <= >="))
        return truth(token_among(sign, order < 0 ? "!= < <=" : order > 0 ? "!= > >=" : "== <= >="));
    if (token_among(sign, "min max"))
        return (Constant){(order < 0) == token_is(sign, "min") ? a : b, type};
    if (b == 0 && token_among(sign, "/ %"))
        return constant_unknown(evaluator->reader, sign);
    return constant_as((Constant){arithmetic(sign->text[0], a, b, type)}, type);
}

static Constant pop(Evaluator *evaluator) {
    Constant value = LIST_AT(evaluator->values, evaluator->values.count - 1);
    evaluator->values.count--;
    return value;
}

static Constant apply(Evaluator *evaluator, Operator operation) {
    Constant right = pop(evaluator);
    if (operation.precedence == PREFIX)
        return apply_prefix(evaluator, operation, right);
    Constant left = pop(evaluator);
    if (!token_is(operation.token, ":"))
        return apply_binary(evaluator, operation.token, left, right);
    Constant condition = pop(evaluator);
    if (condition.problem)
        return condition;
    return constant_as(condition.bits ? left : right, common_type(evaluator, left, right));
}

// Applies the waiting operators that bind at least so tightly.
static void reduce(Evaluator *evaluator, int precedence) {
    while (evaluator->operators.count && LIST_LAST(evaluator->operators).precedence >= precedence) {
        Constant value = apply(evaluator, evaluator->operators.items[--evaluator->operators.count]);
        LIST_ADD(evaluator->reader->arena, evaluator->values, value);
    }
}

static void push(Evaluator *evaluator, const CToken *token, int precedence, const Type *cast) {
    LIST_ADD(evaluator->reader->arena, evaluator->operators, (Operator){token, precedence, cast});
}

// `static_cast<T>`, `(T)`, or the T of `T(x)` and `T{x}`.
static bool read_cast(Evaluator *evaluator) {
    HeaderReader *reader = evaluator->reader;
    const CToken *first = reader->at;
    bool is_named = header_takes(reader, "static_cast") && header_takes(reader, "<");
    bool is_bracketed = !is_named && header_takes(reader, "(");
    const CToken *name = reader->at;
    const Type *type = is_named ? type_read(reader) : type_try(reader);
    bool is_cast = type && (is_named       ? header_takes(reader, ">")
                            : is_bracketed ? header_takes(reader, ")")
                                           : token_among(reader->at, "( {"));
    if (is_cast)
        push(evaluator, name, PREFIX, type);
    else
        reader->at = first;
    return is_cast;
}

// `std::min(` or `std::max(`. Its bracket waits under the function's name.
static bool read_call(Evaluator *evaluator) {
    const CToken *at = evaluator->reader->at;
    if (!token_is(at, "std") || !token_is(at + 1, "::") || !token_among(at + 2, "min max") ||
        !token_is(at + 3, "("))
        return false;
    push(evaluator, at + 2, BRACKET, NULL);
    evaluator->reader->at += 4;
    return true;
}

static bool read_prefix(Evaluator *evaluator) {
    HeaderReader *reader = evaluator->reader;
    if (read_cast(evaluator) || read_call(evaluator))
        return true;
    if (!token_among(reader->at, "+ - ! ~ ( {"))
        return false;
    push(evaluator, reader->at, token_among(reader->at, "( {") ? BRACKET : PREFIX, NULL);
    reader->at++;
    return true;
}

// After `sizeof` or `alignof`.
static Constant read_measure(HeaderReader *reader) {
    const CToken *word = reader->at - 1, *bracket = reader->at;
    if (!header_takes(reader, "("))
        return constant_unknown(reader, word);
    const CToken *operand = reader->at;
    const Constant *constant = scope_read_name(reader).constant;
    reader->at = constant ? reader->at : operand;
    const Type *type = constant ? type_of_scalar(reader->arena, constant->type) : type_read(reader);
    const Problem *problem = constant        ? constant->problem
                             : type->problem ? type->problem
                                             : type->unknown_alignment;
    // The macros make a class that is far larger than the data.
    bool is_measurable = header_sees(reader, ")") && !type->is_from_macros;
    reader->at = token_after(bracket);
    if (problem || !is_measurable)
        return problem ? (Constant){.problem = problem} : constant_unknown(reader, word);
    return (Constant){token_is(word, "sizeof") ? type->size : type->alignment, SCALAR_U64};
}

static Constant read_named(HeaderReader *reader) {
    const Constant *constant = scope_read_name(reader).constant;
    const CToken *name = reader->at - 1;
    if (header_sees(reader, "(")) {
        reader->at = token_after(reader->at);
        return constant_unknown(reader, name);
    }
    if (constant)
        return *constant;
    return (Constant){
        .problem =
            header_lack(reader, name, say(reader->arena, "the constant \"%.80s\" is not known", name->text))};
}

static Constant read_operand(Evaluator *evaluator) {
    HeaderReader *reader = evaluator->reader;
    while (read_prefix(evaluator))
        continue;
    const CToken *token = reader->at;
    if (header_takes(reader, "true false"))
        return truth(token_is(token, "true"));
    if (header_takes(reader, "sizeof alignof"))
        return read_measure(reader);
    if (token_is_word(token) || token_is(token, "::"))
        return read_named(reader);
    if (token->text[0] < '0' || token->text[0] > '9')
        return constant_unknown(reader, token);
    return literal(evaluator, reader->at++);
}

// Whether the innermost open bracket is one of these, once all inside it is computed.
static bool is_inside(Evaluator *evaluator, const char *openers) {
    reduce(evaluator, CHOICE);
    return evaluator->operators.count && token_among(LIST_LAST(evaluator->operators).token, openers);
}

static bool read_closing_bracket(Evaluator *evaluator) {
    HeaderReader *reader = evaluator->reader;
    if (!token_among(reader->at, ") }") || !is_inside(evaluator, "( { ,"))
        return false;
    if (token_is(evaluator->operators.items[--evaluator->operators.count].token, ",")) {
        LIST_LAST(evaluator->operators).precedence = CHOICE; // the function, which now has both arguments
        Constant value = apply(evaluator, evaluator->operators.items[--evaluator->operators.count]);
        LIST_ADD(reader->arena, evaluator->values, value);
    }
    reader->at++;
    return true;
}

// The "?" of a choice waits as a bracket, which its ":" closes.
static bool read_infix(Evaluator *evaluator) {
    const CToken *sign = evaluator->reader->at;
    int precedence = BRACKET;
    for (size_t i = 0; i < COUNT_OF(BINARY_SIGNS); i++)
        precedence = token_among(sign, BINARY_SIGNS[i]) ? CHOICE + 1 + (int)i : precedence;
    if (precedence != BRACKET || token_is(sign, "?")) {
        reduce(evaluator, MAX(precedence, CHOICE + 1));
    } else if (token_is(sign, ":") && is_inside(evaluator, "?")) {
        evaluator->operators.count--;
        precedence = CHOICE;
    } else if (!token_is(sign, ",") || !is_inside(evaluator, "min max")) {
        return false;
    }
    push(evaluator, evaluator->reader->at++, precedence, NULL);
    return true;
}

Constant constant_read(HeaderReader *reader, ScalarType least) {
    Evaluator evaluator = {reader, least};
    const Problem *before = reader->problem;
    do {
        Constant operand = read_operand(&evaluator);
        LIST_ADD(reader->arena, evaluator.values, operand);
        while (read_closing_bracket(&evaluator))
            continue;
    } while (read_infix(&evaluator));
    reduce(&evaluator, CHOICE);
    reader->problem = before;
    Constant value = pop(&evaluator);
    return evaluator.operators.count && !value.problem ? constant_unknown(reader, reader->at) : value;
}
