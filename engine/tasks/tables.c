#include "tasks/tables.h"

#include "base/failure.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXACT_DIGITS = 15 };

CsvReader task_table_open(Arena *scratch, const char *name, const char *text) {
    static const CsvSignature SIGNATURES[] = {{TASK_TABLE_DYN_TOPO, {"taskId", "successors"}},
                                              {TASK_TABLE_LEAF_TIMES, {"leaf_hash", "mean_us"}},
                                              {0}};
    return csv_open(scratch, name, text, SIGNATURES);
}

uint32_t rows_required_column(const CsvReader *rows, const char *name) {
    uint32_t column = csv_column(rows->header, name);
    if (column == NONE)
        fail(rows->arena, "%s: the header has no column \"%s\"", rows->name, name);
    return column;
}

static const char *column_name(const CsvReader *rows, uint32_t column) {
    return rows->header.items[MIN(column, rows->header.count - 1)];
}

static const char *cell(const CsvReader *rows, uint32_t column) {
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
    return digits && digits <= MAX_EXACT_DIGITS && strcmp(text + digits, ".0") == 0;
}

uint64_t rows_integer(const CsvReader *rows, uint32_t column) {
    uint64_t value = 0;
    if (column != NONE && !parse_whole(cell(rows, column), &value))
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a whole number, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}

double rows_number(const CsvReader *rows, uint32_t column) {
    const char *text = cell(rows, column);
    double value;
    if (!parse_typed_number(text, rows->separator == ';' && strchr(text, ','), &value) || value < 0)
        fail_at(rows->arena, rows->line, 1, "%s: line %u: \"%s\" must be a number such as 2.5, not \"%.40s\"",
                rows->name, rows->line, column_name(rows, column), cell(rows, column));
    return value;
}
