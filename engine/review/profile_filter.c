#include "review/profile_filter.h"

#include "measured/sim_log.h"
#include "measured/viewer_data.h"
#include "review/json_filter.h"

#include <string.h>

// Stands for a line or a block that cannot be read, so that the note about it still appears.
static const char LEFT_OUT[] = "?";

#define TRACE_MEMBERS                                                                                        \
    "ph", "ts", "dur", "pid", "tid", "name", "cat", "id", "id2", "local", "global", "bp", "traceEvents",     \
        "profilingType", "pc_addr", "addr", "kind", "reason", "pipe", "Input Dims", "Input type",            \
        "Task Type"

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
static const char *const BOARD_MEMBERS[] = {"name",
                                            "op_type",
                                            "duration",
                                            "block_dim",
                                            "mix_block_dim",
                                            "cur_freq",
                                            "soc",
                                            "block_detail",
                                            "head_name",
                                            "mix_block_detail",
                                            "row",
                                            "value",
                                            "subblock_detail",
                                            "block_id",
                                            "block_type",
                                            "origin_value",
                                            "table_per_block",
                                            "table_detail",
                                            "table_op_type",
                                            "table_name",
                                            "header_name",
                                            "core_memory_map",
                                            "core_no",
                                            "Cube",
                                            "Vector",
                                            "Vector1",
                                            "total_cycles",
                                            NULL};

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
    uint64_t size =
        load_little_endian(head, sizeof(uint64_t)) + (type == BLOCK_SOURCE ? SOURCE_PATH_BYTES : 0);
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
