// Namespaces and structs, which nest. This is no C++ parser: it passes over all that has no bearing on a
// layout.
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

// An open namespace or struct.
typedef struct {
    CScope *outer;
    const CToken *close; // its closing brace; NULL if a macro or the end of the text ends it
    StructBody body;     // with no type in a namespace
    const char *name;
    bool is_typedef;
} Block;

typedef struct {
    HeaderReader *reader;
    LIST(Block) blocks;
    bool follows_template; // `template <...>` stands before the declaration at hand
} Parser;

// NULL outside a struct.
static StructBody *body_at_hand(const Parser *parser) {
    return parser->blocks.count && LIST_LAST(parser->blocks).body.type ? &LIST_LAST(parser->blocks).body
                                                                       : NULL;
}

static void open_block(Parser *parser, Block block, CScope *scope) {
    block.outer = parser->reader->scope;
    LIST_ADD(parser->reader->arena, parser->blocks, block);
    parser->reader->scope = scope;
}

// A namespace may be opened again.
static CScope *namespace_named(HeaderReader *reader, const char *name) {
    const CSymbol *symbol = scope_own(reader, reader->scope, name);
    if (symbol && symbol->scope && !symbol->type)
        return symbol->scope;
    CScope *scope = scope_new(reader, reader->scope, name);
    scope_define(reader, name, (CSymbol){.scope = scope});
    return scope;
}

static bool read_namespace(Parser *parser) {
    HeaderReader *reader = parser->reader;
    const CToken *at = reader->at;
    CScope *outer = reader->scope;
    if (token_is(at, "extern") && at[1].text[0] == '"' && token_is(at + 2, "{")) {
        reader->at += 2;
    } else if (!header_takes(reader, "namespace")) {
        return false;
    } else if (token_is_word(reader->at) && token_is(reader->at + 1, "=")) {
        reader->at += 2;
        scope_define(reader, at[1].text, (CSymbol){.scope = scope_read_name(reader).scope});
        return true;
    }
    for (; token_is_word(reader->at); header_takes(reader, "::"))
        reader->scope = namespace_named(reader, reader->at++->text);
    CScope *inner = reader->scope;
    reader->scope = outer;
    if (!header_sees(reader, "{"))
        return true;
    open_block(parser, (Block){.close = reader->at + reader->at->span}, inner);
    reader->at++;
    reader->has_namespace = true;
    return true;
}

static Block struct_block(HeaderReader *reader, const CToken *first, const char *name) {
    Type *type = type_of_struct(reader->arena, scope_qualified(reader, name));
    type->scope = scope_new(reader, reader->scope, name);
    type->definition.first = first;
    type->is_host_code = strstr(name, "CompileInfo");
    return (Block){.body = {type, reader->packing.bytes}, .name = name};
}

static bool open_macro_struct(Parser *parser) {
    HeaderReader *reader = parser->reader;
    const CToken *first = reader->at;
    if (!header_takes(reader, "BEGIN_TILING_DATA_DEF"))
        return false;
    header_expect(reader, "(");
    Block block = struct_block(reader, first, header_read_word(reader));
    header_expect(reader, ")");
    block.body.type->is_from_macros = true;
    open_block(parser, block, block.body.type->scope);
    return true;
}

// The brace of the struct that is defined here; NULL if it is only declared or used.
static const CToken *opening_brace(const CToken *keyword) {
    const CToken *at = keyword + 1;
    for (; *at->text && !token_among(at, "{ } ; = * & struct class union"); at = token_after(at))
        if (token_is(at, "(") && !token_among(at - 1, "alignas __attribute__"))
            return NULL;
    return token_is(at, "{") ? at : NULL;
}

// Returns the name, which is the last word. One before it is a macro that we do not know.
static const char *read_struct_head(HeaderReader *reader, Attributes *attributes) {
    const CToken *name = NULL;
    for (attributes_read(reader, attributes); token_is_word(reader->at);
         attributes_read(reader, attributes)) {
        if (header_takes(reader, "final"))
            continue;
        if (name && token_is_word(reader->at - 1))
            header_pass_on(reader, header_unknown_macro(reader, name));
        name = reader->at++;
        header_takes(reader, "::");
    }
    if (header_sees(reader, "<"))
        type_skip_arguments(reader);
    return name ? name->text : "";
}

