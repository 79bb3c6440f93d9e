#include "measured/table.h"

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"

Table *table_new(Arena *arena, const char *title, const char *path, TableKind kind) {
    Table *table = NEW(arena, Table);
    *table = (Table){.title = title, .path = path, .kind = kind};
    return table;
}

Cell *table_add_row(Arena *arena, Table *table) {
    size_t first = table->cells.count;
    if (first + table->columns.count > LIMIT_TABLE_CELLS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d cells", table->path,
                LIMIT_TABLE_CELLS);
    for (size_t i = 0; i < table->columns.count; i++)
        LIST_ADD(arena, table->cells, (Cell){0});
    return table->cells.items + first;
}

size_t table_rows(const Table *table) {
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

uint32_t table_column(const Table *table, const char *name) {
    return csv_column(table->columns, name);
}

uint32_t table_either_column(const Table *table, const char *name, const char *other_name) {
    uint32_t column = table_column(table, name);
    return column == NONE ? table_column(table, other_name) : column;
}

Cell table_cell(const Table *table, size_t row, uint32_t column) {
    return column == NONE ? (Cell){0} : table->cells.items[row * table->columns.count + column];
}

const char *table_text(const Table *table, size_t row, const char *column) {
    return table_cell(table, row, table_column(table, column)).text;
}

double table_number(const Table *table, size_t row, const char *column, double fallback) {
    Cell cell = table_cell(table, row, table_column(table, column));
    return cell.is_number ? cell.number : fallback;
}

uint64_t table_pc(const Table *table, size_t row) {
    Cell cell = table_cell(table, row, table_column(table, "addr"));
    uint64_t pc = 0;
    if (cell.is_number)
        return cell.number > 0 ? (uint64_t)cell.number : 0;
    return cell.text && parse_integer(cell.text, &pc) ? pc : 0;
}

Cell cell_from_text(const char *text, bool has_decimal_comma) {

    double number;
    if (parse_typed_number(text, has_decimal_comma, &number))
        return cell_from_number(number);
    bool is_missing = MATCHES_ANY(same_word, text, "", "NA", "N/A", "#N/A", "NULL", "NaN", "None", "-");
    return (Cell){.text = is_missing ? NULL : text};
}

Cell cell_from_number(double number) {
    return (Cell){.number = number, .is_number = true};
}

uint32_t cell_blocks(Cell cell) {
    return cell.number >= 1 && cell.number <= LIMIT_BLOCKS ? (uint32_t)cell.number : 0;
}
