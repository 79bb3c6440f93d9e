// .debug_info: the tree of entries, and the code that each function and inlined call covers.
#include "base/text.h"
#include "dwarf/reading.h"

enum { FORM_IMPLICIT_CONST = 0x21, OP_PLUS_CONSTANT = 0x23, UNIT_COMPILE = 1, UNIT_PARTIAL = 3 };

// The attributes that are kept, by our own numbers.
typedef enum {
    AT_IGNORED,
    AT_NAME,
    AT_BYTE_SIZE,
    AT_BIT_SIZE,
    AT_LINE_TABLE,
    AT_LOW,
    AT_HIGH,
    AT_DIRECTORY,
    AT_UPPER_BOUND,
    AT_ORIGIN,
    AT_COUNT,
    AT_LOCATION,
    AT_DECLARATION,
    AT_ENCODING,
    AT_TYPE,
    AT_RANGES,
    AT_CALL_COLUMN,
    AT_CALL_FILE,
    AT_CALL_LINE,
    AT_STRING_OFFSETS_BASE,
    AT_ADDRESSES_BASE,
    AT_RANGE_LISTS_BASE,
    KEPT_COUNT
} Kept;

static const uint8_t KEPT_AS[] = {
    [0x03] = AT_NAME,
    [0x0b] = AT_BYTE_SIZE,
    [0x0d] = AT_BIT_SIZE,
    [0x10] = AT_LINE_TABLE,
    [0x11] = AT_LOW,
    [0x12] = AT_HIGH,
    [0x1b] = AT_DIRECTORY,
    [0x2f] = AT_UPPER_BOUND,
    [0x31] = AT_ORIGIN,
    [0x37] = AT_COUNT,
    [0x38] = AT_LOCATION,
    [0x3c] = AT_DECLARATION,
    [0x3e] = AT_ENCODING,
    [0x47] = AT_ORIGIN,
    [0x49] = AT_TYPE,
    [0x55] = AT_RANGES,
    [0x57] = AT_CALL_COLUMN,
    [0x58] = AT_CALL_FILE,
    [0x59] = AT_CALL_LINE,
    [0x72] = AT_STRING_OFFSETS_BASE,
    [0x73] = AT_ADDRESSES_BASE,
    [0x74] = AT_RANGE_LISTS_BASE,
};

typedef struct {
    uint32_t entry, last_child;
    bool was_dropped;
} OpenEntry;

typedef struct {
    DwarfReader *reader;
    Reader cursor;
    Unit unit;
    Map abbreviations; // from a code to the offset of its tag
    Attribute attributes[KEPT_COUNT];
    AddressRanges ranges;
    OpenEntry open[LIMIT_NESTING];
    size_t depth;
} Walk;

typedef struct {
    uint64_t name, form, constant;
} AttributeForm;

// False at the end of an abbreviation.
static bool read_attribute_form(DwarfReader *reader, Reader *cursor, AttributeForm *result) {
    dwarf_spend(reader, 1);
    result->name = read_uleb(cursor);
    result->form = read_uleb(cursor);
    result->constant = result->form == FORM_IMPLICIT_CONST ? (uint64_t)read_sleb(cursor) : 0;
    return result->name || result->form;
}

static void index_abbreviations(Walk *walk, uint64_t offset) {
    DwarfReader *reader = walk->reader;
    Reader cursor = dwarf_cursor(reader, ".debug_abbrev", reader->abbreviations, offset);
    walk->abbreviations = (Map){0};
    for (uint64_t code; reader_left(&cursor) && (code = read_uleb(&cursor));) {
        dwarf_spend(reader, 16);
        map_put(reader->arena, &walk->abbreviations, code, (uint32_t)cursor.offset);
        read_uleb(&cursor);
        read_bytes(&cursor, 1);
        for (AttributeForm passed; read_attribute_form(reader, &cursor, &passed);)
            continue;
    }
}

