// The header and the sections, and where each section lies.
#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "elf/embedded.h"
#include "elf/loader.h"

#include <inttypes.h>
#include <string.h>

#define LIMIT_IMAGE_BYTES (256 * MEBIBYTE)

enum { INSTRUCTION_BYTES = 4 };

static Family family_of(uint32_t flags) {
    switch (bits(flags, 23, 16)) {
    case 0x86: return FAMILY_910A;
    case 0x8a: return FAMILY_310P;
    case 0x93:
    case 0x94: return FAMILY_A2;
    case 0x95: return FAMILY_310B;
    case 0x99:
    case 0x9a: return FAMILY_A5;
    default: return FAMILY_UNKNOWN;
    }
}

static FileHeader read_header(Arena *arena, const char *name, Bytes bytes) {
    if (!elf_is_elf(bytes))
        fail(arena, "%s is not an ELF file", name);
    if (bytes.size < ELF_HEADER_BYTES)
        fail(arena, "%s is cut short: it has %zu bytes, and an ELF header alone takes 64", name, bytes.size);
    if (!elf_is_64_bit_little_endian(bytes) && elf_file_header(bytes.data).machine == MACHINE_ASCEND)
        fail(arena, "%s is damaged: it is not marked as 64-bit and little-endian", name);
    if (!elf_is_device(bytes))
        fail(arena, "%s is for another machine (%s), not for an Ascend core", name,
             elf_machine_name(arena, bytes));
    FileHeader header = elf_file_header(bytes.data);
    if (header.section_count == 0)
        fail(arena, "%s has no section table, so no code can be found in it", name);
    if (header.table_entry_bytes != SECTION_HEADER_BYTES || header.names_section >= header.section_count)
        fail(arena, "%s is damaged: its header does not describe a section table", name);
    if (!bytes_hold(bytes, header.table_offset, (uint64_t)header.section_count * SECTION_HEADER_BYTES))
        fail(arena,
             "%s is cut short: it has %zu bytes, but its table of %u sections starts at offset %" PRIu64,
             name, bytes.size, header.section_count, header.table_offset);
    return header;
}

static Bytes section_bytes(const Loader *loader, uint32_t index) {
    const SectionHeader *header = &loader->headers[index];
    const KernelFile *file = loader->file;
    if (header->type == SECTION_NOBITS || header->type == SECTION_NULL)
        return (Bytes){file->bytes.data, 0};
    if (!bytes_hold(file->bytes, header->offset, header->size))
        fail(loader->arena,
             "%s is cut short or damaged: it has %zu bytes, but section %u takes %" PRIu64
             " from offset %" PRIu64,
             file->name, file->bytes.size, index, header->size, header->offset);
    return (Bytes){file->bytes.data + header->offset, (size_t)header->size};
}

static bool holds_per_core_globals(const Section *section) {
    return starts_with_word(section->name, ".bl_uninit") || starts_with_word(section->name, ".bl.uninit");
}

static Section read_section(const Loader *loader, uint32_t index, Bytes names) {
    const SectionHeader *header = &loader->headers[index];
    const char *name = header->name ? elf_string(names, header->name) : "";
    if (!name)
        fail(loader->arena, "%s is damaged: the name of section %u lies outside the table of names",
             loader->file->name, index);
    Section section = {.name = text_as_utf8(loader->arena, name),
                       .type = header->type,
                       .flags = header->flags,
                       .address = header->address,
                       .size = header->type == SECTION_NULL ? 0 : header->size,
                       .bytes = section_bytes(loader, index)};
    bool is_superseded = strcmp(name, ".bolt.org.text") == 0;
    section.is_loaded = (header->flags & FLAG_ALLOCATED) && header->type != SECTION_NULL &&
                        !holds_per_core_globals(&section) && !is_superseded;
    section.is_code =
        section.is_loaded && (header->flags & FLAG_EXECUTABLE) && header->type != SECTION_NOBITS;
    return section;
}

