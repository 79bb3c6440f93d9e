#include "dwarf/parameters.h"

#include "base/text.h"
#include "dwarf/reading.h"

enum { ENCODING_FLOAT = 4, ENCODING_SIGNED = 5, ENCODING_SIGNED_CHAR = 6 };
enum { POINTER_BYTES = 8, MAX_PARAMETERS = 256, MAX_MEMBER_STEPS = 8192, LONGEST_MEMBER_NAME = 256 };

// A type without its typedefs, qualifiers and array dimensions.
typedef struct {
    const Entry *entry; // NULL for void
    TypeShape shape;
    uint32_t size, count;
    bool is_const;
} Plain;

// A structure whose members are being listed.
typedef struct {
    const char *name; // of the member that it is; "" at the top
    const Entry *structure;
    uint32_t next; // child
    uint32_t offset, element, count;
} Level;

static const Entry *entry_or_null(const DebugInfo *info, uint32_t index) {
    return index == NONE ? NULL : &info->entries.items[index];
}

static bool is_pointer(const Entry *entry) {
    return entry->tag == TAG_POINTER || entry->tag == TAG_REFERENCE || entry->tag == TAG_RVALUE_REFERENCE;
}

static TypeShape shape_of(const Entry *entry) {
    if (is_pointer(entry))
        return SHAPE_POINTER;
    if (entry->tag == TAG_STRUCTURE || entry->tag == TAG_CLASS || entry->tag == TAG_UNION)
        return SHAPE_STRUCT;
    if (entry->tag != TAG_BASE_TYPE && entry->tag != TAG_ENUMERATION)
        return SHAPE_UNKNOWN;
    if (entry->encoding == ENCODING_FLOAT)
        return SHAPE_FLOAT;
    return entry->encoding == ENCODING_SIGNED || entry->encoding == ENCODING_SIGNED_CHAR ? SHAPE_SIGNED
                                                                                         : SHAPE_UNSIGNED;
}

static uint32_t element_count(const DebugInfo *info, const Entry *array) {
    uint32_t count = 1;
    const Entry *child = entry_or_null(info, array->first_child);
    for (int step = 0; child && step < LONGEST_CHAIN;
         step++, child = entry_or_null(info, child->next_sibling))
        count *= child->tag == TAG_SUBRANGE ? child->size : 1;
    return count;
}

static Plain plain_type(const DebugInfo *info, uint32_t type) {
    Plain plain = {.count = 1};
    const Entry *entry = entry_or_null(info, type);
    for (int step = 0; entry && step < LONGEST_CHAIN; step++, entry = entry_or_null(info, entry->type)) {
        if (shape_of(entry) != SHAPE_UNKNOWN && (entry->tag != TAG_ENUMERATION || entry->type == NONE)) {
            plain.entry = entry;
            plain.shape = shape_of(entry);
            plain.size = is_pointer(entry) ? POINTER_BYTES : entry->size;
            break;
        }
        plain.is_const |= entry->tag == TAG_CONST;
        plain.count *= entry->tag == TAG_ARRAY ? element_count(info, entry) : 1;
    }
    return plain;
}

static const char *type_name(Arena *arena, const DebugInfo *info, uint32_t type) {
    static const char STARS[LONGEST_CHAIN] = "*******************************";
    int stars = 0;
    bool is_const = false;
    const Entry *entry = entry_or_null(info, type);
    for (int step = 0; entry && !entry->name && step < LONGEST_CHAIN; step++) {
        if (shape_of(entry) == SHAPE_STRUCT)
            break;
        stars += is_pointer(entry);
        is_const = entry->tag == TAG_CONST || (is_const && !is_pointer(entry));
        entry = entry_or_null(info, entry->type);
    }
    const char *name = entry && entry->name ? entry->name : "struct";
    return format_string(arena, "%s%.200s%s%.*s", is_const ? "const " : "", entry ? name : "void",
                         stars ? " " : "", stars, STARS);
}

