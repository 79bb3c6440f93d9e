// Walks JSON text without building a tree, for files of a million objects. The text must end with a NUL.
// Values are only delimited, not checked; on a fault the scanner stops where it is.
#pragma once

#include "base/json_text.h"
#include "measured/recording.h"

typedef struct {
    const char *at;
    bool has_stopped;
} Scanner;

static inline char scan_peek(Scanner *scanner) {
    scanner->at = json_after_space(scanner->at);
    return *scanner->at;
}

static inline bool scan_take(Scanner *scanner, char character) {
    if (scan_peek(scanner) != character)
        return false;
    scanner->at++;
    return true;
}

// Any value. A string comes without its quotes, and still escaped.
static inline Slice scan_value(Scanner *scanner) {
    char first = scan_peek(scanner);
    const char *start = scanner->at, *end = start;
    if (first == '"') {
        end = json_string_end(++start);
        scanner->has_stopped |= !*end;
        scanner->at = end + (*end != 0);
    } else if (first == '{' || first == '[') {
        end = json_nested_end(start);
        scanner->has_stopped |= !*end;
        scanner->at = end += *end != 0;
    } else {
        while ((unsigned char)*end > ' ' && *end != ',' && *end != '}' && *end != ']')
            end++;
        scanner->has_stopped |= end == start;
        scanner->at = end;
    }
    return (Slice){start, (uint32_t)(end - start)};
}

// Inside an object: the next key, leaving the scanner at its value. False at the object's end or on a fault.
static inline bool scan_key(Scanner *scanner, Slice *key) {
    if (scanner->has_stopped)
        return false;
    scan_take(scanner, ',');
    if (scan_take(scanner, '}'))
        return false;
    if (*scanner->at == '"') {
        const char *start = scanner->at + 1, *end = json_string_end(start);
        *key = (Slice){start, (uint32_t)(end - start)};
        scanner->at = end + (*end != 0);
        if (scan_take(scanner, ':'))
            return true;
    }
    scanner->has_stopped = true;
    return false;
}

// A string from scan_value as plain text.
const char *slice_unescape(Arena *arena, Slice string);
// The number less `base`, which is taken off before rounding so that times since 1970 keep their fractions.
bool slice_number(Slice text, uint64_t base, double *number);

// A loop, since memcmp stays a call in WebAssembly.
static inline bool slice_is(Slice slice, const char *word, size_t length) {
    if (slice.length != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (slice.start[i] != word[i])
            return false;
    return true;
}

#define SLICE_IS(slice, literal) slice_is((slice), (literal), sizeof(literal) - 1)
