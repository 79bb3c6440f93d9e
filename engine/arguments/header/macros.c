#include "arguments/header/macros.h"

#include "arguments/header/reader.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { MAX_TOKENS_HANDLED = 2000000, MAX_PASTED_LENGTH = 256 };

// The macros that a token came through, none of which it may start again.
typedef struct Expansion {
    const struct Expansion *parent;
    uint32_t macro, depth;
} Expansion;

typedef struct {
    Macros *macros;
    TokenRange rest;
    CTokens pending; // what expansions gave, which comes before the rest; the next is last
    CTokens arguments, replacement;
    Indexes argument_starts;
} Expander;

void macros_count_work(Macros *macros, const CToken *at, size_t tokens) {
    macros->tokens_handled += tokens;
    if (macros->tokens_handled > MAX_TOKENS_HANDLED)
        fail_as(macros->arena, FAILURE_LIMIT,
                "%s: its macros and includes expand past the limit of %d tokens", at->file->name,
                MAX_TOKENS_HANDLED);
}

const Macro *macros_find(const Macros *macros, const char *name) {
    uint32_t index = names_find(&macros->names, name);
    return index == NONE ? NULL : &LIST_AT(macros->list, index);
}

static void put(Macros *macros, const char *name, Macro macro) {
    uint32_t index = names_add(macros->arena, &macros->names, name);
    if (index == macros->list.count)
        LIST_ADD(macros->arena, macros->list, macro);
    macro.may_declare |= LIST_AT(macros->list, index).may_declare;
    LIST_AT(macros->list, index) = macro;
}

void macros_undefine(Macros *macros, const char *name, const Branch *branch) {
    put(macros, name, (Macro){branch});
}

// Returns where the body starts.
static const CToken *read_parameters(Arena *arena, Macro *macro, TokenRange list) {
    const CToken *token = list.first;
    for (; token < list.end && !token_is(token, ")"); token++) {
        macro->is_variadic |= token_is(token, "...");
        if (token_is_word(token))
            names_add(arena, &macro->parameters, token->text);
        else if (token_is(token, "...") && !token_is_word(token - 1))
            names_add(arena, &macro->parameters, "__VA_ARGS__");
    }
    return token + (token < list.end);
}

void macros_define(Macros *macros, TokenRange line, const Branch *branch) {
    Macro macro = {branch, .is_defined = true, .body = {line.first + 1, line.end}};
    macro.takes_arguments =
        macro.body.first < line.end && token_is(macro.body.first, "(") && !macro.body.first->follows_space;
    if (macro.takes_arguments)
        macro.body.first = read_parameters(macros->arena, &macro, macro.body);
    for (const CToken *token = macro.body.first; token < line.end; token++)
        macro.may_declare |= token_is(token, ";");
    put(macros, line.first->text, macro);
}

// NULL at the end.
static const CToken *peek(const Expander *expander) {
    if (expander->pending.count)
        return &LIST_LAST(expander->pending);
    return expander->rest.first < expander->rest.end ? expander->rest.first : NULL;
}

static CToken take(Expander *expander) {
    CToken token = expander->pending.count ? expander->pending.items[--expander->pending.count]
                                           : *expander->rest.first++;
    macros_count_work(expander->macros, &token, 1);
    return token;
}

static void read_arguments(Expander *expander, const Macro *macro) {
    Arena *arena = expander->macros->arena;
    expander->arguments.count = expander->argument_starts.count = 0;
    LIST_ADD(arena, expander->argument_starts, 0);
    take(expander);
    for (size_t depth = 0; peek(expander);) {
        CToken token = take(expander);
        if (token_is(&token, ")") && depth-- == 0)
            break;
        depth += token_is(&token, "(");
        bool is_last = macro->is_variadic && expander->argument_starts.count >= macro->parameters.list.count;
        if (depth == 0 && !is_last && token_is(&token, ","))
            LIST_ADD(arena, expander->argument_starts, (uint32_t)expander->arguments.count);
        else
            LIST_ADD(arena, expander->arguments, token);
    }
    LIST_ADD(arena, expander->argument_starts, (uint32_t)expander->arguments.count);
}

