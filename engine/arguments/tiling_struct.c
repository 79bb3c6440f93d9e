#include "arguments/header/reader.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

enum { MAX_FIELD_NAME_LENGTH = 200, MAX_PARTS = 16 * LIMIT_STRUCT_MEMBERS };

// A member, or an element of one, at its place in the whole.
typedef struct {
    const Type *type;
    const char *path;
    uint32_t offset;
} Part;

typedef LIST(Part) Parts;

StructQuery struct_query(const char *type_name, const Kernel *kernel) {
    return kernel ? (StructQuery){type_name, kernel->name, kernel->has_tiling_key, kernel->tiling_key}
                  : (StructQuery){type_name};
}

// Last first, so that they leave the stack in order.
static void push_members(Arena *arena, Parts *stack, Part whole) {
    for (size_t i = whole.type->members.count; i-- > 0;) {
        const CMember *member = &whole.type->members.items[i];
        const char *name = member->name ? member->name : "";
        const char *path = format_string(arena, "%s%s%.*s", whole.path, *whole.path && *name ? "." : "",
                                         MAX_FIELD_NAME_LENGTH + 1, name);
        for (uint32_t element = MAX(member->length, 1U); member->type->field_count && element-- > 0;)
            LIST_ADD(arena, *stack,
                     (Part){member->type,
                            member->length ? format_string(arena, "%s[%u]", path, element) : path,
                            whole.offset + member->offset + element * member->type->size});
    }
}

static TilingStruct flattened(Arena *arena, const char *file, const Type *type) {
    TilingStruct flat = {type->name, .size = type->size, .cube_offset = NONE};
    Parts stack = {0};
    LIST_ADD(arena, stack, (Part){type, ""});
    for (size_t work = 0; stack.count;) {
        Part part = stack.items[--stack.count];
        work += part.type->members.count;
        if (strlen(part.path) > MAX_FIELD_NAME_LENGTH)
            fail(arena, "%s: a field's name is longer than %d characters", file, MAX_FIELD_NAME_LENGTH);
        if (work > MAX_PARTS)
            fail_as(arena, FAILURE_LIMIT, "%s: the struct has more than the limit of %d parts", file,
                    MAX_PARTS);
        if (flat.cube_offset == NONE && part.type->is_vendors && strcmp(part.type->name, "TCubeTiling") == 0)
            flat.cube_offset = part.offset;
        if (part.type->name)
            push_members(arena, &stack, part);
        else
            LIST_ADD(arena, flat.members, (FieldAnnotation){part.offset, part.type->scalar, part.path});
    }
    return flat;
}

// Returns the first token.
static const CToken *read_header(HeaderReader *reader, const char *name, const char *text) {
    if (strlen(text) > LIMIT_STRUCT_TEXT_BYTES)
        fail_as(reader->arena, FAILURE_LIMIT, "%s is longer than the limit of %d bytes", name,
                LIMIT_STRUCT_TEXT_BYTES);
    reader->files = header_files(reader->arena, name, text);
    reader->global = reader->scope = scope_new(reader, NULL, "");
    types_define_built_in(reader);
    reader->has_first_rules = starts_with_word(text, FIRST_RULES_MARK);
    const CToken *first = header_preprocess(reader);
    declarations_read(reader, first, NULL);
    return first;
}

// A text with no struct may be just the members.
static const Type *bare_members(HeaderReader *reader, const CToken *first) {
    Arena *arena = reader->arena;
    Type *type = type_of_struct(arena, "");
    reader->scope = reader->global;
    reader->packing = (CPacking){0};
    while (token_is(first, "#include"))
        first++;
    if (!reader->has_namespace || reader->has_first_rules)
        declarations_read(reader, first, type);
    if (type->field_count || type->problem)
        return type;
    const char *cause = say(arena, "there is no struct with fields in this text");
    bool lacks_include = reader->missing_includes.list.count;
    header_fail(reader,
                lacks_include ? header_lack(reader, first, cause) : header_problem(reader, first, cause));
}

TilingStruct tiling_struct_read(Arena *arena, const char *name, const char *text, StructQuery query) {
    HeaderReader reader = {arena};
    const CToken *first = read_header(&reader, name, text);
    const char *file = LIST_AT(reader.files, 0)->name, *reason = NULL;
    const Type *type = choice_make(&reader, query, &reason);
    type = type ? type : bare_members(&reader, first);
    if (type->problem && !(reader.has_first_rules && type->field_count))
        header_fail(&reader, type->problem);
    if (!type->field_count)
        fail(arena, "%s: the struct %.200s has no fields", file, type->name);
    TilingStruct flat = flattened(arena, file, type);
    if (reader.has_first_rules)
        flat.note =
            say(arena, "The struct is read as version 0.1.0 read it, which may have misplaced its fields. "
                       "Delete its first line to read it by today's rules.");
    else if (reason)
        flat.note = say(arena, "%s is taken as the tiling struct. %s", type->name, reason);
    return flat;
}

Strings tiling_struct_names(Arena *arena, const char *name, const char *text) {
    HeaderReader reader = {arena};
    read_header(&reader, name, text);
    Names names = {0};
    LIST_EACH (type, reader.structs)
        if (*(*type)->name && ((*type)->field_count || (*type)->problem))
            names_add(arena, &names, (*type)->name);
    return names.list;
}

TilingStruct tiling_struct_of_matmul(Arena *arena) {
    HeaderReader reader = {arena};
    read_header(&reader, "", "");
    return flattened(arena, "", scope_own(&reader, reader.global, "TCubeTiling")->type);
}
