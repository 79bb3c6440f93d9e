#include "arguments/struct_reader.h"
#include "base/text.h"
#include "base/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MEMBERS_MADE = 16 * LIMIT_STRUCT_MEMBERS, LONGEST_NAME = 200 };

// Half-precision numbers are shown as their bits.
static const struct {
    const char *name;
    ScalarType type;
} SCALARS[] = {
    {"uint8_t", SCALAR_U8},    {"int8_t", SCALAR_I8},      {"uint16_t", SCALAR_U16},  {"int16_t", SCALAR_I16},
    {"uint32_t", SCALAR_U32},  {"int32_t", SCALAR_I32},    {"uint64_t", SCALAR_U64},  {"int64_t", SCALAR_I64},
    {"float", SCALAR_F32},     {"double", SCALAR_F64},     {"bool", SCALAR_U8},       {"size_t", SCALAR_U64},
    {"half", SCALAR_U16},      {"bfloat16_t", SCALAR_U16}, {"float16_t", SCALAR_U16}, {"uint", SCALAR_U32},
    {"uintptr_t", SCALAR_U64}, {"GM_ADDR", SCALAR_U64},    {"DataType", SCALAR_I32}};

_Noreturn void struct_fail(const StructReader *reader, const char *cause) {
    fail_at(reader->arena, reader->at->line, reader->at->column, "%s: line %u: %s", reader->name,
            reader->at->line, cause);
}

bool struct_sees(const StructReader *reader, const char *text) {
    return strcmp(reader->at->text, text) == 0;
}

bool struct_takes(StructReader *reader, const char *text) {
    bool sees = struct_sees(reader, text);
    reader->at += sees;
    return sees;
}

void struct_expect(StructReader *reader, const char *text) {
    if (struct_takes(reader, text))
        return;
    reader->at--;
    struct_fail(reader, say(reader->arena, "\"%s\" is missing after \"%s\"", text, reader->at->text));
}

const char *struct_read_name(StructReader *reader) {
    if (!token_is_word(reader->at))
        struct_fail(reader,
                    *reader->at->text
                        ? say(reader->arena, "a name should stand where \"%s\" does", reader->at->text)
                        : say(reader->arena, "the text ends in the middle of a struct"));
    return reader->at++->text;
}

static TilingStruct scalar_type(Arena *arena, ScalarType scalar) {
    TilingStruct type = {
        .size = scalar_bytes(scalar), .alignment = scalar_bytes(scalar), .cube_offset = NONE};
    LIST_ADD(arena, type.members, (LaunchLabel){0, scalar, NULL});
    return type;
}

void struct_define_type(StructReader *reader, const char *name, TilingStruct type) {
    uint32_t index = names_add(reader->arena, &reader->type_names, name);
    if (index == reader->types.count)
        LIST_ADD(reader->arena, reader->types, type);
    reader->types.items[index] = type;
}

void struct_define_scalars(StructReader *reader) {
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        struct_define_type(reader, SCALARS[i].name, scalar_type(reader->arena, SCALARS[i].type));
}

const TilingStruct *struct_find_type(const StructReader *reader, const char *name) {
    uint32_t index = names_find(&reader->type_names, name);
    return index == NONE ? NULL : &reader->types.items[index];
}

// Such as "unsigned long long". SCALAR_TYPES if there are no such words.
static ScalarType read_integer_words(StructReader *reader) {
    const StructToken *first = reader->at;
    unsigned bytes = 4;
    bool is_unsigned = false;
    for (;;) {
        if (struct_takes(reader, "unsigned"))
            is_unsigned = true;
        else if (struct_takes(reader, "char"))
            bytes = 1;
        else if (struct_takes(reader, "short"))
            bytes = 2;
        else if (struct_takes(reader, "long"))
            bytes = 8;
        else if (!struct_takes(reader, "int") && !struct_takes(reader, "signed"))
            break;
    }
    // Each signed type follows its unsigned one.
    return reader->at == first ? SCALAR_TYPES : scalar_unsigned(bytes) + !is_unsigned;
}

bool struct_try_type(StructReader *reader, TilingStruct *type) {
    while (struct_takes(reader, "const") || struct_takes(reader, "volatile") ||
           struct_takes(reader, "struct") || struct_takes(reader, "enum") || struct_takes(reader, "__gm__") ||
           struct_takes(reader, "::"))
        continue;
    ScalarType integer = read_integer_words(reader);
    if (integer != SCALAR_TYPES) {
        *type = scalar_type(reader->arena, integer);
        return true;
    }
    while (token_is_word(reader->at) && strcmp(reader->at[1].text, "::") == 0)
        reader->at += 2;
    const TilingStruct *known = token_is_word(reader->at) ? struct_find_type(reader, reader->at->text) : NULL;
    if (known) {
        *type = *known;
        reader->at++;
    }
    return known != NULL;
}

