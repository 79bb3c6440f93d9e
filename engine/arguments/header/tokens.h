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
} CToken;

typedef LIST(CToken) CTokens;

enum { MAX_LOOKAHEAD = 4 };

typedef struct {
    const CToken *first, *end;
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
    const CToken *once; // its #pragma once, when that has been read
};

// Without comments, and closed.
TokenRange tokens_cut(Arena *arena, const HeaderFile *file, const char *text);
// Gives each opening bracket its span. Empty tokens stand around the range, so that a reader may look one
// token back and MAX_LOOKAHEAD ahead. `place` is theirs if there are no others.
TokenRange tokens_close(Arena *arena, CTokens tokens, CToken place);

bool token_is(const CToken *token, const char *text);
// Whether it is one of these words, which stand between single spaces.
bool token_among(const CToken *token, const char *words);
bool token_is_word(const CToken *token);
// The next token, or the one after the brackets that this one opens. It never passes the end.
const CToken *token_after(const CToken *token);
// The text of a string literal; NULL for any other token.
const char *token_string(Arena *arena, const CToken *token);
const CToken *token_line_end(const CToken *token);
// Fails with the token's file and line.
_Noreturn void token_fail(Arena *arena, const CToken *token, const char *cause);

// Whether `outer` holds whenever `inner` does.
bool branch_is_within(const Branch *inner, const Branch *outer);
