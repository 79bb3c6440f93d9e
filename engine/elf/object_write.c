#include "base/text.h"
#include "elf/loader.h"
#include "elf/object.h"

#include <string.h>

enum { TYPE_EXECUTABLE = 2, SECTION_STRINGS = 3, ENTRY_BYTES = 24, SEGMENT_HEADER_BYTES = 56 };
enum { SYMBOL_MARK = 0, SYMBOL_FUNCTION = 2, SYMBOL_SECTION = 3 };

typedef struct {
    const Object *object;
    Text file, headers, segments, symbols, names;
} Writer;

static void put(Text *text, uint64_t value, size_t size) {
    uint8_t bytes[8];
    store_little_endian(bytes, value, size);
    text_add_bytes(text, bytes, size);
}

static void pad(Text *text, size_t unit) {
    while (text->count % unit)
        text_add_char(text, 0);
}

// One table holds the names of both sections and symbols.
static uint32_t add_name(Writer *writer, const char *name) {
    uint32_t offset = writer->names.count;
    text_add_bytes(&writer->names, name, strlen(name) + 1);
    return offset;
}

static void add_segment(Writer *writer, const SectionHeader *header, size_t stored) {
    bool is_code = header->flags & FLAG_EXECUTABLE;
    put(&writer->segments, 1, 4);
    put(&writer->segments, 4 | (header->flags & OBJECT_WRITABLE ? 2 : 0) | is_code, 4);
    const uint64_t rest[] = {header->offset, header->address, header->address, stored, header->size, 1};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        put(&writer->segments, rest[i], 8);
}

static void add_section(Writer *writer, SectionHeader header, const void *bytes) {
    pad(&writer->file, 8);
    header.offset = writer->file.count;
    if (bytes)
        text_add_bytes(&writer->file, bytes, header.size);
    if (!writer->object->is_relocatable && header.flags & FLAG_ALLOCATED)
        add_segment(writer, &header, bytes ? header.size : 0);
    Text *out = &writer->headers;
    put(out, header.name | (uint64_t)header.type << 32, 8);
    put(out, header.flags, 8);
    put(out, header.address, 8);
    put(out, header.offset, 8);
    put(out, header.size, 8);
    put(out, header.link | (uint64_t)header.info << 32, 8);
    put(out, header.alignment, 8);
    put(out, header.type == SECTION_SYMBOLS || header.type == SECTION_RELOCATIONS ? ENTRY_BYTES : 0, 8);
}

// Returns its index. `section` is NONE for a symbol that the file lacks.
static uint32_t add_symbol(Writer *writer, const char *name, unsigned info, uint32_t section, uint64_t offset,
                           uint64_t size) {
    Text *out = &writer->symbols;
    put(out, name ? add_name(writer, name) : 0, 4);
    put(out, info, 2);
    put(out, section == NONE ? 0 : section + 1, 2);
    put(out, section == NONE ? 0 : writer->object->sections.items[section].address + offset, 8);
    put(out, size, 8);
    return out->count / ENTRY_BYTES - 1;
}

static void add_functions(Writer *writer, bool locals) {
    LIST_EACH (function, writer->object->functions) {
        Binding binding = function->is_weak     ? BINDING_WEAK
                          : function->is_global ? BINDING_GLOBAL
                                                : BINDING_LOCAL;
        if (locals)
            add_symbol(writer, function->is_simt ? "$t" : "$x", SYMBOL_MARK, function->section,
                       function->offset, 0);
        if (locals == (binding == BINDING_LOCAL))
            add_symbol(writer, function->name, binding << 4 | SYMBOL_FUNCTION, function->section,
                       function->offset, function->size);
    }
}

