#include "review/profile_filter.h"

#include "base/delimited.h"
#include "measured/sim_log.h"
#include "measured/viewer_data.h"
#include "review/json_filter.h"

#include <stdlib.h>
#include <string.h>

// Stands for a cell or a line that was left out, so that the notes about such still appear.
static const char LEFT_OUT[] = "?";

#define TRACE_MEMBERS                                                                                        \
    "ph", "ts", "dur", "pid", "tid", "name", "cat", "id", "id2", "local", "global", "bp", "traceEvents",     \
        "profilingType", "pc_addr", "addr", "kind", "reason", "Input Dims", "Input type", "Task Type"

const char *trace_filter(Redactor *redactor, const char *text, bool is_simulated) {
    static const char *const PLAIN[] = {TRACE_MEMBERS, NULL};
    static const char *const SIMULATED[] = {TRACE_MEMBERS, "detail", NULL};
    static const char *const OWN_DATA[] = {"pipescope", NULL}, *const ARGUMENTS[] = {"args", NULL};
    JsonFilter filter = {is_simulated ? SIMULATED : PLAIN, OWN_DATA, ARGUMENTS};
    return json_filter_text(redactor, &filter, text);
}

// --- visualize_data.bin (measured/viewer_data.h has the layout)

enum { HEAD_BYTES = 12, TYPE_AT = 8, PADDING_AT = 9, SOURCE_PATH_BYTES = 4096, BLOCK_UNIT = 4 };
enum { BLOCK_SOURCE = 1, BLOCK_TIMELINE, BLOCK_SOURCE_LINES, BLOCK_INSTRUCTIONS, LAST_BLOCK_READ = 9 };

// "Source" is a file's path in the block of lines, and an instruction's text in that of instructions.
static const char *const LINE_MEMBERS[] = {"Files", "Lines", "Line", "Cycles", "Instructions Executed", NULL};
static const char *const INSTRUCTION_MEMBERS[] = {
    "Instructions", "Source", "Address", "Pipe", "Cycles", "Instructions Executed", NULL};
static const char *const BOARD_MEMBERS[] = {
    "name",         "op_type",         "duration",        "block_dim",     "mix_block_dim",
    "cur_freq",     "soc",             "block_detail",    "head_name",     "mix_block_detail",
    "row",          "value",           "subblock_detail", "block_id",      "block_type",
    "origin_value", "table_per_block", "table_detail",    "table_op_type", "table_name",
    "header_name",  NULL};

static const char *block_filter(Redactor *redactor, uint8_t type, const char *text) {
    if (type == BLOCK_TIMELINE)
        return trace_filter(redactor, text, true);
    JsonFilter filter = {type == BLOCK_SOURCE_LINES   ? LINE_MEMBERS
                         : type == BLOCK_INSTRUCTIONS ? INSTRUCTION_MEMBERS
                                                      : BOARD_MEMBERS};
    return json_filter_text(redactor, &filter, text);
}

static void add_block(Text *copy, const uint8_t *old_head, const char *text) {
    static const uint8_t ZEROS[BLOCK_UNIT];
    size_t length = strlen(text), padded = (size_t)round_up(length, BLOCK_UNIT);
    uint8_t head[HEAD_BYTES];
    memcpy(head, old_head, sizeof head);
    store_little_endian(head, padded, sizeof(uint64_t));
    head[PADDING_AT] = (uint8_t)(padded - length);
    text_add_bytes(copy, head, sizeof head);
    text_add(copy, text);
    text_add_bytes(copy, ZEROS, padded - length);
}

// False if the file ends within the block. A timeline is then kept as far as it goes.
static bool copy_block(Redactor *redactor, Reader *reader, Text *copy) {
    const uint8_t *head = read_bytes(reader, HEAD_BYTES).data;
    uint8_t type = head[TYPE_AT];
    uint64_t size = load_little_endian(head, sizeof(uint64_t)) + (type == BLOCK_SOURCE ? SOURCE_PATH_BYTES : 0);
    Bytes content = read_bytes(reader, MIN(size, reader_left(reader)));
    bool is_whole = content.size == size;
    if (type == BLOCK_TIMELINE || (type > BLOCK_TIMELINE && type <= LAST_BLOCK_READ && is_whole)) {
        const char *text = arena_substring(reader->arena, (const char *)content.data, content.size);
        add_block(copy, head, block_filter(redactor, type, text));
    }
    return is_whole;
}

