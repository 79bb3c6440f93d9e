#include "arguments/struct_tokens.h"

#include "base/failure.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *name, *at, *line_start;
    uint32_t line;
    bool in_directive, after_condition;
    LIST(StructToken) tokens;
} Cutter;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool token_is_word(const StructToken *token) {
    return is_word_character(token->text[0]) && !isdigit((unsigned char)token->text[0]);
}

static void add(Cutter *cutter, const char *text) {
    LIST_ADD(cutter->arena, cutter->tokens,
             (StructToken){text, cutter->line, (uint32_t)(cutter->at - cutter->line_start) + 1,
                           cutter->after_condition});
    cutter->after_condition = false;
}

static void move_to(Cutter *cutter, const char *end) {
    for (; cutter->at < end; cutter->at++) {
        if (*cutter->at == '\n') {
            cutter->line++;
            cutter->line_start = cutter->at + 1;
        }
    }
}

static const char *cut_directive(Cutter *cutter) {
    const char *word = cutter->at + 1 + strspn(cutter->at + 1, " \t");
    const char *kept = starts_with_word(word, "define")   ? "#define"
                       : starts_with_word(word, "pragma") ? "#pragma"
                                                          : NULL;
    cutter->after_condition |= starts_with_word(word, "if") || starts_with_word(word, "el");
    if (!kept)
        return word + strcspn(word, "\n");
    add(cutter, kept);
    cutter->in_directive = true;
    return word + strlen(kept) - 1;
}

// Returns where the next piece starts.
static const char *cut_piece(Cutter *cutter) {
    const char *at = cutter->at, *end = at + 1;
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        for (end = at + 2; end[0] != '*' || end[1] != '/'; end++)
            if (!*end)
                fail_at(cutter->arena, cutter->line, 1, "%s: line %u: this comment is never closed",
                        cutter->name, cutter->line);
        return end + 2;
    }
    if (at[0] == '\\' && at[1] == '\n')
        return at + 2;
    if (*at == '#' && !cutter->in_directive)
        return cut_directive(cutter);
    if (*at == '\n' && cutter->in_directive) {
        add(cutter, "\n");
        cutter->in_directive = false;
    }
    // Text copied from a web page has no-break spaces, and the like.
    if (isspace((unsigned char)*at) || (unsigned char)*at > '~')
        return end;
    while (is_word_character(*at) && is_word_character(*end))
        end++;
    end += at[0] == ':' && at[1] == ':';
    add(cutter, arena_substring(cutter->arena, at, (size_t)(end - at)));
    return end;
}

const StructToken *struct_tokens(Arena *arena, const char *name, const char *text) {
    text = text_as_plain(arena, text);
    Cutter cutter = {arena, name, text, text, 1};
    while (*cutter.at)
        move_to(&cutter, cut_piece(&cutter));
    if (cutter.tokens.count) // blank lines at the end are no place for a message
        cutter.line = LIST_LAST(cutter.tokens).line;
    add(&cutter, "");
    return cutter.tokens.items;
}
