// .debug_line: a table of files, and a program whose steps give rows of address, file and line.
#include "dwarf/reading.h"

enum { CONTENT_PATH = 1, CONTENT_DIRECTORY = 2 };
enum { EXTENDED_END_SEQUENCE = 1, EXTENDED_SET_ADDRESS = 2 };
enum {
    STEP_EXTENDED,
    STEP_COPY,
    STEP_ADVANCE_ADDRESS,
    STEP_ADVANCE_LINE,
    STEP_SET_FILE,
    STEP_SET_COLUMN,
    STEP_CONSTANT_ADVANCE = 8,
    STEP_FIXED_ADVANCE
};

typedef struct {
    DwarfReader *reader;
    Reader cursor;
    Unit *unit;
    Unit layout; // the table has a version and sizes of its own
    uint32_t address_step, line_range, first_special;
    int32_t line_base;
    Bytes operand_counts;
    Strings directories;
    LineRow state; // with the unit's own file number
    size_t sequence_start;
} Table;

static void add_file(Table *table, uint64_t directory, const char *name) {
    DwarfReader *reader = table->reader;
    const char *folder = directory < table->directories.count ? table->directories.items[directory] : NULL;
    const char *base = table->directories.count ? table->directories.items[0] : NULL;
    LIST_ADD(reader->arena, table->unit->files,
             dwarf_add_file(reader, directory ? base : NULL, folder, name));
}

static void read_names_before_version_5(Table *table) {
    Arena *arena = table->reader->arena;
    Reader *cursor = &table->cursor;
    LIST_ADD(arena, table->directories, table->unit->directory);
    for (const char *name; *(name = read_c_string(cursor));) {
        dwarf_spend(table->reader, 8);
        LIST_ADD(arena, table->directories, name);
    }
    LIST_ADD(arena, table->unit->files, NONE);
    for (const char *name; *(name = read_c_string(cursor));) {
        add_file(table, read_uleb(cursor), name);
        read_uleb(cursor);
        read_uleb(cursor);
    }
}

static void read_names(Table *table, bool are_files) {
    Reader *cursor = &table->cursor;
    uint64_t column_count = read_unsigned(cursor, 1);
    Reader columns = *cursor;
    for (uint64_t i = 0; i < 2 * column_count; i++)
        read_uleb(cursor);
    for (uint64_t left = read_uleb(cursor); left > 0; left--) {
        const char *name = NULL;
        uint64_t directory = 0;
        Reader column = columns;
        dwarf_spend(table->reader, 8 + column_count);
        for (uint64_t i = 0; i < column_count; i++) {
            uint64_t content = read_uleb(&column);
            Attribute value = read_attribute(table->reader, cursor, &table->layout, read_uleb(&column));
            if (content == CONTENT_PATH)
                name = attribute_string(table->reader, &table->layout, value);
            else if (content == CONTENT_DIRECTORY)
                directory = value.number;
        }
        if (!name)
            dwarf_fail(table->reader, cursor->name);
        if (are_files)
            add_file(table, directory, name);
        else
            LIST_ADD(table->reader->arena, table->directories, name);
    }
}

static void read_header(Table *table) {
    Reader *cursor = &table->cursor;
    uint64_t version = read_unsigned(cursor, 2);
    if (version >= 5)
        read_bytes(cursor, 2);
    uint64_t program = read_unsigned(cursor, table->layout.offset_bytes);
    program += cursor->offset;
    table->address_step = (uint32_t)read_unsigned(cursor, 1);
    read_bytes(cursor, version >= 4 ? 2 : 1);
    table->line_base = (int32_t)sign_extend(read_unsigned(cursor, 1), 8);
    table->line_range = (uint32_t)read_unsigned(cursor, 1);
    table->first_special = (uint32_t)read_unsigned(cursor, 1);
    if (version < 2 || version > 5 || table->line_range == 0 || table->first_special == 0)
        dwarf_fail(table->reader, cursor->name);
    table->operand_counts = read_bytes(cursor, table->first_special - 1);
    if (version >= 5) {
        read_names(table, false);
        read_names(table, true);
    } else {
        read_names_before_version_5(table);
    }
    reader_seek(cursor, program);
}

static void add_row(Table *table) {
    LineRow row = table->state;
    row.file = row.file < table->unit->files.count ? table->unit->files.items[row.file] : NONE;
    dwarf_spend(table->reader, 8);
    LIST_ADD(table->reader->arena, table->reader->info->rows, row);
}

static void start_sequence(Table *table) {
    table->state = (LineRow){.file = 1, .line = 1};
    table->sequence_start = table->reader->info->rows.count;
}

static void end_sequence(Table *table) {
    DebugInfo *info = table->reader->info;
    add_row(table);
    const LineRow *rows = info->rows.items;
    AddressRange whole = {rows[table->sequence_start].address, table->state.address};
    if (!dwarf_range_was_dropped(table->reader, whole))
        for (size_t i = table->sequence_start; i + 1 < info->rows.count; i++)
            dwarf_mark_range(table->reader, info->row_at,
                             (AddressRange){rows[i].address, rows[i + 1].address}, (uint32_t)i);
    start_sequence(table);
}

static void run_extended_step(Table *table) {
    Bytes step = read_bytes(&table->cursor, read_uleb(&table->cursor));
    if (step.size && step.data[0] == EXTENDED_END_SEQUENCE)
        end_sequence(table);
    else if (step.size > 1 && step.data[0] == EXTENDED_SET_ADDRESS)
        table->state.address = load_little_endian(step.data + 1, MIN(step.size - 1, 8));
}

static void run_step(Table *table) {
    Reader *cursor = &table->cursor;
    LineRow *state = &table->state;
    uint32_t step = (uint32_t)read_unsigned(cursor, 1);
    if (step >= table->first_special) {
        step -= table->first_special;
        state->address += (uint64_t)(step / table->line_range) * table->address_step;
        state->line += (uint32_t)table->line_base + step % table->line_range;
        add_row(table);
        return;
    }
    switch (step) {
    case STEP_EXTENDED: run_extended_step(table); break;
    case STEP_COPY: add_row(table); break;
    case STEP_ADVANCE_ADDRESS: state->address += read_uleb(cursor) * table->address_step; break;
    case STEP_ADVANCE_LINE: state->line += (uint32_t)read_sleb(cursor); break;
    case STEP_SET_FILE: state->file = (uint32_t)read_uleb(cursor); break;
    case STEP_SET_COLUMN: state->column = (uint32_t)read_uleb(cursor); break;
    case STEP_CONSTANT_ADVANCE:
        state->address +=
            (uint64_t)((UINT8_MAX - table->first_special) / table->line_range) * table->address_step;
        break;
    case STEP_FIXED_ADVANCE: state->address += read_unsigned(cursor, 2); break;
    default:
        for (uint8_t i = 0; i < table->operand_counts.data[step - 1]; i++)
            read_uleb(cursor);
    }
}

uint64_t dwarf_read_line_table(DwarfReader *reader, Unit *unit, uint64_t offset) {
    Reader tables = dwarf_cursor(reader, ".debug_line", reader->lines, offset);
    Table table = {.reader = reader, .unit = unit, .layout = *unit};
    table.cursor = dwarf_enter_unit(&tables, &table.layout);
    dwarf_spend(reader, reader_left(&table.cursor));
    read_header(&table);
    start_sequence(&table);
    while (reader_left(&table.cursor))
        run_step(&table);
    return tables.offset;
}
