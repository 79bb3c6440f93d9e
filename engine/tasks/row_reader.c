#include "tasks/row_reader.h"

#include "base/delimited.h"
#include "base/failure.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WITHIN_BYTES = 2048, MOST_EXACT_DIGITS = 15 };

// With which the line names the column; 0 if it does not.
static char separator_for(const char *line, const char *column) {
    size_t length = MIN(strcspn(line, "\n"), HEADER_WITHIN_BYTES - 1U);
    for (const char *separator = FIELD_SEPARATORS; *separator; separator++) {
        if (!memchr(line, *separator, length))
            continue;
        char copy[HEADER_WITHIN_BYTES], *next = copy;
        memcpy(copy, line, length);
        copy[length] = 0;
        for (const char *field; *next;) {
            take_field(&next, *separator, &field);
            if (same_name(field, column))
                return *separator;
        }
    }
    return 0;
}

bool rows_has_columns(const char *text, const char *first, const char *second) {
    if (!text || strchr("[{", text[strspn(text, " \t\n")]))
        return false;
    char head[2 * HEADER_WITHIN_BYTES] = {0};
    memcpy(head, text, strnlen(text, sizeof head - 1));
    for (const char *line = head; *line && line < head + HEADER_WITHIN_BYTES; line += strcspn(line, "\n")) {
        line += strspn(line, "\n");
        if (separator_for(line, first))
            return separator_for(line, second);
    }
    return false;
}

static char *take_line(RowReader *rows) {
    char *line = rows->next, *end = line + strcspn(line, "\n");
    rows->next = end + (*end != 0);
    *end = 0;
    rows->line++;
    return line;
}

// False if every cell is empty.
static bool split(RowReader *rows, char *line, Strings *cells) {
    bool has_content = false;
    cells->count = 0;
    for (bool has_more = true; has_more;) {
        const char *field;
        has_more = take_field(&line, rows->separator, &field);
        LIST_ADD(rows->arena, *cells, field);
        has_content |= *field != 0;
    }
    return has_content;
}

RowReader rows_open(Arena *scratch, const char *name, const char *text, const char *column) {
    RowReader rows = {.arena = scratch, .name = name, .next = arena_string(scratch, text)};
    char *line = take_line(&rows);
    while (!(rows.separator = separator_for(line, column)) && *rows.next)
        line = take_line(&rows);
    split(&rows, line, &rows.header);
    return rows;
}

// A spreadsheet's error, such as #REF!, stands for a value.
static bool is_comment(const char *first_cell) {
    if (*first_cell != '#')
        return false;
    bool is_error = (ends_with_word(first_cell, "!") && !strchr(first_cell, ' ')) ||
                    same_word(first_cell, "#N/A") || same_word(first_cell, "#NAME?");
    return !is_error;
}

bool rows_next(RowReader *rows) {
    while (*rows->next) {
        if (!split(rows, take_line(rows), &rows->cells))
            continue;
        const char *first = rows->cells.items[0];
        if (!is_comment(first) && !(*first && same_name(first, rows->header.items[0])))
            return true;
    }
    return false;
}

uint32_t rows_column(const RowReader *rows, const char *name) {
    for (uint32_t i = 0; i < rows->header.count; i++)
        if (same_name(rows->header.items[i], name))
            return i;
    return NONE;
}

uint32_t rows_required_column(const RowReader *rows, const char *name) {
    uint32_t column = rows_column(rows, name);
    if (column == NONE)
        fail(rows->arena, "%s: the header has no column \"%s\"", rows->name, name);
    return column;
}

static const char *column_name(const RowReader *rows, uint32_t column) {
    return rows->header.items[MIN(column, rows->header.count - 1)];
}

static const char *cell(const RowReader *rows, uint32_t column) {
    if (column >= rows->cells.count)
        fail_at(rows->arena, rows->line, 1, "%s: line %u ends before the column \"%s\"", rows->name,
                rows->line, column_name(rows, column));
    return rows->cells.items[column];
}

// A column with gaps is saved by pandas as 1.0, which is exact only while it is short.
static bool parse_whole(const char *text, uint64_t *value) {
    if (parse_integer(text, value))
        return true;
    size_t digits = strspn(text, "0123456789");
    *value = strtoull(text, NULL, 10);
    return digits && digits <= MOST_EXACT_DIGITS && strcmp(text + digits, ".0") == 0;
}

uint64_t rows_integer(const RowReader *rows, uint32_t column) {
    uint64_t value = 0;
    if (column != NONE && !parse_whole(cell(rows, column), &value))
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a whole number, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}

double rows_number(const RowReader *rows, uint32_t column) {
    const char *text = cell(rows, column);
    double value;
    if (!parse_typed_number(text, rows->separator == ';' && strchr(text, ','), &value) || value < 0)
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a number such as 2.5, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}
