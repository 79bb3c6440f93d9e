#include "measured/sim_log.h"

#include "base/failure.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { RECOGNISED_WITHIN_LINES = 50, MAX_LINE_BYTES = 1 << 16, END_LABEL_PC = 0x11111111 };

typedef struct {
    const char *at, *end;
} Cursor;

static void skip_spaces(Cursor *cursor) {
    while (cursor->at < cursor->end && (*cursor->at == ' ' || *cursor->at == '\t'))
        cursor->at++;
}

static bool take(Cursor *cursor, const char *word) {
    skip_spaces(cursor);
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || !starts_with_word(cursor->at, word))
        return false;
    cursor->at += length;
    return true;
}

static bool skip_past(Cursor *cursor, const char *word) {
    while (!take(cursor, word)) {
        if (cursor->at == cursor->end)
            return false;
        cursor->at++;
    }
    return true;
}

// Decimal, or hexadecimal after 0x. Only the low 64 bits are kept.
static bool take_number(Cursor *cursor, uint64_t *number) {
    unsigned base = take(cursor, "0x") ? 16 : 10;
    const char *first = cursor->at;
    for (*number = 0; cursor->at < cursor->end; cursor->at++) {
        unsigned decimal = (unsigned)(*cursor->at - '0'), letter = (unsigned)((*cursor->at | 0x20) - 'a');
        if (decimal > 9 && (base == 10 || letter > 5))
            break;
        *number = *number * base + (decimal <= 9 ? decimal : letter + 10);
    }
    return cursor->at > first;
}

static Slice take_name(Cursor *cursor) {
    skip_spaces(cursor);
    const char *first = cursor->at;
    while (cursor->at < cursor->end &&
           (isalnum((unsigned char)*cursor->at) || *cursor->at == '_' || *cursor->at == '.'))
        cursor->at++;
    return (Slice){first, (uint32_t)(cursor->at - first)};
}

bool operand_number(Slice operands, const char *key, uint64_t *number) {
    Slice value = operand_value(operands, key);
    const char *equals = memchr(value.start, '=', value.length);
    return take_number(&(Cursor){equals ? equals + 1 : value.start, value.start + value.length}, number);
}

typedef struct {
    LogLine line;
    Slice pipe, name;
} Fields;

static bool take_word_and_id(Cursor *cursor, LogLine *line) {
    uint64_t number;
    if (!take(cursor, "(Binary:") || !take_number(cursor, &number) || !skip_past(cursor, ")"))
        return false;
    line->word = (uint32_t)number;
    line->id = NONE;
    if (!take(cursor, "(ID:"))
        return true;
    bool has_number = take_number(cursor, &number);
    line->id = (uint32_t)(number % NONE);
    return has_number && take(cursor, ")");
}

static bool read_instruction(Cursor cursor, Fields *fields) {
    LogLine *line = &fields->line;
    take(&cursor, "[info]");
    if (!take(&cursor, "[") || !take_number(&cursor, &line->cycle) || !take(&cursor, "]") ||
        !take(&cursor, "(PC:") || !take_number(&cursor, &line->pc) || !take(&cursor, ")"))
        return false;
    if (take(&cursor, "@"))
        take_name(&cursor);
    fields->pipe = take_name(&cursor);
    if (!fields->pipe.length || !skip_past(&cursor, ":") || !take_word_and_id(&cursor, line))
        return false;
    Cursor before_name = cursor;
    fields->name = take_name(&cursor);
    if (cursor.at < cursor.end && *cursor.at == ':') { // old logs have no name, so this was an operand
        fields->name.length = 0;
        cursor = before_name;
    }
    skip_spaces(&cursor);
    while (cursor.end > cursor.at && (isspace((unsigned char)cursor.end[-1]) || cursor.end[-1] == ','))
        cursor.end--;
    line->operands = (Slice){cursor.at, (uint32_t)(cursor.end - cursor.at)};
    return true;
}

static bool take_keyed_number(Cursor *cursor, const char *key, uint64_t *number) {
    if (!skip_past(cursor, key))
        return false;
    take(cursor, ":");
    // A number that runs to the end of the line may have been cut.
    return take_number(cursor, number) && cursor->at < cursor->end;
}

static bool read_closing(Cursor cursor, SimLog *log) {
    uint64_t start, tick, block, blocks;
    take(&cursor, "[info]");
    if (!take(&cursor, "++") || !take_keyed_number(&cursor, "start", &start) ||
        !take_keyed_number(&cursor, "tick", &tick) || tick < start)
        return false;
    if (log->closings++ == 0) {
        log->start = start;
        if (take_keyed_number(&cursor, "blkID", &block) && take_keyed_number(&cursor, "blkDim", &blocks)) {
            log->block = (uint32_t)MIN(block, NONE);
            log->blocks = (uint32_t)MIN(blocks, NONE);
        }
    }
    log->tick = MAX(log->tick, tick);
    return true;
}

static Cursor next_line(const char **text) {
    Slice line = take_line(text);
    return (Cursor){line.start, line.start + MIN(line.length, MAX_LINE_BYTES)};
}

bool sim_log_recognise(const char *text) {
    Fields fields;
    for (int i = 0; i < RECOGNISED_WITHIN_LINES && *text; i++)
        if (read_instruction(next_line(&text), &fields))
            return true;
    return false;
}

static void add_line(Arena *arena, SimLog *log, Fields *fields) {
    if (fields->line.pc == END_LABEL_PC)
        return;
    fields->line.pipe = names_add_substring(arena, &log->pipes, fields->pipe.start, fields->pipe.length);
    fields->line.name = fields->name.length
                            ? names_add_substring(arena, &log->names, fields->name.start, fields->name.length)
                            : names_add(arena, &log->names, log->pipes.list.items[fields->line.pipe]);
    log->has_ids |= fields->line.id != NONE;
    LIST_ADD(arena, log->lines, fields->line);
}

SimLog *sim_log_read(Arena *arena, const char *path, const char *text) {
    SimLog *log = NEW(arena, SimLog);
    *log = (SimLog){.path = path, .block = NONE, .blocks = NONE};
    if (strstr(text, "\u00a0")) { // copied from a web page
        char *copy = arena_string(arena, text);
        text_make_plain(copy);
        text = copy;
    }
    for (uint32_t number = 1; *text; number++) {
        Cursor line = next_line(&text);
        bool is_last = !*line.end;
        while (line.end > line.at && isspace((unsigned char)line.end[-1]))
            line.end--;
        if (line.at == line.end)
            continue;
        bool may_be_partial = is_last && line.end[-1] != ',';
        Fields fields;
        if (read_instruction(line, &fields)) {
            log->is_cut_off = true; // until a closing line follows
            if (!may_be_partial)
                add_line(arena, log, &fields);
        } else if (read_closing(line, log)) {
            log->is_cut_off = false;
        } else if (!may_be_partial && log->bad_lines++ == 0) {
            log->first_bad_line = number;
        }
    }
    if (log->lines.count == 0)
        fail(arena, "%s is cut off before the end of its first instruction", path);
    return log;
}
