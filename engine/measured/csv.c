#include "measured/csv.h"

#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { HEADER_WITHIN_BYTES = 16384, HEADER_WITHIN_LINES = 30 };

// The first whose columns are all there gives the kind.
static const struct {
    TableKind kind;
    const char *columns[3];
} SIGNATURES[] = {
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
};

static TableKind kind_of(const Table *table) {
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        bool has_all = true;
        for (size_t k = 0; k < COUNT_OF(SIGNATURES[i].columns) && SIGNATURES[i].columns[k]; k++)
            has_all &= table_column(table, SIGNATURES[i].columns[k]) != NONE;
        if (has_all)
            return SIGNATURES[i].kind;
    }
    return TABLE_OTHER;
}

// Empty fields at the end are left out. Returns the number of fields with them.
static size_t take_row(Arena *arena, char **next, char separator, Strings *fields) {
    fields->count = 0;
    for (char ending = separator; ending == separator;) {
        const char *field;
        ending = take_field(next, separator, &field);
        if (fields->count <= LIMIT_TABLE_COLUMNS)
            LIST_ADD(arena, *fields, field);
    }
    size_t count = fields->count;
    while (fields->count && !*LIST_LAST(*fields))
        fields->count--;
    return count;
}

static void read_keys_and_values(Arena *arena, Table *table, char *text) {
    for (Strings fields = {0}; *text && table->columns.count < LIMIT_TABLE_COLUMNS;) {
        if (take_row(arena, &text, '=', &fields) != 2 || !fields.count)
            continue;
        LIST_ADD(arena, table->columns, fields.items[0]);
        LIST_ADD(arena, table->cells, cell_from_text(fields.count == 2 ? fields.items[1] : "", false));
    }
}

typedef struct {
    TableKind kind;
    size_t offset;
    char separator; // '=' for lines of keys and values
} Header;

static Header find_header(Arena *scratch, const char *text) {
    const char *head = arena_substring(scratch, text, strnlen(text, HEADER_WITHIN_BYTES)), *line = head;
    for (int i = 0; i < HEADER_WITHIN_LINES && *line; i++) {
        size_t length = strcspn(line, "\n");
        for (const char *separator = FIELD_SEPARATORS; *separator; separator++) {
            if (!memchr(line, *separator, length))
                continue;
            Table table = {0};
            char *copy = arena_substring(scratch, line, length);
            take_row(scratch, &copy, *separator, &table.columns);
            if (kind_of(&table) != TABLE_OTHER)
                return (Header){kind_of(&table), (size_t)(line - head), *separator};
        }
        line += length + (line[length] != 0);
    }
    Table table = {0};
    read_keys_and_values(scratch, &table, arena_string(scratch, head));
    return (Header){kind_of(&table) == TABLE_BASIC_INFO ? TABLE_BASIC_INFO : TABLE_OTHER, 0, '='};
}

TableKind csv_recognise(Arena *scratch, const char *text) {
    return find_header(scratch, text).kind;
}

// A shape such as 8,128 is no number, and neither is a name.
static bool holds_words(const char *column) {
    return ends_with_word(column, "shapes") || ends_with_word(column, "name") || same_word(column, "detail");
}

static bool holds_figures(const char *column) {
    static const char *const ENDINGS[] = {"ratio", "cycles", "(us)", "count", "Dim", "Num", "Freq"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (ends_with_word(column, ENDINGS[i]))
            return true;
    return false;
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
    if (table->columns.count == 0)
        return;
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

static bool repeats_header(const Table *table, Strings fields) {
    return fields.count >= 2 && same_word(fields.items[0], table->columns.items[0]) &&
           same_word(fields.items[1], table->columns.items[1]);
}

static bool is_total(Strings fields) {
    static const char *const LABELS[] = {"Total", "Totals", "Grand Total", "\u5408\u8ba1", "\u603b\u8ba1"};
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        if (same_word(fields.items[0], LABELS[i]))
            return true;
    return false;
}

static void read_rows(Arena *arena, Table *table, char *text, char separator) {
    bool ends_with_line_end = ends_with_word(text, "\n");
    take_row(arena, &text, separator, &table->columns);
    if (table->columns.count > LIMIT_TABLE_COLUMNS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d columns", table->path,
                LIMIT_TABLE_COLUMNS);
    for (Strings fields = {0}; *text;) {
        size_t written = take_row(arena, &text, separator, &fields);
        if (fields.count < 2 || repeats_header(table, fields) || is_total(fields))
            continue;
        if (!*text && !ends_with_line_end && written < table->columns.count) {
            table->note = say(arena, "%s is cut off in its last row, which was left out.", table->path);
            break;
        }
        if (fields.count > table->columns.count)
            fail(arena, "%s: row %zu has more values than the header has columns", table->path,
                 table_rows(table) + 1);
        Cell *row = table_add_row(arena, table);
        for (size_t i = 0; i < fields.count; i++)
            row[i].text = fields.items[i];
    }
    read_numbers(arena, table, separator);
}

Table *csv_read(Arena *arena, const char *path, const char *text) {
    Arena *scratch = arena_new(arena);
    Header header = find_header(scratch, text);
    arena_free(scratch);
    Table *table = table_new(arena, base_name(path), path, header.kind);
    char *copy = arena_string(arena, text + header.offset);
    if (header.separator == '=')
        read_keys_and_values(arena, table, copy);
    else
        read_rows(arena, table, copy, header.separator);
    return table;
}
