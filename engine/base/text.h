// Building strings, and reading text as people save it.
#pragma once

#include "base/bytes.h"

#include <stdarg.h>

typedef struct {
    Arena *arena;
    char *items;
    size_t count, capacity;
} Text;

Text text_new(Arena *arena);
void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_add_char(Text *text, char character);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(Text *text, const char *format, va_list arguments);
// Valid until the text next grows.
char *text_string(Text *text) __attribute__((returns_nonnull));

// For what is never translated; `say` (base/i18n.h) is for sentences.
char *format_string(Arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

// Without its NUL.
Bytes text_bytes(const char *string);

// With LF line ends and no byte order mark, both of which pasted text may bring.
const char *text_as_typed(Arena *arena, const char *string);

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

// A byte that starts no character counts as one that is not valid, with the code 0.
typedef struct {
    uint32_t code, bytes;
    bool is_valid;
} Utf8Character;

Utf8Character utf8_character(const char *text);

// Of bytes that are followed by a NUL, up to their first. Whole files come through here, in one pass.
typedef struct {
    bool has_nul, has_return, is_utf8;
} TextSurvey;

TextSurvey text_survey(Bytes bytes);
bool text_is_utf8(const char *string);
// The string itself, or a copy with U+FFFD for each byte that is not UTF-8.
const char *text_as_utf8(Arena *arena, const char *string);

// In place and without allocating, with a question mark for each such byte.
void text_mend_utf8(char *string);

// In place: no-break spaces and the full-width forms that Chinese keyboards type become ASCII.
void text_make_plain(char *string);
// A copy that is both as typed and plain, for a small language that is all ASCII.
const char *text_as_plain(Arena *arena, const char *string);

bool text_equals(const char *a, const char *b); // either may be NULL
bool text_starts_with(const char *text, const char *prefix);
// These four ignore ASCII case.
bool same_word(const char *a, const char *b);
bool starts_with_word(const char *text, const char *prefix);
bool ends_with_word(const char *text, const char *suffix);
// As strstr, but `text` may be NULL.
const char *word_in(const char *text, const char *word);

#define STRING_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// Whether `matches`, such as one of those above, holds for the text and any word of a STRING_LIST.
bool text_matches_any(bool (*matches)(const char *, const char *), const char *text,
                      const char *const *words);
#define MATCHES_ANY(matches, text, ...) text_matches_any((matches), (text), STRING_LIST(__VA_ARGS__))

// Whether the first is the beginning of the second, or the second with a slip of the keyboard. Letter case,
// dashes and underscores do not count.
bool is_slip_for(const char *typed, const char *word);

// Moves a place in a text, counted from 1, past what lies between `from` and `to`. Columns are characters.
void text_move_place(const char *from, const char *to, uint32_t *line, uint32_t *column);

// What follows the last slash or backslash.
const char *base_name(const char *path);

// Decimal or 0x hexadecimal, whole string. A minus sign gives two's complement.
bool parse_integer(const char *text, uint64_t *value);
