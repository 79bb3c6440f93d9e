// What the stages of reading a header share. The text is cut into files and tokens (files.c, tokens.c) and
// preprocessed (directives.c, macros.c). Its declarations (declarations.c, members.c) fill scopes with types
// and constants (scopes.c, types.c, constants.c), and one struct is chosen (choice.c).
//
// Most of a real header is host code that uses types we cannot know. So what cannot be read does not fail:
// it becomes the `problem` of its type or constant, and counts only if the chosen struct needs that.
#pragma once

#include "arguments/header/files.h"
#include "arguments/tiling_struct.h"
#include "base/map.h"

enum { MAX_NESTING = 64 }; // of scopes, conditions and macros
enum { MACRO_STRUCT_ALIGNMENT = 8 };

typedef struct {
    const CToken *at;
    const char *cause;
    bool lacks_definition; // which an include may hold
} Problem;

typedef struct Type Type;
typedef struct CScope CScope;
typedef LIST(const Type *) Types;

typedef struct {
    const char *name; // NULL for a base
    const Type *type;
    uint32_t offset, length; // `length` is 0 if it is no array
} CMember;

struct Type {
    const char *name;  // of a struct, with its namespaces; NULL for a scalar
    ScalarType scalar; // SCALAR_TYPES for a struct
    LIST(CMember) members;
    uint32_t size, alignment;
    uint32_t size_as_base; // members that are added to a base may use the padding at its end
    uint32_t field_count;  // when flattened
    const Problem *problem;
    const Problem *unknown_alignment; // harmless in the outermost struct
    CScope *scope;
    TokenRange definition;
    uint32_t index; // among the reader's structs; NONE for any other type
    bool is_from_macros, is_vendors, is_host_code, is_nested, is_registered_as_inner;
    bool is_pod; // as C++03 has it, which is what decides the layout
};

typedef struct {
    uint64_t bits; // sign-extended
    ScalarType type;
    const Problem *problem;
} Constant;

// A name for a type, a constant or a namespace.
typedef struct {
    const Type *type;
    const Constant *constant;
    CScope *scope; // that may follow it after "::"
    const Branch *branch;
    bool is_built_in;
} CSymbol;

struct CScope {
    CScope *parent;
    const char *prefix;  // "optiling::"
    Map symbols;         // from the index of a name to that of its symbol
    LIST(CScope *) used; // bases, and the namespaces of using-directives
    uint32_t depth, last_search;
};

typedef enum {
    REGISTERED_AS_DEFAULT,
    REGISTERED_FOR_KEYS,
    USED_AS_TILING_DATA, // by code, under conditions that we do not follow
} RegistrationKind;

typedef struct {
    RegistrationKind kind;
    const char *op;        // "" where the macro names no operator
    const char *condition; // on TILING_KEY_VAR
    const CToken *name;    // of the struct
    CScope *scope;
} Registration;

typedef struct {
    uint32_t bytes; // the greatest alignment under #pragma pack; 0 for none
    Indexes pushed;
    const Branch *undecided;  // the last such branch that has the pragma
    uint32_t undecided_bytes; // the least packing that may then hold
} CPacking;

typedef struct {
    Arena *arena;
    HeaderFiles files;
    Names missing_includes;
    bool has_first_rules; // see FIRST_RULES_MARK
    const CToken *at;
    const Problem *problem; // the first of the declaration at hand
    CScope *global, *scope;
    Names names;
    LIST(CSymbol) symbols;
    uint32_t searches;
    CPacking packing;
    LIST(Type *) structs; // in the order in which they end
    LIST(Registration) registrations;
    bool has_namespace;
} HeaderReader;

// --- reader.c

bool header_sees(const HeaderReader *reader, const char *text);
// Takes the token if it is one of these words, which stand between single spaces.
bool header_takes(HeaderReader *reader, const char *words);
void header_expect(HeaderReader *reader, const char *text);
// "" if no name stands here.
const char *header_read_word(HeaderReader *reader);
const Problem *header_problem(const HeaderReader *reader, const CToken *at, const char *cause);
const Problem *header_lack(const HeaderReader *reader, const CToken *at, const char *cause);
const Problem *header_unknown_macro(const HeaderReader *reader, const CToken *name);
const Problem *header_defined_twice(const HeaderReader *reader, const CToken *at, const char *name);
const Problem *header_undecided(const HeaderReader *reader, const CToken *at, const Branch *branch);
// Of the first token that may be absent when `branch` holds; or NULL.
const Problem *header_undecided_in(const HeaderReader *reader, TokenRange range, const Branch *branch);
// These keep the first problem of a declaration.
void header_object(HeaderReader *reader, const char *cause);
void header_pass_on(HeaderReader *reader, const Problem *problem);
const char *header_with_missing_includes(const HeaderReader *reader, const char *cause);
_Noreturn void header_fail(const HeaderReader *reader, const Problem *problem);
// "a, b, c", cut short where a message has no more room.
const char *header_listed(Arena *arena, Strings names);

// --- directives.c

