// Statements, and the names that they define: of enums, aliases, constants and structs.
#include "arguments/header/reader.h"
#include "base/i18n.h"

bool statement_starts_at(const CToken *token) {
    if (token_among(token, "struct class"))
        return !token_among(token - 1, "enum friend , <") && token_is_word(token + 1) &&
               token_among(token + 2, "{ :");
    return token_among(token,
                       "#pack #include BEGIN_TILING_DATA_DEF END_TILING_DATA_DEF TILING_DATA_FIELD_DEF "
                       "TILING_DATA_FIELD_DEF_ARR TILING_DATA_FIELD_DEF_STRUCT typedef using") ||
           (token_is(token, "namespace") && !token_is(token - 1, "using"));
}

const CToken *statement_parameters(TokenRange statement) {
    size_t angles = 0;
    for (const CToken *at = statement.first; at < statement.end && !token_is(at, "="); at = token_after(at)) {
        if (token_is(at, "operator"))
            return at + 1;
        angles += token_is(at, "<");
        angles -= MIN(angles, (size_t)token_is(at, ">") + 2 * (size_t)token_is(at, ">>"));
        bool is_pointer = token_is(at, "(") && token_among(at + 1, "* &");
        if (token_is(at, "(") && at > statement.first && !angles &&
            !token_among(at - 1, "alignas __attribute__ decltype"))
            return is_pointer ? NULL : at;
    }
    return NULL;
}

// With its semicolon, or with the body of its function.
TokenRange statement_at(const CToken *first) {
    const CToken *at = first;
    bool is_asked = false, is_function = false, has_initializers = false;
    for (; *at->text && (at == first || (!token_is(at, "}") && !statement_starts_at(at)));
         at = token_after(at)) {
        if (token_is(at, ";"))
            return (TokenRange){first, at + 1};
        has_initializers |= token_is(at, ":");
        if (!token_is(at, "{"))
            continue;
        is_function = is_asked ? is_function : at == first || statement_parameters((TokenRange){first, at});
        is_asked = true;
        if (is_function && !(has_initializers && token_is_word(at - 1)))
            return (TokenRange){first, token_after(at)};
    }
    return (TokenRange){first, at};
}

static void define_constant(HeaderReader *reader, TokenRange definition, const CToken *name, Constant value) {
    const Problem *undecided = header_undecided_in(reader, definition, name->branch);
    value.problem = undecided ? undecided : value.problem;
    const CSymbol *before = reader->has_first_rules ? NULL : scope_own(reader, reader->scope, name->text);
    if (before && before->constant && !value.problem && !name->branch &&
        (before->constant->problem || before->constant->bits != value.bits))
        value.problem = header_defined_twice(reader, name, name->text);
    scope_define(
        reader, name->text,
        (CSymbol){.constant = arena_copy(reader->arena, &value, sizeof value), .branch = name->branch});
}

// Reads a value up to the next comma or `end`, and gives it the type. `type` is NULL for `auto`.
static Constant read_value(HeaderReader *reader, const Type *type, const CToken *end) {
    const CToken *first = reader->at, *stop = first;
    while (stop < end && !token_among(stop, ", ;"))
        stop = token_after(stop);
    Constant value = constant_read(reader, SCALAR_I32);
    bool is_whole = reader->at == stop && !(type && (type->name || scalar_is_float(type->scalar)));
    reader->at = stop;
    if (type && type->problem)
        return (Constant){.problem = type->problem};
    if (!value.problem && !is_whole)
        return constant_unknown(reader, first);
    return type && !value.problem ? constant_as(value, type->scalar) : value;
}

static void read_enumerators(HeaderReader *reader, const Type *type) {
    const CToken *open = reader->at++, *close = open + open->span;
    Constant value = {0, type->scalar};
    while (reader->at < close && token_is_word(reader->at)) {
        const CToken *name = reader->at++;
        if (header_takes(reader, "="))
            value = read_value(reader, type, close);
        define_constant(reader, (TokenRange){name, reader->at}, name, value);
        value.bits++;
        if (!value.problem && !branch_is_within(reader->at[reader->at < close].branch, name->branch))
            value.problem = header_undecided(reader, name, name->branch);
        header_takes(reader, ",");
    }
    reader->at = token_after(open);
}

const Type *definitions_read_enum(HeaderReader *reader) {
    const CToken *first = reader->at;
    if (!header_takes(reader, "enum"))
        return NULL;
    bool is_scoped = header_takes(reader, "class struct");
    Attributes attributes = {0};
    attributes_read(reader, &attributes);
    const char *name = token_is_word(reader->at) ? header_read_word(reader) : "";
    const Type *type =
        header_takes(reader, ":") ? type_read(reader) : type_of_scalar(reader->arena, SCALAR_I32);
    if (!token_among(reader->at, "{ ;")) { // a member of that type
        reader->at = first;
        return NULL;
    }
    const Problem *undecided = header_undecided_in(reader, (TokenRange){first, reader->at}, first->branch);
    if (undecided || (type->name && !type->problem))
        type = type_with_problem(reader->arena, type_of_scalar(reader->arena, SCALAR_I32),
                                 undecided ? undecided : constant_unknown(reader, first).problem);
    CScope *outer = reader->scope, *scope = scope_new(reader, outer, name);
    if (header_sees(reader, "{")) {
        reader->scope = is_scoped || *name ? scope : outer;
        read_enumerators(reader, type->name ? type_of_scalar(reader->arena, SCALAR_I32) : type);
        reader->scope = outer;
    }
    attributes_read(reader, &attributes);
    if (attributes.is_packed)
        type = type_with_problem(
            reader->arena, type,
            header_problem(reader, first,
                           say(reader->arena,
                               "a packed enum cannot be read: give it a type, as in \"enum E : uint8_t\"")));
    scope_define(reader, name, (CSymbol){type, .scope = scope, .branch = first->branch});
    if (!is_scoped && *name)
        scope_use(reader, outer, scope);
    return type;
}

