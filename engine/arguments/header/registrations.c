// The vendor's rules for which struct a kernel gets. REGISTER_TILING_DATA_CLASS(Op, S) makes S the operator's
// default, (Op_5, S) the one for tiling key 5, and (SOp, S) an inner struct. For plain structs the kernel
// says REGISTER_TILING_DEFAULT(S) and REGISTER_TILING_FOR_TILINGKEY("condition", S).
#include "arguments/header/reader.h"
#include "base/i18n.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_CONDITION_LENGTH = 4096, MAX_REGISTRATIONS = 4096 };

// At the bracket of REGISTER_TILING_DATA_CLASS.
static Registration for_operator(Arena *arena, const CToken *bracket) {
    const char *op = bracket[1].text, *key = strrchr(op, '_');
    if (!key || !key[1] || key[1 + strspn(key + 1, "0123456789")])
        return (Registration){REGISTERED_AS_DEFAULT, op, .name = bracket + 3};
    key += 1 + strspn(key + 1, "0");
    return (Registration){REGISTERED_FOR_KEYS, arena_substring(arena, op, (size_t)(strrchr(op, '_') - op)),
                          format_string(arena, "TILING_KEY_VAR == %su", *key ? key : "0"), bracket + 3};
}

// It has no name if the token starts none.
static Registration registration_at(Arena *arena, const CToken *at) {
    if (token_is(at, "GetTilingData") && token_is(at + 1, "<"))
        return (Registration){USED_AS_TILING_DATA, "", .name = at + 2};
    if (!token_is(at + 1, "(") || !at[2].text[0])
        return (Registration){0};
    if (token_is(at, "REGISTER_TILING_DEFAULT"))
        return (Registration){REGISTERED_AS_DEFAULT, "", .name = at + 2};
    if (token_among(at, "GET_TILING_DATA_WITH_STRUCT GET_TILING_DATA_PTR_WITH_STRUCT"))
        return (Registration){USED_AS_TILING_DATA, "", .name = at + 2};
    if (token_is(at, "REGISTER_TILING_DATA_CLASS") && token_is(at + 3, ","))
        return for_operator(arena, at + 1);
    if (!token_is(at, "REGISTER_TILING_FOR_TILINGKEY"))
        return (Registration){0};
    Text condition = text_new(arena);
    for (at += 2; at->text[0] == '"' && condition.count < MAX_CONDITION_LENGTH; at++)
        text_add(&condition, token_string(arena, at));
    return (Registration){REGISTERED_FOR_KEYS, "", text_string(&condition),
                          token_is(at, ",") ? at + 1 : NULL};
}

void registrations_note(HeaderReader *reader, TokenRange range) {
    for (const CToken *at = range.first; at < range.end; at++) {
        Registration registration = registration_at(reader->arena, at);
        registration.scope = reader->scope;
        if (registration.name && reader->registrations.count == MAX_REGISTRATIONS)
            token_fail(
                reader->arena, at,
                say(reader->arena, "there are more than the limit of %d registrations", MAX_REGISTRATIONS));
        if (registration.name)
            LIST_ADD(reader->arena, reader->registrations, registration);
    }
}

typedef struct {
    const Registration *registration;
    const Type *type;
    bool is_for_key; // surely or perhaps
    bool is_sure;
} Entry;

typedef LIST(Entry) Entries;

// Inner structs are often registered under a name that is not quite their own.
static bool is_inner(const Registration *registration, const Type *type, const bool *is_embedded) {
    const char *op = registration->op, *name = registration->name->text;
    size_t length = strlen(name);
    if (strncmp(op, name, length) == 0 &&
        (strcmp(op + length, "Op") == 0 || strcmp(op + length, "OpApi") == 0))
        return true;
    length = strlen(op);
    return length > 2 && strcmp(op + length - 2, "Op") == 0 && type->index != NONE &&
           is_embedded[type->index];
}

static Constant condition_for(const HeaderReader *reader, const Registration *registration, uint64_t key) {
    HeaderReader blank = {reader->arena};
    blank.at = tokens_cut(reader->arena, registration->name->file, registration->condition).first;
    blank.global = blank.scope = scope_new(&blank, NULL, "");
    scope_define(&blank, "TILING_KEY_VAR", (CSymbol){.constant = &(Constant){key, SCALAR_U64}});
    Constant value = constant_read(&blank, SCALAR_I64);
    return *blank.at->text ? constant_unknown(&blank, blank.at) : value;
}

