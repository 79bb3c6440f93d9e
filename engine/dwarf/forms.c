// Attribute values in each of their forms (DWARF 5, section 7.5.5), and the tables that they index.
#include "base/text.h"
#include "dwarf/reading.h"

#include <string.h>

enum {
    FORM_ADDR = 0x01,
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_DATA8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_DATA1 = 0x0b,
    FORM_FLAG = 0x0c,
    FORM_SDATA = 0x0d,
    FORM_STRP = 0x0e,
    FORM_UDATA = 0x0f,
    FORM_REF_ADDR = 0x10,
    FORM_REF1 = 0x11,
    FORM_REF2 = 0x12,
    FORM_REF4 = 0x13,
    FORM_REF8 = 0x14,
    FORM_REF_UDATA = 0x15,
    FORM_INDIRECT = 0x16,
    FORM_SEC_OFFSET = 0x17,
    FORM_EXPRLOC = 0x18,
    FORM_FLAG_PRESENT = 0x19,
    FORM_STRX = 0x1a,
    FORM_ADDRX = 0x1b,
    FORM_DATA16 = 0x1e,
    FORM_LINE_STRP = 0x1f,
    FORM_REF_SIG8 = 0x20,
    FORM_LOCLISTX = 0x22,
    FORM_RNGLISTX = 0x23,
    FORM_STRX1 = 0x25,
    FORM_STRX4 = 0x28,
    FORM_ADDRX1 = 0x29,
    FORM_ADDRX4 = 0x2c,
};

enum {
    RANGES_END,
    RANGES_BASE_INDEX,
    RANGES_TWO_INDEXES,
    RANGES_INDEX_LENGTH,
    RANGES_TWO_OFFSETS,
    RANGES_BASE,
    RANGES_TWO_ADDRESSES,
    RANGES_ADDRESS_LENGTH
};

static uint64_t read_leb(Reader *cursor, unsigned *width) {
    uint64_t value = 0, byte;
    *width = 0;
    do {
        byte = read_unsigned(cursor, 1);
        value |= (byte & 0x7f) << *width;
        *width += 7;
    } while ((byte & 0x80) && *width < 64);
    return value;
}

uint64_t read_uleb(Reader *cursor) {
    unsigned width;
    return read_leb(cursor, &width);
}

int64_t read_sleb(Reader *cursor) {
    unsigned width;
    uint64_t value = read_leb(cursor, &width);
    return sign_extend(value, MIN(width, 64));
}

const char *read_c_string(Reader *cursor) {
    size_t left = reader_left(cursor);
    const uint8_t *start = read_bytes(cursor, 0).data, *end = left ? memchr(start, 0, left) : NULL;
    return (const char *)read_bytes(cursor, (end ? (size_t)(end - start) : left) + 1).data;
}

// 0 for a form that is not a number of fixed size.
static size_t number_bytes(const Unit *unit, uint64_t form) {
    if (form >= FORM_STRX1 && form <= FORM_ADDRX4)
        return (size_t)(form - FORM_STRX1) % 4 + 1;
    switch (form) {
    case FORM_DATA1:
    case FORM_FLAG:
    case FORM_REF1: return 1;
    case FORM_DATA2:
    case FORM_REF2: return 2;
    case FORM_DATA4:
    case FORM_REF4: return 4;
    case FORM_DATA8:
    case FORM_REF8:
    case FORM_REF_SIG8: return 8;
    case FORM_ADDR: return unit->address_bytes;
    case FORM_REF_ADDR: return unit->version == 2 ? unit->address_bytes : unit->offset_bytes;
    case FORM_STRP:
    case FORM_LINE_STRP:
    case FORM_SEC_OFFSET: return unit->offset_bytes;
    default: return 0;
    }
}

Attribute read_attribute(DwarfReader *reader, Reader *cursor, const Unit *unit, uint64_t form) {
    if (form == FORM_INDIRECT)
        form = read_uleb(cursor);
    Attribute attribute = {.form = (uint32_t)form};
    switch (form) {
    case FORM_FLAG_PRESENT: attribute.number = 1; break;
    case FORM_SDATA: attribute.number = (uint64_t)read_sleb(cursor); break;
    case FORM_UDATA:
    case FORM_REF_UDATA:
    case FORM_STRX:
    case FORM_ADDRX:
    case FORM_LOCLISTX:
    case FORM_RNGLISTX: attribute.number = read_uleb(cursor); break;
    case FORM_STRING: attribute.block.data = (const uint8_t *)read_c_string(cursor); break;
    case FORM_BLOCK1: attribute.block = read_bytes(cursor, read_unsigned(cursor, 1)); break;
    case FORM_BLOCK2: attribute.block = read_bytes(cursor, read_unsigned(cursor, 2)); break;
    case FORM_BLOCK4: attribute.block = read_bytes(cursor, read_unsigned(cursor, 4)); break;
    case FORM_BLOCK:
    case FORM_EXPRLOC: attribute.block = read_bytes(cursor, read_uleb(cursor)); break;
    case FORM_DATA16: attribute.block = read_bytes(cursor, 16); break;
    default:
        if (number_bytes(unit, form) == 0)
            dwarf_fail(reader, cursor->name);
        attribute.number = read_unsigned(cursor, number_bytes(unit, form));
    }
    return attribute;
}