// `is_pasted` joins the token to the one before it, as ## does.
static void add_to_replacement(Expander *expander, CToken token, bool is_pasted) {
    Arena *arena = expander->macros->arena;
    macros_count_work(expander->macros, &token, 1);
    CToken *last = is_pasted ? &LIST_LAST(expander->replacement) : NULL;
    if (last && !token_is(last, ",") && strlen(last->text) + strlen(token.text) <= MAX_PASTED_LENGTH) {
        macros_count_work(expander->macros, &token, strlen(last->text));
        last->text = format_string(arena, "%s%s", last->text, token.text);
    } else {
        LIST_ADD(arena, expander->replacement, token);
    }
}

// The body's tokens take the place of the macro's name, for messages.
static void substitute(Expander *expander, const Macro *macro, CToken place) {
    expander->replacement.count = 0;
    size_t operand_start = 0;
    macros_count_work(expander->macros, &place, (size_t)(macro->body.end - macro->body.first));
    for (const CToken *token = macro->body.first; token < macro->body.end; token++) {
        if (token_is(token, "##"))
            continue;
        bool follows_paste = token_is(token - 1, "##");
        operand_start = follows_paste ? operand_start : expander->replacement.count;
        bool is_pasted = follows_paste && expander->replacement.count > operand_start;
        uint32_t parameter = names_find(&macro->parameters, token->text);
        place.text = token->text;
        if (parameter == NONE) {
            add_to_replacement(expander, place, is_pasted);
        } else if (parameter + 1 < expander->argument_starts.count) {
            const uint32_t *starts = expander->argument_starts.items + parameter;
            for (uint32_t i = starts[0]; i < starts[1]; i++)
                add_to_replacement(expander, expander->arguments.items[i], is_pasted && i == starts[0]);
        }
    }
}

static void replace(Expander *expander, CToken name, uint32_t index) {
    Arena *arena = expander->macros->arena;
    const Macro *macro = &LIST_AT(expander->macros->list, index);
    Expansion *expansion = NEW(arena, Expansion);
    *expansion = (Expansion){name.expansion, index, name.expansion ? name.expansion->depth + 1 : 1};
    if (expansion->depth > MAX_NESTING)
        token_fail(arena, &name, say(arena, "this is nested deeper than the limit of %d", MAX_NESTING));
    if (macro->takes_arguments)
        read_arguments(expander, macro);
    name.expansion = expansion;
    substitute(expander, macro, name);
    while (expander->replacement.count)
        LIST_ADD(arena, expander->pending, expander->replacement.items[--expander->replacement.count]);
}

static bool can_expand(const Expander *expander, const CToken *name, uint32_t index) {
    const Macro *macro = &LIST_AT(expander->macros->list, index);
    for (const Expansion *outer = name->expansion; outer; outer = outer->parent)
        if (outer->macro == index)
            return false;
    return macro->is_defined &&
           (!macro->takes_arguments || (peek(expander) && token_is(peek(expander), "(")));
}

void macros_expand(Macros *macros, TokenRange range, const Branch *branch, CTokens *output) {
    Expander expander = {macros, range};
    while (peek(&expander)) {
        CToken token = take(&expander);
        uint32_t index = token_is_word(&token) ? names_find(&macros->names, token.text) : NONE;
        const Macro *macro = index == NONE ? NULL : &LIST_AT(macros->list, index);
        bool is_undecided = macro && !branch_is_within(branch, macro->branch);
        if (macro && !is_undecided && can_expand(&expander, &token, index)) {
            replace(&expander, token, index);
            continue;
        }
        token.branch = is_undecided ? macro->branch : branch;
        LIST_ADD(macros->arena, *output, token);
        if (is_undecided && macro->may_declare) { // or it would pass for a part of the next function
            token.text = ";";
            LIST_ADD(macros->arena, *output, token);
        }
    }
}