// Returns the tag.
static uint16_t read_attributes(Walk *walk, uint64_t code, bool *has_children) {
    DwarfReader *reader = walk->reader;
    uint32_t offset = map_get(&walk->abbreviations, code);
    if (offset == NONE)
        dwarf_fail(reader, walk->cursor.name);
    Reader forms = dwarf_cursor(reader, ".debug_abbrev", reader->abbreviations, offset);
    uint16_t tag = (uint16_t)read_uleb(&forms);
    *has_children = read_unsigned(&forms, 1);
    for (size_t i = 0; i < KEPT_COUNT; i++)
        walk->attributes[i] = (Attribute){0};
    for (AttributeForm next; read_attribute_form(reader, &forms, &next);)
        walk->attributes[next.name < COUNT_OF(KEPT_AS) ? KEPT_AS[next.name] : AT_IGNORED] =
            next.form == FORM_IMPLICIT_CONST
                ? (Attribute){.form = FORM_IMPLICIT_CONST, .number = next.constant}
                : read_attribute(reader, &walk->cursor, &walk->unit, next.form);
    return tag;
}

static void start_unit(Walk *walk) {
    Unit *unit = &walk->unit;
    const Attribute *at = walk->attributes;
    unit->string_offsets_base = at[AT_STRING_OFFSETS_BASE].number;
    unit->addresses_base = at[AT_ADDRESSES_BASE].number;
    unit->range_lists_base = at[AT_RANGE_LISTS_BASE].number;
    unit->low_address = attribute_address(walk->reader, unit, at[AT_LOW]);
    unit->directory = attribute_string(walk->reader, unit, at[AT_DIRECTORY]);
    if (at[AT_LINE_TABLE].form)
        dwarf_read_line_table(walk->reader, unit, at[AT_LINE_TABLE].number);
}

static uint32_t member_location(const Walk *walk) {
    const Attribute *at = walk->attributes;
    Bytes expression = at[AT_LOCATION].block;
    if (at[AT_DECLARATION].form || at[AT_BIT_SIZE].form)
        return NONE;
    if (expression.size == 0)
        return (uint32_t)at[AT_LOCATION].number;
    Reader cursor = dwarf_cursor(walk->reader, walk->cursor.name, expression, 1);
    return expression.data[0] == OP_PLUS_CONSTANT ? (uint32_t)read_uleb(&cursor) : NONE;
}

static Entry make_entry(Walk *walk, uint16_t tag, size_t offset) {
    const Attribute *at = walk->attributes;
    const Unit *unit = &walk->unit;
    const char *name = attribute_string(walk->reader, unit, at[AT_NAME]);
    uint64_t count = at[AT_UPPER_BOUND].form ? at[AT_UPPER_BOUND].number + 1 : at[AT_COUNT].number;
    uint64_t file = at[AT_CALL_FILE].number;
    return (Entry){.name = name ? text_as_utf8(walk->reader->arena, name) : NULL,
                   .offset = (uint32_t)offset,
                   .parent = walk->depth ? walk->open[walk->depth - 1].entry : NONE,
                   .first_child = NONE,
                   .next_sibling = NONE,
                   .type = attribute_reference(unit, at[AT_TYPE]),
                   .origin = attribute_reference(unit, at[AT_ORIGIN]),
                   .size = (uint32_t)(tag == TAG_SUBRANGE ? count : at[AT_BYTE_SIZE].number),
                   .location = member_location(walk),
                   .call_file =
                       at[AT_CALL_FILE].form && file < unit->files.count ? unit->files.items[file] : NONE,
                   .call_line = (uint32_t)at[AT_CALL_LINE].number,
                   .call_column = (uint32_t)at[AT_CALL_COLUMN].number,
                   .tag = tag,
                   .encoding = (uint8_t)at[AT_ENCODING].number};
}

static void read_ranges(Walk *walk) {
    const Attribute *at = walk->attributes;
    walk->ranges.count = 0;
    if (at[AT_RANGES].form) {
        attribute_ranges(walk->reader, &walk->unit, at[AT_RANGES], &walk->ranges);
    } else if (at[AT_LOW].form && at[AT_HIGH].form) {
        uint64_t start = attribute_address(walk->reader, &walk->unit, at[AT_LOW]);
        uint64_t end = attribute_address(walk->reader, &walk->unit, at[AT_HIGH]);
        LIST_ADD(walk->reader->arena, walk->ranges,
                 (AddressRange){start, attribute_is_address(at[AT_HIGH]) ? end : start + end});
    }
}

