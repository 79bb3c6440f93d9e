// Python's literals, of which JSON is nearly a part, picked out of whatever source text surrounds them.
#pragma once

#include "base/arena.h"

typedef enum {
    LITERAL_NONE,
    LITERAL_NUMBER,
    LITERAL_STRING,
    LITERAL_CODE,
    LITERAL_LIST,
    LITERAL_DICT
} LiteralKind;

typedef struct Literal {
    LiteralKind kind;
    const char *key;  // in a dict; else NULL
    const char *text; // of a string; for code, such as a variable, its first word
    int64_t number;   // True is 1
    uint32_t line, column;
    struct Literal *first, *last, *next, *parent;
    char closing; // the bracket that ends a list or dict
} Literal;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is declared here
#define LITERAL_EACH(item, parent) for (const Literal *item = (parent)->first; item; item = item->next)

// A list of every {...} and dict(...) that stands in the text, and of every string outside those.
// If the text starts with a square bracket, that list is its only member.
const Literal *literals_find(Arena *arena, const char *where, const char *text);

Literal *literal_add(Arena *arena, Literal *parent, LiteralKind kind);
// The first with this key, or NULL.
const Literal *literal_member(const Literal *dict, const char *key);
// Fails with the literal's place; `advice` is a translated sentence.
_Noreturn void literal_fail(Arena *arena, const char *where, const Literal *literal, const char *advice);