static void read_sections(Loader *loader, FileHeader header) {
    KernelFile *file = loader->file;
    const uint8_t *table = file->bytes.data + header.table_offset;
    loader->headers = NEW_ARRAY(loader->arena, SectionHeader, header.section_count);
    for (size_t i = 0; i < header.section_count; i++)
        loader->headers[i] = elf_section_header(table + i * SECTION_HEADER_BYTES);
    Bytes names = section_bytes(loader, header.names_section);
    uint64_t total_bytes = 0;
    for (uint32_t i = 0; i < header.section_count; i++) {
        LIST_ADD(loader->arena, file->sections, read_section(loader, i, names));
        total_bytes += LIST_LAST(file->sections).bytes.size;
    }
    if (total_bytes > file->bytes.size)
        fail(loader->arena, "%s is damaged: its sections overlap", file->name);
}

static void place(Section *section, uint64_t alignment, uint64_t *next) {
    section->address = round_up(*next, MIN(MAX(alignment, 1), ELF_PAGE_BYTES));
    *next = section->address + MIN(section->size, LIMIT_IMAGE_BYTES + 1);
}

// As the vendor's linker does: code from 0, data from the next page, per-core globals in a space of their
// own.
static void lay_out(Loader *loader) {
    Section *sections = loader->file->sections.items;
    size_t count = loader->file->sections.count;
    uint64_t next = 0, next_per_core = 0;
    for (size_t i = 0; i < count; i++) {
        sections[i].address = 0;
        if (sections[i].is_code)
            place(&sections[i], MAX(loader->headers[i].alignment, INSTRUCTION_BYTES), &next);
    }
    next = round_up(next, ELF_PAGE_BYTES);
    for (size_t i = 0; i < count; i++)
        if (holds_per_core_globals(&sections[i]))
            place(&sections[i], loader->headers[i].alignment, &next_per_core);
        else if (sections[i].is_loaded && !sections[i].is_code)
            place(&sections[i], loader->headers[i].alignment, &next);
}

// Later stages may then size an image by these addresses, and add to them freely.
static void check_image(const Loader *loader) {
    const KernelFile *file = loader->file;
    uint64_t start = UINT64_MAX, end = 0;
    LIST_EACH (section, file->sections) {
        if (!section->is_loaded)
            continue;
        if (section->address >> 48 || section->size >> 48 ||
            (section->is_code && section->address % INSTRUCTION_BYTES))
            fail(loader->arena, "%s is damaged: section %s has an impossible address or size", file->name,
                 section->name);
        start = MIN(start, section->address);
        end = MAX(end, section->address + section->size);
    }
    if (end > start && end - start > LIMIT_IMAGE_BYTES)
        fail(loader->arena, "%s: its code and data span more than the limit of %zu MiB", file->name,
             LIMIT_IMAGE_BYTES / MEBIBYTE);
}

KernelFile *elf_read(Arena *arena, const char *name, Bytes bytes) {
    FileHeader header = read_header(arena, name, bytes);
    KernelFile *file = NEW(arena, KernelFile);
    *file = (KernelFile){.name = name,
                         .bytes = bytes,
                         .flags = header.flags,
                         .family = family_of(header.flags),
                         .is_relocatable = header.type == TYPE_RELOCATABLE};
    Loader loader = {.arena = arena, .file = file};
    read_sections(&loader, header);
    if (file->is_relocatable)
        lay_out(&loader);
    check_image(&loader);
    const Section *text = elf_section(file, ".text");
    if (text && elf_section(file, ".bolt.org.text"))
        file->page_base = text->address;
    loader_read_symbols(&loader);
    if (file->is_relocatable)
        loader_relocate(&loader);
    loader_list_kernels(&loader);
    return file;
}

const Section *elf_section(const KernelFile *file, const char *name) {
    LIST_EACH (section, file->sections)
        if (strcmp(section->name, name) == 0)
            return section;
    return NULL;
}
