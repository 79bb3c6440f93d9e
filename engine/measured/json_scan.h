// Walks JSON text without building a tree, for files of a million objects. The text must end with a NUL.
// Values are only delimited, not checked; on a fault the scanner stops where it is.
#pragma once

#include "measured/recording.h"

#include <string.h>

typedef struct {
    const char *at;
    bool has_stopped;
} Scanner;

static inline char scan_peek(Scanner *scanner) {
    while (*scanner->at == ' ' || *scanner->at == '\n' || *scanner->at == '\t')
        scanner->at++;
    return *scanner->at;
}

static inline bool scan_take(Scanner *scanner, char character) {
    if (scan_peek(scanner) != character)
        return false;
    scanner->at++;
    return true;
}

// Any value. A string comes without its quotes, and still escaped.
Slice scan_value(Scanner *scanner);
// Inside an object: the next key, leaving the scanner at its value. False at the object's end or on a fault.
bool scan_key(Scanner *scanner, Slice *key);
// A string from scan_value as plain text.
const char *slice_unescape(Arena *arena, Slice string);
// The number less `base`, which is taken off before rounding so that times since 1970 keep their fractions.
bool slice_number(Slice text, uint64_t base, double *number);

#define SLICE_IS(slice, literal)                                                                             \
    ((slice).length == sizeof(literal) - 1 && memcmp((slice).start, (literal), sizeof(literal) - 1) == 0)
