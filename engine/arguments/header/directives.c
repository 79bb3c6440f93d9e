// A condition is true, false or undecided. Every branch of an undecided one is read (tokens.h, Branch).
#include "arguments/header/macros.h"
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

// The text's own definitions of these are passed over: they make classes whose layout is set at run time.
static const char VENDOR_MACROS[] =
    "BEGIN_TILING_DATA_DEF END_TILING_DATA_DEF TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR "
    "TILING_DATA_FIELD_DEF_STRUCT REGISTER_TILING_DATA_CLASS REGISTER_TILING_DEFAULT "
    "REGISTER_TILING_FOR_TILINGKEY GET_TILING_DATA_WITH_STRUCT GET_TILING_DATA_PTR_WITH_STRUCT";

enum { MAX_PRAGMA_LENGTH = 64 };

typedef struct {
    bool holds;
    const char *needs; // the macro, if it is undecided
} Truth;

// From an #if to its #endif.
typedef struct {
    const Branch *outer;
    const char *needs; // the macro of an earlier undecided branch
    bool was_skipping, is_settled;
} Conditional;

typedef struct {
    HeaderFile *file;
    const CToken *at;
    size_t conditionals_before;
} OpenFile;

typedef struct {
    HeaderReader *reader;
    Arena *arena;
    Macros macros;
    LIST(OpenFile) open;
    LIST(Conditional) conditionals;
    const Branch *branch;
    bool is_skipping;
    CTokens output;
} Preprocessor;

static Truth is_defined(const Preprocessor *preprocessor, const char *name) {
    const Macro *macro = macros_find(&preprocessor->macros, name);
    if (!macro)
        return (Truth){.needs = name};
    if (!branch_is_within(preprocessor->branch, macro->branch))
        return (Truth){.needs = macro->branch->macro};
    return (Truth){macro->is_defined};
}

// `defined X` becomes 1 or 0; or the name of the macro that it needs.
static CTokens without_defined(const Preprocessor *preprocessor, TokenRange condition) {
    CTokens tokens = {0};
    for (const CToken *at = condition.first; at < condition.end; at++) {
        CToken token = *at;
        bool is_bracketed = token_is(at + 1, "(");
        if (token_is(at, "defined") && at + 1 + is_bracketed < condition.end) {
            Truth truth = is_defined(preprocessor, at[1 + is_bracketed].text);
            token.text = truth.needs ? truth.needs : truth.holds ? "1" : "0";
            at += is_bracketed ? 3 : 1;
        }
        LIST_ADD(preprocessor->arena, tokens, token);
    }
    return tokens;
}

static Truth evaluate(Preprocessor *preprocessor, TokenRange condition) {
    CTokens written = without_defined(preprocessor, condition), tokens = {0};
    if (written.count)
        macros_expand(&preprocessor->macros, (TokenRange){written.items, written.items + written.count},
                      preprocessor->branch, &tokens);
    LIST_EACH (token, tokens)
        if (token_is_word(token) && !is_defined(preprocessor, token->text).needs)
            token->text = "0";
    HeaderReader blank = {preprocessor->arena,
                          .at = tokens_close(preprocessor->arena, tokens, condition.first[-1]).first};
    blank.global = blank.scope = scope_new(&blank, NULL, "");
    Constant value = constant_read(&blank, SCALAR_I64);
    if (!value.problem && !*blank.at->text)
        return (Truth){value.bits != 0};
    const CToken *obstacle = value.problem ? value.problem->at : blank.at;
    const char *needs = is_defined(preprocessor, obstacle->text).needs;
    return (Truth){.needs = needs ? needs : obstacle->text};
}

// `#ifndef X` or `#if !defined(X)`, and then `#define X`: an include guard, or a default value. A guard that
// opens its file may misspell the second name.
static bool is_guard(const Preprocessor *preprocessor, TokenRange line) {
    const CToken *name = line.end[-1].text[0] == ')' ? line.end - 2 : line.end - 1, *next = line.end;
    const ptrdiff_t longest = 7; // # if ! defined ( X )
    bool asks = token_is(line.first + 1, "ifndef") ||
                (line.end - line.first > 4 && line.end - line.first <= longest &&
                 token_is(line.first + 2, "!") && token_is(line.first + 3, "defined"));
    if (!asks || !token_is(next, "#") || !token_is(next + 1, "define") || !token_is_word(next + 2))
        return false;
    bool has_value = !next[3].starts_line;
    if (has_value)
        return token_is(next + 2, name->text) && !macros_find(&preprocessor->macros, name->text);
    return token_is(next + 2, name->text) ||
           (line.first == line.first->file->tokens.first && strstr(name->text, "_H"));
}