// The tokens that a compiler may see. "#pack" stands for a `#pragma pack`, and "#include" for an include that
// the text does not hold.
const CToken *header_preprocess(HeaderReader *reader);

// --- scopes.c

// `name` may be "".
CScope *scope_new(HeaderReader *reader, CScope *parent, const char *name);
// With the namespaces of the scope at hand.
const char *scope_qualified(const HeaderReader *reader, const char *name);
// In the scope at hand.
void scope_define(HeaderReader *reader, const char *name, CSymbol symbol);
// Makes the names of `used` visible in `user`.
void scope_use(HeaderReader *reader, CScope *user, CScope *used);
// In that scope alone. NULL if there is none.
const CSymbol *scope_own(const HeaderReader *reader, const CScope *scope, const char *name);
// Reads a name such as `a::b::C`. The symbol is empty if that is not known.
CSymbol scope_read_name(HeaderReader *reader);

// --- types.c

void types_define_built_in(HeaderReader *reader);
Type *type_of_scalar(Arena *arena, ScalarType scalar);
// An empty one.
Type *type_of_struct(Arena *arena, const char *name);
const Type *type_with_problem(Arena *arena, const Type *type, const Problem *problem);
// NULL, having taken nothing, if no known type stands here.
const Type *type_try(HeaderReader *reader);
// An unknown type has that as its problem.
const Type *type_read(HeaderReader *reader);
// At a "<".
void type_skip_arguments(HeaderReader *reader);
// For each of the reader's structs, whether one that passes the test holds it. A NULL test passes all.
bool *types_embedded(const HeaderReader *reader, bool (*holds)(const Type *));
// Places the member at the end, on that alignment.
void type_add_member(HeaderReader *reader, Type *whole, CMember member, uint32_t alignment);

// --- constants.c

// Reads as far as an integer constant expression goes. Literals have at least the type `least`.
Constant constant_read(HeaderReader *reader, ScalarType least);
Constant constant_as(Constant constant, ScalarType type);
// One that cannot be computed because of this token.
Constant constant_unknown(const HeaderReader *reader, const CToken *at);

// --- attributes.c

typedef struct {
    uint32_t alignment;
    const Problem *unknown_alignment;
    bool is_packed;
} Attributes;

// `alignas(8)`, `__attribute__((packed, aligned(8)))` and `[[gnu::packed]]`.
void attributes_read(HeaderReader *reader, Attributes *attributes);
// After "#pack".
void attributes_read_pack(HeaderReader *reader);

// --- members.c

// A struct between its braces, or between BEGIN_TILING_DATA_DEF and its end.
typedef struct {
    Type *type;
    uint32_t packing;
    bool is_packed, is_private, has_private_data, has_functions;
} StructBody;

// What follows the type in `uint32_t a, b[2] = {};`.
void members_read_declarators(HeaderReader *reader, StructBody *body, const Type *type,
                              Attributes attributes);
void members_read_bases(HeaderReader *reader, StructBody *body);
// One TILING_DATA_FIELD_DEF macro, if that stands here.
bool members_read_macro(HeaderReader *reader, StructBody *body);
// These tokens make the layout, so none may be undecided. That is a better cause than any other problem.
void members_require_decided(HeaderReader *reader, const StructBody *body, TokenRange range);
// A statement that declares data or a function.
void members_read_statement(HeaderReader *reader, StructBody *body, TokenRange statement);
// Pads the end, once all members are there.
void members_finish(const HeaderReader *reader, StructBody body);

// --- definitions.c

// Whether a statement declares a function, and then where its parameters open; else NULL.
const CToken *statement_parameters(TokenRange statement);
// Whatever stands before such a token, like a macro with no semicolon, is no part of its statement.
bool statement_starts_at(const CToken *token);
TokenRange statement_at(const CToken *first);
// Each reads the statement at hand, if it is of that kind. An enum gives its type, which declarators may
// follow.
const Type *definitions_read_enum(HeaderReader *reader);
bool definitions_read_alias(HeaderReader *reader);
void definitions_read_constants(HeaderReader *reader, TokenRange statement);
void definitions_add_struct(HeaderReader *reader, const char *name, Type *type);
// The names after `typedef Type`.
void definitions_read_typedef_names(HeaderReader *reader, const Type *type);

// --- declarations.c

// To the end of the tokens. With `bare`, they are read as the members of that struct.
void declarations_read(HeaderReader *reader, const CToken *first, Type *bare);

// --- registrations.c

// Notes the macros and calls that name a tiling struct.
void registrations_note(HeaderReader *reader, TokenRange range);
// The structs that the kernel's tiling data may be, by the registrations. With `given_only`, none unless the
// kernel's operator is registered or some registration stands outside the included files.
Types registrations_select(HeaderReader *reader, StructQuery query, bool given_only, const char **reason);

// --- choice.c

// NULL if the text defines none. `reason` is set where there was a choice to make.
const Type *choice_make(HeaderReader *reader, StructQuery query, const char **reason);

// --- vendor_structs.c

void vendor_structs_define(HeaderReader *reader);
