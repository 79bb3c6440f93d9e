// Whole-number arithmetic in text. The calculators' formulas and a plan's shapes are both written in it, so
// the formula that a user is shown is the one that was computed.
//
// It has + - * /, brackets, names, and align(x, k), ceil_div(x, k), max(a, b) and min(a, b).
#pragma once

#include "base/list.h"

enum { LIMIT_SCANNED_BYTES = 400 }; // of a shape or a call

#define MAX_FIGURE ((int64_t)1 << 62) // exact values stop growing here

// One value, worked out twice: truly, and in the unsigned 32 bits of the vendor's code.
typedef struct {
    int64_t exact;
    uint32_t vendor;
} Figure;

typedef struct {
    const char *name;
    Figure value;
    const char *meaning; // in English, or NULL
    const char *formula; // NULL for a value that was given
    bool used;           // set when an expression reads it
} Term;

typedef LIST(Term) Terms;

// A place in a line of text.
typedef struct {
    Arena *arena;
    const char *where; // for messages
    const char *text, *at;
    Terms terms;
    bool is_in_call;  // other words may follow a shape
    bool wants_count; // so 16,384 is more likely one number than a shape
    bool divided_by_zero;
    uint32_t terms_read;
} Scanner;

static inline Figure figure_of(int64_t value) {
    return (Figure){value, (uint32_t)value};
}

Figure figure_multiply(Figure a, Figure b);

Scanner scanner_new(Arena *arena, const char *where, const char *text, Terms terms);
void scanner_skip_space(Scanner *scanner);
// Passes over white space, and over `token` if that comes next.
bool scanner_take(Scanner *scanner, const char *token);
// Fails with the position, and `advice`, which is a translated sentence.
_Noreturn void scanner_fail(const Scanner *scanner, const char *advice);
// Of the letters, digits and underscores at `text`.
size_t word_length(const char *text);

bool expression_starts(const Scanner *scanner, const char *at);
// Stops before the first thing that cannot continue it. A division by zero gives 0, and is noted.
Figure expression_read(Scanner *scanner, const char *advice);
// With × for *, and with the value of each of `terms` in place of its name.
const char *expression_print(Arena *arena, const char *formula, Terms terms);
