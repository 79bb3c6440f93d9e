// The members of a struct, and where each lies.
#include "arguments/header/reader.h"
#include "base/i18n.h"

#include <string.h>

// `packed` gives way to a member's own alignas, and `#pragma pack` does not.
static void add_plain(HeaderReader *reader, StructBody *body, CMember member, Attributes attributes) {
    Type *whole = body->type;
    uint32_t alignment = body->is_packed || attributes.is_packed ? 1 : member.type->alignment;
    alignment = MAX(alignment, attributes.alignment);
    const CPacking *packing = &reader->packing;
    if (alignment > packing->undecided_bytes &&
        !branch_is_within(whole->definition.first->branch, packing->undecided))
        header_pass_on(reader, header_undecided(reader, reader->at - 1, packing->undecided));
    if (whole->size)
        header_pass_on(reader, attributes.unknown_alignment);
    else if (attributes.unknown_alignment)
        whole->unknown_alignment = attributes.unknown_alignment;
    type_add_member(reader, whole, member, body->packing ? MIN(alignment, body->packing) : alignment);
}

static uint32_t read_length(HeaderReader *reader) {
    const CToken *first = reader->at;
    Constant length = constant_read(reader, SCALAR_I32);
    header_pass_on(reader, length.problem);
    if (!length.problem && length.bits >= 1 && length.bits <= LIMIT_STRUCT_MEMBERS)
        return (uint32_t)length.bits;
    header_pass_on(reader, header_problem(reader, first,
                                          say(reader->arena, "an array must have from 1 to %d elements",
                                              LIMIT_STRUCT_MEMBERS)));
    return 1;
}

static void read_declarator(HeaderReader *reader, StructBody *body, CMember member, Attributes attributes) {
    body->type->is_host_code |= header_takes(reader, "& &&");
    while (header_takes(reader, "*")) {
        body->type->is_host_code |= member.type->is_host_code;
        member.type = type_of_scalar(reader->arena, SCALAR_U64);
        header_takes(reader, "const __restrict__ __restrict");
    }
    header_pass_on(reader, member.type->problem);
    if (token_among(reader->at - 1, "& &&"))
        member.type = type_of_scalar(reader->arena, SCALAR_U64);
    member.name = header_sees(reader, ":") ? "" : header_read_word(reader);
    while (header_sees(reader, "[") && !token_is(reader->at + 1, "[")) {
        reader->at++;
        uint32_t elements = MAX(member.length, 1U) * read_length(reader);
        member.length = MIN(elements, LIMIT_STRUCT_MEMBERS + 1U);
        header_expect(reader, "]");
    }
    if (header_sees(reader, ":"))
        header_object(reader, say(reader->arena, "bit fields cannot be read: give the whole word one name"));
    attributes_read(reader, &attributes);
    add_plain(reader, body, member, attributes);
    body->has_private_data |= body->is_private;
    if (!token_among(reader->at, "= {"))
        return;
    body->type->is_pod = false;
    while (*reader->at->text && !token_among(reader->at, ", ; }") && !statement_starts_at(reader->at))
        reader->at = token_after(reader->at);
}

void members_read_declarators(HeaderReader *reader, StructBody *body, const Type *type,
                              Attributes attributes) {
    do
        read_declarator(reader, body, (CMember){.type = type}, attributes);
    while (header_takes(reader, ","));
    header_expect(reader, ";");
}

static void object_to_virtual(HeaderReader *reader, StructBody *body) {
    body->type->is_host_code = true;
    header_object(reader,
                  say(reader->arena, "a class with virtual functions or bases cannot be tiling data"));
}

void members_read_bases(HeaderReader *reader, StructBody *body) {
    do {
        while (header_takes(reader, "public protected private virtual"))
            if (token_is(reader->at - 1, "virtual"))
                object_to_virtual(reader, body);
        const Type *base = type_read(reader);
        if (!base->name || base->is_from_macros)
            header_object(reader, say(reader->arena, "only a plain struct can be a base"));
        if (base->scope)
            scope_use(reader, body->type->scope, base->scope);
        if (base->name)
            add_plain(reader, body, (CMember){.type = base}, (Attributes){0});
    } while (header_takes(reader, ","));
}

