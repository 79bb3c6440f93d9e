// A text table with a header line, read a row at a time.
#pragma once

#include "base/list.h"

typedef struct {
    Arena *arena;
    const char *name;
    char *next;
    uint32_t line;
    char separator;
    Strings header, cells;
} RowReader;

// Whether one of the first lines names both columns. Titles may stand above it.
bool rows_has_columns(const char *text, const char *first, const char *second);
// Starts below the line that names `column`.
RowReader rows_open(Arena *scratch, const char *name, const char *text, const char *column);
// Passes over empty lines, comments and repeated headers.
bool rows_next(RowReader *rows);
// NONE if there is none.
uint32_t rows_column(const RowReader *rows, const char *name);
uint32_t rows_required_column(const RowReader *rows, const char *name);
// These fail, naming the line, if the cell holds anything else. A column of NONE gives 0.
uint64_t rows_integer(const RowReader *rows, uint32_t column);
double rows_number(const RowReader *rows, uint32_t column);
