// Names are looked up as in C++: in each enclosing scope, with its bases and using-directives.
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { MAX_SCOPES_SEARCHED = 128, MAX_PREFIX_LENGTH = 400 };

CScope *scope_new(HeaderReader *reader, CScope *parent, const char *name) {
    Arena *arena = reader->arena;
    CScope *scope = NEW(arena, CScope);
    const char *outer = parent ? parent->prefix : "";
    bool is_shown = *name && strlen(outer) + strlen(name) <= MAX_PREFIX_LENGTH;
    *scope = (CScope){parent, is_shown ? format_string(arena, "%s%s::", outer, name) : outer,
                      .depth = parent ? parent->depth + 1 : 0};
    if (scope->depth > MAX_NESTING)
        token_fail(arena, reader->at, say(arena, "this is nested deeper than the limit of %d", MAX_NESTING));
    return scope;
}

const char *scope_qualified(const HeaderReader *reader, const char *name) {
    return *name ? format_string(reader->arena, "%s%s", reader->scope->prefix, name) : "";
}

static const CSymbol *symbol_in(const HeaderReader *reader, const CScope *scope, uint32_t name) {
    uint32_t index = name == NONE ? NONE : map_get(&scope->symbols, name);
    return index == NONE ? NULL : &LIST_AT(reader->symbols, index);
}

const CSymbol *scope_own(const HeaderReader *reader, const CScope *scope, const char *name) {
    return symbol_in(reader, scope, names_find(&reader->names, name));
}

void scope_define(HeaderReader *reader, const char *name, CSymbol symbol) {
    CScope *scope = reader->has_first_rules ? reader->global : reader->scope;
    const CSymbol *before = scope_own(reader, scope, name);
    if (reader->has_first_rules && before && !symbol.type &&
        (before->type || (before->constant && !before->constant->problem)))
        return;
    map_put(reader->arena, &scope->symbols, names_add(reader->arena, &reader->names, name),
            (uint32_t)reader->symbols.count);
    LIST_ADD(reader->arena, reader->symbols, symbol);
}

// In `start` and what it uses, and with `goes_outward` in the scopes around it too.
static const CSymbol *search(HeaderReader *reader, CScope *start, const char *text, bool goes_outward) {
    uint32_t name = names_find(&reader->names, text);
    CScope *queue[MAX_SCOPES_SEARCHED];
    size_t next = 0, count = 0;
    reader->searches++;
    for (CScope *scope = start; scope && name != NONE; scope = goes_outward ? scope->parent : NULL) {
        if (count < MAX_SCOPES_SEARCHED)
            queue[count++] = scope;
        for (; next < count; next++) {
            const CSymbol *symbol = symbol_in(reader, queue[next], name);
            if (symbol)
                return symbol;
            for (size_t i = 0; i < MIN(queue[next]->used.count, (size_t)MAX_NESTING); i++) {
                CScope *used = queue[next]->used.items[i];
                if (used->last_search != reader->searches && count < MAX_SCOPES_SEARCHED)
                    queue[count++] = used;
                used->last_search = reader->searches;
            }
        }
    }
    return NULL;
}

void scope_use(HeaderReader *reader, CScope *user, CScope *used) {
    for (size_t i = 0; i < user->used.count; i++)
        if (user->used.items[i] == used || i == MAX_NESTING)
            return;
    LIST_ADD(reader->arena, user->used, used);
}

// The toolkit's types go by several namespaces. And a definition that was pasted above may have lost its own,
// but where an include is missing the name may as well be there.
static const CSymbol *without_namespace(HeaderReader *reader, const char *name) {
    const CSymbol *symbol = scope_own(reader, reader->global, name);
    return symbol && (symbol->is_built_in || !reader->missing_includes.list.count) ? symbol : NULL;
}

CSymbol scope_read_name(HeaderReader *reader) {
    const CToken *first = reader->at;
    CScope *start = header_takes(reader, "::") ? reader->global : reader->scope;
    if (!token_is_word(reader->at))
        return (CSymbol){0};
    const CSymbol *symbol = search(reader, start, reader->at++->text, true);
    while (header_sees(reader, "::") && token_is_word(reader->at + 1)) {
        const char *name = reader->at[1].text;
        reader->at += 2;
        symbol = symbol && symbol->scope ? search(reader, symbol->scope, name, false) : NULL;
        symbol = symbol ? symbol : without_namespace(reader, name);
    }
    if (!symbol)
        return (CSymbol){0};
    CSymbol found = *symbol;
    if (branch_is_within(first->branch, found.branch))
        return found;
    const Problem *problem = header_undecided(reader, first, found.branch);
    if (found.type)
        found.type = type_with_problem(reader->arena, found.type, problem);
    if (found.constant)
        found.constant = arena_copy(reader->arena, &(Constant){.problem = problem}, sizeof(Constant));
    return found;
}
