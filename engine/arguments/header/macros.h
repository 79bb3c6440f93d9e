// Macros and their expansion. A macro that the text never mentions is neither defined nor undefined: the
// compiler's command line or a missing include may define it.
#pragma once

#include "arguments/header/tokens.h"
#include "base/map.h"

typedef struct {
    const Branch *branch; // of its last #define or #undef
    bool is_defined, takes_arguments, is_variadic;
    bool may_declare; // some definition of it holds a whole declaration
    Names parameters;
    TokenRange body;
} Macro;

typedef struct {
    Arena *arena;
    Names names;
    LIST(Macro) list;
    size_t tokens_handled;
} Macros;

// NULL if the text has not mentioned it.
const Macro *macros_find(const Macros *macros, const char *name);
// `line` is what follows the directive's word.
void macros_define(Macros *macros, TokenRange line, const Branch *branch);
void macros_undefine(Macros *macros, const char *name, const Branch *branch);
// Appends the expanded tokens. A macro whose definition is undecided stays a name, and bears that branch.
void macros_expand(Macros *macros, TokenRange range, const Branch *branch, CTokens *output);
// Fails when includes and macros have multiplied the text past the limit.
void macros_count_work(Macros *macros, const CToken *at, size_t tokens);
