// Cuts C text into the tokens that a tiling struct needs. Comments and most directives are dropped.
#pragma once

#include "base/list.h"

typedef struct {
    const char *text; // "" at the end; "#define" and "#pragma" are one token, and "\n" ends their line
    uint32_t line, column;
    bool follows_condition; // an #if or an #else
} StructToken;

// The last is the end. `name` is for messages.
const StructToken *struct_tokens(Arena *arena, const char *name, const char *text);
bool token_is_word(const StructToken *token);