TilingStruct struct_read_type(StructReader *reader) {
    TilingStruct type;
    if (struct_try_type(reader, &type))
        return type;
    const char *name = struct_read_name(reader);
    reader->at--;
    struct_fail(reader, say(reader->arena, "the type \"%s\" is not known: put its definition above", name));
}

bool struct_read_factor(StructReader *reader, uint64_t *value) {
    while (struct_takes(reader, "("))
        continue;
    const char *text = reader->at->text;
    uint32_t constant = names_find(&reader->constant_names, text);
    char *end;
    *value = constant == NONE ? strtoull(text, &end, 0) : reader->constants.items[constant];
    if (constant == NONE && (end == text || end[strspn(end, "uUlL")]))
        return false;
    reader->at++;
    return true;
}

// A sum of products. Brackets may only enclose it, or one factor.
static bool read_expression(StructReader *reader, uint64_t *value) {
    uint64_t product = 1, factor;
    bool is_bracketed = struct_sees(reader, "(");
    for (*value = 0; struct_read_factor(reader, &factor);) {
        product *= factor;
        bool closes = is_bracketed && struct_takes(reader, ")");
        if (struct_takes(reader, "*")) {
            if ((closes && *value) || struct_sees(reader, "("))
                return false;
            continue;
        }
        *value += product;
        product = 1;
        if (!struct_takes(reader, "+"))
            return !*reader->at->text || strchr(";],\n", *reader->at->text);
    }
    return false;
}

void struct_define_constant(StructReader *reader, const char *name) {
    uint64_t value;
    if (read_expression(reader, &value) &&
        names_add(reader->arena, &reader->constant_names, name) == reader->constants.count)
        LIST_ADD(reader->arena, reader->constants, value);
}

uint32_t struct_read_length(StructReader *reader) {
    uint64_t length;
    if (!read_expression(reader, &length))
        struct_fail(reader, say(reader->arena,
                                "the length of this array cannot be computed at \"%s\": write it as a number",
                                reader->at->text));
    if (length < 1 || length > LIMIT_STRUCT_MEMBERS)
        struct_fail(reader,
                    say(reader->arena, "an array must have from 1 to %d elements", LIMIT_STRUCT_MEMBERS));
    return (uint32_t)length;
}

static void add_element(StructReader *reader, TilingStruct *whole, const TilingStruct *type,
                        const char *name) {
    reader->members_made += type->members.count;
    if (whole->members.count + type->members.count > LIMIT_STRUCT_MEMBERS ||
        reader->members_made > MOST_MEMBERS_MADE || whole->size + type->size > LIMIT_TILING_BYTES)
        struct_fail(reader, say(reader->arena, "the struct passes the limit of %d fields or %d bytes",
                                LIMIT_STRUCT_MEMBERS, LIMIT_TILING_BYTES));
    if (whole->cube_offset == NONE && type->cube_offset != NONE)
        whole->cube_offset = whole->size + type->cube_offset;
    LIST_EACH (member, type->members) {
        const char *path = !name          ? member->name
                           : member->name ? format_string(reader->arena, "%s.%s", name, member->name)
                                          : name;
        if (strlen(path) > LONGEST_NAME)
            struct_fail(reader,
                        say(reader->arena, "a field's name is longer than %d characters", LONGEST_NAME));
        LIST_ADD(reader->arena, whole->members,
                 (LaunchLabel){whole->size + member->offset, member->type, path});
    }
    whole->size += type->size;
}

void struct_add_member(StructReader *reader, TilingStruct *whole, const TilingStruct *type, const char *name,
                       uint32_t length) {
    if (type->lacks_alignment && whole->size)
        struct_fail(reader,
                    say(reader->arena, "this field's alignment cannot be computed: write it as a number"));
    whole->has_conditions |= type->has_conditions;
    whole->lacks_alignment |= type->lacks_alignment;
    uint32_t alignment = reader->packing ? MIN(type->alignment, reader->packing) : type->alignment;
    whole->size = (uint32_t)round_up(whole->size, alignment);
    whole->alignment = MAX(whole->alignment, alignment);
    if (!length)
        add_element(reader, whole, type, name);
    for (uint32_t i = 0; i < length && type->members.count; i++)
        add_element(reader, whole, type, format_string(reader->arena, "%.*s[%u]", LONGEST_NAME, name, i));
}
