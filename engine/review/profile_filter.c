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

enum { BLOCK_UNIT = 4 };

// "Source" is a file's path in the block of lines, and an instruction's text in that of instructions.
static const char *const LINE_MEMBERS[] = {"Files", "Lines", "Line", "Cycles", "Instructions Executed", NULL};
static const char *const INSTRUCTION_MEMBERS[] = {
    "Instructions", "Source", "Address", "Pipe", "Cycles", "Instructions Executed", NULL};
static const char *const *const BOARD_MEMBERS = STRING_LIST(
    "name", "op_type", "duration", "block_dim", "mix_block_dim", "cur_freq", "soc", "block_detail",
    "head_name", "mix_block_detail", "row", "value", "subblock_detail", "block_id", "block_type",
    "origin_value", "table_per_block", "table_detail", "table_op_type", "table_name", "header_name",
    "core_memory_map", "core_no", "Cube", "Vector", "Vector1", "total_cycles");

static const char *block_filter(Redactor *redactor, uint8_t type, const char *text) {
    if (type == VIEWER_TIMELINE)
        return trace_filter(redactor, text, true);
    JsonFilter filter = {type == VIEWER_SOURCE_LINES   ? LINE_MEMBERS
                         : type == VIEWER_INSTRUCTIONS ? INSTRUCTION_MEMBERS
                                                       : BOARD_MEMBERS};
    return json_filter_text(redactor, &filter, text);
}

static void add_block(Text *copy, const uint8_t *old_head, const char *text) {
    static const uint8_t ZEROS[BLOCK_UNIT];
    size_t length = strlen(text), padded = (size_t)round_up(length, BLOCK_UNIT);
    uint8_t head[VIEWER_HEAD_BYTES];
    memcpy(head, old_head, sizeof head);
    store_little_endian(head, padded, sizeof(uint64_t));
    head[VIEWER_PADDING_AT] = (uint8_t)(padded - length);
    text_add_bytes(copy, head, sizeof head);
    text_add(copy, text);
    text_add_bytes(copy, ZEROS, padded - length);
}

Bytes viewer_data_filter(Redactor *redactor, Bytes bytes) {
    Arena *scratch = arena_new(redactor->arena);
    Text copy = text_new(redactor->arena);
    ViewerBlocks blocks = viewer_blocks(scratch, bytes);
    LIST_EACH (block, blocks.list)
        if (block->type != VIEWER_SOURCE)
            add_block(&copy, block->head,
                      block_filter(redactor, block->type, bytes_as_string(scratch, block->content)));
    if (blocks.is_cut_off)
        text_add(&copy, LEFT_OUT);
    arena_free(scratch);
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
