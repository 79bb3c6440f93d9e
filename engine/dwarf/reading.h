// What the parts of the DWARF reader share. Nothing outside this folder includes it.
#pragma once

#include "base/map.h"
#include "dwarf/dwarf.h"

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_INLINED = 0x1d,
    TAG_SUBRANGE = 0x21,
    TAG_BASE_TYPE = 0x24,
    TAG_CONST = 0x26,
    TAG_SUBPROGRAM = 0x2e,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42,
};

enum { CODE_WORD_BYTES = 4, LIMIT_NESTING = 256, LONGEST_CHAIN = 32 };

// One debugging information entry, with the few attributes that we use. Links are indexes, or NONE.
typedef struct {
    const char *name;
    uint32_t offset; // in .debug_info
    uint32_t parent, first_child, next_sibling;
    uint32_t type, origin; // `origin` is the declaration or abstract instance that it completes
    uint32_t size;         // bytes; for a subrange, its count
    uint32_t location;     // of a member; NONE for a static one or a bit field
    uint32_t call_file, call_line, call_column;
    uint16_t tag;
    uint8_t encoding;
} Entry;

typedef struct {
    uint64_t address;
    uint32_t file, line, column;
} LineRow;

struct DebugInfo {
    SourceFiles files;
    LIST(Entry) entries;
    LIST(LineRow) rows;
    Map functions; // from a start address to its entry
    uint64_t code_start, code_words;
    uint32_t *row_at, *scope_at; // for each word of code: its row, and its innermost function or inlined call
};

typedef struct {
    Arena *arena;
    const KernelFile *file;
    DebugInfo *info;
    Names paths;
    Bytes strings, line_strings, string_offsets, addresses, ranges, range_lists, lines, abbreviations;
    uint64_t work_left;
} DwarfReader;

typedef struct {
    uint32_t version, offset_bytes, address_bytes;
    uint64_t start, string_offsets_base, addresses_base, range_lists_base, low_address;
    const char *directory;
    Indexes files; // from its own file numbers
} Unit;

// An attribute as it stands in the file; the form says what the number means. Form 0 is an absent attribute.
typedef struct {
    uint32_t form;
    uint64_t number;
    Bytes block;
} Attribute;

typedef struct {
    uint64_t start, end;
} AddressRange;

typedef LIST(AddressRange) AddressRanges;

_Noreturn void dwarf_fail(const DwarfReader *reader, const char *section);
// Tables can be shared, so a small file could ask for endless work. Every loop pays here.
void dwarf_spend(DwarfReader *reader, uint64_t work);
Reader dwarf_cursor(const DwarfReader *reader, const char *section, Bytes bytes, uint64_t offset);
// Passes over one unit, and returns a cursor that is confined to it. Sets the unit's `offset_bytes`.
Reader dwarf_enter_unit(Reader *cursor, Unit *unit);

uint64_t read_uleb(Reader *cursor);
int64_t read_sleb(Reader *cursor);
const char *read_c_string(Reader *cursor);
Attribute read_attribute(DwarfReader *reader, Reader *cursor, const Unit *unit, uint64_t form);

// NULL if it is no string.
const char *attribute_string(DwarfReader *reader, const Unit *unit, Attribute attribute);
bool attribute_is_address(Attribute attribute);
uint64_t attribute_address(DwarfReader *reader, const Unit *unit, Attribute attribute);
// An offset in .debug_info, or NONE.
uint32_t attribute_reference(const Unit *unit, Attribute attribute);
void attribute_ranges(DwarfReader *reader, const Unit *unit, Attribute attribute, AddressRanges *ranges);

void dwarf_read_entries(DwarfReader *reader, Bytes section);
// Fills the unit's `files`, and returns the offset of the next table.
uint64_t dwarf_read_line_table(DwarfReader *reader, Unit *unit, uint64_t offset);
void dwarf_mark_range(DwarfReader *reader, uint32_t *marks, AddressRange range, uint32_t value);
// A linker leaves the description of a function that it dropped at address 0, on top of live code.
bool dwarf_range_was_dropped(const DwarfReader *reader, AddressRange range);
uint32_t dwarf_add_file(DwarfReader *reader, const char *unit_directory, const char *directory,
                        const char *name);
// Its own, or that of its declaration. NULL if it has none.
const char *entry_name(const DebugInfo *info, uint32_t entry);
