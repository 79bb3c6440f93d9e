// A table from a profile. Numbers are kept as numbers, so that one saved again by a spreadsheet is the same.
#pragma once

#include "base/csv.h"

enum { LIMIT_TABLE_COLUMNS = 512, LIMIT_TABLE_CELLS = 20000000 };

// Empty if it has no text and is no number.
typedef struct {
    const char *text;
    double number;
    bool is_number;
} Cell;

typedef enum {
    TABLE_OTHER,
    TABLE_BASIC_INFO, // OpBasicInfo.csv, op_basic_info.txt
    TABLE_PIPES,      // PipeUtilization.csv
    TABLE_BLOCKS,     // Memory.csv and the other tables with a row for each block
    TABLE_LAUNCHES,   // op_summary, kernel_details.csv
    TABLE_OPERATORS,  // these two are rankings of such a table
    TABLE_OPERATOR_TYPES,
    TABLE_INSTRUCTIONS, // *_instr_exe.csv
    TABLE_SOURCE_LINES, // *_code_exe.csv
} TableKind;

typedef struct {
    const char *title, *path;
    TableKind kind;
    Strings columns;
    LIST(Cell) cells; // row by row
    const char *note; // or NULL
} Table;

typedef LIST(const Table *) Tables;

// The vendor's tables are told by their columns. TABLE_OTHER if the text is none of them.
TableKind table_recognise(Arena *scratch, const char *text);
// For text that table_recognise accepted. op_basic_info.txt becomes a table of one row.
Table *table_read(Arena *arena, const char *path, const char *text);

Table *table_new(Arena *arena, const char *title, const char *path, TableKind kind);
// A row of empty cells, valid until the next is added.
Cell *table_add_row(Arena *arena, Table *table);
size_t table_rows(const Table *table);

// NONE if there is none.
uint32_t table_column(const Table *table, const char *name);
uint32_t table_either_column(const Table *table, const char *name, const char *other_name);
// An empty cell for the column NONE.
Cell table_cell(const Table *table, size_t row, uint32_t column);
// NULL, or the fallback, if the column or the value is missing.
const char *table_text(const Table *table, size_t row, const char *column);
double table_number(const Table *table, size_t row, const char *column, double fallback);
// The row's instruction address, written in either base; 0 if it has none.
uint64_t table_pc(const Table *table, size_t row);

// A number if the text is one, empty for the vendor's spellings of no value. The text is not copied.
Cell cell_from_text(const char *text, bool has_decimal_comma);
Cell cell_from_number(double number);
// A count of blocks; 0 if the cell holds none.
uint32_t cell_blocks(Cell cell);
