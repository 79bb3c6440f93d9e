// The vendor's tables, from text.
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"
#include "measured/table.h"

#include <string.h>

enum { KEYS_WITHIN_BYTES = 16384 };

static const CsvSignature SIGNATURES[] = {
    {TABLE_INSTRUCTIONS, {"instr", "addr", "cycles"}},
    {TABLE_SOURCE_LINES, {"code", "call_count", "cycles"}},
    {TABLE_PIPES, {"block_id", "aiv_scalar_ratio"}},
    {TABLE_PIPES, {"block_id", "aic_scalar_ratio"}},
    {TABLE_BLOCKS, {"block_id", "sub_block_id"}},
    {TABLE_BLOCKS, {"block_id", "aic_total_cycles"}},
    {TABLE_LAUNCHES, {"Op Name", "Task Type", "Task Duration(us)"}},
    {TABLE_LAUNCHES, {"Name", "Accelerator Core", "Duration(us)"}},
    {TABLE_BASIC_INFO, {"Op Name", "Block Dim"}},
    {TABLE_BASIC_INFO, {"Op Name", "Block Num"}},
    {0},
};

static void read_keys_and_values(Arena *arena, Table *table, const char *text) {
    CsvReader rows = csv_open_plain(arena, text, '=');
    while (table->columns.count < LIMIT_TABLE_COLUMNS && csv_next_row(&rows)) {
        if (rows.cells.count != 2)
            continue;
        LIST_ADD(arena, table->columns, rows.cells.items[0]);
        LIST_ADD(arena, table->cells, cell_from_text(rows.cells.items[1], false));
    }
}

TableKind table_recognise(Arena *scratch, const char *text) {
    TableKind kind = csv_open(scratch, "", text, SIGNATURES).kind;
    if (kind != TABLE_OTHER)
        return kind;
    Table table = {0};
    read_keys_and_values(scratch, &table, arena_substring(scratch, text, strnlen(text, KEYS_WITHIN_BYTES)));
    return csv_kind(table.columns, SIGNATURES) == TABLE_BASIC_INFO ? TABLE_BASIC_INFO : TABLE_OTHER;
}

// A shape such as 8,128 is no number, and neither is a name.
static bool holds_words(const char *column) {
    return ends_with_word(column, "shapes") || ends_with_word(column, "name") || same_word(column, "detail");
}

static bool holds_figures(const char *column) {
    return MATCHES_ANY(ends_with_word, column, "ratio", "cycles", "(us)", "count", "Dim", "Num", "Freq");
}

// Each cell that reads as a number in only one way has a vote. With no votes, the separator decides.
static bool has_decimal_comma(const Table *table, char separator) {
    int64_t votes = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        const char *text = table->cells.items[i].text;
        if (text && strpbrk(text, ".,") && !holds_words(table->columns.items[i % table->columns.count]))
            votes += cell_from_text(text, true).is_number - cell_from_text(text, false).is_number;
    }
    return votes ? votes > 0 : separator == ';';
}

static void read_numbers(Arena *arena, Table *table, char separator) {

    bool decimal_comma = has_decimal_comma(table, separator);
    for (size_t i = 0; i < table->cells.count; i++) {
        Cell *cell = &table->cells.items[i];
        Cell read = cell_from_text(cell->text ? cell->text : "", decimal_comma);
        const char *column = table->columns.items[i % table->columns.count];
        if (!read.is_number || !holds_words(column))
            *cell = read;
        if (read.text && !table->note && holds_figures(column))
            table->note =
                say(arena, "%s: row %zu has \"%.40s\" for %s. Figures that are no numbers were left out.",
                    table->path, i / table->columns.count + 1, read.text, column);
    }
}

static void read_rows(Arena *arena, Table *table, CsvReader *rows) {
    table->columns = rows->header;
    if (table->columns.count > LIMIT_TABLE_COLUMNS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d columns", table->path,
                LIMIT_TABLE_COLUMNS);
    while (csv_next_row(rows)) {
        if (rows->filled < 2)
            continue;
        if (rows->lacks_line_ending && rows->cells.count < table->columns.count) {
            table->note = say(arena, "%s is cut off in its last row, which was left out.", table->path);
            break;
        }
        if (rows->filled > table->columns.count)
            fail(arena, "%s: row %zu has more values than the header has columns", table->path,
                 table_rows(table) + 1);
        Cell *row = table_add_row(arena, table);
        for (size_t i = 0; i < rows->filled; i++)
            row[i].text = rows->cells.items[i];
    }
    read_numbers(arena, table, rows->separator);
}

Table *table_read(Arena *arena, const char *path, const char *text) {
    CsvReader rows = csv_open(arena, path, text, SIGNATURES);
    Table *table = table_new(arena, base_name(path), path, rows.kind ? rows.kind : TABLE_BASIC_INFO);
    if (rows.kind)
        read_rows(arena, table, &rows);
    else
        read_keys_and_values(arena, table, text);
    return table;
}