// Children come after their parent, so the innermost scope marks its code last. False for dropped code.
static bool mark_code(Walk *walk, uint32_t entry, uint16_t tag) {
    DwarfReader *reader = walk->reader;
    read_ranges(walk);
    if (tag == TAG_SUBPROGRAM && walk->ranges.count) {
        if (dwarf_range_was_dropped(reader, walk->ranges.items[0]))
            return false;
        map_put(reader->arena, &reader->info->functions, walk->ranges.items[0].start, entry);
    }
    LIST_EACH (range, walk->ranges)
        dwarf_mark_range(reader, reader->info->scope_at, *range, entry);
    return true;
}

static void read_entry(Walk *walk, uint64_t code, size_t offset) {
    DebugInfo *info = walk->reader->info;
    bool has_children, was_dropped = false;
    uint16_t tag = read_attributes(walk, code, &has_children);
    uint32_t index = (uint32_t)info->entries.count;
    if (walk->depth == 0) {
        start_unit(walk);
    } else {
        OpenEntry *parent = &walk->open[walk->depth - 1];
        if (parent->last_child == NONE)
            info->entries.items[parent->entry].first_child = index;
        else
            info->entries.items[parent->last_child].next_sibling = index;
        parent->last_child = index;
        was_dropped = parent->was_dropped;
    }
    LIST_ADD(walk->reader->arena, info->entries, make_entry(walk, tag, offset));
    if (!was_dropped && (tag == TAG_SUBPROGRAM || tag == TAG_INLINED))
        was_dropped = !mark_code(walk, index, tag);
    if (has_children && walk->depth == LIMIT_NESTING)
        dwarf_fail(walk->reader, walk->cursor.name);
    if (has_children)
        walk->open[walk->depth++] = (OpenEntry){index, NONE, was_dropped};
}

// False for a unit that describes no code.
static bool read_unit_header(Walk *walk) {
    Reader *cursor = &walk->cursor;
    Unit *unit = &walk->unit;
    unit->version = (uint32_t)read_unsigned(cursor, 2);
    uint64_t kind = UNIT_COMPILE;
    if (unit->version >= 5) {
        kind = read_unsigned(cursor, 1);
        unit->address_bytes = (uint32_t)read_unsigned(cursor, 1);
    }
    uint64_t abbreviations = read_unsigned(cursor, unit->offset_bytes);
    if (unit->version < 5)
        unit->address_bytes = (uint32_t)read_unsigned(cursor, 1);
    if (unit->version < 2 || unit->version > 5 || (unit->address_bytes != 4 && unit->address_bytes != 8))
        dwarf_fail(walk->reader, cursor->name);
    index_abbreviations(walk, abbreviations);
    return kind == UNIT_COMPILE || kind == UNIT_PARTIAL;
}

static void read_unit(Walk *walk) {
    walk->depth = 0;
    do {
        size_t offset = walk->cursor.offset;
        uint64_t code = read_uleb(&walk->cursor);
        if (code)
            read_entry(walk, code, offset);
        else if (walk->depth)
            walk->depth--;
    } while (walk->depth && reader_left(&walk->cursor));
}

static uint32_t entry_at(const DebugInfo *info, uint32_t offset) {
    size_t low = 0, high = offset == NONE ? 0 : info->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (info->entries.items[middle].offset == offset)
            return (uint32_t)middle;
        if (info->entries.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return NONE;
}

void dwarf_read_entries(DwarfReader *reader, Bytes section) {
    Walk *walk = NEW(reader->arena, Walk);
    walk->reader = reader;
    for (Reader units = dwarf_cursor(reader, ".debug_info", section, 0); reader_left(&units);) {
        walk->unit = (Unit){.start = units.offset};
        walk->cursor = dwarf_enter_unit(&units, &walk->unit);
        if (reader_left(&walk->cursor) && read_unit_header(walk))
            read_unit(walk);
    }
    // References may point forwards, so they are offsets until now.
    LIST_EACH (entry, reader->info->entries) {
        entry->type = entry_at(reader->info, entry->type);
        entry->origin = entry_at(reader->info, entry->origin);
    }
}

const char *entry_name(const DebugInfo *info, uint32_t entry) {
    for (int step = 0; entry != NONE && step < LONGEST_CHAIN; step++) {
        if (info->entries.items[entry].name)
            return info->entries.items[entry].name;
        entry = info->entries.items[entry].origin;
    }
    return NULL;
}
