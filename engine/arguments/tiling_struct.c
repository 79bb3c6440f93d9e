// This is no C++ parser: it reads data members, and passes over whatever else a header holds.
#include "arguments/struct_reader.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

enum { MACRO_STRUCT_ALIGNMENT = 8, MOST_ALIGNMENT = 4096 };

// The vendor's structs that kernels embed most.
static const char VENDOR_STRUCTS[] =
    "struct SoftMaxTiling { uint32_t srcM, srcK, srcSize, outMaxM, outMaxK, outMaxSize, splitM, splitK, "
    "splitSize, reduceM, reduceK, reduceSize, rangeM, tailM, tailSplitSize, tailReduceSize; };"
    "struct TCubeTiling { int32_t usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK, baseM, "
    "baseN, baseK, depthA1, depthB1, stepM, stepN, isBias, transLength, iterateOrder, shareMode, "
    "shareL1Size, shareL0CSize, shareUbSize, batchM, batchN, singleBatchM, singleBatchN, stepKa, stepKb, "
    "depthAL1CacheUB, depthBL1CacheUB, dbL0A, dbL0B, dbL0C, layoutInfo[15], BatchNum, mxTypePara; };";

static const TilingStruct EMPTY = {.alignment = 1, .cube_offset = NONE};

// Up to one of these characters outside brackets, or to the bracket that closes what we are in.
static void skip_to(StructReader *reader, const char *stops) {
    for (size_t depth = 0; *reader->at->text; reader->at++) {
        char first = reader->at->text[0];
        if (depth == 0 && (strchr(stops, first) || strchr(")]}", first)))
            return;
        depth += strchr("([{", first) != NULL;
        depth -= strchr(")]}", first) != NULL;
    }
}

// A declaration or a function, with its body.
static void skip_statement(StructReader *reader) {
    skip_to(reader, ";{");
    if (struct_takes(reader, "{")) {
        skip_to(reader, "");
        struct_expect(reader, "}");
    }
    struct_takes(reader, ";");
}

// A number, a constant or a type, in brackets.
static void read_alignment(StructReader *reader, TilingStruct *aligned) {
    struct_expect(reader, "(");
    const StructToken *first = reader->at;
    TilingStruct type;
    uint64_t alignment = struct_try_type(reader, &type) ? type.alignment : 0;
    if (reader->at == first)
        struct_read_factor(reader, &alignment);
    if (reader->at != first && struct_sees(reader, ")") && alignment <= MOST_ALIGNMENT)
        aligned->alignment = MAX(aligned->alignment, (uint32_t)alignment);
    else
        aligned->lacks_alignment = true;
    reader->at = first;
    skip_to(reader, "");
    struct_expect(reader, ")");
}

static bool takes_attribute(StructReader *reader, const char *name) {
    return struct_takes(reader, name) || struct_takes(reader, format_string(reader->arena, "__%s__", name));
}

static void read_gnu_attributes(StructReader *reader, TilingStruct *type) {
    struct_expect(reader, "(");
    struct_expect(reader, "(");
    do {
        if (takes_attribute(reader, "packed"))
            reader->packing = 1;
        else if (takes_attribute(reader, "aligned") && struct_sees(reader, "("))
            read_alignment(reader, type);
        skip_to(reader, ",");
    } while (struct_takes(reader, ","));
    struct_expect(reader, ")");
    struct_expect(reader, ")");
}

// `alignas(8)` and `__attribute__((packed, aligned(8)))`.
static void read_attributes(StructReader *reader, TilingStruct *type) {
    for (;;) {
        if (struct_takes(reader, "alignas"))
            read_alignment(reader, type);
        else if (struct_takes(reader, "__attribute__"))
            read_gnu_attributes(reader, type);
        else
            return;
    }
}

// `(4)`, `()`, `(push)`, `(push, 4)` or `(pop)`.
static void read_pack(StructReader *reader) {
    struct_takes(reader, "(");
    if (struct_takes(reader, "push"))
        LIST_ADD(reader->arena, reader->pushed_packings, reader->packing);
    else if (struct_takes(reader, "pop") && reader->pushed_packings.count)
        reader->packing = reader->pushed_packings.items[--reader->pushed_packings.count];
    else
        reader->packing = 0;
    for (uint64_t packing; *reader->at->text && !struct_sees(reader, "\n"); reader->at++)
        if (parse_integer(reader->at->text, &packing))
            reader->packing = packing <= MOST_ALIGNMENT ? (uint32_t)packing : 0;
}

static bool read_directive(StructReader *reader) {
    if (struct_takes(reader, "#define"))
        struct_define_constant(reader, struct_read_name(reader));
    else if (!struct_takes(reader, "#pragma"))
        return false;
    else if (struct_takes(reader, "pack"))
        read_pack(reader);
    while (*reader->at->text && !struct_takes(reader, "\n"))
        reader->at++;
    return true;
}

