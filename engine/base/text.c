#include "base/text.h"

#include "base/encoding.h"
#include "base/list.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Text text_new(Arena *arena) {
    return (Text){.arena = arena};
}

void text_add_bytes(Text *text, const void *bytes, size_t size) {
    LIST_RESERVE(text->arena, *text, text->count + size + 1);
    if (size)
        memcpy(text->items + text->count, bytes, size);
    text->count += size;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character) {
    LIST_ADD(text->arena, *text, character);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char first_try[256];
    int length = vsnprintf(first_try, sizeof first_try, format, again);
    va_end(again);
    if (length < (int)sizeof first_try) {
        text_add_bytes(text, first_try, (size_t)MAX(length, 0));
        return;
    }
    LIST_RESERVE(text->arena, *text, text->count + (size_t)length + 1);
    vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    text->count += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

char *text_string(Text *text) {
    LIST_RESERVE(text->arena, *text, text->count + 1);
    text->items[text->count] = 0;
    return text->items;
}

char *format_string(Arena *arena, const char *format, ...) {
    Text text = text_new(arena);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

Bytes text_bytes(const char *string) {
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

const char *text_as_typed(Arena *arena, const char *string) {
    const char *text = text_decode(arena, text_bytes(string), NULL);
    return text ? text : string;
}

const char *text_as_plain(Arena *arena, const char *string) {
    char *plain = arena_string(arena, text_as_typed(arena, string));
    text_make_plain(plain);
    return plain;
}

bool text_equals(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool starts_with_word(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (tolower((unsigned char)*text) != tolower((unsigned char)*prefix))
            return false;
    return true;
}

bool same_word(const char *a, const char *b) {
    return starts_with_word(a, b) && a[strlen(b)] == 0;
}

bool ends_with_word(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && starts_with_word(text + length - suffix_length, suffix);
}

const char *word_in(const char *text, const char *word) {
    for (; text && !starts_with_word(text, word); text++)
        if (!*text)
            return NULL;
    return text;
}

bool text_matches_any(bool (*matches)(const char *, const char *), const char *text,
                      const char *const *words) {
    while (*words && !matches(text, *words))
        words++;
    return *words != NULL;
}

enum { MAX_WORD_BYTES = 64 };

static const char *letters_of(const char *word, char letters[MAX_WORD_BYTES]) {
    size_t count = 0;
    for (; *word && count + 1 < MAX_WORD_BYTES; word++)
        if (*word != '-' && *word != '_')
            letters[count++] = (char)tolower((unsigned char)*word);
    letters[count] = 0;
    return letters;
}

bool is_slip_for(const char *typed, const char *word) {
    enum { MIN_LETTERS = 3 };
    char typed_letters[MAX_WORD_BYTES], word_letters[MAX_WORD_BYTES];
    typed = letters_of(typed, typed_letters);
    word = letters_of(word, word_letters);
    if (strlen(typed) < MIN_LETTERS || strlen(word) < MIN_LETTERS)
        return false;
    for (; *typed && *typed == *word; typed++)
        word++;
    if (!*typed || !*word)
        return !*typed || !typed[1];
    bool is_swapped = typed[0] == word[1] && typed[1] == word[0] && same_word(typed + 2, word + 2);
    return is_swapped || same_word(typed + 1, word + 1) || same_word(typed, word + 1) ||
           same_word(typed + 1, word);
}

void text_move_place(const char *from, const char *to, uint32_t *line, uint32_t *column) {
    for (; from < to; from++) {
        bool continues_character = (*from & 0xc0) == 0x80;
        *line += *from == '\n';
        *column = *from == '\n' ? 1 : *column + !continues_character;
    }
}

const char *base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

bool parse_integer(const char *text, uint64_t *value) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(text, &end, starts_with_word(text, "0x") ? 16 : 10);
    if (errno || *end || (negative && magnitude > (uint64_t)INT64_MAX + 1))
        return false;
    *value = negative ? 0 - magnitude : magnitude;
    return true;
}
