#include "base/text.h"
#include "elf/loader.h"
#include "elf/object.h"

enum { ENTRY_BYTES = 24, FLAG_IN_GROUP = 0x200 };

// elf_read has checked every offset and index that is used here.
typedef struct {
    Arena *arena;
    const KernelFile *file;
    SectionHeader *headers;
    uint32_t *numbers; // in the object, for each section of the file; NONE if it is left out
    Bytes symbols, names;
    Object object;
} Reading;

static bool is_kept(const Section *section) {
    if (section->flags & (FLAG_ALLOCATED | FLAG_EXECUTABLE))
        return section->type != SECTION_NULL;
    return starts_with_word(section->name, ".ascend.") || starts_with_word(section->name, "__CCE_");
}

static void read_sections(Reading *reading) {
    const KernelFile *file = reading->file;
    const uint8_t *table = file->bytes.data + elf_file_header(file->bytes.data).table_offset;
    for (size_t i = 0; i < file->sections.count; i++) {
        const Section *section = &file->sections.items[i];
        SectionHeader header = reading->headers[i] = elf_section_header(table + i * SECTION_HEADER_BYTES);
        if (header.type == SECTION_SYMBOLS && reading->symbols.size < ENTRY_BYTES) {
            reading->symbols = section->bytes;
            reading->names = file->sections.items[header.link].bytes;
        }
        reading->numbers[i] = is_kept(section) ? reading->object.sections.count : NONE;
        if (reading->numbers[i] != NONE)
            LIST_ADD(reading->arena, reading->object.sections,
                     (ObjectSection){
                         .name = section->name,
                         .type = header.type,
                         .flags = header.flags & ~(uint64_t)FLAG_IN_GROUP,
                         .address = file->is_relocatable ? 0 : header.address,
                         .alignment = header.alignment,
                         .size = header.size,
                         .bytes = header.type == SECTION_NOBITS ? NULL : file->bytes.data + header.offset,
                         .origin = section});
    }
}

static ObjectRelocation read_relocation(const Reading *reading, const uint8_t *entry) {
    const uint8_t *symbol = reading->symbols.data + load_little_endian(entry + 12, 4) * ENTRY_BYTES;
    uint64_t section = load_little_endian(symbol + 6, 2);
    ObjectRelocation relocation = {
        .offset = load_little_endian(entry, 8),
        .addend = load_little_endian(entry + 16, 8) + load_little_endian(symbol + 8, 8),
        .type = (uint32_t)load_little_endian(entry + 8, 4),
        .section = section < reading->file->sections.count ? reading->numbers[section] : NONE};
    if (section == 0 && symbol != reading->symbols.data) {
        const char *name = elf_string(reading->names, load_little_endian(symbol, 4));
        relocation.undefined = text_as_utf8(reading->arena, name ? name : "");
    }
    return relocation;
}

static int by_offset(const void *a, const void *b) {
    return COMPARE(((const ObjectRelocation *)a)->offset, ((const ObjectRelocation *)b)->offset);
}

static void read_relocations(Reading *reading) {
    for (size_t i = 0; i < reading->file->sections.count; i++) {
        const SectionHeader *header = &reading->headers[i];
        if (header->type != SECTION_RELOCATIONS || reading->numbers[header->info] == NONE)
            continue;
        ObjectSection *section = &reading->object.sections.items[reading->numbers[header->info]];
        Bytes table = reading->file->sections.items[i].bytes;
        for (size_t offset = 0; offset + ENTRY_BYTES <= table.size; offset += ENTRY_BYTES)
            LIST_ADD(reading->arena, section->relocations, read_relocation(reading, table.data + offset));
    }
    LIST_EACH (section, reading->object.sections)
        LIST_SORT(reading->arena, section->relocations, by_offset);
}

static int by_section(const void *a, const void *b) {
    return COMPARE(((const ObjectFunction *)a)->section, ((const ObjectFunction *)b)->section);
}

Object object_read(Arena *arena, const KernelFile *file) {
    Reading reading = {.arena = arena,
                       .file = file,
                       .headers = NEW_ARRAY(arena, SectionHeader, file->sections.count),
                       .numbers = NEW_ARRAY(arena, uint32_t, file->sections.count),
                       .object = {.flags = file->flags, .is_relocatable = file->is_relocatable}};
    read_sections(&reading);
    if (file->is_relocatable)
        read_relocations(&reading);
    LIST_EACH (function, file->functions)
        LIST_ADD(
            arena, reading.object.functions,
            (ObjectFunction){.name = function->name,
                             .section = reading.numbers[function->section],
                             .offset = function->address - file->sections.items[function->section].address,
                             .size = function->size,
                             .is_global = function->is_global,
                             .is_weak = function->is_weak,
                             .is_simt = function->is_simt});
    LIST_SORT(arena, reading.object.functions, by_section);
    return reading.object;
}
