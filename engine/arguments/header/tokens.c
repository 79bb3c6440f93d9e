#include "arguments/header/tokens.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_TOKEN_LENGTH = 400 }; // a longer one, which is a string in any real header, loses its text

typedef struct {
    Arena *arena;
    const char *at, *line_start;
    CToken next; // all but its text and column
    CTokens tokens;
} Lexer;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool token_is(const CToken *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

bool token_among(const CToken *token, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (strncmp(token->text, words, length) == 0 && !token->text[length])
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool token_is_word(const CToken *token) {
    return is_word_character(token->text[0]) && !isdigit((unsigned char)token->text[0]);
}

const CToken *token_after(const CToken *token) {
    token += token->span;
    return token + (*token->text != 0);
}

const char *token_string(Arena *arena, const CToken *token) {
    return token->text[0] == '"' ? arena_substring(arena, token->text + 1, strcspn(token->text + 1, "\""))
                                 : NULL;
}

const CToken *token_line_end(const CToken *token) {
    do
        token++;
    while (!token->starts_line);
    return token;
}

_Noreturn void token_fail(Arena *arena, const CToken *token, const char *cause) {
    fail_at(arena, token->line, token->column, "%s: line %u: %s", token->file->name,
            token->line - token->file->lines_before, cause);
}

bool branch_is_within(const Branch *inner, const Branch *outer) {
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

// A backslash continues the comment, unless it is the second byte of a GBK character.
static const char *line_comment_end(const char *at) {
    const char *end = at + strcspn(at, "\n");
    while (*end && end[-1] == '\\' && (unsigned char)end[-2] <= '~')
        end += 1 + strcspn(end + 1, "\n");
    return end;
}

// `at` itself if no white space or comment starts there.
static const char *space_end(const Lexer *lexer) {
    const char *at = lexer->at;
    if (at[0] == '/' && at[1] == '/')
        return line_comment_end(at);
    if (at[0] == '/' && at[1] == '*') {
        for (at += 2; at[0] != '*' || at[1] != '/'; at++)
            if (!*at)
                token_fail(lexer->arena, &lexer->next, say(lexer->arena, "this comment is never closed"));
        return at + 2;
    }
    if (at[0] == '\\' && at[1 + strspn(at + 1, " \t")] == '\n')
        return at + 2 + strspn(at + 1, " \t");
    // Text copied from a web page has zero-width spaces, and the like.
    return at + (isspace((unsigned char)*at) || (unsigned char)*at > '~');
}

// One that is never closed ends with its line.
static const char *quoted_end(const char *at) {
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += 1 + (end[0] == '\\' && end[1]);
    return end + (*end == *at);
}

// R"mark(text)mark", from its first quote.
static const char *raw_string_end(const char *at) {
    enum { MAX_MARK_LENGTH = 16 };
    size_t length = 0;
    while (length < MAX_MARK_LENGTH && is_word_character(at[1 + length]))
        length++;
    const char *end = at;
    while (*end && !(*end == ')' && strncmp(end + 1, at + 1, length) == 0 && end[1 + length] == '"'))
        end++;
    return *end ? end + length + 2 : end;
}

static const char *token_end(const char *at) {
    static const char *const LONG_SIGNS[] = {
        "...", "::", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##", "->"};
    if (at[0] == 'R' && at[1] == '"')
        return raw_string_end(at + 1);
    if (*at == '"' || *at == '\'')
        return quoted_end(at);
    if (is_word_character(*at)) {
        bool is_number = isdigit((unsigned char)*at);
        while (is_word_character(*at) ||
               (is_number && (*at == '.' || (*at == '\'' && is_word_character(at[1])))))
            at++;
        return at;
    }
    for (size_t i = 0; i < COUNT_OF(LONG_SIGNS); i++)
        if (strncmp(at, LONG_SIGNS[i], strlen(LONG_SIGNS[i])) == 0)
            return at + strlen(LONG_SIGNS[i]);
    return at + 1;
}

// Returns where the next piece starts.
static const char *cut_piece(Lexer *lexer) {
    CToken *next = &lexer->next;
    next->column = (uint32_t)(lexer->at - lexer->line_start) + 1;
    const char *end = space_end(lexer);
    if (end != lexer->at) {
        next->starts_line |= *lexer->at == '\n';
        next->follows_space = true;
        return end;
    }
    end = token_end(lexer->at);
    next->text = end - lexer->at > MAX_TOKEN_LENGTH
                     ? "\"...\""
                     : arena_substring(lexer->arena, lexer->at, (size_t)(end - lexer->at));
    LIST_ADD(lexer->arena, lexer->tokens, *next);
    next->starts_line = next->follows_space = false;
    return end;
}

TokenRange tokens_cut(Arena *arena, const HeaderFile *file, const char *text) {
    Lexer lexer = {arena, text, text, {.file = file, .line = file->lines_before + 1, .starts_line = true}};
    while (*lexer.at) {
        for (const char *end = cut_piece(&lexer); lexer.at < end; lexer.at++) {
            if (*lexer.at == '\n') {
                lexer.next.line++;
                lexer.line_start = lexer.at + 1;
            }
        }
    }
    return tokens_close(arena, lexer.tokens,
                        (CToken){.file = file, .line = file->lines_before + 1, .column = 1});
}

TokenRange tokens_close(Arena *arena, CTokens tokens, CToken place) {
    place = tokens.count ? LIST_LAST(tokens) : place; // blank lines at the end are no place for a message
    CToken empty = {
        "", place.file, place.branch, .line = place.line, .column = place.column, .starts_line = true};
    CToken *closed = NEW_ARRAY(arena, CToken, tokens.count + 2 + MAX_LOOKAHEAD) + 1;
    closed[-1] = empty;
    for (size_t i = 0; i <= MAX_LOOKAHEAD; i++)
        closed[tokens.count + i] = empty;
    Indexes open = {0};
    for (uint32_t i = 0; i < tokens.count; i++) {
        char sign = tokens.items[i].text[0];
        bool opens = sign == '(' || sign == '[' || sign == '{';
        closed[i] = tokens.items[i];
        closed[i].span = opens ? (uint32_t)tokens.count - i : 0;
        if (opens) {
            LIST_ADD(arena, open, i);
        } else if (open.count && (sign == ')' || sign == ']' || sign == '}')) {
            closed[LIST_LAST(open)].span = i - LIST_LAST(open);
            open.count--;
        }
    }
    return (TokenRange){closed, closed + tokens.count};
}