static uint64_t table_item(DwarfReader *reader, const char *section, Bytes table, uint64_t offset,
                           size_t size) {
    Reader cursor = dwarf_cursor(reader, section, table, offset);
    return read_unsigned(&cursor, size);
}

static const char *string_at(DwarfReader *reader, const char *section, Bytes table, uint64_t offset) {
    Reader cursor = dwarf_cursor(reader, section, table, offset);
    const char *string = read_c_string(&cursor);
    dwarf_spend(reader, (cursor.offset - offset) / 8);
    return string;
}

const char *attribute_string(DwarfReader *reader, const Unit *unit, Attribute attribute) {
    if (attribute.form == FORM_STRING)
        return (const char *)attribute.block.data;
    if (attribute.form == FORM_LINE_STRP)
        return string_at(reader, ".debug_line_str", reader->line_strings, attribute.number);
    if (attribute.form == FORM_STRX || (attribute.form >= FORM_STRX1 && attribute.form <= FORM_STRX4))
        attribute.number =
            table_item(reader, ".debug_str_offsets", reader->string_offsets,
                       unit->string_offsets_base + attribute.number * unit->offset_bytes, unit->offset_bytes);
    else if (attribute.form != FORM_STRP)
        return NULL;
    return string_at(reader, ".debug_str", reader->strings, attribute.number);
}

bool attribute_is_address(Attribute attribute) {
    return attribute.form == FORM_ADDR || attribute.form == FORM_ADDRX ||
           (attribute.form >= FORM_ADDRX1 && attribute.form <= FORM_ADDRX4);
}

static uint64_t indexed_address(DwarfReader *reader, const Unit *unit, uint64_t index) {
    return table_item(reader, ".debug_addr", reader->addresses,
                      unit->addresses_base + index * unit->address_bytes, unit->address_bytes);
}

uint64_t attribute_address(DwarfReader *reader, const Unit *unit, Attribute attribute) {
    bool is_index = attribute.form != FORM_ADDR && attribute_is_address(attribute);
    return is_index ? indexed_address(reader, unit, attribute.number) : attribute.number;
}

uint32_t attribute_reference(const Unit *unit, Attribute attribute) {
    if (attribute.form < FORM_REF_ADDR || attribute.form > FORM_REF_UDATA)
        return NONE;
    return (uint32_t)(attribute.number + (attribute.form == FORM_REF_ADDR ? 0 : unit->start));
}

static void read_address_pairs(DwarfReader *reader, const Unit *unit, uint64_t offset,
                               AddressRanges *ranges) {
    Reader cursor = dwarf_cursor(reader, ".debug_ranges", reader->ranges, offset);
    for (uint64_t base = unit->low_address;;) {
        dwarf_spend(reader, 4);
        uint64_t start = read_unsigned(&cursor, unit->address_bytes);
        uint64_t end = read_unsigned(&cursor, unit->address_bytes);
        if (start == 0 && end == 0)
            return;
        if (start == bits(UINT64_MAX, 8 * unit->address_bytes - 1, 0))
            base = end;
        else
            LIST_ADD(reader->arena, *ranges, (AddressRange){base + start, base + end});
    }
}

static uint64_t read_range_address(DwarfReader *reader, Reader *cursor, const Unit *unit, uint64_t kind) {
    return kind <= RANGES_INDEX_LENGTH ? indexed_address(reader, unit, read_uleb(cursor))
                                       : read_unsigned(cursor, unit->address_bytes);
}

static void read_range_list(DwarfReader *reader, const Unit *unit, uint64_t offset, AddressRanges *ranges) {
    Reader cursor = dwarf_cursor(reader, ".debug_rnglists", reader->range_lists, offset);
    for (uint64_t base = unit->low_address, kind; (kind = read_unsigned(&cursor, 1)) != RANGES_END;) {
        dwarf_spend(reader, 4);
        if (kind > RANGES_ADDRESS_LENGTH)
            dwarf_fail(reader, cursor.name);
        AddressRange range = {.start = kind == RANGES_TWO_OFFSETS
                                           ? base + read_uleb(&cursor)
                                           : read_range_address(reader, &cursor, unit, kind)};
        if (kind == RANGES_BASE_INDEX || kind == RANGES_BASE) {
            base = range.start;
            continue;
        }
        if (kind == RANGES_TWO_INDEXES || kind == RANGES_TWO_ADDRESSES)
            range.end = read_range_address(reader, &cursor, unit, kind);
        else
            range.end = (kind == RANGES_TWO_OFFSETS ? base : range.start) + read_uleb(&cursor);
        LIST_ADD(reader->arena, *ranges, range);
    }
}

void attribute_ranges(DwarfReader *reader, const Unit *unit, Attribute attribute, AddressRanges *ranges) {
    uint64_t offset = attribute.number, base = unit->range_lists_base;
    if (attribute.form == FORM_RNGLISTX)
        offset = base + table_item(reader, ".debug_rnglists", reader->range_lists,
                                   base + offset * unit->offset_bytes, unit->offset_bytes);
    if (unit->version >= 5)
        read_range_list(reader, unit, offset, ranges);
    else
        read_address_pairs(reader, unit, offset, ranges);
}
