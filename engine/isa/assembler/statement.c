// Cuts a line into its label, mnemonic, operands and options.
#include "isa/assembler/assembler.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_QUOTE = 80 };

void refuse(const Assembler *as, const char *where, const char *message) {
    uint32_t line = 1, column = 1;
    text_move_place(as->text, where ? where : as->statement.mnemonic.start, &line, &column);
    fail_at(as->arena, line, column, "%s: line %u, column %u: %s", as->name, line, column, message);
}

void refuse_syntax(const Assembler *as, const Keyword *keyword) {
    refuse(as, NULL, say(as->arena, "%s is written: %s", keyword->name, keyword->syntax));
}

bool is_name_start(char character) {
    return (unsigned)((character | 0x20) - 'a') < 26 || character == '_' || character == '.' ||
           character == '$';
}

const char *skip_name(const char *at, const char *end) {
    while (at < end && (is_name_start(*at) || isdigit((unsigned char)*at)))
        at++;
    return at;
}

AsmSpan span_of(const char *string) {
    return (AsmSpan){string, string + strlen(string)};
}

AsmSpan span_trimmed(AsmSpan span) {
    while (span.start < span.end && (unsigned char)*span.start <= ' ')
        span.start++;
    while (span.start < span.end && (unsigned char)span.end[-1] <= ' ')
        span.end--;
    return span;
}

bool span_is(AsmSpan span, const char *word) {
    while (span.start < span.end && tolower((unsigned char)*span.start) == tolower((unsigned char)*word)) {
        span.start++;
        word++;
    }
    return span.start == span.end && !*word;
}

bool span_is_name(AsmSpan span) {
    return span.start < span.end && is_name_start(*span.start) && skip_name(span.start, span.end) == span.end;
}

const char *span_string(const Assembler *as, AsmSpan span) {
    size_t length = span.end - span.start;
    return length
               ? text_as_utf8(as->arena, arena_substring(as->arena, span.start, MIN(length, LONGEST_QUOTE)))
               : "";
}

uint32_t span_numbered(AsmSpan span, const char *prefix) {
    ptrdiff_t length = (ptrdiff_t)strlen(prefix), digits = span.end - span.start - length;
    if (digits < 1 || digits > 3 || !span_is((AsmSpan){span.start, span.start + length}, prefix))
        return NONE;
    uint32_t number = 0;
    for (const char *at = span.start + length; at < span.end; at++) {
        if (!isdigit((unsigned char)*at))
            return NONE;
        number = number * 10 + (*at - '0');
    }
    return number;
}

uint32_t span_special_register(AsmSpan span) {
    for (uint32_t number = 0; number < SPECIAL_REGISTER_COUNT; number++)
        if (special_register_name(number) && span_is(span, special_register_name(number)))
            return number;
    return span_numbered(span, "SPR");
}

// From an opening quote to the closing one.
static const char *skip_quoted(const Assembler *as, const char *quote, const char *end) {
    const char *at = quote + 1;
    while (at < end && *at != '"')
        at++;
    if (at == end)
        refuse(as, quote, say(as->arena, "this quotation mark is never closed"));
    return at;
}

static AsmSpan without_comment(const Assembler *as, AsmSpan line) {
    for (const char *at = line.start; at < line.end; at++) {
        if (*at == '"')
            at = skip_quoted(as, at, line.end);
        else if (*at == ';' || (at[0] == '/' && at[1] == '/'))
            line.end = at;
    }
    line = span_trimmed(line);
    return line.start < line.end && *line.start == '#' ? (AsmSpan){line.start, line.start} : line;
}

// What follows `name =`, if the span starts so; else NULL.
static const char *after_assignment(AsmSpan span, AsmSpan *name) {
    *name = (AsmSpan){span.start, skip_name(span.start, span.end)};
    AsmSpan rest = span_trimmed((AsmSpan){name->end, span.end});
    bool assigns =
        span_is_name(*name) && !span_is_empty(rest) && rest.start[0] == '=' && rest.start[1] != '=';
    return assigns ? rest.start + 1 : NULL;
}

