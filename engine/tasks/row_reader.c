#include "tasks/row_reader.h"

#include "base/failure.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WITHIN_BYTES = 2048 };

static const char *find_word(const char *text, const char *end, const char *word) {
    for (; text < end && *text; text++)
        if (starts_with_word(text, word))
            return text;
    return NULL;
}

bool rows_has_columns(const char *text, const char *first, const char *second) {
    if (!text || strchr("[{", text[strspn(text, " \t\n")]))
        return false;
    const char *end = text + strnlen(text, HEADER_WITHIN_BYTES), *found = find_word(text, end, first);
    if (!found)
        return false;
    const char *line = found;
    while (line > text && line[-1] != '\n')
        line--;
    return find_word(line, found + strcspn(found, "\n"), second) != NULL;
}

static char *trimmed(char *cell) {
    cell += strspn(cell, " \t\"");
    for (size_t length = strlen(cell); length && strchr(" \t\"", cell[length - 1]);)
        cell[--length] = 0;
    return cell;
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
    while (line) {
        char *end = strchr(line, rows->separator);
        if (end)
            *end++ = 0;
        LIST_ADD(rows->arena, *cells, trimmed(line));
        has_content |= *LIST_LAST(*cells) != 0;
        line = end;
    }
    return has_content;
}

RowReader rows_open(Arena *scratch, const char *name, const char *text, const char *column) {
    RowReader rows = {.arena = scratch, .name = name, .next = arena_string(scratch, text)};
    char *line = take_line(&rows);
    while (*rows.next && !find_word(line, line + strlen(line), column))
        line = take_line(&rows);
    const char *separator = strpbrk(line, ",;\t");
    rows.separator = separator ? *separator : ',';
    split(&rows, line, &rows.header);
    return rows;
}

bool rows_next(RowReader *rows) {
    while (*rows->next) {
        char *line = take_line(rows);
        if (*line != '#' && split(rows, line, &rows->cells) &&
            !(*rows->cells.items[0] && same_word(rows->cells.items[0], rows->header.items[0])))
            return true;
    }
    return false;
}

uint32_t rows_column(const RowReader *rows, const char *name) {
    for (uint32_t i = 0; i < rows->header.count; i++)
        if (same_word(rows->header.items[i], name))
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

uint64_t rows_integer(const RowReader *rows, uint32_t column) {
    uint64_t value = 0;
    if (column != NONE && !parse_integer(cell(rows, column), &value))
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a whole number, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}

double rows_number(const RowReader *rows, uint32_t column) {
    char *end;
    double value = strtod(cell(rows, column), &end);
    if (*end || end == cell(rows, column) || !isfinite(value) || value < 0)
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a number such as 2.5, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}
