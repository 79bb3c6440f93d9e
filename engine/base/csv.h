// Tables as text, as a program writes them or as a spreadsheet saves them again.
#pragma once

#include "base/list.h"

#define CSV_SEPARATORS ",;\t|"

// A kind of table, and the columns by which it is told. A list of these ends with {0}.
typedef struct {
    int kind;
    const char *columns[3];
} CsvSignature;

typedef struct {
    Arena *arena;
    const char *name;
    char *next;
    char separator;
    int kind; // 0 if no header was found
    Strings header;
    // The latest row. Its cells last as long as the arena, and are without quotes and the spaces around them,
    // and in plain characters (text_make_plain).
    Strings cells;
    size_t filled;          // up to its last cell that is not empty
    uint32_t line, lines;   // where it starts, and where it ends
    bool lacks_line_ending; // so it may be cut off
} CsvReader;

// Starts below the first line that has all the columns of a signature. Titles may stand above that.
CsvReader csv_open(Arena *arena, const char *name, const char *text, const CsvSignature *signatures);
// For text with no header.
CsvReader csv_open_plain(Arena *arena, const char *text, char separator);
// Passes over empty rows, comments, totals and repeated headers.
bool csv_next_row(CsvReader *reader);

// That of the first signature whose columns are all there, or 0.
int csv_kind(Strings columns, const CsvSignature *signatures);
// NONE if there is none.
uint32_t csv_column(Strings columns, const char *name);
// Ignores letter case, spaces and underscores.
bool same_name(const char *a, const char *b);
// Also with marks between the thousands, or as a percentage.
bool parse_typed_number(const char *text, bool has_decimal_comma, double *number);
