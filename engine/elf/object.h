// A device ELF as the assembler writes it and the disassembler reads it: nothing is relocated or laid out.
#pragma once

#include "elf/elf.h"

// It names a place in a section, or else a symbol that the file lacks.
typedef struct {
    uint64_t offset, addend;
    uint32_t type;
    uint32_t section;      // or NONE
    const char *undefined; // or NULL
} ObjectRelocation;

typedef struct {
    const char *name;
    uint32_t type;
    uint64_t flags, address, alignment, size;
    const uint8_t *bytes; // NULL for a section that the file does not store
    LIST(ObjectRelocation) relocations;
    const Section *origin; // of an object that was read
} ObjectSection;

typedef struct {
    const char *name;
    uint32_t section;
    uint64_t offset, size;
    bool is_global, is_weak, is_simt;
} ObjectFunction;

typedef struct {
    uint32_t flags;
    bool is_relocatable;
    LIST(ObjectSection) sections;
    LIST(ObjectFunction) functions;
} Object;

enum {
    OBJECT_PROGBITS = 1,
    OBJECT_NOTE = 7,
    OBJECT_NOBITS = 8,
    OBJECT_WRITABLE = 1,
    OBJECT_ALLOCATED = 2,
    OBJECT_EXECUTABLE = 4,
    LIMIT_OBJECT_SECTIONS = 30000,
};

// Leaves out debugging information and what only a linker needs. Functions come by section, then offset.
Object object_read(Arena *arena, const KernelFile *file);
// Section i of the object is section i + 1 of the file.
Bytes object_write(Arena *arena, const Object *object);