// `#if __has_include("a.h")` before an #include picks one of several paths, and the text shows which is
// there.
static const char *path_probed(const Preprocessor *preprocessor, TokenRange line) {
    const ptrdiff_t length = 6; // # if __has_include ( "a.h" )
    bool is_probe = line.end - line.first == length && token_is(line.first + 2, "__has_include") &&
                    header_quoted_include(preprocessor->arena, line.end);
    return is_probe ? token_string(preprocessor->arena, line.first + 4) : NULL;
}

static Truth truth_of(Preprocessor *preprocessor, TokenRange line) {
    const CToken *word = line.first + 1;
    Truth truth = {true};
    const char *path = path_probed(preprocessor, line);
    if (path)
        truth.holds = header_find_include(preprocessor->arena, preprocessor->reader->files, word->file, path);
    else if (token_among(word, "if elif"))
        truth = evaluate(preprocessor, (TokenRange){word + 1, line.end});
    else if (!token_is(word, "else"))
        truth = is_defined(preprocessor, word[1].text);
    truth.holds ^= token_among(word, "ifndef elifndef");
    return truth.needs && is_guard(preprocessor, line) ? (Truth){true} : truth;
}

static void enter_branch(Preprocessor *preprocessor, TokenRange line) {
    Conditional *conditional = &LIST_LAST(preprocessor->conditionals);
    preprocessor->branch = conditional->outer;
    preprocessor->is_skipping = true;
    if (conditional->was_skipping || conditional->is_settled)
        return;
    Truth truth = truth_of(preprocessor, line);
    if (!truth.holds && !truth.needs)
        return;
    preprocessor->is_skipping = false;
    conditional->is_settled = !truth.needs;
    conditional->needs = conditional->needs ? conditional->needs : truth.needs;
    if (conditional->needs) {
        Branch branch = {conditional->outer, conditional->needs};
        preprocessor->branch = arena_copy(preprocessor->arena, &branch, sizeof branch);
    }
}

static void end_conditional(Preprocessor *preprocessor) {
    Conditional conditional = preprocessor->conditionals.items[--preprocessor->conditionals.count];
    preprocessor->branch = conditional.outer;
    preprocessor->is_skipping = conditional.was_skipping;
}

// A pasted piece may start inside a conditional, so a stray #endif is passed over.
static void read_conditional(Preprocessor *preprocessor, TokenRange line) {
    Arena *arena = preprocessor->arena;
    const CToken *word = line.first + 1;
    bool is_open = preprocessor->conditionals.count > LIST_LAST(preprocessor->open).conditionals_before;
    if (token_is(word, "endif")) {
        if (is_open)
            end_conditional(preprocessor);
        return;
    }
    if (token_among(word, "if ifdef ifndef")) {
        if (preprocessor->conditionals.count == MAX_NESTING)
            token_fail(arena, word, say(arena, "this is nested deeper than the limit of %d", MAX_NESTING));
        LIST_ADD(arena, preprocessor->conditionals,
                 (Conditional){preprocessor->branch, .was_skipping = preprocessor->is_skipping});
    } else if (!is_open) {
        token_fail(arena, word, say(arena, "this #%s has no #if", word->text));
    }
    enter_branch(preprocessor, line);
}

static void add_marker(Preprocessor *preprocessor, const CToken *place, const char *text) {
    CToken marker = *place;
    marker.text = text;
    marker.branch = preprocessor->branch;
    LIST_ADD(preprocessor->arena, preprocessor->output, marker);
}

static void open_file(Preprocessor *preprocessor, HeaderFile *file) {
    if (file->is_open || (file->once && branch_is_within(preprocessor->branch, file->once->branch)))
        return;
    file->is_open = file->is_read = true;
    LIST_ADD(preprocessor->arena, preprocessor->open,
             (OpenFile){file, file->tokens.first, preprocessor->conditionals.count});
}

static void read_include(Preprocessor *preprocessor, TokenRange line) {
    HeaderReader *reader = preprocessor->reader;
    const char *path = header_quoted_include(reader->arena, line.first);
    macros_count_work(&preprocessor->macros, line.first, path ? reader->files.count + strlen(path) : 0);
    HeaderFile *file =
        path ? header_find_include(reader->arena, reader->files, line.first->file, path) : NULL;
    if (file) {
        open_file(preprocessor, file);
        return;
    }
    if (path && !header_is_toolkit(path))
        names_add(reader->arena, &reader->missing_includes, path);
    add_marker(preprocessor, line.first, "#include");
}

// `words` follow "#pragma".
static void read_pragma(Preprocessor *preprocessor, TokenRange words) {
    if (token_is(words.first, "once")) {
        CToken once = {.branch = preprocessor->branch};
        LIST_LAST(preprocessor->open).file->once = arena_copy(preprocessor->arena, &once, sizeof once);
    } else if (words.first < words.end && token_is(words.first, "pack")) {
        add_marker(preprocessor, words.first, "#pack");
        macros_expand(&preprocessor->macros, (TokenRange){words.first + 1, words.end}, preprocessor->branch,
                      &preprocessor->output);
    }
}

