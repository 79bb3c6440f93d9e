#include "fusion/literal.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *where, *at;
    uint32_t line, column;
} Cursor;

void literal_fail(Arena *arena, const char *where, const Literal *literal, const char *advice) {
    fail_at(arena, literal->line, literal->column, "%s: line %u, column %u: %s", where, literal->line,
            literal->column, advice);
}

static _Noreturn void fail_here(const Cursor *cursor, const char *advice) {
    literal_fail(cursor->arena, cursor->where, &(Literal){.line = cursor->line, .column = cursor->column},
                 advice);
}

Literal *literal_add(Arena *arena, Literal *parent, LiteralKind kind) {
    Literal *literal = NEW(arena, Literal);
    *literal = (Literal){kind, .line = parent->line, .column = parent->column, .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = literal;
    return parent->last = literal;
}

const Literal *literal_member(const Literal *dict, const char *key) {
    LITERAL_EACH (member, dict)
        if (member->key && strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

static void advance(Cursor *cursor, size_t bytes) {
    text_move_place(cursor->at, cursor->at + bytes, &cursor->line, &cursor->column);
    cursor->at += bytes;
}

// Passes over white space and comments, and returns what follows.
static char peek(Cursor *cursor) {
    while (isspace((unsigned char)*cursor->at) || *cursor->at == '#')
        advance(cursor, *cursor->at == '#' ? strcspn(cursor->at, "\n") : 1);
    return *cursor->at;
}

static bool take(Cursor *cursor, char wanted) {
    bool found = peek(cursor) == wanted;
    advance(cursor, found);
    return found;
}

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '.')
        length++;
    return length;
}

static bool starts_string(const char *at) {
    at += *at == 'r';
    return *at == '"' || *at == '\'';
}

// Python keeps the backslash of an escape that it does not know, as in "\.".
static void read_escape(Cursor *cursor, Text *text) {
    static const char WRITTEN[] = "ntrfv\\\"'/", MEANT[] = "\n\t\r\f\v\\\"'/";
    if (cursor->at[1] == '\n') {
        advance(cursor, 2);
        return;
    }
    const char *known = cursor->at[1] ? strchr(WRITTEN, cursor->at[1]) : NULL;
    text_add_char(text, known ? MEANT[known - WRITTEN] : '\\');
    advance(cursor, known ? 2 : 1);
}

static bool is_tripled(const char *quote) {
    return quote[1] == *quote && quote[2] == *quote;
}

static const char *read_string(Cursor *cursor) {
    Cursor start = *cursor;
    bool is_raw = *cursor->at == 'r', is_long = is_tripled(cursor->at + is_raw);
    char quote = cursor->at[is_raw];
    size_t quotes = is_long ? 3 : 1;
    advance(cursor, quotes + is_raw);
    Text text = text_new(cursor->arena);
    while (*cursor->at != quote || (is_long && !is_tripled(cursor->at))) {
        if (!*cursor->at || (*cursor->at == '\n' && !is_long))
            fail_here(&start, say(cursor->arena, "This string has no closing quote."));
        if (*cursor->at == '\\' && !is_raw) {
            read_escape(cursor, &text);
        } else {
            // Even in a raw string, what follows a backslash ends nothing.
            size_t length = *cursor->at == '\\' && cursor->at[1] ? 2 : 1;
            text_add_bytes(&text, cursor->at, length);
            advance(cursor, length);
        }
    }
    advance(cursor, quotes);
    return text_string(&text);
}

// A variable or a call: all up to the next comma or closing bracket of the literal that holds it.
static void skip_code(Cursor *cursor) {
    for (size_t depth = 0; peek(cursor) && (depth || !strchr(",)]}", *cursor->at));) {
        depth += (strchr("([{", *cursor->at) != NULL) - (strchr(")]}", *cursor->at) != NULL);
        if (starts_string(cursor->at))
            read_string(cursor);
        else
            advance(cursor, 1);
    }
}

static void read_word(Cursor *cursor, Literal *literal) {
    size_t sign = *cursor->at == '-', length = sign + name_length(cursor->at + sign);
    if (length == sign)
        fail_here(cursor, say(cursor->arena,
                              "A value must stand here: a number, a string in quotes, a list or a dict."));
    const char *word = literal->text = arena_substring(cursor->arena, cursor->at, length);
    uint64_t number = same_word(word, "true");
    advance(cursor, length);
    if (same_word(word, "none") || same_word(word, "null")) {
        literal->kind = LITERAL_NONE;
    } else if (number || same_word(word, "false") || parse_integer(word, &number)) {
        literal->kind = LITERAL_NUMBER;
        literal->number = (int64_t)number;
    } else {
        skip_code(cursor);
    }
}

static bool starts_dict(const char *at) {
    return *at == '{' || strncmp(at, "dict(", 5) == 0;
}

// A list or dict is only opened.
static Literal *read_value(Cursor *cursor, Literal *parent) {
    Literal *literal = literal_add(cursor->arena, parent, LITERAL_CODE);
    char next = peek(cursor);
    literal->line = cursor->line;
    literal->column = cursor->column;
    if (starts_dict(cursor->at) || next == '[' || next == '(') {
        literal->kind = starts_dict(cursor->at) ? LITERAL_DICT : LITERAL_LIST;
        literal->closing = next == '{' ? '}' : next == '[' ? ']' : ')';
        advance(cursor, next == 'd' ? strlen("dict(") : 1);
    } else if (starts_string(cursor->at)) {
        literal->kind = LITERAL_STRING;
        literal->text = read_string(cursor);
    } else {
        read_word(cursor, literal);
    }
    return literal;
}

static const char *read_key(Cursor *cursor, const Literal *dict) {
    const char *key = NULL;
    size_t length = name_length(cursor->at);
    if (starts_string(cursor->at)) {
        key = read_string(cursor);
    } else if (length) {
        key = arena_substring(cursor->arena, cursor->at, length);
        advance(cursor, length);
    }
    if (!key || !take(cursor, dict->closing == '}' ? ':' : '='))
        fail_here(cursor,
                  say(cursor->arena, "Write a dict as {\"name\": value, ...} or dict(name=value, ...)."));
    return key;
}

static Literal *read_member(Cursor *cursor, Literal *parent) {
    const char *key = parent->kind == LITERAL_DICT ? read_key(cursor, parent) : NULL;
    Literal *member = read_value(cursor, parent);
    member->key = key;
    return member;
}

// Walks down and up by the literals' own links, so that nesting needs no stack.
static void read_whole(Cursor *cursor, Literal *root) {
    Literal *open = read_value(cursor, root);
    for (bool after_member = false; open != root;) {
        bool may_go_on = !after_member || take(cursor, ',');
        if (take(cursor, open->closing)) {
            open = open->parent;
            after_member = true;
        } else if (!peek(cursor)) {
            literal_fail(cursor->arena, cursor->where, open,
                         say(cursor->arena, "This bracket is never closed."));
        } else if (!may_go_on) {
            fail_here(cursor, say(cursor->arena, "A comma or %c must stand here.", open->closing));
        } else {
            Literal *member = read_member(cursor, open);
            after_member = !member->closing;
            open = after_member ? open : member;
        }
    }
}

const Literal *literals_find(Arena *arena, const char *where, const char *text) {
    Cursor cursor = {arena, where, text, 1, 1};
    Literal *root = NEW(arena, Literal);
    *root = (Literal){LITERAL_LIST, .line = 1, .column = 1};
    if (peek(&cursor) == '[') {
        read_whole(&cursor, root);
        return root;
    }
    while (peek(&cursor)) {
        if (starts_dict(cursor.at))
            read_whole(&cursor, root);
        else if (starts_string(cursor.at))
            read_value(&cursor, root);
        else
            advance(&cursor, MAX(name_length(cursor.at), 1));
    }
    return root;
}