static bool open_plain_struct(Parser *parser, const CToken *first) {
    HeaderReader *reader = parser->reader;
    const CToken *keyword = reader->at;
    const CToken *brace = token_among(keyword, "struct class union") ? opening_brace(keyword) : NULL;
    if (!brace)
        return false;
    reader->at++;
    if (token_is(keyword, "union"))
        header_object(
            reader, say(reader->arena, "a union cannot be read: keep only the member that the kernel uses"));
    if (parser->follows_template)
        header_object(reader,
                      say(reader->arena,
                          "a template cannot be read: write it as a struct, with its arguments filled in"));
    Attributes attributes = {0};
    Block block = struct_block(reader, first, read_struct_head(reader, &attributes));
    const CToken *head_end = reader->at;
    reader->at = token_after(brace); // attributes after the closing brace hold for the members too
    attributes_read(reader, &attributes);
    members_require_decided(reader, &block.body, (TokenRange){token_after(brace), reader->at});
    block.close = brace + brace->span;
    block.is_typedef = token_is(first, "typedef");
    block.body.is_packed = attributes.is_packed;
    block.body.is_private = token_is(keyword, "class");
    block.body.type->alignment = MAX(attributes.alignment, 1U);
    block.body.type->unknown_alignment = attributes.unknown_alignment;
    reader->at = head_end;
    if (header_takes(reader, ":"))
        members_read_bases(reader, &block.body);
    header_expect(reader, "{");
    members_require_decided(reader, &block.body, (TokenRange){keyword, brace + 1});
    reader->at = brace + 1;
    open_block(parser, block, block.body.type->scope);
    return true;
}

// What follows the closing brace of a struct or an enum.
static void read_names_after(Parser *parser, const Type *type, bool is_typedef) {
    HeaderReader *reader = parser->reader;
    StructBody *body = body_at_hand(parser);
    const CToken *first = reader->at;
    if (is_typedef) {
        definitions_read_typedef_names(reader, type);
    } else if (body && !header_sees(reader, ";")) {
        members_read_declarators(reader, body, type, (Attributes){0});
        members_require_decided(reader, body, (TokenRange){first, reader->at});
    } else if (body && type->name && !*type->name) { // its members are those of the outer struct
        type_add_member(reader, body->type, (CMember){"", type},
                        body->packing ? MIN(type->alignment, body->packing) : type->alignment);
        members_require_decided(reader, body, (TokenRange){first, first + 1});
    }
}

// After a struct's closing brace, a word that is neither a variable nor a typedef's name.
static bool sees_packing_macro(const HeaderReader *reader, bool is_typedef) {
    const CToken *at = reader->at;
    if (!token_is_word(at) || strpbrk(at->text, "abcdefghijklmnopqrstuvwxyz"))
        return false;
    return token_is(at + 1, "(") || token_is_word(at + 1) ||
           (!is_typedef && (strstr(at->text, "PACK") || strstr(at->text, "ALIGN")));
}

static void close_block(Parser *parser) {
    HeaderReader *reader = parser->reader;
    Block block = parser->blocks.items[--parser->blocks.count];
    Type *type = block.body.type;
    reader->scope = block.outer;
    const CToken *last = reader->at;
    if (block.close && *last->text)
        reader->at++;
    if (!type)
        return;
    if (!type->is_from_macros && !*last->text)
        header_read_word(reader);
    if (type->is_from_macros)
        header_expect(reader, "END_TILING_DATA_DEF");
    attributes_read(reader, &(Attributes){0});
    if (block.close && sees_packing_macro(reader, block.is_typedef)) {
        header_pass_on(reader, header_unknown_macro(reader, reader->at));
        members_require_decided(reader, &block.body, (TokenRange){reader->at, reader->at + 1});
    }
    type->problem = type->problem ? type->problem : reader->problem;
    reader->problem = NULL;
    type->definition.end = last;
    type->is_nested = body_at_hand(parser);
    members_finish(reader, block.body);
    definitions_add_struct(reader, block.name, type);
    if (block.close)
        read_names_after(parser, type, block.is_typedef);
}

