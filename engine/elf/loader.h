// What the stages of elf_read share. Nothing outside this folder includes it.
#pragma once

#include "elf/elf.h"

enum {
    ELF_HEADER_BYTES = 64,
    SECTION_HEADER_BYTES = 64,
    MACHINE_ASCEND = 0x1029,
    TYPE_RELOCATABLE = 1,
    SECTION_NULL = 0,
    SECTION_SYMBOLS = 2,
    SECTION_RELOCATIONS = 4,
    SECTION_NOBITS = 8,
    FLAG_ALLOCATED = 2,
    FLAG_EXECUTABLE = 4,
    ELF_PAGE_BYTES = 4096,
};

typedef struct {
    uint32_t type, machine, flags;
    uint64_t table_offset;
    uint32_t table_entry_bytes, section_count, names_section;
} FileHeader;

typedef struct {
    uint32_t name, type, link, info;
    uint64_t flags, address, offset, size, alignment;
} SectionHeader;

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK } Binding;

typedef struct {
    const char *name;
    uint64_t address, size;
    uint32_t section; // NONE if it lies in none
    Binding binding;
    bool is_function, is_defined;
} Symbol;

typedef struct {
    Arena *arena;
    KernelFile *file;
    SectionHeader *headers; // one for each of the file's sections
    LIST(Symbol) symbols;
} Loader;

// Each needs the 64 bytes of its header.
FileHeader elf_file_header(const uint8_t *at);
SectionHeader elf_section_header(const uint8_t *at);

// NULL unless a string of a sensible length starts at this offset and ends within the table.
const char *elf_string(Bytes table, uint64_t offset);

void loader_read_symbols(Loader *loader);
void loader_relocate(Loader *loader);
void loader_list_kernels(Loader *loader);