static Entries outer_entries(HeaderReader *reader, StructQuery query) {
    bool *is_embedded = types_embedded(reader, NULL);
    Entries entries = {0};
    LIST_EACH (registration, reader->registrations) {
        reader->at = registration->name;
        reader->scope = registration->scope;
        Entry entry = {registration, type_read(reader), .is_sure = !registration->name->branch};
        // Code often names the struct by a template's parameter.
        bool is_stray = registration->kind == USED_AS_TILING_DATA && entry.type->index == NONE;
        bool is_part = entry.type->name && is_inner(registration, entry.type, is_embedded);
        if (is_part && entry.type->index != NONE)
            LIST_AT(reader->structs, entry.type->index)->is_registered_as_inner = true;
        if (is_stray || is_part || !entry.type->name)
            continue;
        if (registration->kind == REGISTERED_FOR_KEYS && query.has_tiling_key) {
            Constant holds = condition_for(reader, registration, query.tiling_key);
            entry.is_for_key = holds.problem || holds.bits;
            entry.is_sure &= !holds.problem;
        }
        LIST_ADD(reader->arena, entries, entry);
    }
    return entries;
}

// Whether the kernel is called after the operator, as "AddCustom_3f9c_1" and "add_custom_1" are.
static bool is_kernel_of(const char *kernel, const char *op) {
    for (; *op; op++) {
        kernel += *kernel == '_' && *op != '_';
        if (tolower((unsigned char)*kernel) != tolower((unsigned char)*op))
            return false;
        kernel++;
    }
    return !*kernel || *kernel == '_';
}

// "" if the kernel is called after none.
static const char *operator_of(Entries entries, const char *kernel) {
    const char *own = "";
    LIST_EACH (entry, entries) {
        const char *op = entry->registration->op;
        own = kernel && strlen(op) > strlen(own) && is_kernel_of(kernel, op) ? op : own;
    }
    return own;
}

static bool is_given(const Entry *entry) {
    return !entry->registration->name->file->is_included;
}

// All of the kernel's own operator. If that is not known, those of the given files, and those that an include
// adds to their operators for this very key.
static Entries relevant(Arena *arena, Entries entries, const char *kernel, bool given_only) {
    const char *own = operator_of(entries, kernel);
    Names given = {0};
    LIST_EACH (entry, entries)
        if (is_given(entry))
            names_add(arena, &given, entry->registration->op);
    Entries kept = {0};
    LIST_EACH (entry, entries) {
        const char *op = entry->registration->op;
        bool is_added = entry->is_for_key && names_find(&given, op) != NONE;
        if (*own ? strcmp(op, own) == 0 : !given_only || is_given(entry) || is_added)
            LIST_ADD(arena, kept, *entry);
    }
    return kept;
}

typedef struct {
    Types types;
    Names seen;
} Selection;

static void select_type(Arena *arena, Selection *selection, const Type *type) {
    if (names_add(arena, &selection->seen, type->name) == selection->types.count)
        LIST_ADD(arena, selection->types, type);
}

Types registrations_select(HeaderReader *reader, StructQuery query, bool given_only, const char **reason) {
    Arena *arena = reader->arena;
    Entries entries = relevant(arena, outer_entries(reader, query), query.kernel, given_only);
    Names keyed = {0}; // the operators whose default does not apply
    Selection registered = {0}, selected = {0};
    LIST_EACH (entry, entries) {
        if (entry->registration->kind != USED_AS_TILING_DATA)
            select_type(arena, &registered, entry->type);
        if (entry->is_for_key && entry->is_sure)
            names_add(arena, &keyed, entry->registration->op);
    }
    LIST_EACH (entry, entries) {
        RegistrationKind kind = entry->registration->kind;
        bool is_default =
            kind == REGISTERED_AS_DEFAULT ||
            (kind == USED_AS_TILING_DATA && names_find(&registered.seen, entry->type->name) == NONE);
        if (entry->is_for_key || (is_default && names_find(&keyed, entry->registration->op) == NONE))
            select_type(arena, &selected, entry->type);
    }
    const char *key = scalar_text(arena, query.tiling_key, SCALAR_U64);
    if (query.has_tiling_key && !selected.types.count)
        *reason = say(arena, "It is registered only for other tiling keys than this kernel's, %s.", key);
    else if (query.has_tiling_key && registered.types.count > 1)
        *reason = say(arena, "It is the one registered for tiling key %s.", key);
    else if (registered.types.count > 1)
        *reason =
            say(arena, "It is the default, and the kernel has no tiling key that would select another.");
    return selected.types.count ? selected.types : registered.types;
}
