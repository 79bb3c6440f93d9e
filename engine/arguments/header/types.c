// Types as the device's compiler lays them out: 64-bit pointers and longs, each scalar on its own size.
#include "arguments/header/reader.h"
#include "base/i18n.h"

// Half-precision numbers are shown as their bits.
static const struct {
    const char *name;
    ScalarType type;
} SCALARS[] = {{"uint8_t", SCALAR_U8},   {"int8_t", SCALAR_I8},      {"uint16_t", SCALAR_U16},
               {"int16_t", SCALAR_I16},  {"uint32_t", SCALAR_U32},   {"int32_t", SCALAR_I32},
               {"uint64_t", SCALAR_U64}, {"int64_t", SCALAR_I64},    {"float", SCALAR_F32},
               {"double", SCALAR_F64},   {"bool", SCALAR_U8},        {"size_t", SCALAR_U64},
               {"half", SCALAR_U16},     {"bfloat16_t", SCALAR_U16}, {"float16_t", SCALAR_U16},
               {"uint", SCALAR_U32},     {"uintptr_t", SCALAR_U64},  {"GM_ADDR", SCALAR_U64},
               {"DataType", SCALAR_I32}, {"float32_t", SCALAR_F32},  {"float_t", SCALAR_F32},
               {"ssize_t", SCALAR_I64},  {"ptrdiff_t", SCALAR_I64},  {"intptr_t", SCALAR_I64}};

Type *type_of_scalar(Arena *arena, ScalarType scalar) {
    Type *type = NEW(arena, Type);
    *type = (Type){.scalar = scalar,
                   .size = scalar_bytes(scalar),
                   .alignment = scalar_bytes(scalar),
                   .field_count = 1,
                   .index = NONE,
                   .is_pod = true};
    return type;
}

Type *type_of_struct(Arena *arena, const char *name) {
    Type *type = NEW(arena, Type);
    *type = (Type){name, SCALAR_TYPES, .alignment = 1, .index = NONE, .is_pod = true};
    return type;
}

const Type *type_with_problem(Arena *arena, const Type *type, const Problem *problem) {
    Type *copy = arena_copy(arena, type, sizeof *type);
    copy->problem = problem;
    return copy;
}

void types_define_built_in(HeaderReader *reader) {
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        scope_define(reader, SCALARS[i].name, (CSymbol){type_of_scalar(reader->arena, SCALARS[i].type)});
    vendor_structs_define(reader);
}

static void skip_qualifiers(HeaderReader *reader) {
    while (header_takes(reader, "const volatile mutable struct class enum typename __gm__"))
        continue;
}

// Such as "unsigned long long". NULL if there are no such words.
static const Type *read_integer_words(HeaderReader *reader) {
    const CToken *first = reader->at;
    unsigned bytes = 4;
    bool is_unsigned = false;
    for (;;) {
        if (header_takes(reader, "unsigned"))
            is_unsigned = true;
        else if (header_takes(reader, "char"))
            bytes = 1;
        else if (header_takes(reader, "short"))
            bytes = 2;
        else if (header_takes(reader, "long"))
            bytes = 8;
        else if (!header_takes(reader, "int signed"))
            break;
    }
    // Each signed type follows its unsigned one.
    return reader->at == first ? NULL : type_of_scalar(reader->arena, scalar_unsigned(bytes) + !is_unsigned);
}

void type_skip_arguments(HeaderReader *reader) {
    enum { MAX_ARGUMENT_TOKENS = 200 };
    int depth = 0, count = 0;
    do {
        depth += header_sees(reader, "<") - header_sees(reader, ">") - 2 * header_sees(reader, ">>");
        reader->at = token_after(reader->at);
    } while (depth > 0 && ++count < MAX_ARGUMENT_TOKENS && *reader->at->text &&
             !token_among(reader->at, "; } ) ]"));
}

const Type *type_try(HeaderReader *reader) {
    const CToken *first = reader->at;
    skip_qualifiers(reader);
    const Type *type = read_integer_words(reader);
    type = type ? type : scope_read_name(reader).type;
    if (!type) {
        reader->at = first;
        return NULL;
    }
    if (header_sees(reader, "<"))
        type_skip_arguments(reader);
    while (header_takes(reader, "const volatile"))
        continue;
    return type;
}

const Type *type_read(HeaderReader *reader) {
    const Type *known = type_try(reader);
    if (known)
        return known;
    skip_qualifiers(reader);
    const CToken *first = reader->at;
    scope_read_name(reader);
    Type *type = type_of_struct(reader->arena, reader->at == first ? "" : reader->at[-1].text);
    if (reader->at == first) {
        header_read_word(reader);
        type->problem = reader->problem;
        return type;
    }
    const CToken *name = reader->at - 1;
    type->problem =
        header_lack(reader, name, say(reader->arena, "the type \"%.80s\" is not known", name->text));
    type->is_host_code =
        token_among(first, "std gert ge fe platform_ascendc matmul_tiling vector string map") &&
        !token_is(name, "array");
    if (header_sees(reader, "<"))
        type_skip_arguments(reader);
    return type;
}

void type_add_member(HeaderReader *reader, Type *whole, CMember member, uint32_t alignment) {
    const Type *type = member.type;
    header_pass_on(reader, type->problem);
    header_pass_on(reader, type->unknown_alignment);
    uint64_t count = MAX(member.length, 1U), offset = round_up(whole->size, alignment);
    uint64_t end = offset + count * (member.name ? type->size : type->size_as_base);
    uint64_t fields = whole->field_count + count * type->field_count;
    if (fields > LIMIT_STRUCT_MEMBERS || end > LIMIT_TILING_BYTES) {
        header_object(reader, say(reader->arena, "the struct passes the limit of %d fields or %d bytes",
                                  LIMIT_STRUCT_MEMBERS, LIMIT_TILING_BYTES));
        return;
    }
    member.offset = (uint32_t)offset;
    LIST_ADD(reader->arena, whole->members, member);
    whole->size = (uint32_t)end;
    whole->field_count = (uint32_t)fields;
    whole->alignment = MAX(whole->alignment, alignment);
    whole->is_pod &= type->is_pod && member.name;
    whole->is_host_code |= type->is_host_code;
}

bool *types_embedded(const HeaderReader *reader, bool (*holds)(const Type *)) {
    bool *is_embedded = NEW_ARRAY(reader->arena, bool, reader->structs.count);
    LIST_EACH (outer, reader->structs)
        LIST_EACH (member, (*outer)->members)
            if (member->type->index != NONE && (!holds || holds(*outer)))
                is_embedded[member->type->index] = true;
    return is_embedded;
}