// The symbol of section i is symbol i + 1.
static void add_relocations(Writer *writer, uint32_t index, uint32_t symbol_table) {
    const ObjectSection *section = &writer->object->sections.items[index];
    Text table = text_new(writer->file.arena);
    LIST_EACH (relocation, section->relocations) {
        uint32_t symbol = relocation->section == NONE ? 0 : relocation->section + 1;
        if (relocation->undefined)
            symbol = add_symbol(writer, relocation->undefined, BINDING_GLOBAL << 4, NONE, 0, 0);
        put(&table, relocation->offset, 8);
        put(&table, relocation->type | (uint64_t)symbol << 32, 8);
        put(&table, relocation->addend, 8);
    }
    add_section(
        writer,
        (SectionHeader){.name = add_name(writer, format_string(table.arena, ".rela%s", section->name)),
                        .type = SECTION_RELOCATIONS,
                        .size = table.count,
                        .link = symbol_table,
                        .info = index + 1,
                        .alignment = 8},
        table.items);
}

static void add_tables(Writer *writer) {
    const Object *object = writer->object;
    uint32_t symbol_table = object->sections.count + 1;
    add_symbol(writer, NULL, 0, NONE, 0, 0);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        add_symbol(writer, NULL, SYMBOL_SECTION, i, 0, 0);
        symbol_table += object->sections.items[i].relocations.count > 0;
    }
    add_functions(writer, true);
    SectionHeader symbols = {.name = add_name(writer, ".symtab"),
                             .type = SECTION_SYMBOLS,
                             .link = symbol_table + 1,
                             .info = writer->symbols.count / ENTRY_BYTES,
                             .alignment = 8};
    add_functions(writer, false);
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (object->sections.items[i].relocations.count)
            add_relocations(writer, i, symbol_table);
    symbols.size = writer->symbols.count;
    add_section(writer, symbols, writer->symbols.items);
    SectionHeader names = {.name = add_name(writer, ".strtab"), .type = SECTION_STRINGS, .alignment = 1};
    names.size = writer->names.count;
    add_section(writer, names, writer->names.items);
}

static void finish(Writer *writer) {
    Text *file = &writer->file, header = text_new(file->arena);
    size_t sections = writer->headers.count / SECTION_HEADER_BYTES;
    pad(file, 8);
    text_add_bytes(&header, "\177ELF\2\1\1\0\0\0\0\0\0\0\0", 16);
    put(&header, writer->object->is_relocatable ? TYPE_RELOCATABLE : TYPE_EXECUTABLE, 2);
    put(&header, MACHINE_ASCEND, 2);
    put(&header, 1, 4);
    put(&header, 0, 8);
    put(&header, writer->segments.count ? file->count : 0, 8);
    put(&header, file->count + writer->segments.count, 8);
    put(&header, writer->object->flags, 4);
    const size_t counts[] = {ELF_HEADER_BYTES,
                             SEGMENT_HEADER_BYTES,
                             writer->segments.count / SEGMENT_HEADER_BYTES,
                             SECTION_HEADER_BYTES,
                             sections,
                             sections - 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        put(&header, counts[i], 2);
    memcpy(file->items, header.items, ELF_HEADER_BYTES);
    text_add_bytes(file, text_string(&writer->segments), writer->segments.count);
    text_add_bytes(file, writer->headers.items, writer->headers.count);
}

Bytes object_write(Arena *arena, const Object *object) {
    static const uint8_t BLANK[ELF_HEADER_BYTES];
    Text empty = text_new(arena);
    Writer writer = {object, empty, empty, empty, empty, empty};
    text_add_bytes(&writer.file, BLANK, ELF_HEADER_BYTES);
    text_add_bytes(&writer.headers, BLANK, SECTION_HEADER_BYTES);
    add_name(&writer, "");
    LIST_EACH (section, object->sections)
        add_section(&writer,
                    (SectionHeader){.name = add_name(&writer, section->name),
                                    .type = section->type,
                                    .flags = section->flags,
                                    .address = section->address,
                                    .size = section->size,
                                    .alignment = section->alignment},
                    section->bytes);
    add_tables(&writer);
    finish(&writer);
    return (Bytes){(const uint8_t *)text_string(&writer.file), writer.file.count};
}
