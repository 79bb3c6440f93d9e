#include "arguments/header/reader.h"

#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

bool header_sees(const HeaderReader *reader, const char *text) {
    return token_is(reader->at, text);
}

bool header_takes(HeaderReader *reader, const char *words) {
    bool sees = token_among(reader->at, words);
    reader->at += sees;
    return sees;
}

const Problem *header_problem(const HeaderReader *reader, const CToken *at, const char *cause) {
    Problem *problem = NEW(reader->arena, Problem);
    *problem = (Problem){at, cause};
    return problem;
}

const Problem *header_lack(const HeaderReader *reader, const CToken *at, const char *cause) {
    Problem *problem = NEW(reader->arena, Problem);
    *problem = (Problem){at, cause, .lacks_definition = true};
    return problem;
}

const Problem *header_unknown_macro(const HeaderReader *reader, const CToken *name) {
    return header_lack(reader, name, say(reader->arena, "the macro \"%.80s\" is not known", name->text));
}

const Problem *header_defined_twice(const HeaderReader *reader, const CToken *at, const char *name) {
    return header_problem(
        reader, at, say(reader->arena, "%.80s is defined twice, in different ways: keep only one", name));
}

const Problem *header_undecided(const HeaderReader *reader, const CToken *at, const Branch *branch) {
    const char *macro = branch->macro;
    return header_problem(reader, at,
                          say(reader->arena,
                              "the layout depends on the macro %.80s, which this text does not settle: put "
                              "\"#define %.80s\", with its value, or \"#undef %.80s\" at the top",
                              macro, macro, macro));
}

const Problem *header_undecided_in(const HeaderReader *reader, TokenRange range, const Branch *branch) {
    for (const CToken *token = range.first; token < range.end; token++)
        if (!branch_is_within(branch, token->branch))
            return header_undecided(reader, token, token->branch);
    return NULL;
}

void header_pass_on(HeaderReader *reader, const Problem *problem) {
    reader->problem = reader->problem ? reader->problem : problem;
}

void header_object(HeaderReader *reader, const char *cause) {
    header_pass_on(reader, header_problem(reader, reader->at, cause));
}

void header_expect(HeaderReader *reader, const char *text) {
    if (header_takes(reader, text) || reader->problem)
        return;
    const CToken *before = reader->at - 1;
    reader->problem = header_problem(
        reader, before, say(reader->arena, "\"%s\" is missing after \"%s\"", text, before->text));
}

const char *header_read_word(HeaderReader *reader) {
    if (token_is_word(reader->at))
        return reader->at++->text;
    header_object(reader, *reader->at->text
                              ? say(reader->arena, "a name should stand where \"%s\" does", reader->at->text)
                              : say(reader->arena, "the text ends in the middle of a struct"));
    return "";
}

const char *header_listed(Arena *arena, Strings names) {
    enum { MAX_LIST_BYTES = 400 };
    Text list = text_new(arena);
    LIST_EACH (name, names) {
        bool fits = list.count + strlen(*name) <= MAX_LIST_BYTES;
        text_printf(&list, "%s%s", list.count ? ", " : "", fits ? *name : "...");
        if (!fits)
            break;
    }
    return text_string(&list);
}

const char *header_with_missing_includes(const HeaderReader *reader, const char *cause) {
    Strings missing = reader->missing_includes.list;
    return missing.count ? say(reader->arena, "%s. These are included, but were not found: %s", cause,
                               header_listed(reader->arena, missing))
                         : cause;
}

_Noreturn void header_fail(const HeaderReader *reader, const Problem *problem) {
    Arena *arena = reader->arena;
    const char *cause = problem->cause;
    if (problem->lacks_definition && reader->missing_includes.list.count)
        cause = header_with_missing_includes(reader, say(arena, "%s: add the header that defines it", cause));
    else if (problem->lacks_definition)
        cause = say(arena, "%s: put its definition above", cause);
    token_fail(arena, problem->at, cause);
}
