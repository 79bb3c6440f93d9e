// A window on a profile's table, filtered and sorted.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "report/profile_json.h"

#include <string.h>

typedef struct {
    Cell key;
    size_t row;
} SortedRow;

typedef LIST(SortedRow) SortedRows;

static int compare_values(Cell left, Cell right) {
    if (left.is_number || right.is_number)
        return left.is_number && right.is_number ? COMPARE(left.number, right.number)
                                                 : COMPARE(right.is_number, left.is_number);
    return strcmp(left.text, right.text);
}

static bool is_empty(Cell cell) {
    return !cell.is_number && !cell.text;
}

// Empty cells come last in both directions.
static int compare_rows(const SortedRow *left, const SortedRow *right, bool descending) {
    if (is_empty(left->key) || is_empty(right->key))
        return is_empty(left->key) - is_empty(right->key);
    return descending ? compare_values(right->key, left->key) : compare_values(left->key, right->key);
}

static int compare_rising(const void *a, const void *b) {
    return compare_rows(a, b, false);
}

static int compare_falling(const void *a, const void *b) {
    return compare_rows(a, b, true);
}

static bool row_holds(const Table *table, size_t row, const char *word) {
    for (uint32_t column = 0; column < table->columns.count; column++)
        if (word_in(table_cell(table, row, column).text, word))
            return true;
    return false;
}

static SortedRows choose_rows(Arena *arena, const Table *table, const TableWindow *window) {
    uint32_t column = window->sort ? table_column(table, window->sort) : NONE;
    if (window->sort && column == NONE)
        fail(arena, "%s has no column named \"%s\"", table->title, window->sort);
    SortedRows rows = {0};
    for (size_t row = 0; row < table_rows(table); row++)
        if (!window->filter || !*window->filter || row_holds(table, row, window->filter))
            LIST_ADD(arena, rows, (SortedRow){table_cell(table, row, column), row});
    LIST_SORT(arena, rows, window->descending ? compare_falling : compare_rising);
    return rows;
}

static Indexes columns_with_values(Arena *arena, const Table *table) {
    Indexes columns = {0};
    for (uint32_t column = 0; column < table->columns.count; column++) {
        size_t row = 0;
        while (row < table_rows(table) && is_empty(table_cell(table, row, column)))
            row++;
        if (row < table_rows(table) || row == 0)
            LIST_ADD(arena, columns, column);
    }
    return columns;
}

static void add_row(const Profile *profile, const Table *table, size_t row, Indexes columns, Json entry) {
    Json cells = json_add_array(entry, "cells");
    LIST_EACH (column, columns) {
        Cell cell = table_cell(table, row, *column);
        if (cell.is_number)
            json_add_number(cells, NULL, cell.number);
        else if (cell.text)
            json_add_string(cells, NULL, cell.text);
        else
            json_add_null(cells, NULL);
    }
    uint64_t pc = table->kind == TABLE_INSTRUCTIONS ? table_pc(table, row) : 0;
    if (pc && profile->load_address && pc - profile->load_address < NONE)
        json_add_hex(entry, "address", pc - profile->load_address);
}

void table_to_json(const Profile *profile, const Table *table, const TableWindow *window, Json answer) {
    Arena *arena = answer.arena;
    SortedRows rows = choose_rows(arena, table, window);
    Indexes columns = columns_with_values(arena, table);
    json_add_string(answer, "title", table->title);
    json_add_string(answer, "note",
                    table->note || table->kind != TABLE_INSTRUCTIONS
                        ? table->note
                        : say(arena, "Cycles run from issue to finish, so they hold waiting, and overlap."));
    json_add_integer(answer, "total", (int64_t)rows.count);
    Json names = json_add_array(answer, "columns");
    LIST_EACH (column, columns)
        json_add_string(names, NULL, table->columns.items[*column]);
    Json list = json_add_array(answer, "rows");
    for (size_t i = window->first; i < rows.count && i - window->first < window->count; i++) {
        Json entry = json_add_object(list, NULL);
        add_row(profile, table, rows.items[i].row, columns, entry);
        if (window->subject_prefix)
            json_add_string(json_add_object(entry, "opens"), "subject",
                            format_string(arena, "%s%s", window->subject_prefix,
                                          table_cell(table, rows.items[i].row, 0).text));
    }
}
