#include "measured/log_text.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NAME_BYTES = 2048, MAX_DIGITS = 16 };

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t\r\n>*");
}

// Terminals break a long line anywhere, even within a word.
static const char *skip_fold(const char *at) {
    return *at == '\r' || *at == '\n' ? skip_blanks(at) : at;
}

static const char *after_words_at(const char *at, const char *words) {
    for (; *words; words++) {
        if (*words == ' ' && isspace((unsigned char)*at)) {
            at = skip_blanks(at);
            continue;
        }
        at = skip_fold(at);
        if (tolower((unsigned char)*at++) != tolower((unsigned char)*words))
            return NULL;
    }
    return at;
}

const char *log_find(Excerpt excerpt, const char *words) {
    int lower = tolower((unsigned char)*words), upper = toupper(lower);
    for (const char *at = excerpt.start; at < excerpt.end; at++)
        if ((*at == lower || *at == upper) && after_words_at(at, words))
            return at;
    return NULL;
}

static const char *log_after(Excerpt excerpt, const char *words) {
    const char *at = log_find(excerpt, words);
    return at ? skip_blanks(after_words_at(at, words)) : NULL;
}

const char *log_skip_mark(const char *at, char mark) {
    return at && *skip_blanks(at) == mark ? skip_blanks(skip_blanks(at) + 1) : NULL;
}

const char *log_value(Excerpt excerpt, const char *key) {
    while ((excerpt.start = log_after(excerpt, key)))
        if (*excerpt.start == ':' || *excerpt.start == '=')
            return skip_blanks(excerpt.start + 1);
    return NULL;
}

static const char *last_of(const char *(*find)(Excerpt, const char *), Excerpt excerpt, const char *words) {
    const char *last = NULL;
    while ((excerpt.start = find(excerpt, words)))
        last = excerpt.start;
    return last;
}

const char *log_after_last(Excerpt excerpt, const char *words) {
    return last_of(log_after, excerpt, words);
}

const char *log_last_value(Excerpt excerpt, const char *key) {
    return last_of(log_value, excerpt, key);
}

typedef int (*IsPart)(int character);

// As the runtime ends a value: with a comma, a bracket, a symbol's plus, or the full stop of its message.
static bool ends_value(const char *start, const char *end) {
    if (end > start && end[-1] == '.' && *end == '[')
        return true;
    return (*end && strchr(",)+", *end)) || (*end == '.' && !isalnum((unsigned char)end[1]));
}

// A line break is within the value only if the value then ends properly; else the next line is another
// message.
static const char *value_end(const char *start, IsPart is_part, size_t max_bytes) {
    const char *at = start, *first_break = NULL;
    for (size_t length = 0; length <= max_bytes; length++, at++) {
        if (!first_break && skip_fold(at) != at)
            first_break = at;
        at = skip_fold(at);
        if (!is_part((unsigned char)*at))
            break;
    }
    return !first_break || ends_value(start, at) ? at : first_break;
}

// `copy` has room for `max_bytes` and a NUL. NULL if the value is empty or longer.
static const char *copy_value(const char *at, IsPart is_part, char *copy, size_t max_bytes) {
    const char *end = at ? value_end(at, is_part, max_bytes) : NULL;
    size_t length = 0;
    for (; at != end; at++) {
        if (!is_part((unsigned char)*at))
            continue;
        if (length == max_bytes)
            return NULL;
        copy[length++] = *at;
    }
    copy[length] = 0;
    return length ? end : NULL;
}

static int is_hex_part(int character) {
    return isxdigit(character) || tolower(character) == 'x';
}

const char *log_read_hex(const char *at, uint64_t *number) {
    char typed[sizeof "0x0x" + MAX_DIGITS] = "0x", *value = typed + strlen("0x");
    const char *end = copy_value(at, is_hex_part, value, strlen("0x") + MAX_DIGITS);
    return end && parse_integer(starts_with_word(value, "0x") ? value : typed, number) ? end : NULL;
}

const char *log_read_decimal(const char *at, uint64_t *number) {
    char typed[MAX_DIGITS + 1];
    const char *end = copy_value(at, isdigit, typed, MAX_DIGITS);
    return end && !isalnum((unsigned char)*end) && parse_integer(typed, number) ? end : NULL;
}

// Symbols hold dots and dollars, and a graph's kernels are named by paths.
static int is_name_part(int character) {
    return isalnum(character) || (character && strchr("_.$-/", character));
}

const char *log_read_name(Arena *arena, const char *at, const char **name) {
    char typed[MAX_NAME_BYTES + 1];
    const char *end = copy_value(at, is_name_part, typed, MAX_NAME_BYTES);
    if (end)
        *name = arena_substring(arena, typed, strlen(typed) - ends_with_word(typed, "."));
    return end;
}

const char *log_unfold(Arena *arena, Excerpt excerpt) {
    Text text = text_new(arena);
    for (const char *at = excerpt.start; at < excerpt.end;) {
        if (!isspace((unsigned char)*at)) {
            text_add_char(&text, *at++);
            continue;
        }
        at = skip_fold(at) == at ? at + 1 : skip_fold(at);
        if (text.count && at < excerpt.end && !isspace((unsigned char)*at))
            text_add_char(&text, ' ');
    }
    return text_as_utf8(arena, text_string(&text));
}