static bool sees_block_end(const Parser *parser) {
    const CToken *at = parser->reader->at;
    const Block *block = &LIST_LAST(parser->blocks);
    if (block->close)
        return at >= block->close;
    return !*at->text || (block->body.type->is_from_macros &&
                          token_among(at, "END_TILING_DATA_DEF BEGIN_TILING_DATA_DEF }"));
}

// What a struct and a namespace may both hold.
static bool read_definition(Parser *parser) {
    HeaderReader *reader = parser->reader;
    const CToken *first = reader->at;
    if (header_takes(reader, "#pack")) {
        attributes_read_pack(reader);
        return true;
    }
    if (token_is(first, "template") && token_is(first + 1, "<")) {
        reader->at++;
        type_skip_arguments(reader);
        return true;
    }
    bool is_typedef = header_takes(reader, "typedef");
    if (open_plain_struct(parser, first))
        return true;
    const Type *enumeration = definitions_read_enum(reader);
    if (enumeration) {
        read_names_after(parser, enumeration, is_typedef);
        return true;
    }
    reader->at = first;
    return header_takes(reader, "; ) ] }") || definitions_read_alias(reader);
}

static bool is_static(TokenRange statement) {
    for (const CToken *at = statement.first; at < statement.end && token_is_word(at); at++)
        if (token_among(at, "static constexpr friend"))
            return true;
    return false;
}

static void read_in_struct(HeaderReader *reader, StructBody *body) {
    const CToken *first = reader->at;
    if (members_read_macro(reader, body)) {
        members_require_decided(reader, body, (TokenRange){first, reader->at});
    } else if (header_takes(reader, "public protected private")) {
        body->is_private = !token_is(first, "public");
        header_expect(reader, ":");
    } else if (header_takes(reader, "#include")) {
        header_pass_on(reader, header_lack(reader, first,
                                           say(reader->arena, "a part of this struct is in another file")));
    } else {
        TokenRange statement = statement_at(first);
        bool is_declaration = token_among(first, "struct class") && statement.end == first + 3;
        if (is_static(statement) || is_declaration) {
            definitions_read_constants(reader, statement);
            reader->problem = NULL;
        } else {
            members_read_statement(reader, body, statement);
        }
    }
}

static void read_in_namespace(Parser *parser) {
    HeaderReader *reader = parser->reader;
    const CToken *first = reader->at;
    bool is_inline = token_is(first, "inline") && token_is(first + 1, "namespace");
    CScope *outer = reader->scope;
    reader->at += is_inline;
    if (read_namespace(parser)) {
        if (is_inline)
            scope_use(reader, outer, reader->scope);
    } else if (token_is_word(first) && token_is(first + 1, "(") &&
               !token_is(first, "BEGIN_TILING_DATA_DEF")) {
        reader->at = token_after(first + 1); // a macro, which needs no semicolon
    } else if (!header_takes(reader, "#include") && !open_macro_struct(parser)) {
        definitions_read_constants(reader, statement_at(first));
    }
}

// A problem belongs to the innermost open struct, and outside any it is dropped.
static void read_step(Parser *parser) {
    HeaderReader *reader = parser->reader;
    const CToken *first = reader->at;
    reader->problem = NULL;
    if (parser->blocks.count && sees_block_end(parser)) {
        close_block(parser);
    } else if (!read_definition(parser)) {
        if (body_at_hand(parser))
            read_in_struct(reader, body_at_hand(parser));
        else
            read_in_namespace(parser);
        registrations_note(reader, (TokenRange){first, reader->at});
    }
    parser->follows_template = token_is(first, "template");
    StructBody *body = body_at_hand(parser);
    if (body && !body->type->problem)
        body->type->problem = reader->problem;
}

void declarations_read(HeaderReader *reader, const CToken *first, Type *bare) {
    Parser parser = {reader};
    reader->at = first;
    if (bare) {
        bare->definition.first = NEW(reader->arena, CToken); // outside every condition
        open_block(&parser, (Block){.body = {bare}}, reader->scope);
    }
    while (*reader->at->text || parser.blocks.count > (bare != NULL)) {
        if (bare && parser.blocks.count == 1)
            LIST_LAST(parser.blocks).body.packing = reader->packing.bytes;
        read_step(&parser);
    }
}
