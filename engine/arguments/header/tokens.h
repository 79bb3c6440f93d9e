// C++ text as tokens, and the files that one text may hold.
#pragma once

#include "base/list.h"

// A branch of an #if that the text does not decide. Its lines are read, and all that they define bears it.
typedef struct Branch {
    const struct Branch *parent;
    const char *macro; // that the condition needs
} Branch;

typedef struct HeaderFile HeaderFile;

typedef struct {
    const char *text; // "" at the end
    const HeaderFile *file;
    const Branch *branch;              // NULL outside undecided conditions
    const struct Expansion *expansion; // of the macro that it came from, or NULL
    uint32_t line, column;             // in the whole text
    uint32_t span;                     // from an opening bracket to its closing one, or to the end
    bool starts_line, follows_space;
} Token;

typedef LIST(Token) Tokens;

enum { MAX_LOOKAHEAD = 4 };

typedef struct {
    const Token *first, *end;
} TokenRange;

// Of headers other than the toolkit's.
typedef enum { INCLUDES_NONE, INCLUDES_FOUND, INCLUDES_MISSING } IncludeNeed;

struct HeaderFile {
    const char *name;
    uint32_t lines_before;
    TokenRange tokens;
    bool is_included; // by another file of the text
    IncludeNeed need;
    bool is_open, is_read;
    const Token *once; // its #pragma once, when that has been read
};

// Without comments, and closed.
TokenRange tokens_cut(Arena *arena, const HeaderFile *file, const char *text);
// Gives each opening bracket its span. Empty tokens stand around the range, so that a reader may look one
// token back and MAX_LOOKAHEAD ahead. `place` is theirs if there are no others.
TokenRange tokens_close(Arena *arena, Tokens tokens, Token place);

bool token_is(const Token *token, const char *text);
// Whether it is one of these words, which stand between single spaces.
bool token_among(const Token *token, const char *words);
bool token_is_word(const Token *token);
// The next token, or the one after the brackets that this one opens. It never passes the end.
const Token *token_after(const Token *token);
// The text of a string literal; NULL for any other token.
const char *token_string(Arena *arena, const Token *token);
const Token *token_line_end(const Token *token);
// Fails with the token's file and line.
_Noreturn void token_fail(Arena *arena, const Token *token, const char *cause);

// Whether `outer` holds whenever `inner` does.
bool branch_is_within(const Branch *inner, const Branch *outer);
