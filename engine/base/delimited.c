#include "base/delimited.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 48, GROUP_DIGITS = 3 };
#define LARGEST_NUMBER 1e18

static char *trimmed(char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    for (size_t length = strlen(text); length && (text[length - 1] == ' ' || text[length - 1] == '\t');)
        text[--length] = 0;
    return text;
}

char take_field(char **next, char separator, const char **field) {
    char *read = *next;
    while (*read == ' ')
        read++;
    read += read[0] == '=' && read[1] == '"'; // a spreadsheet's way to keep text as it is
    char *start = read, *write = read;
    bool is_quoted = *read == '"';
    for (read += is_quoted; *read && (is_quoted || (*read != separator && *read != '\n')); read++) {
        if (is_quoted && *read == '"' && read[1] != '"') {
            is_quoted = false;
            continue;
        }
        read += is_quoted && *read == '"';
        *write++ = *read;
    }
    char ending = *read;
    *write = 0;
    *next = read + (ending != 0);
    text_make_plain(start);
    *field = trimmed(start);
    return ending;
}

bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a == ' ' || *a == '_')
            a++;
        while (*b == ' ' || *b == '_')
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return !*a && !*b;
    }
}

// The bytes of a mark between groups of three digits, or 0.
static size_t group_mark_length(const char *at, char mark) {
    static const char *const SPACES[] = {" ", "'", "\xe2\x80\x99"};
    size_t length = *at == mark;
    for (size_t i = 0; i < COUNT_OF(SPACES); i++)
        if (starts_with_word(at, SPACES[i]))
            length = strlen(SPACES[i]);
    return length && strspn(at + length, "0123456789") == GROUP_DIGITS ? length : 0;
}

bool parse_typed_number(const char *text, bool has_decimal_comma, double *number) {
    char plain[LONGEST_NUMBER], *end;
    size_t count = 0;
    bool may_group = text[*text == '-'] != '0';
    for (; *text && *text != '%' && count + 1 < sizeof plain; text++) {
        if (count && may_group)
            text += group_mark_length(text, has_decimal_comma ? '.' : ',');
        bool is_point = *text == (has_decimal_comma ? ',' : '.');
        if (!is_point && !isdigit((unsigned char)*text) && !strchr("+-eE", *text))
            return false;
        may_group &= !is_point;
        plain[count++] = is_point ? '.' : *text;
    }
    plain[count] = 0;
    *number = strtod(plain, &end) / (*text == '%' ? 100 : 1);
    return count && !*end && !text[*text == '%'] && *number > -LARGEST_NUMBER && *number < LARGEST_NUMBER;
}