static bool read_constant(StructReader *reader) {
    if (!struct_sees(reader, "constexpr") && !struct_sees(reader, "static"))
        return false;
    skip_to(reader, "=;{");
    const char *name = reader->at[-1].text;
    if (struct_takes(reader, "="))
        struct_define_constant(reader, name);
    skip_statement(reader);
    return true;
}

static bool read_enum(StructReader *reader) {
    const StructToken *start = reader->at;
    if (!struct_takes(reader, "enum"))
        return false;
    (void)(struct_takes(reader, "class") || struct_takes(reader, "struct"));
    const char *name = token_is_word(reader->at) ? struct_read_name(reader) : "";
    TilingStruct type =
        struct_takes(reader, ":") ? struct_read_type(reader) : *struct_find_type(reader, "int32_t");
    if (!struct_sees(reader, "{")) { // a member of that type
        reader->at = start;
        return false;
    }
    struct_define_type(reader, name, type);
    skip_statement(reader);
    return true;
}

// The vendor's macros pad as C does, but start each inner struct on eight bytes.
static bool read_macro_member(StructReader *reader, TilingStruct *whole) {
    bool follows_condition = reader->at->follows_condition;
    bool is_array = struct_takes(reader, "TILING_DATA_FIELD_DEF_ARR");
    bool is_struct = !is_array && struct_takes(reader, "TILING_DATA_FIELD_DEF_STRUCT");
    if (!is_array && !is_struct && !struct_takes(reader, "TILING_DATA_FIELD_DEF"))
        return false;
    whole->has_conditions |= follows_condition;
    struct_expect(reader, "(");
    TilingStruct type = struct_read_type(reader);
    type.alignment = is_struct ? MACRO_STRUCT_ALIGNMENT : type.alignment;
    struct_expect(reader, ",");
    uint32_t length = is_array ? struct_read_length(reader) : 0;
    if (is_array)
        struct_expect(reader, ",");
    struct_add_member(reader, whole, &type, struct_read_name(reader), length);
    struct_expect(reader, ")");
    return true;
}

static bool sees_function(const StructReader *reader) {
    const StructToken *token = reader->at;
    while (*token->text && !strchr(";={}[]()", token->text[0]))
        token++;
    return token->text[0] == '(' && token > reader->at && strcmp(token[-1].text, "alignas") != 0 &&
           strcmp(token[-1].text, "__attribute__") != 0;
}

static void read_declarator(StructReader *reader, TilingStruct *whole, TilingStruct type) {
    if (struct_takes(reader, "*"))
        type = *struct_find_type(reader, "uintptr_t");
    const char *name = struct_read_name(reader);
    uint32_t length = 0;
    while (struct_takes(reader, "[")) {
        uint32_t elements = MAX(length, 1U) * struct_read_length(reader);
        length = MIN(elements, LIMIT_STRUCT_MEMBERS + 1U);
        struct_expect(reader, "]");
    }
    if (struct_sees(reader, ":"))
        struct_fail(reader, say(reader->arena, "bit fields cannot be read: give the whole word one name"));
    uint32_t packing = reader->packing; // an attribute here holds for this member alone
    read_attributes(reader, &type);
    struct_add_member(reader, whole, &type, name, length);
    reader->packing = packing;
    if (struct_sees(reader, "=") || struct_sees(reader, "{"))
        skip_to(reader, ",;");
}

static void read_member(StructReader *reader, TilingStruct *whole) {
    if (struct_takes(reader, ";") || read_directive(reader) || read_constant(reader) || read_enum(reader) ||
        read_macro_member(reader, whole))
        return;
    if (struct_takes(reader, "public") || struct_takes(reader, "private") ||
        struct_takes(reader, "protected")) {
        struct_expect(reader, ":");
        return;
    }
    if (sees_function(reader)) {
        skip_statement(reader);
        return;
    }
    const StructToken *next = reader->at + (*reader->at->text != 0);
    if (struct_sees(reader, "union") ||
        (struct_sees(reader, "struct") && *next->text && (*next->text == '{' || *next[1].text == '{')))
        struct_fail(reader, say(reader->arena,
                                "a union or struct cannot be defined here: define it above as a struct"));
    whole->has_conditions |= reader->at->follows_condition;
    TilingStruct aligned = EMPTY;
    read_attributes(reader, &aligned);
    TilingStruct type = struct_read_type(reader);
    type.alignment = MAX(type.alignment, aligned.alignment);
    type.lacks_alignment |= aligned.lacks_alignment;
    do
        read_declarator(reader, whole, type);
    while (struct_takes(reader, ","));
    struct_expect(reader, ";");
}