static void add_operand(Assembler *as, AsmSpan text) {
    Statement *statement = &as->statement;
    AsmSpan name;
    text = span_trimmed(text);
    const char *value = after_assignment(text, &name);
    if (value)
        text = span_trimmed((AsmSpan){value, text.end});
    if (span_is_empty(text))
        refuse(as, text.start, say(as->arena, "an operand is missing here"));
    if (value)
        LIST_ADD(as->arena, statement->options, (AsmOperand){.name = name, .text = text});
    else
        LIST_ADD(as->arena, statement->operands, (AsmOperand){.text = text});
}

static void read_operands(Assembler *as, AsmSpan rest) {
    const char *start = rest.start;
    int depth = 0;
    for (const char *at = rest.start; at < rest.end; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == '"') {
            at = skip_quoted(as, at, rest.end);
        } else if (*at == ',' && depth == 0) {
            add_operand(as, (AsmSpan){start, at});
            start = at + 1;
        }
    }
    if (!span_is_empty(rest))
        add_operand(as, (AsmSpan){start, rest.end});
}

void statement_read(Assembler *as, AsmSpan line) {
    Statement *statement = &as->statement;
    statement->operands.count = statement->options.count = 0;
    line = without_comment(as, line);
    const char *end = skip_name(line.start, line.end);
    bool has_label = end < line.end && *end == ':';
    statement->label = (AsmSpan){line.start, has_label ? end : line.start};
    if (has_label)
        line = span_trimmed((AsmSpan){end + 1, line.end});
    const char *value = after_assignment(line, &statement->mnemonic);
    statement->is_constant = value != NULL;
    statement->rest = span_trimmed((AsmSpan){value ? value : statement->mnemonic.end, line.end});
    if (!span_is_empty(line) && !span_is_name(statement->mnemonic))
        refuse(as, line.start,
               say(as->arena, "a line must start with a label, an instruction or a directive"));
    if (!value)
        read_operands(as, statement->rest);
}

AsmSpan operand(const Assembler *as, size_t index) {
    return index < as->statement.operands.count ? as->statement.operands.items[index].text : (AsmSpan){0};
}

AsmSpan option(Assembler *as, const char *name) {
    LIST_EACH (given, as->statement.options)
        if (span_is(given->name, name)) {
            given->is_used = true;
            return given->text;
        }
    return (AsmSpan){0};
}

const char *operand_string(const Assembler *as, AsmSpan span) {
    if (span_is_name(span))
        return arena_substring(as->arena, span.start, span.end - span.start);
    if (span_is_empty(span) || *span.start != '"' || skip_quoted(as, span.start, span.end) != span.end - 1)
        refuse(as, span.start, say(as->arena, "a name, or text in double quotes, is needed here"));
    Text text = text_new(as->arena);
    for (const char *at = span.start + 1; at < span.end - 1; at++) {
        uint64_t code = (unsigned char)*at;
        if (*at == '\\') {
            bool is_whole = span.end - at > 4 && at[1] == 'x';
            if (!is_whole || !parse_integer((char[]){'0', 'x', at[2], at[3], 0}, &code) || code == 0)
                refuse(as, at,
                       say(as->arena, "a backslash must be followed by x and two hexadecimal digits"));
            at += 3;
        }
        text_add_char(&text, (char)code);
    }
    return text_string(&text);
}

uint32_t choose(const Assembler *as, AsmSpan span, const char *choices) {
    uint32_t index = 0;
    for (const char *at = choices; *at; index++) {
        size_t length = strcspn(at, " ");
        char word[32] = {0};
        memcpy(word, at, MIN(length, sizeof word - 1));
        if (span_is(span, word))
            return index;
        at += length + (at[length] != 0);
    }
    refuse(as, span.start, say(as->arena, "one of these is needed here: %s", choices));
}