static void read_define(Preprocessor *preprocessor, TokenRange words) {
    const CToken *name = words.first;
    if (name >= words.end || !token_is_word(name) || token_among(name, VENDOR_MACROS))
        return;
    bool is_first_constant =
        name + 1 < words.end && name[1].follows_space && !macros_find(&preprocessor->macros, name->text);
    if (is_first_constant || !preprocessor->reader->has_first_rules)
        macros_define(&preprocessor->macros, words, preprocessor->branch);
}

static void read_directive(Preprocessor *preprocessor, TokenRange line) {
    const CToken *word = line.first + 1;
    if (word == line.end || (preprocessor->reader->has_first_rules && !token_among(word, "define pragma")))
        return;
    TokenRange words = {word + 1, line.end};
    if (token_among(word, "if ifdef ifndef elif elifdef elifndef else endif"))
        read_conditional(preprocessor, line);
    else if (preprocessor->is_skipping)
        return;
    else if (token_is(word, "define"))
        read_define(preprocessor, words);
    else if (token_is(word, "undef") && words.first < words.end)
        macros_undefine(&preprocessor->macros, words.first->text, preprocessor->branch);
    else if (token_is(word, "include"))
        read_include(preprocessor, line);
    else if (token_is(word, "pragma"))
        read_pragma(preprocessor, words);
}

// Turns `_Pragma("pack(1)")`, which a macro may hold, into what the directive gives.
static void read_pragma_operators(Arena *arena, CTokens *tokens) {
    CTokens read = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        CToken place = tokens->items[i];
        bool is_pragma = token_is(&place, "_Pragma") && i + 3 < tokens->count;
        const char *text = is_pragma ? token_string(arena, &tokens->items[i + 2]) : NULL;
        if (!text) {
            LIST_ADD(arena, read, place);
            continue;
        }
        i += 3;
        const CToken *words =
            tokens_cut(arena, place.file, strlen(text) <= MAX_PRAGMA_LENGTH ? text : "").first;
        for (const CToken *word = words; token_is(words, "pack") && *word->text; word++) {
            place.text = word == words ? "#pack" : word->text;
            LIST_ADD(arena, read, place);
        }
    }
    *tokens = read;
}

static bool starts_directive(const CToken *token) {
    return token->starts_line && token_is(token, "#");
}

// One directive, or the lines up to the next.
static void read_piece(Preprocessor *preprocessor) {
    OpenFile *open = &LIST_LAST(preprocessor->open);
    TokenRange piece = {open->at, token_line_end(open->at)};
    while (!starts_directive(piece.first) && *piece.end->text && !starts_directive(piece.end))
        piece.end = token_line_end(piece.end);
    open->at = piece.end;
    if (starts_directive(piece.first) || preprocessor->is_skipping)
        macros_count_work(&preprocessor->macros, piece.first, (size_t)(piece.end - piece.first));
    if (starts_directive(piece.first))
        read_directive(preprocessor, piece);
    else if (!preprocessor->is_skipping)
        macros_expand(&preprocessor->macros, piece, preprocessor->branch, &preprocessor->output);
}

static void read_file(Preprocessor *preprocessor, HeaderFile *file) {
    open_file(preprocessor, file);
    while (preprocessor->open.count) {
        OpenFile open = LIST_LAST(preprocessor->open);
        if (open.at < open.file->tokens.end) {
            read_piece(preprocessor);
            continue;
        }
        while (preprocessor->conditionals.count > open.conditionals_before)
            end_conditional(preprocessor);
        open.file->is_open = false;
        preprocessor->open.count--;
    }
}

const CToken *header_preprocess(HeaderReader *reader) {
    Preprocessor preprocessor = {reader, reader->arena, {reader->arena}};
    HeaderFile *first = LIST_AT(reader->files, 0);
    macros_define(&preprocessor.macros, tokens_cut(reader->arena, first, "__cplusplus 201703"), NULL);
    // Files that need less come first, since they may be what another needs.
    for (IncludeNeed need = INCLUDES_NONE; need <= INCLUDES_MISSING; need++)
        LIST_EACH (file, reader->files)
            if (!(*file)->is_included && (*file)->need == need)
                read_file(&preprocessor, *file);
    if (!first->is_read) { // its includes lead back to it
        first->is_included = false;
        read_file(&preprocessor, first);
    }
    read_pragma_operators(reader->arena, &preprocessor.output);
    return tokens_close(reader->arena, preprocessor.output, *first->tokens.end).first;
}