static const char *member_name(Arena *arena, const Level *level, const char *name) {
    const char *index = level->count > 1 ? format_string(arena, "[%u]", level->element) : "";
    return format_string(arena, "%.*s%s%s%.*s", LONGEST_MEMBER_NAME, level->name, index,
                         name && *level->name ? "." : "", LONGEST_MEMBER_NAME, name ? name : "");
}

// Of a union, only the first member is listed.
static void list_members(Arena *arena, const DebugInfo *info, const Entry *structure,
                         DwarfParameter *parameter) {
    Level levels[LONGEST_CHAIN] = {{"", structure, structure->first_child, 0, 0, 1}};
    for (int depth = 1, step = 0; depth > 0 && step < MAX_MEMBER_STEPS; step++) {
        Level *level = &levels[depth - 1];
        const Entry *child = entry_or_null(info, level->next);
        if (!child) {
            level->next = level->structure->first_child;
            depth -= ++level->element >= level->count;
            continue;
        }
        level->next = child->next_sibling;
        Plain type = plain_type(info, child->type);
        if ((child->tag != TAG_MEMBER && child->tag != TAG_INHERITANCE) || child->location == NONE ||
            type.count == 0)
            continue;
        if (level->structure->tag == TAG_UNION)
            level->next = NONE;
        const char *name = member_name(arena, level, child->name);
        uint32_t offset = level->offset + level->element * level->structure->size + child->location;
        if (type.shape != SHAPE_STRUCT)
            LIST_ADD(arena, parameter->members,
                     (StructMember){name, type_name(arena, info, child->type), type.shape, offset, type.size,
                                    type.count});
        else if (depth < LONGEST_CHAIN)
            levels[depth++] = (Level){name, type.entry, type.entry->first_child, offset, 0, type.count};
    }
}

// A packed structure shows itself by members, or a size, that a natural one could not have.
static uint32_t struct_alignment(const DwarfParameter *parameter) {
    uint32_t alignment = 1;
    LIST_EACH (member, parameter->members) {
        if (member->size && member->offset % member->size)
            return 1;
        alignment = MAX(alignment, MIN(member->size, POINTER_BYTES));
    }
    return parameter->size % alignment ? 1 : alignment;
}

static DwarfParameter describe(Arena *arena, const DebugInfo *info, uint32_t index) {
    const Entry *entry = &info->entries.items[index];
    uint32_t type =
        entry->type == NONE && entry->origin != NONE ? info->entries.items[entry->origin].type : entry->type;
    Plain plain = plain_type(info, type), holder = plain;
    DwarfParameter parameter = {.name = entry_name(info, index),
                                .type = type_name(arena, info, type),
                                .shape = plain.shape,
                                .size = plain.size,
                                .alignment = MIN(plain.size, POINTER_BYTES)};
    if (plain.shape == SHAPE_POINTER) {
        holder = plain_type(info, plain.entry->type);
        parameter.points_to_const = holder.is_const;
        parameter.pointee_size = holder.size;
    }
    if (holder.shape == SHAPE_STRUCT)
        list_members(arena, info, holder.entry, &parameter);
    if (plain.shape == SHAPE_STRUCT)
        parameter.alignment = struct_alignment(&parameter);
    return parameter;
}

bool dwarf_parameters(Arena *arena, const DebugInfo *info, uint64_t address, Parameters *parameters) {
    *parameters = (Parameters){0};
    uint32_t function = map_get(&info->functions, address);
    if (function == NONE)
        return false;
    const Entry *entries = info->entries.items;
    for (uint32_t child = entries[function].first_child; child != NONE && parameters->count < MAX_PARAMETERS;
         child = entries[child].next_sibling)
        if (entries[child].tag == TAG_PARAMETER)
            LIST_ADD(arena, *parameters, describe(arena, info, child));
    return parameters->count > 0;
}