static TilingStruct read_macro_struct(StructReader *reader) {
    struct_expect(reader, "(");
    const char *name = struct_read_name(reader);
    struct_expect(reader, ")");
    TilingStruct type = EMPTY;
    while (!struct_takes(reader, "END_TILING_DATA_DEF")) {
        if (!*reader->at->text)
            struct_expect(reader, "END_TILING_DATA_DEF");
        if (!struct_takes(reader, ";") && !read_directive(reader) && !read_macro_member(reader, &type))
            struct_fail(reader,
                        say(reader->arena, "\"%s\" is no TILING_DATA_FIELD_DEF macro", reader->at->text));
    }
    type.size = (uint32_t)round_up(type.size, MACRO_STRUCT_ALIGNMENT);
    struct_define_type(reader, name, type);
    return type;
}

// After the opening brace. Attributes after the closing one hold for the members too, so they are read first.
static void read_body(StructReader *reader, TilingStruct *type) {
    const StructToken *first = reader->at;
    skip_to(reader, "");
    if (struct_takes(reader, "}"))
        read_attributes(reader, type);
    const StructToken *after = reader->at;
    for (reader->at = first; !struct_takes(reader, "}");)
        read_member(reader, type);
    reader->at = after;
    type->size = (uint32_t)round_up(type->size, type->alignment);
}

// After "struct". It has no members if it is only declared.
static TilingStruct read_plain_struct(StructReader *reader) {
    uint32_t packing = reader->packing;
    TilingStruct type = EMPTY;
    read_attributes(reader, &type);
    const char *name = token_is_word(reader->at) ? struct_read_name(reader) : "";
    struct_takes(reader, "final");
    if (struct_takes(reader, ":")) {
        struct_takes(reader, "public");
        TilingStruct base = struct_read_type(reader);
        if (!base.members.count || !base.members.items[0].name)
            struct_fail(reader, say(reader->arena, "only a struct with fields can be a base"));
        struct_add_member(reader, &type, &base, NULL, 0);
    }
    if (struct_takes(reader, "{")) {
        read_body(reader, &type);
        struct_define_type(reader, name, type);
        if (token_is_word(reader->at) && *reader->at[1].text == ';')
            struct_define_type(reader, struct_read_name(reader), type);
    }
    reader->packing = packing;
    return type;
}

// `using Name = Type;` or `typedef Type Name;`. Any other alias defines nothing.
static bool read_alias(StructReader *reader) {
    const char *name = NULL;
    if (struct_takes(reader, "using")) {
        name = token_is_word(reader->at) && *reader->at[1].text == '=' ? reader->at->text : NULL;
        if (!name)
            return true;
        reader->at += 2;
    } else if (!struct_takes(reader, "typedef")) {
        return false;
    } else if (struct_sees(reader, "struct") || struct_sees(reader, "enum")) {
        return true;
    }
    TilingStruct type;
    if (!struct_try_type(reader, &type))
        return true;
    name = name || !token_is_word(reader->at) ? name : struct_read_name(reader);
    if (name && struct_takes(reader, ";"))
        struct_define_type(reader, name, type);
    return true;
}

static TilingStruct read_structs(StructReader *reader) {
    TilingStruct last = EMPTY;
    while (*reader->at->text) {
        TilingStruct type = EMPTY;
        if (struct_takes(reader, "BEGIN_TILING_DATA_DEF"))
            type = read_macro_struct(reader);
        else if (struct_takes(reader, "struct") || struct_takes(reader, "class"))
            type = read_plain_struct(reader);
        else if (!read_alias(reader) && !read_directive(reader) && !read_constant(reader) &&
                 !read_enum(reader) && token_is_word(reader->at++) && *reader->at->text == '=')
            struct_define_constant(reader, reader->at++ [-1].text);
        last = type.members.count ? type : last;
    }
    return last;
}

static StructReader reader_with_vendor_types(Arena *arena, const char *name) {
    StructReader reader = {arena, name, struct_tokens(arena, name, VENDOR_STRUCTS)};
    struct_define_scalars(&reader);
    read_structs(&reader);
    LIST_LAST(reader.types).cube_offset = 0;
    return reader;
}

TilingStruct tiling_struct_of_matmul(Arena *arena) {
    StructReader reader = reader_with_vendor_types(arena, "");
    return LIST_LAST(reader.types);
}

TilingStruct tiling_struct_read(Arena *arena, const char *name, const char *text) {
    if (strlen(text) > LIMIT_STRUCT_TEXT_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s is longer than the limit of %d bytes", name,
                LIMIT_STRUCT_TEXT_BYTES);
    StructReader reader = reader_with_vendor_types(arena, name);
    const StructToken *first = reader.at = struct_tokens(arena, name, text);
    TilingStruct type = read_structs(&reader);
    if (type.members.count)
        return type;
    for (reader.at = first; *reader.at->text;)
        read_member(&reader, &type);
    if (!type.members.count)
        struct_fail(&reader, say(arena, "there is no struct with fields in this text"));
    return type;
}