static void define_alias(HeaderReader *reader, const CToken *name, const Type *type) {
    if (type->index != NONE && !*type->name) // a struct that had no name
        LIST_AT(reader->structs, type->index)->name = scope_qualified(reader, name->text);
    scope_define(reader, name->text, (CSymbol){type, .scope = type->scope, .branch = name->branch});
}

// Names for pointers and arrays are left undefined.
void definitions_read_typedef_names(HeaderReader *reader, const Type *type) {
    for (const CToken *end = statement_at(reader->at).end; reader->at < end;
         reader->at = token_after(reader->at))
        if (token_is_word(reader->at) && !token_among(reader->at - 1, "* &") &&
            token_among(reader->at + 1, ", ;"))
            define_alias(reader, reader->at, type);
}

// `using namespace a;` or `using a::b;`.
static void read_using(HeaderReader *reader) {
    bool is_directive = header_takes(reader, "namespace");
    CSymbol symbol = scope_read_name(reader);
    symbol.branch = reader->at->branch;
    if (is_directive && symbol.scope)
        scope_use(reader, reader->scope, symbol.scope);
    else if (symbol.type || symbol.constant)
        scope_define(reader, reader->at[-1].text, symbol);
}

bool definitions_read_alias(HeaderReader *reader) {
    const CToken *first = reader->at;
    if (!header_takes(reader, "typedef using"))
        return false;
    TokenRange statement = statement_at(first);
    const Problem *undecided = header_undecided_in(reader, statement, first->branch);
    bool is_assigned = token_is_word(reader->at) && token_is(reader->at + 1, "=");
    if (token_is(first, "typedef") || is_assigned) {
        reader->at += is_assigned ? 2 : 0;
        const Type *type = type_read(reader);
        type = undecided ? type_with_problem(reader->arena, type, undecided) : type;
        if (!is_assigned)
            definitions_read_typedef_names(reader, type);
        else if (header_sees(reader, ";"))
            define_alias(reader, first + 1, type);
    } else {
        read_using(reader);
    }
    reader->at = statement.end;
    return true;
}

void definitions_read_constants(HeaderReader *reader, TokenRange statement) {
    while (header_takes(reader, "static inline constexpr const extern"))
        continue;
    bool is_untyped =
        header_takes(reader, "auto") || (token_is_word(reader->at) && token_is(reader->at + 1, "="));
    const Type *type = is_untyped ? NULL : type_read(reader);
    while (header_takes(reader, "static constexpr const"))
        continue;
    TokenRange head = {statement.first, reader->at};
    const Problem *undecided = header_undecided_in(reader, head, statement.first->branch);
    while (reader->at < statement.end && token_is_word(reader->at) && token_among(reader->at + 1, "= { (")) {
        const CToken *name = reader->at++;
        header_takes(reader, "=");
        Constant value = read_value(reader, type, statement.end);
        value.problem = undecided ? undecided : value.problem;
        define_constant(reader, (TokenRange){name, reader->at}, name, value);
        header_takes(reader, ",");
    }
    reader->at = statement.end;
}

static bool is_same_text(TokenRange a, TokenRange b) {
    if (a.end - a.first != b.end - b.first)
        return false;
    for (ptrdiff_t i = 0; i < a.end - a.first; i++)
        if (!token_is(a.first + i, b.first[i].text))
            return false;
    return true;
}

// A second definition takes the place of the first among the structs.
void definitions_add_struct(HeaderReader *reader, const char *name, Type *type) {
    const CSymbol *symbol = *name && !reader->has_first_rules ? scope_own(reader, reader->scope, name) : NULL;
    const Type *before = symbol && symbol->type && symbol->type->index != NONE ? symbol->type : NULL;
    const CToken *first = type->definition.first;
    type->index = before ? before->index : (uint32_t)reader->structs.count;
    if (!before)
        LIST_ADD(reader->arena, reader->structs, type);
    LIST_AT(reader->structs, type->index) = type;
    if (before && !type->problem)
        type->problem = before->problem;
    if (before && !type->problem &&
        (before->size != type->size || !is_same_text(before->definition, type->definition)))
        type->problem = first->branch ? header_undecided(reader, first, first->branch)
                                      : header_defined_twice(reader, first, name);
    if (*name)
        scope_define(reader, name, (CSymbol){type, .scope = type->scope, .branch = first->branch});
}
