// Which struct is the tiling data. In this order: the one that the user names; a registered one; one made by
// the macros; a plain one. The files that were given come before those that they include.
#include "arguments/header/reader.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

typedef bool (*TypeTest)(const Type *type);

static const char *file_name(const HeaderReader *reader) {
    return LIST_AT(reader->files, 0)->name;
}

static const char *names_of(Arena *arena, Types types) {
    Strings names = {0};
    LIST_EACH (type, types)
        LIST_ADD(arena, names, *(*type)->name ? (*type)->name : "struct");
    return header_listed(arena, names);
}

static bool has_data(const Type *type) {
    return type->field_count || type->problem;
}

static bool is_macro_struct(const Type *type) {
    return type->is_from_macros && has_data(type);
}

static bool is_outer_macro_struct(const Type *type) {
    return is_macro_struct(type) && !type->is_registered_as_inner;
}

static bool is_plain_data(const Type *type) {
    return !type->is_from_macros && !type->is_host_code && !type->is_nested && has_data(type);
}

static bool is_named_as_tiling(const Type *type) {
    const char *colon = strrchr(type->name, ':'), *name = colon ? colon + 1 : type->name;
    return is_plain_data(type) &&
           (word_in(name, "TilingData") || word_in(name, "tiling_data") || ends_with_word(name, "Tiling"));
}

// One that wraps such a struct may as well be the tiling data.
static bool is_or_holds_tiling(const Type *type) {
    bool holds = false;
    LIST_EACH (member, type->members)
        holds |= member->type->is_vendors || member->type->is_from_macros ||
                 (member->type->index != NONE && is_named_as_tiling(member->type));
    return is_named_as_tiling(type) || (is_plain_data(type) && holds);
}

// Those that pass `test`, and lie in no struct that passes `outer_test`.
static Types outermost(const HeaderReader *reader, TypeTest test, TypeTest outer_test, bool given_only) {
    const bool *is_embedded = types_embedded(reader, outer_test);
    Types types = {0};
    LIST_EACH (type, reader->structs)
        if (test(*type) && !is_embedded[(*type)->index] &&
            !(given_only && (*type)->definition.first->file->is_included))
            LIST_ADD(reader->arena, types, *type);
    return types;
}

static bool is_never(const Type *type) {
    (void)type;
    return false;
}

static bool is_no_tiling(const Type *type) {
    return type->is_host_code || type->is_registered_as_inner;
}

static const Type *named(const HeaderReader *reader, const char *wanted) {
    Arena *arena = reader->arena;
    Types all = outermost(reader, has_data, is_never, false), found = {0};
    const char *tail = format_string(arena, "::%s", wanted);
    LIST_EACH (type, all) {
        if (strcmp((*type)->name, wanted) == 0)
            return *type;
        if (ends_with_word(format_string(arena, "::%s", (*type)->name), tail))
            LIST_ADD(arena, found, *type);
    }
    if (found.count == 1)
        return found.items[0];
    fail(arena, "%s has no one struct called %.80s. Choose among: %s", file_name(reader), wanted,
         names_of(arena, found.count ? found : all));
}

static Types candidates(HeaderReader *reader, StructQuery query, bool given_only, const char **reason) {
    Types types = registrations_select(reader, query, given_only, reason);
    if (types.count)
        return types;
    *reason = NULL;
    types = outermost(reader, is_outer_macro_struct, is_macro_struct, given_only);
    if (types.count)
        return types;
    types = outermost(reader, is_or_holds_tiling, is_named_as_tiling, given_only);
    if (outermost(reader, is_plain_data, is_plain_data, given_only).count > 1)
        *reason = say(reader->arena, "None is registered, and no other looks like tiling data.");
    return types;
}

static _Noreturn void fail_on_others(const HeaderReader *reader, Types structs) {
    Arena *arena = reader->arena;
    const char *cause =
        say(arena,
            "%s has only host code or inner structs. Add the header of the tiling struct, or choose "
            "one of these (--struct-type NAME): %s",
            file_name(reader), names_of(arena, structs));
    fail(arena, "%s", header_with_missing_includes(reader, cause));
}

static const Type *last_with_fields(const HeaderReader *reader) {
    const Type *last = NULL;
    LIST_EACH (type, reader->structs)
        last = (*type)->field_count ? *type : last;
    return last;
}

const Type *choice_make(HeaderReader *reader, StructQuery query, const char **reason) {
    Arena *arena = reader->arena;
    if (query.type_name && *query.type_name)
        return named(reader, query.type_name);
    if (reader->has_first_rules)
        return last_with_fields(reader);
    Types types = candidates(reader, query, true, reason);
    bool has_others = outermost(reader, is_no_tiling, is_never, true).count > 0;
    if (!types.count && !has_others)
        types = outermost(reader, is_plain_data, is_plain_data, true);
    if (!types.count) {
        types = candidates(reader, query, false, reason);
        if (types.count == 1 && !*reason && types.items[0]->index != NONE)
            *reason = say(arena, "It is defined in %s.", types.items[0]->definition.first->file->name);
    }
    if (types.count > 1)
        fail(arena, "%s: more than one struct may be the tiling data. Choose one (--struct-type NAME): %s",
             file_name(reader), names_of(arena, types));
    if (!types.count && has_others)
        fail_on_others(reader, outermost(reader, has_data, is_never, true));
    return types.count ? types.items[0] : NULL;
}