Bytes viewer_data_filter(Redactor *redactor, Bytes bytes) {
    Reader reader = {arena_new(redactor->arena), "", bytes};
    Text copy = text_new(redactor->arena);
    bool is_whole = true;
    while (is_whole && reader_left(&reader))
        is_whole = viewer_data_recognise((Bytes){bytes.data + reader.offset, reader_left(&reader)}) &&
                   copy_block(redactor, &reader, &copy);
    if (!is_whole)
        text_add(&copy, LEFT_OUT);
    arena_free(reader.arena);
    return (Bytes){(const uint8_t *)text_string(&copy), copy.count};
}

// --- Tables

// The columns whose words are kept. Numbers are kept in all.
static const char *const WORD_COLUMNS[] = {
    "Op Name",       "Name",          "Op Type",         "Type",
    "Task Type",     "Op State",      "Run Soc Version", "Accelerator Core",
    "HF32 Eligible", "Input Shapes",  "Input Formats",   "Input Data Types",
    "sub_block_id",  "Output Shapes", "Output Formats",  "Output Data Types",
    "block_id",      "instr",         "addr",            "pipe",
    "detail"};

static bool has_words(const char *column) {
    for (size_t i = 0; i < COUNT_OF(WORD_COLUMNS); i++)
        if (same_name(column, WORD_COLUMNS[i]))
            return true;
    return false;
}

static void add_words(Text *csv, const char *words) {
    text_add_char(csv, '"');
    for (; *words; words++) {
        if (*words == '"')
            text_add_char(csv, '"');
        text_add_char(csv, *words);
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

const char *table_filter(Redactor *redactor, const Table *table, const char *text) {
    Text csv = text_new(redactor->arena);
    size_t width = table->columns.count;
    bool *keeps_words = NEW_ARRAY(csv.arena, bool, width), has_left_out = false;
    for (size_t i = 0; i < width; i++) {
        keeps_words[i] = has_words(table->columns.items[i]);
        add_words(&csv, redact(redactor, csv.arena, table->columns.items[i]));
        text_add_char(&csv, i + 1 < width ? ',' : '\n');
    }
    for (size_t row = 0; row < table_rows(table); row++) {
        for (uint32_t i = 0; i < width; i++) {
            Cell cell = table_cell(table, row, i);
            if (cell.is_number)
                add_number(&csv, cell.number);
            else if (cell.text && keeps_words[i])
                add_words(&csv, redact(redactor, csv.arena, cell.text));
            else
                text_add(&csv, cell.text ? LEFT_OUT : "NA");
            has_left_out |= cell.text && !keeps_words[i];
            text_add_char(&csv, i + 1 < width ? ',' : '\n');
        }
    }
    if (table->note && !has_left_out && !ends_with_word(text, "\n")) // its last row was cut off
        text_printf(&csv, "%s,%s", LEFT_OUT, LEFT_OUT);
    return text_string(&csv);
}

// --- Simulator logs

// The simulator writes only ASCII, no slash and no semicolon, and a # only at the start of an operand.
static size_t length_without_remark(const char *line) {
    size_t length = 0;
    while (line[length] && (unsigned char)line[length] < 0x80 && !strchr("/\\;", line[length]) &&
           !starts_with_word(line + length, "# "))
        length++;
    return length;
}

static bool is_closing(const char *line) {
    line += strspn(line, " \t");
    line += starts_with_word(line, "[info]") ? strlen("[info]") : 0;
    return starts_with_word(line + strspn(line, " \t"), "++") && word_in(line, "tick");
}

const char *sim_log_filter(Arena *arena, const char *text) {
    Text copy = text_new(arena), line = text_new(arena);
    while (*text) {
        line.count = 0;
        text_add_bytes(&line, text, strcspn(text, "\n"));
        text += line.count;
        char *plain = text_string(&line);
        text_make_plain(plain);
        bool is_blank = !plain[strspn(plain, " \t")];
        plain[length_without_remark(plain)] = 0;
        text_add(&copy, is_blank || sim_log_recognise(plain) || is_closing(plain) ? plain : LEFT_OUT);
        if (*text)
            text_add_char(&copy, *text++);
    }
    return text_string(&copy);
}
