#include "review/table_filter.h"

#include "base/text.h"
#include "tasks/tables.h"

#include <stdlib.h>
#include <string.h>

static const char LEFT_OUT[] = "?";

// The columns whose words are kept. Numbers are kept in all.
static bool has_words(const char *column) {
    return MATCHES_ANY(same_name, column, "Op Name", "Name", "Op Type", "Type", "Task Type", "Op State",
                       "Run Soc Version", "Accelerator Core", "HF32 Eligible", "Input Shapes",
                       "Input Formats", "Input Data Types", "sub_block_id", "Output Shapes", "Output Formats",
                       "Output Data Types", "block_id", "instr", "addr", "pipe", "detail");
}

static void add_cell(Text *csv, const char *cell) {
    if (!strpbrk(cell, CSV_SEPARATORS "\"\n")) {
        text_add(csv, cell);
        return;
    }
    text_add_char(csv, '"');
    for (; *cell; cell++) {
        if (*cell == '"')
            text_add_char(csv, '"');
        text_add_char(csv, *cell);
    }
    text_add_char(csv, '"');
}

static void add_number(Text *csv, double number) {
    size_t start = csv->count;
    text_printf(csv, "%.15g", number);
    if (strtod(text_string(csv) + start, NULL) != number) {
        csv->count = start;
        text_printf(csv, "%.17g", number);
    }
}

static bool is_comment(const char *text) {
    return text && (*text == '#' || starts_with_word(text, "//"));
}

// The reader takes any line with a comma for a row.
static bool is_remark(const Table *table, size_t row) {
    bool has_number = false;
    for (uint32_t i = 0; i < table->columns.count; i++)
        has_number |= table_cell(table, row, i).is_number;
    return !has_number || is_comment(table_cell(table, row, 0).text);
}

typedef struct {
    Redactor *redactor;
    const Table *table;
    bool *keeps_words; // by column
    bool has_left_out;
    Text csv;
} TableWriter;

static void end_cell(TableWriter *writer, size_t column) {
    text_add_char(&writer->csv, column + 1 < writer->table->columns.count ? ',' : '\n');
}

static void add_row(TableWriter *writer, size_t row) {
    Text *csv = &writer->csv;
    bool is_data = !is_remark(writer->table, row);
    for (uint32_t i = 0; i < writer->table->columns.count; i++) {
        Cell cell = table_cell(writer->table, row, i);
        if (cell.is_number) {
            add_number(csv, cell.number);
        } else if (!cell.text) {
            text_add(csv, "NA");
        } else if (is_data && writer->keeps_words[i]) {
            add_cell(csv, redact(writer->redactor, csv->arena, cell.text));
        } else {
            text_add(csv, LEFT_OUT);
            writer->has_left_out = true;
        }
        end_cell(writer, i);
    }
}

const char *table_filter(Redactor *redactor, const Table *table, const char *text) {
    Arena *arena = redactor->arena;
    TableWriter writer = {redactor, table, NEW_ARRAY(arena, bool, table->columns.count),
                          .csv = text_new(arena)};
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *column = table->columns.items[i];
        writer.keeps_words[i] = has_words(column);
        add_cell(&writer.csv, is_comment(column) ? LEFT_OUT : redact(redactor, arena, column));
        end_cell(&writer, i);
    }
    for (size_t row = 0; row < table_rows(table); row++)
        add_row(&writer, row);
    if (table->note && !writer.has_left_out && !ends_with_word(text, "\n")) // its last row was cut off
        text_printf(&writer.csv, "%s,%s", LEFT_OUT, LEFT_OUT);
    return text_string(&writer.csv);
}

static bool is_number(const char *cell) {
    uint64_t integer;
    double number;
    return parse_integer(cell, &integer) || parse_typed_number(cell, false, &number) ||
           parse_typed_number(cell, true, &number);
}

const char *rows_filter(Redactor *redactor, const char *text) {
    Arena *arena = redactor->arena;
    CsvReader rows = task_table_open(arena, "", text);
    Text csv = text_new(arena);
    LIST_EACH (name, rows.header) {
        add_cell(&csv, redact(redactor, arena, *name));
        text_add_char(&csv, name < &LIST_LAST(rows.header) ? rows.separator : '\n');
    }
    while (csv_next_row(&rows))
        LIST_EACH (cell, rows.cells) {
            if (is_number(*cell))
                add_cell(&csv, *cell);
            text_add_char(&csv, cell < &LIST_LAST(rows.cells) ? rows.separator : '\n');
        }
    return text_string(&csv);
}