// The macros place each field at run time, on its own size, so no packing moves it. An inner struct starts
// and ends on eight bytes.
bool members_read_macro(HeaderReader *reader, StructBody *body) {
    const CToken *macro = reader->at;
    if (!header_takes(reader, "TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR TILING_DATA_FIELD_DEF_STRUCT"))
        return false;
    header_expect(reader, "(");
    CMember member = {.type = type_read(reader)};
    header_pass_on(reader, member.type->problem);
    header_expect(reader, ",");
    if (token_is(macro, "TILING_DATA_FIELD_DEF_ARR")) {
        member.length = read_length(reader);
        header_expect(reader, ",");
    }
    member.name = header_read_word(reader);
    header_expect(reader, ")");
    bool is_struct = token_is(macro, "TILING_DATA_FIELD_DEF_STRUCT");
    uint32_t alignment = is_struct ? MACRO_STRUCT_ALIGNMENT : member.type->alignment;
    if (reader->has_first_rules && body->packing)
        alignment = MIN(alignment, body->packing);
    type_add_member(reader, body->type, member, alignment);
    if (is_struct && member.type->is_vendors)
        body->type->size = (uint32_t)round_up(body->type->size, alignment);
    reader->at = token_is(macro + 1, "(") ? token_after(macro + 1) : macro + 1;
    return true;
}

// A function adds nothing to the layout, but tells host code from data.
static void read_function(HeaderReader *reader, StructBody *body, TokenRange statement,
                          const CToken *parameters) {
    const CToken *name = parameters - 1;
    const char *own = body->type->name, *colon = strrchr(own, ':');
    bool is_constructor = token_is(name, colon ? colon + 1 : own);
    if (name == statement.first && !is_constructor && !token_among(name, "static_assert operator"))
        header_pass_on(reader, header_unknown_macro(reader, name));
    bool is_provided = !token_among(statement.end - 2, "default delete");
    body->type->is_pod &=
        !(is_provided && (is_constructor || (token_is(name, "operator") && token_is(name + 1, "="))));
    body->has_functions = true;
    for (const CToken *token = statement.first; token < statement.end; token++) {
        if (token_among(token, "virtual override"))
            object_to_virtual(reader, body);
        body->type->is_host_code |= token_among(token, "gert TilingContext");
    }
}

void members_read_statement(HeaderReader *reader, StructBody *body, TokenRange statement) {
    const CToken *parameters = statement_parameters(statement);
    if (parameters) {
        read_function(reader, body, statement, parameters);
    } else if (body->type->is_from_macros) {
        header_object(reader,
                      say(reader->arena, "\"%s\" is no TILING_DATA_FIELD_DEF macro", reader->at->text));
    } else {
        Attributes attributes = {0};
        attributes_read(reader, &attributes);
        const Type *type = type_read(reader);
        attributes_read(reader, &attributes);
        members_read_declarators(reader, body, type, attributes);
    }
    if (!parameters)
        members_require_decided(reader, body, statement);
    reader->at = statement.end;
}

void members_require_decided(HeaderReader *reader, const StructBody *body, TokenRange range) {
    const Problem *undecided = header_undecided_in(reader, range, body->type->definition.first->branch);
    reader->problem = undecided ? undecided : reader->problem;
}

void members_finish(const HeaderReader *reader, StructBody body) {
    Type *type = body.type;
    uint32_t data_size = type->size;
    type->size = (uint32_t)round_up(MAX(type->size, 1U),
                                    type->is_from_macros ? MACRO_STRUCT_ALIGNMENT : type->alignment);
    type->size = type->is_from_macros && !data_size ? 0 : type->size;
    type->is_pod &= !body.has_private_data;
    bool keeps_padding = data_size && (type->is_pod || reader->has_first_rules);
    type->size_as_base = keeps_padding ? type->size : data_size;
    type->is_host_code =
        !type->is_from_macros && (type->is_host_code || (body.has_private_data && body.has_functions));
}
