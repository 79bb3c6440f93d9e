#include "base/csv.h"

#include "base/slice.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { HEAD_BYTES = 16384, HEAD_LINES = 30, SHORT_HEAD_BYTES = 2048 };
enum { MAX_NUMBER_BYTES = 48, GROUP_DIGITS = 3 };
#define MAX_NUMBER 1e18

static char *trimmed(char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    for (size_t length = strlen(text); length && (text[length - 1] == ' ' || text[length - 1] == '\t');)
        text[--length] = 0;
    return text;
}

// Cuts a cell out in place. Returns what ended it: the separator, a line end, or 0.
static char take_cell(CsvReader *reader) {
    char *read = reader->next + strspn(reader->next, " ");
    read += read[0] == '=' && read[1] == '"'; // a spreadsheet's way to keep text as it is
    char *start = read, *write = read;
    bool is_quoted = *read == '"', may_span_lines = is_quoted && strchr(read + 1, '"');
    for (read += is_quoted; *read && (is_quoted || *read != reader->separator); read++) {
        if (*read == '\n' && !(is_quoted && may_span_lines))
            break;
        if (is_quoted && *read == '"' && read[1] != '"') {
            is_quoted = false;
            continue;
        }
        reader->lines += *read == '\n';
        read += is_quoted && *read == '"';
        *write++ = *read;
    }
    char ending = *read;
    *write = 0;
    reader->next = read + (ending != 0);
    text_make_plain(start);
    LIST_ADD(reader->arena, reader->cells, trimmed(start));
    return ending;
}

static void take_row(CsvReader *reader) {
    reader->cells.count = 0;
    reader->line = ++reader->lines;
    char ending = reader->separator;
    while (ending == reader->separator)
        ending = take_cell(reader);
    reader->lacks_line_ending = !ending;
    for (reader->filled = reader->cells.count; reader->filled && !*reader->cells.items[reader->filled - 1];)
        reader->filled--;
}

CsvReader csv_open_plain(Arena *arena, const char *text, char separator) {
    return (CsvReader){arena, "", arena_string(arena, text), separator};
}

static CsvReader read_as_header(Arena *arena, Slice line, char separator, const CsvSignature *signatures) {
    CsvReader reader = {arena, "", arena_substring(arena, line.start, line.length), separator};
    take_row(&reader);
    reader.header = (Strings){reader.cells.items, reader.filled};
    reader.cells = (Strings){0};
    reader.kind = csv_kind(reader.header, signatures);
    return reader;
}

CsvReader csv_open(Arena *arena, const char *name, const char *text, const CsvSignature *signatures) {
    const char *head = arena_substring(arena, text, strnlen(text, HEAD_BYTES)), *rest = head;
    for (uint32_t number = 1; *rest && (number <= HEAD_LINES || rest - head < SHORT_HEAD_BYTES); number++) {
        Slice line = take_line(&rest);
        for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
            if (!memchr(line.start, *separator, line.length) ||
                !read_as_header(arena, line, *separator, signatures).kind)
                continue;
            text += line.start - head; // the whole line, which may go on past the head
            CsvReader reader = read_as_header(arena, take_line(&text), *separator, signatures);
            reader.name = name;
            reader.next = arena_string(arena, text);
            reader.lines = number;
            return reader;
        }
    }
    return csv_open_plain(arena, "", ',');
}

// A spreadsheet's error, such as #REF!, stands for a value.
static bool is_comment(const char *first_cell) {
    return *first_cell == '#' && !(ends_with_word(first_cell, "!") && !strchr(first_cell, ' ')) &&
           !MATCHES_ANY(same_word, first_cell, "#N/A", "#NAME?");
}

static bool is_total(const char *first_cell) {
    return MATCHES_ANY(same_word, first_cell, "Total", "Totals", "Grand Total", "\u5408\u8ba1",
                       "\u603b\u8ba1");
}

static bool repeats_header(Strings cells, Strings header) {
    return cells.count >= 2 && header.count >= 2 && same_name(cells.items[0], header.items[0]) &&
           same_name(cells.items[1], header.items[1]);
}

bool csv_next_row(CsvReader *reader) {
    while (*reader->next) {
        take_row(reader);
        const char *first = reader->cells.items[0];
        if (reader->filled && !is_comment(first) && !is_total(first) &&
            !repeats_header(reader->cells, reader->header))
            return true;
    }
    return false;
}

int csv_kind(Strings columns, const CsvSignature *signatures) {
    for (; signatures->kind; signatures++) {
        bool has_all = true;
        for (size_t i = 0; i < COUNT_OF(signatures->columns) && signatures->columns[i]; i++)
            has_all = has_all && csv_column(columns, signatures->columns[i]) != NONE;
        if (has_all)
            break;
    }
    return signatures->kind;
}

uint32_t csv_column(Strings columns, const char *name) {
    for (uint32_t i = 0; i < columns.count; i++)
        if (same_name(columns.items[i], name))
            return i;
    return NONE;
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
    char plain[MAX_NUMBER_BYTES], *end;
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
    return count && !*end && !text[*text == '%'] && *number > -MAX_NUMBER && *number < MAX_NUMBER;
}
